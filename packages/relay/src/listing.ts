import type { Approval, ApproverGate } from "@countersign/gate";
import type { ListedApproval, Notice } from "@countersign/renderer-sdk";

/** More than any message holds; `count` tells the rest. */
export const MOST_LISTED = 50;

export function isOrigin({ origin }: Approval, channelId: string, chatId: string): boolean {
  return origin?.channel === channelId && origin.chat === chatId;
}

export function listingOf(approvals: readonly Approval[]): {
  count: number;
  first: ListedApproval[];
} {
  const first = approvals.slice(0, MOST_LISTED).map(({ id, call, expiresAt }) => ({
    id,
    tool: call.tool,
    args: call.args,
    who: call.agent ?? call.host,
    expiresAt,
  }));
  return { count: approvals.length, first };
}

/** Nothing, or one notice of what the agent session of an ended approval still waits for. */
export function stillBlocking(
  gate: ApproverGate,
  ended: Approval,
  visible: (approval: Approval) => boolean,
): Notice[] {
  if (ended.call.session === undefined) return [];
  const others = gate.pending(ended).filter(visible);
  return others.length > 0 ? [{ kind: "still-blocking", ...listingOf(others) }] : [];
}
