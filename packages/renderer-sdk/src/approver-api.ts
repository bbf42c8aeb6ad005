// What the routes for approvers send, as far as the page reads it. docs/reference/http.md describes them.
import type { JsonObject, Outcome } from "@countersign/call";
import type { Effect } from "@countersign/effects";
import type { Locale } from "./capabilities.ts";
import type { CardSummary } from "./card.ts";

/** One item of `GET /v1/history`. Text from an agent is masked, and raw outside `summary`. */
export type HistoryItem = {
  readonly seq: number;
  /** With `order=decided`: its place in that order. Pass the last one as `before`. */
  readonly position?: number | undefined;
  readonly at: number;
  readonly practice: boolean;
} & (HistoryCall | HistoryNote);

export interface HistoryCall {
  readonly kind: "ask";
  /** Present where it had a card. */
  readonly id?: string | undefined;
  readonly host: string;
  readonly agent?: string | undefined;
  readonly session?: string | undefined;
  readonly project?: string | undefined;
  readonly requester?: string | undefined;
  readonly agentReason?: string | undefined;
  readonly tool: string;
  readonly args: JsonObject;
  /** On a long call that no person saw, of which only the first 16 KB are kept: the size of the whole. */
  readonly cut?: { readonly bytes: number } | undefined;
  /** Of the whole call. */
  readonly digest: string;
  /** As on its card, in the gate's language. */
  readonly summary: Pick<CardSummary, "line" | "grave"> & { readonly text: string };
  readonly effects: readonly Effect[];
  readonly outcome: Outcome | "pending";
  /** Absent while it is pending. */
  readonly decidedAt?: number | undefined;
  /** Who allowed or denied it, or gave the trust that it passed under. */
  readonly decidedBy: readonly string[];
  /** What the agent was told, in English. */
  readonly reason?: string | undefined;
  /** The same in a few words of the gate's language, for a person. */
  readonly explanation?: string | undefined;
  /** The approver's own words. */
  readonly denyReason?: string | undefined;
  readonly grantId?: string | undefined;
  readonly confirmations: readonly {
    readonly kind: string;
    readonly verifier?: string | undefined;
    readonly approver?: string | undefined;
  }[];
}

export interface HistoryNote {
  readonly kind: "note";
  /** In English. */
  readonly text: string;
  /** The same in the gate's language. */
  readonly explanation: string;
}

/** One item of `GET /v1/stats/days`. */
export interface DayCounts {
  /** Such as 2026-01-31, in the zone that was asked for. */
  readonly date: string;
  /** Calls that were put to a person. */
  readonly cards: number;
  /** Calls that a rule, trust or a delegate let through with no person asked. */
  readonly passes: number;
  /** Calls that were stopped with no person asked. */
  readonly blocks: number;
}

/** The answer of `GET /v1/stats/shapes`. */
export interface AskingShapes {
  /** How many of the newest cards were looked at. */
  readonly cards: number;
  /** The commonest first. */
  readonly shapes: readonly AskingShape[];
}

export interface AskingShape {
  /** `edit` and `check` stand for all of a project's: label those by their kind. */
  readonly kind: "edit" | "check" | "fetch" | "command" | "call";
  /** The site, command or tool: an agent's text, masked. */
  readonly text: string;
  readonly effects: readonly Effect[];
  readonly calls: number;
  /** TOML for the config, which has been tried on one of those calls. */
  readonly rule?: string | undefined;
  /** The rule, counted from 1, that it must go above. Absent: it works as the last. */
  readonly above?: number | undefined;
  /** Why there is no `rule`: a sentence in the gate's language. */
  readonly noRule?: string | undefined;
}

/** One item of `GET /v1/sign-ins`. */
export interface SignIn {
  readonly id: string;
  /** What the browser called itself as it signed in. */
  readonly label?: string | undefined;
  readonly createdAt: number;
  /** Whether it made this request. */
  readonly current: boolean;
  /** Whether it has a push subscription. */
  readonly push: boolean;
}

/** The answer of each method on `/v1/chat/push`. */
export interface PushStatus {
  /** In base64url, for `applicationServerKey`. */
  readonly publicKey: string;
  readonly subscribed: boolean;
}

/** A push, once decrypted. It holds nothing that could answer the card. */
export interface PushPayload {
  readonly approvalId: string;
  readonly title: string;
  readonly body: string;
  readonly expiresAt: number;
  readonly locale: Locale;
  /** The approvals that still wait, this one included. Absent where they are too many to list. */
  readonly waiting?: readonly string[] | undefined;
}
