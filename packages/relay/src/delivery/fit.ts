// Fitting a card takes time in proportion to its call, so a long one is fitted on another thread.
import type { Json } from "@countersign/call";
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
  readonly view: ApprovalView;
  readonly options: FitOptions;
}

/** In characters, with each value as a few. This much takes some milliseconds at worst. */
const MAX_SHORT_CALL = 16 * 1024;
const LENGTH_OF_VALUE = 8;

/** The last message is the card, or its update. */
export function fit({ as, view, options }: Fitting): Message[] {
  const card = drawCard(view, options);
  return as === "card" ? fitCard(card, options) : [fitUpdate(card, options)];
}

export async function fitWithoutStalling(fitting: Fitting): Promise<Message[]> {
  const { args = {}, reason = "" } = fitting.view;
  return roomAfter([args, reason], MAX_SHORT_CALL) >= 0
    ? fit(fitting)
    : inThread("card-thread", import.meta.url, fitting);
}

/** It looks no further once the room is used up. */
function roomAfter(value: Json, room: number): number {
  let left = room - (typeof value === "string" ? value.length : 0) - LENGTH_OF_VALUE;
  if (typeof value !== "object" || value === null) return left;
  for (const member of Array.isArray(value) ? value : Object.entries(value)) {
    if (left < 0) break;
    left = roomAfter(member, left);
  }
  return left;
}
