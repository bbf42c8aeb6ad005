export type Child = Node | string | false | undefined;

/** Builds an element. A string child is always text, so nothing on this page parses markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(label: string, style: string, onPress: () => unknown): HTMLButtonElement {
  const element = el("button", { type: "button", class: style }, label);
  element.addEventListener("click", () => void onPress());
  return element;
}

/** A region that its heading names. */
export function section(id: string, heading: string, ...children: Child[]): HTMLElement {
  const title = el("h2", { id: `${id}-heading`, tabindex: "-1" }, heading);
  return el("section", { id, "aria-labelledby": title.id }, title, ...children);
}

/** Runs a change, and moves the focus to `fallback` if it took the focused element away. */
export function preserveFocus(fallback: HTMLElement | null, change: () => void): void {
  const focused = document.activeElement;
  change();
  if (focused && !focused.checkVisibility()) fallback?.focus({ preventScroll: true });
}

/**
 * Makes a list show these items, in order. A row is drawn once and never moved, so that it keeps
 * its focus and whatever was opened in it.
 */
export function syncRows<Item>(
  list: HTMLElement,
  items: readonly Item[],
  keyOf: (item: Item) => string,
  draw: (item: Item) => HTMLElement,
): void {
  const keys = new Set(items.map(keyOf));
  const rows = new Map<string | null, Element>();
  for (const row of Array.from(list.children)) {
    const key = row.getAttribute("data-key") ?? "";
    if (keys.has(key)) rows.set(key, row);
    else row.remove();
  }
  let previous: Element | undefined;
  for (const item of items) {
    let row = rows.get(keyOf(item));
    if (!row) {
      row = draw(item);
      row.setAttribute("data-key", keyOf(item));
      if (previous) previous.after(row);
      else list.prepend(row);
    }
    previous = row;
  }
}
