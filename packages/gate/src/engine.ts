import { messageOf } from "@countersign/call";
import PQueue from "p-queue";
import type { GateEvent, Log } from "./api.ts";
import { type Approval, isHeld } from "./approval.ts";
import { Journal, storeFailed } from "./journal.ts";
import { Pauses } from "./pauses.ts";
import type { Policy, Verifiers } from "./policy.ts";
import {
  type Command,
  type SessionEvent,
  sessionKey,
  sessionKeyOf,
  type TransitionContext,
} from "./session.ts";
import { LiveSessions } from "./sessions.ts";
import type { Enrolments } from "./standing.ts";
import type { Ledger } from "./store/ledger.ts";
import { type Step, transition } from "./transition.ts";

interface EngineOptions {
  readonly ledger: Ledger;
  readonly policy: Policy;
  readonly verifiers: Verifiers;
  readonly practice: boolean;
  readonly log: Log;
  /** Whether a card of that approval reached any chat. */
  readonly delivered: (id: string) => boolean;
  /** Whether the host of that approval has stopped waiting. */
  readonly hostLeft: (id: string) => boolean;
  /** Hears each event once it has taken effect, in order. */
  readonly onEvent: (event: GateEvent) => void;
}

const CHECK_EVERY_MS = 1000;
/** Two machines that share a store never agree on the time exactly. */
const CLOCK_TOLERANCE_MS = 2000;

/** Feeds commands to the transition one at a time, commits each result, then announces it. */
export class Engine {
  readonly now: () => number = monotonicClock();
  readonly sessions = new LiveSessions((key) => void this.#tick([key]));
  readonly pauses = new Pauses();
  readonly verifiers: Verifiers;
  policy: Policy;
  /** Read again with each revocation, which every change of an enrolment stores. */
  enrolments: Enrolments = new Map();
  readonly #ledger: Ledger;
  readonly #log: Log;
  readonly #options: Pick<EngineOptions, "practice" | "delivered" | "hostLeft" | "onEvent">;
  readonly #journal: Journal;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #checks = setInterval(() => this.#periodicCheck(), CHECK_EVERY_MS).unref();
  #closed = false;

  constructor({ ledger, policy, verifiers, log, ...options }: EngineOptions) {
    this.#ledger = ledger;
    this.#log = log;
    this.policy = policy;
    this.verifiers = verifiers;
    this.#options = options;
    this.#journal = new Journal(ledger, log, (id) => this.sessions.approval(id));
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  get queueDepth(): number {
    return this.#queue.size + this.#queue.pending;
  }

  get isStored(): boolean {
    return !this.#journal.isBehind;
  }

  /** Loads what the previous gate left, and in one commit ends all that must not outlive it. */
  async takeOver(): Promise<void> {
    const { practice } = this.#options;
    this.enrolments = await this.#ledger.enrolments(practice);
    const { approvals, grants, pauses, committedAt } = await this.#ledger.liveState();
    // Agents can read a practice gate's approver token, so it must not end a real pause.
    for (const pause of pauses) {
      if (pause.practice === practice) this.pauses.apply({ type: "paused", pause });
    }
    const now = this.now();
    const approvalsIn = Map.groupBy(approvals, sessionKeyOf);
    const grantsIn = Map.groupBy(grants, sessionKey);
    const keys = [...approvalsIn.keys(), ...grantsIn.keys()];
    await this.enqueue(async () => {
      for (const key of keys) {
        const session = { approvals: approvalsIn.get(key) ?? [], grants: grantsIn.get(key) ?? [] };
        this.sessions.set(key, { ...session, echoes: [] }, now);
      }
      const clockSetBack = now < committedAt - CLOCK_TOLERANCE_MS;
      await this.commitAndAnnounce(
        keys,
        { type: "take-over", practice, clockSetBack },
        policyEvents(this.policy, "start"),
      );
      await this.applyRevocations();
    });
  }

  /** Grants stay known, so that a revocation or a session's end during shutdown still counts. */
  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#checks);
    this.sessions.stopTimers();
    const cause = "gateway-shutdown";
    await this.enqueue(() =>
      this.commitAndAnnounce(this.sessions.keys(), { type: "cancel", cause }),
    );
  }

  /** @throws {CountersignError} STORE_FAILED */
  async find(id: string): Promise<Approval | undefined> {
    const inMemory = this.sessions.approval(id) ?? this.#journal.unsavedEnding(id);
    return inMemory ?? this.read((ledger) => ledger.find(id));
  }

  /** Of that live approval's session. A store that cannot be read must not stop a Deny. */
  async denialStreak(id: string): Promise<number> {
    const call = this.sessions.approval(id)?.call;
    if (!call || !this.policy.pauseAfterDenials) return 0;
    const unsaved = this.#journal.unsavedStreak(call);
    return unsaved ?? this.read((ledger) => ledger.denialStreak(call)).catch(() => 0);
  }

  /** @throws {CountersignError} STORE_FAILED, with the cause in the log. */
  async read<Result>(query: (ledger: Ledger) => Promise<Result>): Promise<Result> {
    try {
      return await query(this.#ledger);
    } catch (error) {
      this.#log.error(
        { cause: messageOf(error) },
        "The store could not be read. Calls are blocked.",
      );
      throw storeFailed();
    }
  }

  /** Runs `work` once all that was queued before it has finished. */
  enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue.add(work);
  }

