// Cards come and go by themselves, so a button can slide under a pointer that was aimed at another.
// A button that has just appeared or moved therefore takes no click until it has stood still.

/** Longer than a person needs to see a change and hold back a click. */
const SETTLE_MS = 600;
const GUARDED = "button.decides";

type Place = { readonly x: number; readonly y: number };

const places = new WeakMap<Element, Place>();
const timers = new WeakMap<Element, ReturnType<typeof setTimeout>>();
/** Where the person last scrolled to. What they move themselves has not moved under them. */
let scrolledTo = scrollY;
let pressBeganEarly = false;

export function guardClicks(): void {
  new MutationObserver(noticeMoves).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden", "open", "class"],
  });
  addEventListener("scroll", () => (scrolledTo = scrollY), { passive: true });
  addEventListener("pointerdown", (event) => (pressBeganEarly = isSettling(event)), true);
  addEventListener("click", dropEarlyClick, true);
}

/** Scrolls on the page's own behalf, which moves every button. */
export function bringIntoView(element: Element, block: ScrollLogicalPosition): void {
  element.scrollIntoView({ block });
  noticeMoves();
}

function noticeMoves(): void {
  const ownScroll = scrollY - scrolledTo;
  const moved = [...document.querySelectorAll(GUARDED)].filter((element) => {
    const box = element.getBoundingClientRect();
    const [was, is] = [places.get(element), { x: box.x, y: box.y + scrollY }];
    places.set(element, is);
    return !was || Math.hypot(is.x - was.x, is.y - was.y - ownScroll) > 2;
  });
  scrolledTo = scrollY;
  for (const element of moved) {
    element.ariaDisabled = "true";
    clearTimeout(timers.get(element));
    timers.set(
      element,
      setTimeout(() => (element.ariaDisabled = null), SETTLE_MS),
    );
  }
}

function isSettling({ target }: Event): boolean {
  return target instanceof Element && target.closest(GUARDED)?.ariaDisabled === "true";
}

function dropEarlyClick(event: MouseEvent): void {
  // The keyboard presses the button that has the focus, wherever that has moved to.
  const byPointer = event.detail > 0;
  if (!byPointer || !(pressBeganEarly || isSettling(event))) return;
  event.preventDefault();
  event.stopPropagation();
}
