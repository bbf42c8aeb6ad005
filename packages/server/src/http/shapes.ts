// What the routes show of the gate's records. A test pins these fields, which are public.
import type { AllowDecision, JsonObject, Outcome } from "@countersign/call";
import type {
  Approval,
  Attempt,
  CallRecord,
  Grant,
  HistoryEntry,
  Requirement,
} from "@countersign/gate";

export interface ApprovalJson extends Omit<CallRecord, "reason"> {
  readonly id: string;
  /** Named as in the history, where `reason` is what the agent was told. */
  readonly agentReason?: string | undefined;
  readonly outcome: Outcome | "pending";
  readonly requirement: Requirement;
  readonly decisions: readonly AllowDecision[];
  readonly approvers?: readonly string[] | undefined;
  readonly createdAt: number;
  readonly expiresAt: number;
  readonly attempts: readonly AttemptJson[];
}

interface AttemptJson extends Pick<
  Attempt,
  "number" | "verifier" | "approver" | "decision" | "state" | "startedAt"
> {
  readonly endedAt?: number | undefined;
  readonly cause?: string | undefined;
}

export interface GrantJson extends Omit<Grant, "scope" | "confirmations"> {
  /** The `trust_per` arguments. */
  readonly per: JsonObject;
}

export function approvalJson({
  id,
  call,
  terms,
  ending,
  createdAt,
  expiresAt,
  attempts,
}: Approval): ApprovalJson {
  const { requirement, decisions, approvers } = terms;
  const outcome = ending?.state === "allowed" ? ending.outcome : (ending?.state ?? "pending");
  const { reason: agentReason, ...rest } = call;
  return {
    id,
    outcome,
    ...rest,
    agentReason,
    requirement,
    decisions,
    approvers,
    createdAt,
    expiresAt,
    attempts: attempts.map(attemptJson),
  };
}

export function grantJson({ scope, confirmations: _, ...grant }: Grant): GrantJson {
  return { ...grant, per: scope.per };
}

export function historyJson(entry: HistoryEntry): object {
  return entry.kind === "ask" ? { ...entry, attempts: entry.attempts.map(attemptJson) } : entry;
}

function attemptJson(attempt: Attempt): AttemptJson {
  const { number, verifier, approver, decision, state, startedAt, endedAt, cause }: AttemptJson =
    attempt;
  return { number, verifier, approver, decision, state, startedAt, endedAt, cause };
}