  /** Swaps the policy at once, and runs `work` ahead of any yes that is still queued. */
  changePolicy(policy: Policy, work: () => Promise<unknown>): Promise<unknown> {
    this.policy = policy;
    return this.#queue.add(work, { priority: 1 });
  }

  /** For asks. Everything else goes ahead of them, so that a flooding host cannot delay a Deny. */
  enqueueLowPriority<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue.add(work, { priority: -1 });
  }

  // Call the rest only from inside queued work.

  /**
   * Commits and announces. A command that can only block takes effect even when the store fails.
   * @throws {CountersignError} STORE_FAILED, for any other command.
   */
  async commitAndAnnounce(
    keys: readonly string[],
    command: Command,
    extraEvents?: SessionEvent[],
  ): Promise<Step[]> {
    return this.announce(await this.commit(keys, command, extraEvents));
  }

  async commit(
    keys: readonly string[],
    command: Command,
    extraEvents: SessionEvent[] = [],
  ): Promise<Step[]> {
    const { policy, verifiers, enrolments } = this;
    const now = this.now();
    const contextOf = (key: string): TransitionContext => ({
      now,
      policy,
      verifiers,
      enrolments,
      delivered: this.#options.delivered,
      pauseOver: (call) => this.pauses.over(call, now),
      projectGrants: (shapeKey) =>
        this.sessions.projectGrants(shapeKey).filter((grant) => sessionKey(grant) !== key),
    });
    const steps = [...new Set(keys)].map((key) => ({
      key,
      ...transition(this.sessions.get(key), command, contextOf(key)),
    }));
    const events = [...extraEvents, ...eventsOf(steps)];
    await this.#journal.record(events, now);
    for (const event of events) {
      if (event.type === "paused" || event.type === "resumed") this.pauses.apply(event);
    }
    for (const { key, session } of steps) this.sessions.set(key, session, this.now());
    return steps;
  }

  /** Stores an event that changes no session. */
  record(event: SessionEvent): Promise<void> {
    return this.#journal.record([event], this.now());
  }

  /** Tells the hosts and the listeners. Resolves with the steps as they were told. */
  async announce(committed: readonly Step[]): Promise<Step[]> {
    let steps = await this.#recheckHeldYeses(committed);
    // A host can leave during a commit. Its card and its history must not say that the call ran.
    for (let unclaimed; (unclaimed = this.#unclaimedYes(steps));) {
      const command = { type: "cancel-unclaimed", approval: unclaimed } as const;
      const cancelled = await this.#recheckHeldYeses(
        await this.commit([sessionKeyOf(unclaimed)], command),
      );
      steps = [...steps.map((step) => withYesCancelled(unclaimed, step, cancelled)), ...cancelled];
    }
    for (const event of eventsOf(steps)) {
      if ("approval" in event || "grant" in event) this.#options.onEvent(event);
    }
    return steps;
  }

  /**
   * Stores what took effect while the store was failing.
   * @throws {CountersignError} STORE_FAILED
   */
  async flush(): Promise<void> {
    await this.#journal.record([], this.now());
    this.assertStored();
  }

  /** @throws {CountersignError} STORE_FAILED, so that a caller whose block is not stored repeats it. */
  assertStored(): void {
    if (!this.isStored) throw storeFailed();
  }

  /**
   * Obeys what `tokens revoke` and `enroll` have stored from other processes. Call it before
   * anything that could use trust, start a proof or take a yes.
   * @throws {CountersignError} STORE_FAILED
   */
  async applyRevocations(): Promise<void> {
    await this.flush();
    const revocations = await this.read((ledger) => ledger.revocations());
    if (revocations.length === 0) return;
    this.enrolments = await this.read((ledger) => ledger.enrolments(this.#options.practice));
    for (const revocation of revocations) {
      const applied = { type: "revocation-applied", id: revocation.id } as const;
      await this.commitAndAnnounce(this.sessions.keys(), { type: "revoke-name", ...revocation }, [
        applied,
      ]);
    }
  }

  /** Where these steps end a project grant, adds the end of other sessions' yeses that rested on it. */
  async #recheckHeldYeses(steps: readonly Step[]): Promise<Step[]> {
    if (!endsProjectTrust(steps)) return [...steps];
    const holding = this.sessions.approvals().filter(isHeld).map(sessionKeyOf);
    const ticked = await this.commit(holding, { type: "tick" });
    return [...steps, ...(await this.#recheckHeldYeses(ticked))];
  }

  #unclaimedYes(steps: readonly Step[]): Approval | undefined {
    return endedIn(steps).find(
      (approval) =>
        approval.ending?.state === "allowed" &&
        !isHeld(approval) &&
        this.#options.hostLeft(approval.id),
    );
  }

  async #tick(keys: readonly string[]): Promise<void> {
    await this.enqueue(() => this.commitAndAnnounce(keys, { type: "tick" }));
  }

  /** Retries a failed write, looks for revocations, and ends what timers missed during a suspend. */
  #periodicCheck(): void {
    if (this.#queue.size > 0 || (this.sessions.isEmpty && this.isStored)) return;
    void this.enqueue(async () => {
      await this.commitAndAnnounce(this.sessions.overdue(this.now()), { type: "tick" });
      // A store that cannot be read blocks each ask by itself.
      if (this.isStored) await this.applyRevocations().catch(() => {});
    });
  }
}

