import PQueue from "p-queue";
import type { GateEvent, Log } from "./api.ts";
import type { Approval } from "./approval.ts";
import { steadyClock } from "./clock.ts";
import { Journal, storeFailed } from "./journal.ts";
import type { Policy, VerifierIds } from "./policy.ts";
import { type Command, type SessionEvent, sessionKey } from "./session.ts";
import { LiveSessions } from "./sessions.ts";
import type { Ledger } from "./store/ledger.ts";
import { type Step, transition } from "./transition.ts";

interface EngineOptions {
  readonly ledger: Ledger;
  readonly policy: Policy;
  readonly verifiers: VerifierIds;
  readonly log: Log;
  /** Whether a card of that approval reached any chat. */
  readonly delivered: (id: string) => boolean;
  /** Hears each event once it has taken effect, in order. */
  readonly follow: (event: GateEvent) => void;
}

const SWEEP_MS = 1000;
/** Two machines that share a store never agree on the time exactly. */
const CLOCK_TOLERANCE_MS = 2000;

/** Feeds commands to the transition one at a time, commits each result, then announces it. */
export class Engine {
  readonly now: () => number = steadyClock();
  readonly sessions = new LiveSessions((key) => void this.tick([key]));
  readonly ledger: Ledger;
  readonly verifiers: VerifierIds;
  policy: Policy;
  readonly #options: Pick<EngineOptions, "delivered" | "follow">;
  readonly #journal: Journal;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();
  #closed = false;

  constructor({ ledger, policy, verifiers, log, ...options }: EngineOptions) {
    this.ledger = ledger;
    this.policy = policy;
    this.verifiers = verifiers;
    this.#options = options;
    this.#journal = new Journal(ledger, log);
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  get isStored(): boolean {
    return !this.#journal.isBehind;
  }

  /** Loads what the previous gate left, and in one commit ends all that must not outlive it. */
  async takeOver(practice: boolean): Promise<void> {
    const { pending, grants, committedAt } = await this.ledger.inheritance();
    const now = this.now();
    const approvalsIn = Map.groupBy(pending, ({ call, id }) => sessionKey(call, id));
    const grantsIn = Map.groupBy(grants, (grant) => sessionKey(grant));
    const keys = [...approvalsIn.keys(), ...grantsIn.keys()];
    await this.inTurn(async () => {
      for (const key of keys) {
        const session = { pending: approvalsIn.get(key) ?? [], grants: grantsIn.get(key) ?? [] };
        this.sessions.set(key, session, now);
      }
      const clockSetBack = now < committedAt - CLOCK_TOLERANCE_MS;
      await this.applyDurably(keys, { type: "take-over", practice, clockSetBack });
    });
  }

  /** Grants stay known, so that a revocation or a session's end during shutdown still counts. */
  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#sweeper);
    this.sessions.stopTimers();
    const cause = "gateway-shutdown";
    await this.inTurn(() => this.apply(this.sessions.keys(), { type: "cancel", cause }));
  }

  async find(id: string): Promise<Approval | undefined> {
    return this.sessions.approval(id) ?? this.#journal.unsavedEnding(id) ?? this.ledger.find(id);
  }

  async tick(keys: readonly string[]): Promise<void> {
    await this.inTurn(() => this.apply(keys, { type: "tick" }));
  }

  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue.add(work);
  }

  /** Everything else goes ahead of these, so that a flooding host cannot delay a Deny. */
  amongAsks<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue.add(work, { priority: -1 });
  }

  // The rest may be called only during a turn.

  /** @throws {CountersignError} STORE_FAILED, while something that took effect is not stored. */
  async catchUp(): Promise<void> {
    await this.#journal.record([], this.now());
    if (!this.isStored) throw storeFailed();
  }

  /** @throws {CountersignError} STORE_FAILED, unless the command can only block. */
  async apply(keys: readonly string[], command: Command, also?: SessionEvent[]): Promise<Step[]> {
    const steps = await this.commit(keys, command, also);
    this.announce(steps);
    return steps;
  }

  /** For what takes effect even unstored, but whose caller must know to repeat it. */
  async applyDurably(
    keys: readonly string[],
    command: Command,
    also?: SessionEvent[],
  ): Promise<void> {
    await this.apply(keys, command, also);
    if (!this.isStored) throw storeFailed();
  }

  async commit(
    keys: readonly string[],
    command: Command,
    also: SessionEvent[] = [],
  ): Promise<Step[]> {
    const { policy, verifiers } = this;
    const now = this.now();
    const world = { now, policy, verifiers, delivered: this.#options.delivered };
    const steps = [...new Set(keys)].map((key) => ({
      key,
      ...transition(this.sessions.get(key), command, world),
    }));
    await this.#journal.record([...also, ...eventsOf(steps)], now);
    for (const { key, session } of steps) this.sessions.set(key, session, this.now());
    return steps;
  }

  announce(steps: readonly Step[]): void {
    for (const event of eventsOf(steps)) {
      if ("approval" in event || "grant" in event) this.#options.follow(event);
    }
  }

  /** Retries a failed write, and catches what no timer does: timers stand still in a suspend. */
  #sweep(): void {
    const overdue = this.sessions.overdue(this.now());
    const needed = overdue.length > 0 || !this.isStored;
    if (needed && this.#queue.size === 0) void this.tick(overdue);
  }
}

export function eventsOf(steps: readonly Step[]): SessionEvent[] {
  return steps.flatMap((step) => step.events);
}
