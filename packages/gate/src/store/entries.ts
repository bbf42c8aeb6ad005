// How the history's rows become the entries that people read.
import type { Outcome } from "@countersign/call";
import type { Approval, CallRecord } from "../approval.ts";
import type { AskEntry, HistoryEntry } from "../history.ts";
import { conclusionOf } from "../verdict.ts";

export interface HistoryRow {
  readonly seq: number;
  readonly at: number;
  readonly kind: "ask" | "approval" | "note";
  readonly outcome: Outcome | "pending";
  readonly detail: string;
  readonly call: string;
}

/** Stands in the column `call` for one that is in `long_calls`. */
export const LONG_CALL = "";

/** Selects a whole row of the history. */
export const HISTORY_ROW = `history.seq, at, kind, id, host, agent, tool, outcome, detail,
  CASE WHEN call = '${LONG_CALL}' THEN (SELECT call FROM long_calls WHERE seq = history.seq)
       ELSE call END AS call`;

type Answer = Pick<AskEntry, "reason" | "cause" | "grantId">;

/** Whose earlier yes or trust answered an ask is stored only in what the agent was told. */
const EARLIER_YES = /^(?:Allowed: (.+?) trusts? |The same call was allowed by (.+?)\.(?: |$))/;

export function approvalOf(row: Pick<HistoryRow, "detail" | "call">): Approval {
  return { ...JSON.parse(row.detail), call: JSON.parse(row.call) } as Approval;
}

export function entryOf(row: HistoryRow): HistoryEntry {
  const { seq, at, kind, outcome } = row;
  if (kind === "note") return { seq, at, kind, ...JSON.parse(row.detail) } as HistoryEntry;
  if (kind === "approval") return { seq, at, ...approvalEntry(approvalOf(row)), outcome };
  const call = JSON.parse(row.call) as CallRecord;
  return { seq, at, ...answerEntry(call, outcome, JSON.parse(row.detail) as Answer) };
}

/** For an ask that was answered at once. */
export function answerEntry(
  { reason: agentReason, ...call }: CallRecord,
  outcome: AskEntry["outcome"],
  { reason, cause, grantId }: Answer,
): AskEntry {
  const [, trusting, allowing] = EARLIER_YES.exec(reason ?? "") ?? [];
  const names = (trusting ?? allowing)?.split(/, | and /) ?? [];
  return {
    kind: "ask",
    ...call,
    agentReason,
    outcome,
    // No name holds a space, so this leaves out "a listed delegate".
    decidedBy: names.filter((name) => !name.includes(" ")),
    confirmations: [],
    attempts: [],
    reason,
    cause,
    grantId,
  };
}

export function approvalEntry(approval: Approval): AskEntry {
  const { id, call, summary, terms, attempts, yeses = [], ending } = approval;
  const { requirement } = terms;
  const pending = { ...answerEntry(call, "pending", {}), id, summary, requirement, attempts };
  if (!ending) return pending;
  const { outcome, reason } = conclusionOf(ending);
  const counted = yeses.map(({ confirmation }) => confirmation);
  const ended = { ...pending, outcome, reason, endedAt: ending.at, confirmations: counted };
  switch (ending.state) {
    case "allowed": {
      const { confirmations, grantId } = ending;
      const decidedBy = [...new Set(confirmations.flatMap(({ approver }) => approver ?? []))];
      return { ...ended, confirmations, grantId, decidedBy };
    }
    case "denied":
      return { ...ended, deniedBy: ending.by, decidedBy: [ending.by], denyReason: ending.reason };
    case "cancelled":
      return { ...ended, cause: ending.cause, confirmations: ending.confirmations ?? counted };
    case "expired":
      return ended;
  }
}
