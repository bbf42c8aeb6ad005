import type { Outcome } from "@countersign/call";
import type { Effect, Summary } from "@countersign/effects";
import type { Attempt, CallRecord, Confirmation, Requirement } from "./approval.ts";

/** One line of the history. It holds no proof, nullifier, wallet, key or link. */
export type HistoryEntry = {
  /** Grows with each entry; pass it as `before` to read on. */
  readonly seq: number;
  /** In the order `decided`, this stands in for `seq` as `before`. */
  readonly position?: number | undefined;
  readonly at: number;
} & (AskEntry | NoteEntry);

/** On a long call that no person saw, of which the history has only the start. */
export interface Cut {
  /** The size of its whole arguments, reason and links, as JSON. */
  readonly bytes: number;
  /** Of the whole call. */
  readonly effects: readonly Effect[];
}

export interface AskEntry extends Omit<CallRecord, "reason"> {
  readonly kind: "ask";
  /** Absent where rules or a grant answered at once. */
  readonly id?: string | undefined;
  readonly cut?: Cut | undefined;
  readonly requirement?: Requirement | undefined;
  /** Its card's, where the ledger may hold that. */
  readonly summary?: Summary | undefined;
  /** The agent's own words. */
  readonly agentReason?: string | undefined;
  readonly outcome: Outcome | "pending";
  /** What the agent was told. */
  readonly reason?: string | undefined;
  readonly cause?: string | undefined;
  readonly endedAt?: number | undefined;
  /** Who allowed or denied it, or gave the trust or the earlier yes that it passed under. */
  readonly decidedBy: readonly string[];
  readonly deniedBy?: string | undefined;
  /** The approver's own words. */
  readonly denyReason?: string | undefined;
  readonly grantId?: string | undefined;
  readonly confirmations: readonly Confirmation[];
  readonly attempts: readonly Attempt[];
}

/** Something that an operator or approver did, such as an enrolment or a revocation. */
export interface NoteEntry {
  readonly kind: "note";
  readonly text: string;
  readonly practice: boolean;
}

export interface HistoryFilter {
  readonly limit?: number | undefined;
  /** `decided` leaves out what is pending, and puts the latest decision first. */
  readonly order?: "asked" | "decided" | undefined;
  readonly before?: number | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
  readonly tool?: string | undefined;
  readonly agent?: string | undefined;
  readonly host?: string | undefined;
  readonly outcome?: AskEntry["outcome"] | AskEntry["outcome"][] | undefined;
  /** Any of these. */
  readonly effects?: readonly Effect[] | undefined;
  /** Each of its words must occur in the entry, in any case. No character is special. */
  readonly text?: string | undefined;
  /** Only what was put to a person. */
  readonly onlyCards?: boolean | undefined;
  readonly onlyPractice?: boolean | undefined;
  /** Ends a search early. */
  readonly signal?: AbortSignal | undefined;
}

/** Some of the calls of the quarter of an hour that begins `at`. */
export interface CallCounts {
  readonly at: number;
  /** Put to a person. */
  readonly cards: number;
  /** Allowed, and blocked, with no person asked. */
  readonly passes: number;
  readonly blocks: number;
}
