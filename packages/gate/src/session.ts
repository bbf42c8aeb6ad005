// The transition's vocabulary: the state of one agent session, its commands and its events.
import type { AllowDecision } from "@countersign/call";
import type { GateEvent, GrantEnd, ProofRequest } from "./api.ts";
import {
  activeAttempt,
  activeAttempts,
  type Approval,
  type Attempt,
  type CallRecord,
  type CancelCause,
  type Confirmation,
  type CountedYes,
  type Ending,
  type Grant,
  isHeld,
  type Terms,
} from "./approval.ts";
import type { Pause, PauseEvent, PauseScope } from "./pauses.ts";
import type { Assessment, Policy } from "./policy.ts";
import type { Evidence, Yes } from "./release.ts";
import type { StandingContext } from "./standing.ts";
import type { Conclusion } from "./verdict.ts";
import type { ProofKind } from "./verifier.ts";

/** What is live in one agent session of one host. */
export interface Session {
  /** The pending approvals, and those whose yes is held for a repeat. Each has a waiting host. */
  readonly approvals: readonly Approval[];
  /** Those for a project stay after the session's end. */
  readonly grants: readonly Grant[];
  readonly echoes: readonly EchoPass[];
}

/** A yes that also answers the host's second report of its call: a patch, or its own prompt. Never stored. */
export interface EchoPass {
  readonly key: string;
  /** The approval of the first report, and what its card demanded. */
  readonly id: string;
  readonly host: string;
  readonly terms: Terms;
  readonly confirmations: readonly Confirmation[];
  readonly allowedAt: number;
  readonly expiresAt: number;
}

export const EMPTY_SESSION: Session = { approvals: [], grants: [], echoes: [] };

export function sessionKey({ host, session }: { host: string; session: string }): string {
  return JSON.stringify([host, session]);
}

/** An ask that names no session stands alone, or with its repeats where it can be parked. */
export function sessionKeyOf({
  id,
  call,
  parking,
}: Pick<Approval, "id" | "call" | "parking">): string {
  return JSON.stringify([call.host, call.session ?? [parking?.key ?? id]]);
}

/** What the transition knows besides the session. */
export interface TransitionContext extends StandingContext {
  readonly now: number;
  readonly policy: Pick<Policy, "approvers" | "limits" | "rules" | "pauseAfterDenials">;
  /** Whether a card of that approval reached any chat. */
  delivered(id: string): boolean;
  pauseOver(call: CallRecord): Pause | undefined;
  /** The project grants of other sessions that have the shape with this key. Some may have lapsed. */
  projectGrants(shapeKey: string): readonly Grant[];
}

export interface AskCommand extends Pick<
  Approval,
  | "id"
  | "call"
  | "callKey"
  | "bareKey"
  | "origin"
  | "parking"
  | "echoKey"
  | "promptKey"
  | "insisted"
> {
  readonly type: "ask";
  readonly assessment: Assessment;
  /** Equals the `echoKey` of the ask that this one reports a second time. */
  readonly incomingEchoKey: string | undefined;
  readonly timeoutMs: number;
  readonly past: PastDecisions;
  /** What the host would have pending, this ask included. */
  readonly hostLoad: { readonly count: number; readonly bytes: number };
}

/** What the store remembers that bears on an ask. It is looked up, so that memory stays flat. */
export interface PastDecisions {
  readonly runEnded: boolean;
  /** Someone said no to this call in this session, or to one that may be the same. */
  readonly needsOwnYes: boolean;
  /** The reason given when this call was denied in this run. */
  readonly deniedInRun: string | undefined;
  /** The latest Deny of this call in this session. */
  readonly deniedInSession:
    | { readonly reason: string; readonly at: number; readonly hadRun: boolean }
    | undefined;
}

/** `tokens revoke` or a change of enrolment, which any process may have stored. */
export interface Revocation {
  readonly id: string;
  readonly role: "host" | "approver";
  readonly name: string;
}

