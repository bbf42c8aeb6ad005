import type { Outcome } from "@countersign/call";
import type { Attempt, CallRecord, Confirmation } from "./approval.ts";

/** One line of the history. It holds no proof, nullifier, wallet, key or link. */
export type HistoryEntry = {
  /** Grows with each entry; pass it as `before` to read on. */
  readonly seq: number;
  readonly at: number;
} & (AskEntry | NoteEntry);

export interface AskEntry extends Omit<CallRecord, "reason"> {
  readonly kind: "ask";
  /** Absent where rules or a grant answered at once. */
  readonly id?: string | undefined;
  /** The agent's own words. */
  readonly agentReason?: string | undefined;
  readonly outcome: Outcome | "pending";
  /** What the agent was told. */
  readonly reason?: string | undefined;
  readonly cause?: string | undefined;
  readonly endedAt?: number | undefined;
  readonly deniedBy?: string | undefined;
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
  readonly before?: number | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
  readonly tool?: string | undefined;
  readonly agent?: string | undefined;
  readonly host?: string | undefined;
  readonly outcome?: Outcome | "pending" | undefined;
  readonly onlyPractice?: boolean | undefined;
}
