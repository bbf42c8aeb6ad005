import { type Action, type Locale, wording } from "@countersign/renderer-sdk";
import { flow, paint } from "./text.ts";

export type Choice = Action | { readonly kind: "deny-with-reason"; readonly label: string };

/** A row of choices. Deny has the focus until the person moves it. */
export class Selector {
  #choices: readonly Choice[] = [];
  /** By label: a button's data changes with each attempt, and its place as others come and go. */
  #focus: string | undefined;

  get focused(): Choice | undefined {
    return this.#choices.find(({ label }) => label === this.#focus);
  }

  /** Says whether the focus had to move, because its choice is no longer on offer. */
  offer(actions: readonly Action[], locale: Locale): boolean {
    const label = wording(locale).page.card.denyWithReason;
    this.#choices = [...actions, { kind: "deny-with-reason", label }];
    if (this.focused) return false;
    this.#focus = actions.find(({ kind }) => kind === "deny")?.label;
    return true;
  }

  /** Stops at each end, so that a step past Deny never lands on an allow. */
  move(step: number): void {
    const at = this.#choices.findIndex(({ label }) => label === this.#focus);
    this.#focus = this.#choices[at + step]?.label ?? this.#focus;
  }

  /** The brackets show the focus where there is no colour, and appear once keys count. */
  rows(width: number, ready: boolean): string[] {
    const items = this.#choices.map(({ label }) => {
      if (!ready) return paint(`  ${label}  `, "dim");
      return label === this.#focus
        ? paint(`[ ${label} ]`, ["bold", "inverse"])
        : paint(`  ${label}  `);
    });
    return flow(items, width, "");
  }
}
