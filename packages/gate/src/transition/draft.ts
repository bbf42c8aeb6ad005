import type { GrantEnd } from "../api.ts";
import {
  activeAttempt,
  type Approval,
  type Attempt,
  type Ending,
  type Grant,
} from "../approval.ts";
import type { Session, SessionEvent } from "../session.ts";

type AttemptEnd = { state: "proved" | "cancelled" } | { state: "failed"; cause: string };

/** A working copy of a session, in which each change also records its event. */
export class Draft implements Session {
  pending: readonly Approval[];
  grants: readonly Grant[];
  readonly events: SessionEvent[] = [];
  readonly #now: number;

  constructor(session: Session, now: number) {
    this.pending = session.pending;
    this.grants = session.grants;
    this.#now = now;
  }

  find(id: string): Approval | undefined {
    return this.pending.find((approval) => approval.id === id);
  }

  open(approval: Approval): void {
    this.pending = [...this.pending, approval];
    this.events.push({ type: "approval-opened", approval });
  }

  /** Cancels the attempt that was active, if any. */
  startAttempt(
    before: Approval,
    start: Pick<Attempt, "verifier" | "approver" | "decision" | "inputId" | "alsoReleases">,
  ): { approval: Approval; attempt: Attempt } {
    const { attempts } = this.endAttempt(before, { state: "cancelled" });
    const number = attempts.length + 1;
    const attempt: Attempt = { ...start, number, state: "active", startedAt: this.#now };
    const approval = this.#replace({ ...before, attempts: [...attempts, attempt] });
    this.events.push({ type: "attempt-started", approval, attempt });
    return { approval, attempt };
  }

  endAttempt(before: Approval, end: AttemptEnd, ending?: Ending): Approval {
    const active = activeAttempt(before);
    if (!active) return before;
    const attempt: Attempt = { ...active, ...end, endedAt: this.#now };
    const approval = this.#replace({
      ...before,
      attempts: before.attempts.with(-1, attempt),
      ending,
    });
    this.events.push({ type: "attempt-ended", approval, attempt });
    return approval;
  }

  end(before: Approval, ending: Ending, attempt: "proved" | "cancelled" = "cancelled"): Approval {
    const approval = { ...this.endAttempt(before, { state: attempt }, ending), ending };
    this.pending = this.pending.filter(({ id }) => id !== approval.id);
    this.events.push({ type: "approval-ended", approval });
    return approval;
  }

  createGrant(grant: Grant): void {
    this.grants = [...this.grants, grant];
    this.events.push({ type: "grant-created", grant });
  }

  endGrant(grant: Grant, cause: GrantEnd): void {
    this.grants = this.grants.filter(({ id }) => id !== grant.id);
    this.events.push({ type: "grant-ended", grant, cause });
  }

  #replace(approval: Approval): Approval {
    this.pending = this.pending.map((other) => (other.id === approval.id ? approval : other));
    return approval;
  }
}
