import type { AllowDecision } from "@countersign/call";
import type { Approval, Attempt, Confirmation, Grant } from "./approval.ts";
import type { Pause } from "./pauses.ts";
import type { Standing } from "./standing.ts";
import type { Challenge } from "./verifier.ts";

/**
 * The gate as the people's side sees it. Each command resolves once its result is committed, and
 * rejects with the code STORE_FAILED when it could not be; the person should then repeat it. A Deny,
 * a revocation and a pause do not wait for a slow store: see `isStored`.
 */
export interface ApproverGate {
  readonly practice: boolean;
  /** How many attempts each approver, or a delegation, may have at one approval. */
  readonly maxAttempts: number;
  /** False while a block has taken effect that the store, being slow or failing, does not have yet. */
  readonly isStored: boolean;
  /** The gate's clock. Where it is set back with the system's, every live deadline moves too. */
  now(): number;
  /** Oldest first. With `sameSessionAs`, only those of that approval's host and session. */
  pending(sameSessionAs?: Approval): Approval[];
  findPending(id: string): Approval | undefined;
  /** The allowed approvals whose yes waits for the agent to repeat the call. */
  held(): Approval[];
  /** A pending or a past approval. */
  find(id: string): Promise<Approval | undefined>;
  grants(): Grant[];
  pauses(): Pause[];
  /** The challenge of that approver's active attempt, or of the delegation's, once there is one. */
  challenge(id: string, approver?: string): Challenge | undefined;
  /** What each configured approver can do towards allowing that approval. */
  standings(approval: Approval): ReadonlyMap<string, Standing>;
  /** Listeners run after the commit, in its order, and must not throw. Returns the unsubscribe. */
  subscribe(listener: (event: GateEvent) => void): () => void;

  /** Blocks the call and the identical ones in its session. Resolves even when the store is failing. */
  deny(request: { id: string; approver: string; reason?: string | undefined }): Promise<Answer>;
  /** As `deny`, and others have their turns meanwhile. Resolves with how many of them it ended. */
  denyAll(request: {
    ids: readonly string[];
    approver: string;
    reason?: string | undefined;
  }): Promise<number>;
  /** A generic allow, which only a `tap` approval takes. */
  allow(request: { id: string; approver: string; decision: AllowDecision }): Promise<Answer>;
  /** Starts an attempt, or finds the one that this input already started. */
  prove(request: ProofRequest): Promise<Answer>;
  /** Ends one grant or held yes, or all of them. Resolves with the ids of those that it ended. */
  revoke(request: { id: string | undefined; approver: string }): Promise<string[]>;
  /**
   * Blocks every call of that approval's session, or without one of all agents, and cancels those
   * that wait. It takes effect even when the store is failing. `undefined`: not an approver.
   */
  pause(request: PauseRequest): Promise<Pause | undefined>;
  /** Ends the pauses that `pause` or denials began for that approval, or all. Resolves with them. */
  resume(request: PauseRequest): Promise<Pause[]>;
  /** Notes that a card reached some chat. Without this, an expiry says that nobody was reached. */
  markDelivered(id: string): void;
}

export interface PauseRequest {
  readonly of: Approval | undefined;
  readonly approver: string;
}

export interface ProofRequest {
  readonly id: string;
  readonly approver: string;
  readonly decision: AllowDecision;
  /** A verifier's name or id. Absent: the gate chooses among the approver's. */
  readonly proof?: string | undefined;
  /** Unique across channels, and the same when a platform delivers the input again. */
  readonly inputId: string;
  readonly trigger: Trigger;
}

export type Trigger =
  /** A newly typed command: always a retry. */
  | { readonly kind: "typed" }
  /** A button, drawn when the approval had this many attempts. It is stale once its approver began another. */
  | { readonly kind: "button"; readonly drawnAfter: number }
  /** A reaction, which carries no such count: it joins an active attempt, and retries an ended one. */
  | { readonly kind: "reaction" };

export type Answer =
  | { readonly kind: "unknown" }
  /** The approval had already ended; `approval.ending` says how. */
  | { readonly kind: "late"; readonly approval: Approval }
  /** This command ended the approval. */
  | { readonly kind: "settled"; readonly approval: Approval }
  /** The yes stands, and the approval waits for another approver's. */
  | { readonly kind: "counted"; readonly approval: Approval }
  | { readonly kind: "started" | "reused"; readonly approval: Approval; readonly attempt: Attempt }
  | { readonly kind: "refused"; readonly approval: Approval; readonly why: Refusal };

export type Refusal =
  /** Not an approver, or not one whom the rule lets allow. */
  | "not-permitted"
  | "already-confirmed"
  /** The approver has enrolled with none of the proofs that count. */
  | "not-enrolled"
  /** A generic allow, where a proof or a delegate's signature is required. */
  | "needs-proof"
  /** A proof was asked for where a tap is all it takes, or where only a delegate can allow. */
  | "takes-no-proof"
  | "decision-not-offered"
  /** The button or the redelivered input belongs to an earlier state of the approval. */
  | "stale"
  | "too-many-attempts";

/** `approval` is its state after the event. A held approval gets `approval-ended` twice. */
export type GateEvent =
  | { readonly type: "approval-opened" | "approval-ended"; readonly approval: Approval }
  /** A yes that is not yet enough was given, or no longer counts. */
  | {
      readonly type: "yes-counted" | "yes-dropped";
      readonly approval: Approval;
      readonly confirmations: readonly Confirmation[];
    }
  /** An enrolment changed or the clock was set back, and so perhaps who can allow it, or until when. */
  | { readonly type: "standings-changed"; readonly approval: Approval }
  | {
      readonly type: "attempt-started" | "attempt-ended";
      readonly approval: Approval;
      readonly attempt: Attempt;
    }
  | {
      readonly type: "challenge-presented";
      readonly approval: Approval;
      readonly attempt: Attempt;
      readonly challenge: Challenge;
    }
  | { readonly type: "grant-created"; readonly grant: Grant }
  | { readonly type: "grant-ended"; readonly grant: Grant; readonly cause: GrantEnd };

export type GrantEnd =
  | { readonly kind: "revoked"; readonly by: string }
  | { readonly kind: "expired" | "session-ended" | "config-changed" | "not-stored" }
  /** Its host's or its approver's tokens were revoked, or its approver's enrolment changed. */
  | { readonly kind: "credential-changed" }
  /** The yes that gave it was cancelled before it released its own call. */
  | { readonly kind: "yes-unspent" };

/** Durable strings under one name, such as a channel's cursor or the places of its cards. */
export interface KeyValueStore {
  get(key: string): Promise<string | undefined>;
  entries(): Promise<[key: string, value: string][]>;
  /** `undefined` removes the key. Rejects once another gate has taken over. */
  set(key: string, value: string | undefined): Promise<void>;
}

/** The part of pino's interface that we use. */
export type Log = Record<
  "debug" | "info" | "warn" | "error",
  (fields: object, text: string) => void
>;
