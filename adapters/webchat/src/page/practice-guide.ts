import { button, el, section } from "./dom.ts";
import { post } from "./gate-client.ts";
import { clearEnded } from "./inbox.ts";
import { words } from "./locale.ts";
import { toastOnFailure } from "./notifications.ts";

const steps = [
  { item: el("li", {}, words.guide.deny), doneBy: ["denied"] },
  { item: el("li", {}, words.guide.verify), doneBy: ["allow-once", "allow-always"] },
];

/** A newcomer's first minute, in practice mode. */
export const guide = section(
  "guide",
  words.guide.heading,
  el("p", { class: "soft" }, words.guide.intro),
  el("ol", {}, ...steps.map(({ item }) => item)),
  button(words.guide.sample, "", () => {
    clearEnded();
    return toastOnFailure(() => post("practice/sample"));
  }),
);
guide.hidden = true;

export function markStepsDone(outcomes: readonly string[]): void {
  for (const { item, doneBy } of steps) {
    if (item.className === "done" || !doneBy.some((each) => outcomes.includes(each))) continue;
    item.className = "done";
    item.append(el("span", { class: "unseen" }, ` (${words.guide.done})`));
  }
}
