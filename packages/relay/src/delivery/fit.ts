// Fitting a card takes time in proportion to its call, so a long one is fitted on another thread.
import { textOf } from "@countersign/call/lazy-json";
import { inThread } from "@countersign/call/threads";
import {
  type ApprovalView,
  drawCard,
  fitCard,
  type FitOptions,
  fitUpdate,
  type Message,
} from "@countersign/renderer-sdk";

interface Fitting {
  readonly as: "card" | "update";
  readonly view: Omit<ApprovalView, "args">;
  /** As JSON. */
  readonly args: string;
  readonly options: FitOptions;
}

/** This many characters take some milliseconds at worst. */
const MAX_SHORT_CALL = 16 * 1024;

/** The last message is the card, or its update. */
export function fit({ as, view, args, options }: Fitting): Message[] {
  const card = drawCard({ ...view, args: JSON.parse(args) }, options);
  return as === "card" ? fitCard(card, options) : [fitUpdate(card, options)];
}

export async function fitWithoutStalling(
  as: Fitting["as"],
  { args = {}, ...view }: ApprovalView,
  options: FitOptions,
): Promise<Message[]> {
  const fitting = { as, view, args: textOf(args), options };
  const isShort = fitting.args.length + (view.reason?.length ?? 0) <= MAX_SHORT_CALL;
  return isShort ? fit(fitting) : inThread("card-thread", import.meta.url, fitting);
}
