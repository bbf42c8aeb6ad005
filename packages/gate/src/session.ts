import type { AllowDecision, Outcome } from "@countersign/call";
import type { GateEvent, GrantEnd, ProofRequest } from "./api.ts";
import type { Approval, CallRecord, CancelCause, Grant, Origin } from "./approval.ts";
import type { Assessment, Policy, VerifierIds } from "./policy.ts";
import type { ProofKind } from "./verifier.ts";

/** The unit of the transition: what is live in one agent session of one host. */
export interface Session {
  readonly pending: readonly Approval[];
  readonly grants: readonly Grant[];
}

export const EMPTY_SESSION: Session = { pending: [], grants: [] };

/** An ask that names no session stands alone, under its own id. */
export function sessionKey(owner: Pick<CallRecord, "host" | "session">, id = ""): string {
  return JSON.stringify([owner.host, owner.session ?? [id]]);
}

/** What the transition knows besides the session. */
export interface Circumstances {
  readonly now: number;
  readonly policy: Pick<Policy, "approvers" | "limits" | "rules">;
  readonly verifiers: VerifierIds;
  /** Whether a card of that approval reached any chat. */
  delivered(id: string): boolean;
}

export interface AskCommand {
  readonly type: "ask";
  /** Taken only if an approval opens. */
  readonly id: string;
  readonly call: CallRecord;
  readonly assessment: Assessment;
  readonly origin?: Origin | undefined;
  readonly timeoutMs: number;
  readonly run: RunRecord;
  /** What the host would have pending, this ask included. */
  readonly hostLoad: { readonly count: number; readonly bytes: number };
}

/** What the store remembers of an ask's run. It is looked up, so that memory stays flat. */
export interface RunRecord {
  readonly ended: boolean;
  /** The reason given when this very call was denied in it. */
  readonly denial?: string | undefined;
}

export type Command =
  | AskCommand
  | {
      readonly type: "deny";
      readonly id: string;
      readonly approver: string;
      readonly reason?: string | undefined;
    }
  | {
      readonly type: "allow";
      readonly id: string;
      readonly approver: string;
      readonly decision: AllowDecision;
    }
  | ({ readonly type: "prove" } & ProofRequest)
  | {
      readonly type: "attempt-proved";
      readonly id: string;
      readonly attempt: number;
      readonly kind: ProofKind;
      readonly hashes: readonly string[];
      readonly spentBefore: boolean;
    }
  | {
      readonly type: "attempt-failed";
      readonly id: string;
      readonly attempt: number;
      readonly cause: string;
      /** No new delegation follows, since starting one would need the store. */
      readonly final?: boolean;
    }
  /** Without an id, every pending approval. */
  | { readonly type: "cancel"; readonly id?: string; readonly cause: CancelCause }
  /** This gate inherits the session from the one before it. */
  | { readonly type: "take-over"; readonly practice: boolean; readonly clockSetBack: boolean }
  | { readonly type: "end-run"; readonly run: string }
  | { readonly type: "end-session" }
  | { readonly type: "end-grants"; readonly id?: string | undefined; readonly cause: GrantEnd }
  /** Time has passed, or the policy has changed. */
  | { readonly type: "tick" };

export type CommandOf<Type> = Extract<Command, { type: Type }>;

export type SessionEvent =
  | GateEvent
  /** Rules or a grant answered at once. */
  | {
      readonly type: "ask-answered";
      readonly call: CallRecord;
      readonly outcome: Outcome;
      readonly reason: string;
      readonly grantId?: string;
    }
  | { readonly type: "proof-spent"; readonly hashes: readonly string[] }
  | { readonly type: "run-ended"; readonly host: string; readonly run: string };
