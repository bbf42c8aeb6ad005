import { el } from "./dom.ts";
import { problemOf } from "./session.ts";

const TOAST_MS = 7000;

const spoken = el("div", { class: "unseen", "aria-live": "polite" });
const shown = el("div", { class: "toasts", role: "status" });
let answered: Element | undefined;

shown.addEventListener("click", () => shown.replaceChildren());

export const liveRegions = [spoken, shown];

/** Tells a screen reader of a change that others can see. */
export function announce(text: string): void {
  post(spoken, text);
}

/** `control` is the button or form that this answers, if it answers one. */
export function toast(text: string, control?: Element): void {
  answered = control;
  shown.replaceChildren();
  post(shown, text);
}

/** Takes down the answer to a choice whose card has since been redrawn. */
export function dropStaleToast(): void {
  if (answered?.isConnected === false) shown.replaceChildren();
}

/** Does something that the person asked for, and tells them if it failed. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  await work().catch((error: unknown) => toast(problemOf(error)));
}

function post(region: HTMLElement, text: string): void {
  const line = region.appendChild(el("p", {}, text));
  setTimeout(() => line.remove(), TOAST_MS);
}
