import type { Approval, Attempt } from "@countersign/gate";
import type { Notice, Receipt } from "@countersign/renderer-sdk";
import { viewOf } from "../view.ts";

/** What came of one input, and what to tell the person. */
export interface Outcome {
  readonly status: Receipt["status"];
  /** The first is also the toast. */
  readonly notices: readonly Notice[];
  /** What follows in the chat says enough, so only a toast or an inline reply carries them. */
  readonly quiet?: boolean;
  /** The person is to be shown this attempt's challenge, which is then the only answer. */
  readonly proving?: { readonly approval: Approval; readonly attempt: Attempt };
}

export function stateNotice(approval: Approval, late = false): Notice {
  const { id, state, offers } = viewOf(approval);
  return { kind: "state", id, tool: approval.call.tool, state, offers, late };
}
