import type { JsonObject, Outcome } from "@countersign/call";
import type { Intent } from "./intent.ts";
import type { ApprovalView, TrustView, ViewState } from "./view.ts";

/** Something said to a person that is neither a card nor a challenge. */
export type Notice =
  | { readonly kind: PlainNotice | "help" }
  | { readonly kind: NoticeAboutOne; readonly id: string }
  | Extract<Intent, { kind: "malformed" }>
  /** This command arrived long after it was sent, and that made a difference. */
  | { readonly kind: "late"; readonly command: "deny-all" | "revoke-all" | "pause" | "resume" }
  /** `mayAllow` is empty where the chat is not to learn any name. */
  | { readonly kind: "not-approver" | "not-permitted"; readonly mayAllow: readonly string[] }
  | {
      readonly kind: "whoami";
      /** `undefined` where the platform hides who wrote. */
      readonly senderId: string | undefined;
      readonly chatId: string;
      readonly approver: string | undefined;
    }
  /** Where an approval stands. `late`: it had ended before the person answered. */
  | (Choices &
      Pick<ApprovalView, "outOfAttempts" | "quorum" | "barred"> & {
        readonly kind: "state";
        readonly tool: string;
        readonly state: ViewState;
        readonly late: boolean;
      })
  /** Why an answer did not count, and the commands that would. */
  | (Choices & { readonly kind: "choices"; readonly why: WhyNot })
  | {
      readonly kind: "open-private-chat";
      readonly id: string;
      readonly openLink?: string | undefined;
    }
  /** `first` may be fewer than `count`. */
  | {
      readonly kind: "pending" | "still-blocking" | "reminder";
      readonly count: number;
      readonly first: readonly ListedApproval[];
    }
  | { readonly kind: "grants"; readonly count: number; readonly first: readonly ListedGrant[] }
  /** The pauses in force. */
  | { readonly kind: "paused"; readonly pauses: readonly ListedPause[] }
  /** Newest first. */
  | { readonly kind: "history"; readonly entries: readonly ListedEntry[] }
  | {
      readonly kind: "backlog";
      readonly count: number;
      readonly hosts: readonly { readonly host: string; readonly count: number }[];
    }
  | { readonly kind: "denied-all" | "revoked" | "taken-back"; readonly count: number }
  | {
      readonly kind: "status";
      readonly practice: boolean;
      readonly pending: number;
      readonly grants: number;
      /** `problem` says why a channel is down. */
      readonly channels: readonly {
        readonly id: string;
        readonly up: boolean;
        readonly problem?: string | undefined;
      }[];
    };

type Choices = Pick<ApprovalView, "id" | "offers" | "trust" | "proofs" | "unenrolled">;

type PlainNotice =
  | "which-approval"
  | "elsewhere"
  | "done-elsewhere"
  | "not-stored"
  | "not-stored-yet"
  | "edited"
  | "anonymous"
  | "resumed"
  | "resumed-in-part"
  | "resumed-since"
  | "which-pause"
  | "not-paused"
  | "resume-refused"
  | "starting"
  | "under-way"
  | "still-starting"
  | "scanned"
  | "nothing-to-scan"
  | "scan-failed"
  | "not-practice";

type NoticeAboutOne =
  | "unknown-id"
  | "unknown-grant"
  | "sent-privately"
  | "challenge-closed"
  | "challenge-refused"
  | "card-refused";

type WhyNot =
  | "needs-proof"
  | "already-confirmed"
  | "not-enrolled"
  | "takes-no-proof"
  | "decision-not-offered"
  | "too-many-attempts"
  | "too-long"
  | "not-arrived"
  | "not-our-card"
  | "card-rewritten"
  | "forgeable"
  | "no-input-id";

interface Listed {
  readonly id: string;
  readonly tool: string;
  readonly expiresAt: number;
}

export interface ListedApproval extends Listed {
  /** The agent, or else its host. */
  readonly who: string;
  /** Already masked. */
  readonly args: JsonObject;
}

export interface ListedGrant extends Listed, Pick<TrustView, "per" | "shapes"> {
  readonly host: string;
  readonly agent?: string | undefined;
  readonly requester?: string | undefined;
  readonly approver: string;
  readonly session: string;
  /** Present where the grant is for this project, and not for `session` alone. */
  readonly project?: string | undefined;
}

/** With no `host` it is every agent's, and with no `session` that host's. */
export interface ListedPause {
  /** The approval that `resume` takes. */
  readonly id?: string | undefined;
  readonly host?: string | undefined;
  readonly agent?: string | undefined;
  readonly session?: string | undefined;
  readonly by: string;
  /** Where denials in a row began it. */
  readonly afterDenials?: { readonly count: number; readonly until: number } | undefined;
}

export type ListedEntry = { readonly at: number } & (
  | { readonly note: string }
  | (Omit<ListedApproval, "id" | "expiresAt"> & {
      readonly outcome: Outcome | "pending";
      /** Those who allowed or denied it. */
      readonly by: readonly string[];
    })
);
