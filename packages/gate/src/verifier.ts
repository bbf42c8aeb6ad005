import type { AllowDecision } from "@countersign/call";

/** Turns an attempt into proved or failed. It learns no arguments, and decides nothing else. */
export interface Verifier {
  /** Stored with each attempt and confirmation, so it never changes. */
  readonly id: string;
  /**
   * Runs one attempt: present a challenge, wait, then report through the handle. Stop when
   * `attempt.signal` aborts. Throwing, or returning without a report, fails the attempt; only the
   * message of a `CountersignError` is shown and stored, so keep secrets out of it.
   */
  verify(attempt: AttemptHandle): Promise<void>;
}

/** The sole way to allow a call that needs proof. What it allows was fixed when it was made. */
export interface AttemptHandle {
  readonly approvalId: string;
  /** Counts from 1 within the approval. */
  readonly number: number;
  readonly digest: string;
  readonly tool: string;
  readonly decision: AllowDecision;
  /** Whose proof is wanted. Absent in a delegation, where no person is asked. */
  readonly approver: string | undefined;
  /** When the approval expires, in milliseconds since 1970. */
  readonly expiresAt: number;
  /** Aborts once, when the attempt ends for any reason. */
  readonly signal: AbortSignal;
  /** Shows a challenge. Does nothing once the attempt has ended. */
  present(challenge: Challenge): void;
  /** Never rejects. Only the first report counts; later ones return its result. */
  proved(proof: ProofSummary): Promise<AttemptResult>;
  /** `cause` is in plain words, and reaches the card and the history. */
  failed(cause: string): Promise<AttemptResult>;
}

/** `ended`: something else ended the attempt first, so the report changed nothing. */
export type AttemptResult = "allowed" | "failed" | "ended";

/** All that the gate learns of a proof. */
export interface ProofSummary {
  /** Whose yes it shows: the enrolled approver's, some verified human's, or a listed wallet's. */
  readonly kind: ProofKind;
  /**
   * One-use values (nonces, nullifiers), each in one canonical spelling. Their hashes are stored in
   * the transaction that allows the call; if one was spent before, the attempt fails.
   */
  readonly spends: readonly string[];
}

export type ProofKind = "enrolled" | "any-human" | "delegate";

/** Lives in memory only: whoever holds a challenge can answer it. */
export type Challenge =
  | {
      readonly kind: "scan";
      readonly link: string;
      readonly qrPng: Uint8Array;
      /** A short code that the phone shows too, so that the person can match the two. */
      readonly code: string;
      /** True when anyone's scan would count, so that only the approver may see it. */
      readonly private: boolean;
    }
  | { readonly kind: "wallet"; readonly resourceUrl: string };

/** What one verifier remembers, such as enrolments. Kept apart from the history. */
export interface VerifierMemory {
  get(key: string): Promise<string | undefined>;
  keys(): Promise<string[]>;
  /**
   * Stores the value, or with `undefined` removes it, and writes `note` to the history with it.
   * @param approver Whose enrolment this changes. The trust that they gave ends in the same commit.
   */
  change(key: string, value: string | undefined, note: string, approver?: string): Promise<void>;
}
