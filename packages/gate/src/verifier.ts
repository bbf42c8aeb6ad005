import type { AllowDecision, JsonObject } from "@countersign/call";

/** Turns an attempt into proved or failed. It learns no arguments, and decides nothing else. */
export interface Verifier {
  /** Stored with each attempt and confirmation, so it never changes. */
  readonly id: string;
  /** It asks no person, and so proves `delegate` rules and no others. */
  readonly delegates?: boolean | undefined;
  /** It can prove nothing for an approver who has not enrolled with it. */
  readonly needsEnrolment?: boolean | undefined;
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
  /** Other pending approvals that this proof's trust would release too. */
  readonly alsoReleases?: readonly string[] | undefined;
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

/**
 * `counted`: the yes stands, and the call waits for another approver's. `ended`: something else
 * ended the attempt first, so the report changed nothing.
 */
export type AttemptResult = "allowed" | "counted" | "failed" | "ended";

/** All that the gate learns of a proof. */
export interface ProofSummary {
  /** Whose yes it shows: the enrolled approver's, some verified human's, or a listed wallet's. */
  readonly kind: ProofKind;
  /**
   * One-use values (nonces, nullifiers), each in one canonical spelling. Their hashes are stored in
   * the transaction that allows the call; if one was spent before, the attempt fails.
   */
  readonly spends: readonly string[];
  /** Names the enrolled credential, so that one cannot answer for two approvers. */
  readonly credential?: string | undefined;
  /** A signature that others can check. It goes into the receipt, and is never stored. */
  readonly evidence?: JsonObject | undefined;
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
  /** A page to open in a browser. The QR code is for a chat that takes no links. */
  | {
      readonly kind: "open";
      readonly link: string;
      readonly qrPng: Uint8Array;
      /** True when the page shows calls that the approver's chat may not see. */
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

/** All that the gate's own store offers a verifier. */
export interface VerifierStore extends VerifierMemory {
  entries(): Promise<[key: string, value: string][]>;
  /** Resolves with false, having changed nothing, where `consume` was gone already. */
  write(write: VerifierWrite): Promise<boolean>;
}

/** One commit. */
export interface VerifierWrite {
  /** `undefined` removes its key. */
  readonly values: Readonly<Record<string, string | undefined>>;
  /** A key to remove, such as a link that works once. */
  readonly consume?: string | undefined;
  /** For the history. */
  readonly note?: string | undefined;
  /** Whose enrolment this changes. */
  readonly approver?: string | undefined;
}

/** Under this id the gate remembers that an approver has enrolled, after their credentials are gone. */
export const ONCE_ENROLLED = { id: "enrolled" };

const ENROLMENT = "enrolment:";

/**
 * Where a verifier keeps an enrolment. The gate reads these keys, and none of their values, to know
 * who has enrolled. An approver's name has no colon.
 */
export function enrolmentKey(approver: string, credential?: string): string {
  return ENROLMENT + approver + (credential === undefined ? "" : `:${credential}`);
}

/** Whose enrolment that key holds, if it holds one. */
export function approverOfKey(key: string): string | undefined {
  return key.startsWith(ENROLMENT) ? key.slice(ENROLMENT.length).split(":")[0] : undefined;
}

/** A verifier's id in practice mode, which keeps what it stores and proves apart from the real one's. */
export function practiceId(id: string): string {
  return `${id}-practice`;
}