export type Command =
  | AskCommand
  | {
      readonly type: "deny";
      readonly ids: readonly string[];
      readonly approver: string;
      readonly reason?: string | undefined;
      /** By session key: how many denials it has had since a person's last yes. */
      readonly streaks: ReadonlyMap<string, number>;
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
      readonly credential?: string | undefined;
      readonly evidence?: Evidence | undefined;
    }
  | {
      readonly type: "attempt-failed";
      readonly id: string;
      readonly attempt: number;
      readonly cause: string;
      /** Start no new delegation, since that would need the failing store. */
      readonly final?: boolean;
    }
  /** Without an id, every live approval. */
  | { readonly type: "cancel"; readonly id?: string; readonly cause: CancelCause }
  /** The host left while this approval's yes was being stored, so the call was never released. */
  | { readonly type: "cancel-unclaimed"; readonly approval: Approval }
  /** This gate inherits the session from the one before it. */
  | { readonly type: "take-over"; readonly practice: boolean; readonly clockSetBack: boolean }
  /** The host's own prompt for the call with this digest has been answered. */
  | {
      readonly type: "end-prompt";
      readonly digest: string;
      readonly requester?: string | undefined;
    }
  | { readonly type: "pause"; readonly scope: PauseScope }
  | { readonly type: "end-run"; readonly run: string }
  | { readonly type: "end-session" }
  /** An approver ends these grants and unspent yeses, or without `ids` all of them. */
  | { readonly type: "revoke"; readonly ids: readonly string[] | undefined; readonly by: string }
  | ({ readonly type: "revoke-name" } & Revocation)
  /** The policy has changed. Holds what the new rules make of each live approval, by its id. */
  | { readonly type: "reassess"; readonly assessments: ReadonlyMap<string, Assessment> }
  /** The clock has just been set back by this much. */
  | { readonly type: "set-back"; readonly byMs: number }
  /** Time has passed. */
  | { readonly type: "tick" };

export type CommandOf<Type> = Extract<Command, { type: Type }>;

/** Rules, a grant or an echo answered at once. */
export interface AskAnswered extends Conclusion {
  readonly type: "ask-answered";
  /** Tells its row in the history from that of an identical call. */
  readonly askId: string;
  readonly call: CallRecord;
  readonly grantId?: string | undefined;
  /** The earlier yes or the trust that answered it. */
  readonly yes?: Yes | undefined;
}

/** The system's clock was set back. These are the live grants and pauses, with their new times. */
interface ClockSetBack {
  readonly type: "clock-set-back";
  readonly byMs: number;
  readonly grants: readonly Grant[];
  readonly pauses: readonly Pause[];
}

export type SessionEvent =
  | GateEvent
  | AskAnswered
  /** That answer may have been stored, but its host was told `truth` instead. */
  | { readonly type: "answer-corrected"; readonly answer: AskAnswered; readonly truth: Conclusion }
  /** A yes to this approval may have been stored, though it never took effect. */
  | { readonly type: "approval-restored"; readonly before: Approval }
  /** A person revoked the yes to this very call, so no trust may stand in for it. */
  | { readonly type: "yes-taken-back"; readonly call: CallRecord; readonly callKey: string }
  /** A repeat takes the place of the request that waited for this approval. */
  | { readonly type: "ask-joined"; readonly id: string }
  | PauseEvent
  | ClockSetBack
  /** The end of this pause may have been stored, though it never took effect. */
  | { readonly type: "pause-restored"; readonly pause: Pause }
  | {
      readonly type: "streak-counted";
      readonly host: string;
      readonly session: string;
      readonly streak: number;
    }
  | {
      readonly type: "policy-applied";
      readonly digest: string;
      readonly approvers: readonly string[];
      readonly cause: "start" | "reload";
    }
  | { readonly type: "proof-spent"; readonly hashes: readonly string[] }
  | { readonly type: "run-ended"; readonly host: string; readonly run: string }
  | { readonly type: "revocation-applied"; readonly id: string };

type AttemptEnd = { state: "proved" | "cancelled" } | { state: "failed"; cause: string };

/** A working copy of a session, in which each change also records its event. */
export class SessionDraft implements Session {
  approvals: readonly Approval[];
  grants: readonly Grant[];
  echoes: readonly EchoPass[];
  readonly events: SessionEvent[] = [];
  readonly #now: number;

  constructor(session: Session, now: number) {
    this.approvals = session.approvals;
    this.grants = session.grants;
    this.echoes = session.echoes;
    this.#now = now;
  }

