import type { Locale } from "./capabilities.ts";
import { wording } from "./wording/index.ts";

/** The words of a form that asks why, for a platform that has such dialogs. */
interface ReasonForm {
  /** Opens the form. Draw it beside a card's Deny, which stays one tap. */
  readonly button: string;
  /** At most 24 characters, as is `submit`. */
  readonly title: string;
  /** At most 45 characters. */
  readonly label: string;
  readonly submit: string;
  /** Of the reason. */
  readonly maxLength: number;
}

/** Report the submitted form as a tap on the card's Deny, with `reason`. Opening it is no input. */
export function reasonForm(locale: Locale = "en"): ReasonForm {
  const { denyWithReason, reason, sendDenial } = wording(locale).page.card;
  return {
    button: denyWithReason,
    title: denyWithReason,
    label: reason,
    submit: sendDenial,
    maxLength: 500,
  };
}