export function policyEvents(
  { digest, approvers }: Policy,
  cause: "start" | "reload",
): SessionEvent[] {
  return digest === undefined ? [] : [{ type: "policy-applied", digest, approvers, cause }];
}

export function eventsOf(steps: readonly Step[]): SessionEvent[] {
  return steps.flatMap((step) => step.events);
}

function endsProjectTrust(steps: readonly Step[]): boolean {
  return eventsOf(steps).some(
    (event) => event.type === "grant-ended" && event.grant.project !== undefined,
  );
}

function endedIn(steps: readonly Step[]): Approval[] {
  return eventsOf(steps).flatMap((event) =>
    event.type === "approval-ended" ? event.approval : [],
  );
}

/** Takes that approval's yes out of a step, so that only its cancellation is announced. */
function withYesCancelled({ id }: Approval, step: Step, cancelled: readonly Step[]): Step {
  const approval = endedIn(cancelled).find((each) => each.id === id);
  const corrected = <Item extends object>(item: Item): Item =>
    (item as { approval?: Approval }).approval?.id === id ? { ...item, approval } : item;
  const events = step.events
    .filter((event) => event.type !== "approval-ended" || event.approval.id !== id)
    .map(corrected);
  return { ...step, events, answer: step.answer && corrected(step.answer) };
}

/**
 * Wall-clock time that never runs backwards: after the system's clock is set back, it keeps
 * counting from where it was, so nothing lives longer than it was given.
 */
function monotonicClock(): () => number {
  let offset = Number.NEGATIVE_INFINITY;
  return () => {
    const elapsed = performance.now();
    offset = Math.max(offset, Date.now() - elapsed);
    return Math.round(elapsed + offset);
  };
}