  get pending(): Approval[] {
    return this.approvals.filter(({ ending }) => !ending);
  }

  find(id: string): Approval | undefined {
    return this.approvals.find((approval) => approval.id === id);
  }

  open(approval: Approval): void {
    this.approvals = [...this.approvals, approval];
    this.events.push({ type: "approval-opened", approval });
  }

  /** Records no event, so use it alone only for what no card shows and no later gate needs. */
  replace(approval: Approval): Approval {
    this.approvals = this.approvals.map((other) => (other.id === approval.id ? approval : other));
    return approval;
  }

  /** Cancels that approver's active attempt, if any, and nobody else's. */
  startAttempt(
    before: Approval,
    start: Pick<Attempt, "verifier" | "approver" | "decision" | "inputId" | "alsoReleases">,
  ): { approval: Approval; attempt: Attempt } {
    const { attempts } = this.endAttempt(before, start.approver, { state: "cancelled" });
    const number = attempts.length + 1;
    const attempt: Attempt = { ...start, number, state: "active", startedAt: this.#now };
    const approval = this.replace({ ...before, attempts: [...attempts, attempt] });
    this.events.push({ type: "attempt-started", approval, attempt });
    return { approval, attempt };
  }

  endAttempt(before: Approval, approver: string | undefined, end: AttemptEnd): Approval {
    const active = activeAttempt(before, approver);
    if (!active) return before;
    const attempt: Attempt = { ...active, ...end, endedAt: this.#now };
    const attempts = before.attempts.with(active.number - 1, attempt);
    const approval = this.replace({ ...before, attempts });
    this.events.push({ type: "attempt-ended", approval, attempt });
    return approval;
  }

  /** Keeps a yes that is not yet enough. */
  countYes(before: Approval, yes: CountedYes): Approval {
    const counted = { ...before, yeses: [...(before.yeses ?? []), yes] };
    const approval = this.replace(
      this.endAttempt(counted, yes.confirmation.approver, { state: "proved" }),
    );
    this.events.push({ type: "yes-counted", approval, confirmations: [yes.confirmation] });
    return approval;
  }

  /** Those approvers must say yes again. */
  dropYeses(before: Approval, matches: (confirmation: Confirmation) => boolean): void {
    const confirmations = before.yeses?.map(({ confirmation }) => confirmation).filter(matches);
    if (!confirmations?.length) return;
    const yeses = before.yeses?.filter(({ confirmation }) => !matches(confirmation));
    this.events.push({
      type: "yes-dropped",
      approval: this.replace({ ...before, yeses }),
      confirmations,
    });
  }

  /**
   * The approval leaves the session, unless its yes is held. Every attempt ends with it.
   * @param proved The attempt whose proof allowed it.
   */
  end(before: Approval, ending: Ending, proved?: Attempt): Approval {
    const approval = activeAttempts(before).reduce<Approval>(
      (current, { approver, number }) =>
        this.endAttempt(current, approver, {
          state: number === proved?.number ? "proved" : "cancelled",
        }),
      { ...before, ending },
    );
    if (isHeld(approval)) this.replace(approval);
    else this.approvals = this.approvals.filter(({ id }) => id !== approval.id);
    this.events.push({ type: "approval-ended", approval });
    // A card that says "did not run" must not leave behind the trust that came with its yes.
    const grant = ending.state !== "allowed" && this.grants.find(({ id }) => id === approval.id);
    const cause: GrantEnd =
      ending.state === "denied" ? { kind: "revoked", by: ending.by } : { kind: "yes-unspent" };
    if (grant) this.endGrant(grant, cause);
    return approval;
  }

  /** Where somebody had said yes, the ending keeps who. */
  cancel(approval: Approval, cause: CancelCause): void {
    const { ending } = approval;
    const yes = ending?.state === "allowed" && { confirmations: ending.confirmations };
    this.end(approval, { state: "cancelled", at: this.#now, cause, ...yes });
  }

  createGrant(grant: Grant): void {
    this.grants = [...this.grants, grant];
    this.events.push({ type: "grant-created", grant });
  }

  endGrant(grant: Grant, cause: GrantEnd): void {
    this.grants = this.grants.filter(({ id }) => id !== grant.id);
    this.events.push({ type: "grant-ended", grant, cause });
  }
}
