import type { Approval, Grant } from "./approval.ts";
import { EMPTY_SESSION, type Session, sessionKey } from "./session.ts";

/** `setTimeout` fires at once when given more than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Entry {
  readonly session: Session;
  readonly dueAt: number;
  readonly timer: NodeJS.Timeout | undefined;
}

/** The sessions that have something live, each with a timer for its next expiry. */
export class LiveSessions {
  readonly #sessions = new Map<string, Entry>();
  readonly #pending = new Map<string, Approval>();
  readonly #onDue: (key: string) => void;
  #stopped = false;

  constructor(onDue: (key: string) => void) {
    this.#onDue = onDue;
  }

  get(key: string): Session {
    return this.#sessions.get(key)?.session ?? EMPTY_SESSION;
  }

  keys(): string[] {
    return [...this.#sessions.keys()];
  }

  overdue(now: number): string[] {
    return [...this.#sessions].filter(([, { dueAt }]) => dueAt <= now).map(([key]) => key);
  }

  approval(id: string): Approval | undefined {
    return this.#pending.get(id);
  }

  keyOf(id: string): string | undefined {
    const approval = this.#pending.get(id);
    return approval && sessionKey(approval.call, id);
  }

  /** Oldest first. */
  pending(): Approval[] {
    return [...this.#pending.values()];
  }

  grants(): Grant[] {
    return [...this.#sessions.values()].flatMap(({ session }) => session.grants);
  }

  set(key: string, session: Session, now: number): void {
    const kept = new Set(session.pending.map(({ id }) => id));
    for (const { id } of this.get(key).pending) if (!kept.has(id)) this.#pending.delete(id);
    for (const approval of session.pending) this.#pending.set(approval.id, approval);

    clearTimeout(this.#sessions.get(key)?.timer);
    const expiries = [...session.pending, ...session.grants].map(({ expiresAt }) => expiresAt);
    if (expiries.length === 0) {
      this.#sessions.delete(key);
      return;
    }
    const dueAt = expiries.reduce((first, each) => Math.min(first, each));
    const delay = Math.max(Math.min(dueAt - now, LONGEST_TIMER_MS), 1);
    const timer = this.#stopped ? undefined : setTimeout(this.#onDue, delay, key);
    this.#sessions.set(key, { session, dueAt, timer });
  }

  stopTimers(): void {
    this.#stopped = true;
    for (const { timer } of this.#sessions.values()) clearTimeout(timer);
  }
}
