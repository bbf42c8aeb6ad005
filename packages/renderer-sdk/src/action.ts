import type { Capabilities, Locale } from "./capabilities.ts";
import type { Action } from "./card.ts";
import { commandFor } from "./command.ts";
import { type ActionIntent, buttonData, EMOJI } from "./intent.ts";
import { clip } from "./text.ts";
import { wording } from "./wording/index.ts";

/** Who will read it, and where. */
export interface DrawOptions {
  readonly locale: Locale;
  readonly capabilities: Capabilities;
}

/** Labels are drawn as our own words, so a host's must be plain, and must not read as a no. */
const PLAIN_LABEL = /^(?:[\p{L}\p{N}(),'-] ?){1,40}$/u;
const READS_AS_NO =
  /\b(?:deny|reject|block|cancel|decline|stop|no|not|don't)\b|[拒否不]|取消|\p{Default_Ignorable_Code_Point}/iu;

/** One choice as a button, a command and a reaction. `hostLabel` replaces ours if it is safe. */
export function actionFor(
  intent: ActionIntent,
  { locale, capabilities }: DrawOptions,
  hostLabel = "",
): Action {
  const { labels } = wording(locale).cards;
  const ours = "decision" in intent ? labels[intent.kind][intent.decision] : labels[intent.kind];
  const usable = PLAIN_LABEL.test(hostLabel) && !READS_AS_NO.test(hostLabel.normalize("NFKC"));
  const max = capabilities.buttons?.maxLabelLength ?? Infinity;
  const choices = [...(usable ? [hostLabel] : []), ours.full];
  return {
    kind: intent.kind,
    label: choices.find((label) => label.length <= max) ?? clip(ours.short, max),
    data: buttonData(intent, capabilities.buttons?.maxDataBytes),
    command: commandFor(intent, capabilities),
    ...appearanceOf(intent),
  };
}

function appearanceOf(intent: ActionIntent): Pick<Action, "style" | "emoji"> {
  switch (intent.kind) {
    case "allow":
    case "verify":
      return {
        style: intent.decision === "allow-once" ? "primary" : "success",
        emoji: EMOJI[intent.decision],
      };
    case "deny":
      return { style: "danger", emoji: EMOJI.deny };
    case "revoke":
      return { style: "danger" };
    case "simulate-scan":
      return { style: "primary" };
  }
}

/** Deny gets a row of its own, away from a thumb that aims at an allow. */
export function buttonRows(actions: readonly Action[], { buttons }: Capabilities): Action[][] {
  if (!buttons) return [];
  const rows: Action[][] = [];
  for (const action of actions) {
    const row = rows.at(-1);
    const joins = row && row.length < buttons.perRow && action.kind !== "deny";
    // A phone cuts long labels short when they share a row.
    if (joins && [...row, action].every(({ label }) => label.length <= 16)) row.push(action);
    else rows.push([action]);
  }
  return rows;
}
