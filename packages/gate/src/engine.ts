import { isDeepStrictEqual } from "node:util";
import type { GateEvent, Log } from "./api.ts";
import { type Approval, isHeld } from "./approval.ts";
import { Clock, CLOCK_TOLERANCE_MS } from "./clock.ts";
import { Journal, onlyBlocks, Overtaken, storeFailed } from "./journal.ts";
import { type Pause, Pauses, setBack } from "./pauses.ts";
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
import { StoreHealth } from "./store-health.ts";
import { type Step, transition } from "./transition.ts";
import { Turns } from "./turns.ts";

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

/** A command that lets no call run, whatever state it meets, and that is safe to give twice. */
export interface Block {
  readonly keys: readonly string[];
  readonly command: Command;
  readonly extraEvents?: readonly SessionEvent[];
}

type KeyedStep = Step & { readonly key: string };

const CHECK_EVERY_MS = 1000;

/** Feeds commands to the transition one at a time, commits each result, then announces it. */
export class Engine {
  readonly #clock = new Clock();
  readonly now: () => number = this.#clock.now;
  readonly sessions = new LiveSessions((key) => this.#tick([key]));
  readonly pauses = new Pauses();
  readonly verifiers: Verifiers;
  policy: Policy;
  /** Read again with each revocation, which every change of an enrolment stores. */
  enrolments: Enrolments = new Map();
  readonly #ledger: Ledger;
  readonly #log: Log;
  readonly #options: Pick<EngineOptions, "practice" | "delivered" | "hostLeft" | "onEvent">;
  readonly #journal: Journal;
  readonly #health: StoreHealth;
  readonly #turns = new Turns(() => this.#journal.writingSince);
  readonly #checks = setInterval(() => this.#periodicCheck(), CHECK_EVERY_MS).unref();
  /** The events of each block that has taken effect since the running turn began. */
  #blocksThisTurn: (readonly SessionEvent[])[] = [];
  #closed = false;

  constructor({ ledger, policy, verifiers, log, ...options }: EngineOptions) {
    this.#ledger = ledger;
    this.#log = log;
    this.policy = policy;
    this.verifiers = verifiers;
    this.#options = options;
    this.#journal = new Journal(ledger, this.now, (error) => this.#health.writeFailed(error));
    this.#health = new StoreHealth(ledger, this.#journal, log);
  }

  get quota(): Ledger["quota"] {
    return this.#ledger.quota;
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  get queueDepth(): number {
    return this.#turns.depth;
  }

  get isStored(): boolean {
    return !this.#journal.isBehind && !this.#turns.owesRepeat;
  }

  storeProblem(): Promise<string | undefined> {
    return this.#health.problem();
  }

  /** Loads what the previous gate left, and in one commit ends all that must not outlive it. */
  async takeOver(): Promise<void> {
    const { practice } = this.#options;
    this.enrolments = await this.#ledger.enrolments(practice);
    const { approvals, grants, pauses, committedAt } = await this.#ledger.liveState();
    const approvalsIn = Map.groupBy(approvals, sessionKeyOf);
    const grantsIn = Map.groupBy(grants, sessionKey);
    const keys = [...approvalsIn.keys(), ...grantsIn.keys()];
    await this.enqueue(async () => {
      const now = this.now();
      for (const key of keys) {
        const session = { approvals: approvalsIn.get(key) ?? [], grants: grantsIn.get(key) ?? [] };
        this.sessions.set(key, { ...session, echoes: [] }, now);
      }
      // Agents can read a practice gate's approver token, so it must not end a real pause.
      const own = pauses.filter((pause) => pause.practice === practice);
      for (const pause of own) this.pauses.add(pause);
      const early = own.filter(({ at }) => at > now + CLOCK_TOLERANCE_MS);
      const redated = early.map((pause) => pausesSetBack([pause], pause.at - now));
      const clockSetBack = now < committedAt - CLOCK_TOLERANCE_MS;
      await this.commitAndAnnounce(keys, { type: "take-over", practice, clockSetBack }, [
        ...policyEvents(this.policy, "start"),
        ...redated,
      ]);
      await this.applyRevocations();
    });
  }

  /** Grants stay known, so that a revocation or a session's end during shutdown still counts. */
  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#checks);
    this.sessions.stopTimers();
    const command = { type: "cancel", cause: "gateway-shutdown" } as const;
    await this.block(() => ({ keys: this.sessions.keys(), command }));
    await this.#lastTry();
  }

  /** @throws {CountersignError} STORE_FAILED */
  async find(id: string): Promise<Approval | undefined> {
    const inMemory = this.sessions.approval(id) ?? this.#journal.unsavedEnding(id);
    return inMemory ?? this.read((ledger) => ledger.find(id));
  }

  /** @throws {CountersignError} STORE_FAILED, with the cause in the log. */
  async read<Result>(query: (ledger: Ledger) => Promise<Result>): Promise<Result> {
    try {
      return await query(this.#ledger);
    } catch (error) {
      this.#health.readFailed(error, query);
      throw storeFailed();
    }
  }

  /**
   * Runs `work` once all that was queued before it has finished. Where a block overtakes its commit
   * and changes the result, that commit throws, and `work` runs again.
   */
  enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns.add(() => this.#takeTurn(work));
  }

  /** Swaps the policy at once, and runs `work` ahead of any yes that is still queued. */
  changePolicy(policy: Policy, work: () => Promise<unknown>): Promise<unknown> {
    this.policy = policy;
    return this.#turns.add(() => this.#takeTurn(work), 1);
  }

  /** For asks. Everything else goes ahead of them, so that a flooding host cannot delay a Deny. */
  enqueueLowPriority<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#turns.add(() => this.#takeTurn(work), -1);
  }

  /**
   * Commits and announces a block in its turn. A store that is slow or failing does not hold it up:
   * it then takes effect first, and is stored later.
   * @param prepare May wait for nothing but `denialStreaks`. It can be called twice.
   */
  block(prepare: () => Block | Promise<Block>): Promise<Step[]> {
    return this.#turns.addBlock(async (isInTurn) => {
      if (isInTurn) this.#beginTurn();
      return this.announce(await this.#commitBlock(await prepare()));
    });
  }

  /** By session key, for those live approvals. A store that cannot be read must not stop a Deny. */
  async denialStreaks(ids: readonly string[]): Promise<Map<string, number>> {
    const streaks = new Map<string, number>();
    if (!this.policy.pauseAfterDenials) return streaks;
    const live = ids.flatMap((id) => this.sessions.approval(id) ?? []);
    const calls = new Map(live.map((approval) => [sessionKeyOf(approval), approval.call]));
    const reads = [...calls].map(async ([key, call]) => {
      const unsaved = this.#journal.unsavedStreak(call);
      streaks.set(key, unsaved ?? (await this.read((ledger) => ledger.denialStreak(call))));
    });
    await this.#turns.briefly(Promise.allSettled(reads));
    return streaks;
  }

  /**
   * For a caller who repeats a block that could not be stored. One that is only slow is on its way.
   * @throws {CountersignError} STORE_FAILED
   */
  assertNotFailing(): void {
    if (this.#journal.isBehind && this.#journal.isFailing) throw storeFailed();
  }

  /**
   * Waits for the store, however slow it is.
   * @throws {CountersignError} STORE_FAILED, so that a caller whose block is not stored repeats it.
   */
  async whenStored(): Promise<void> {
    await this.#lastTry();
    this.assertNotFailing();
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

  /** Between this and `announce`, wait for nothing but `record`. */
  async commit(
    keys: readonly string[],
    command: Command,
    extraEvents: SessionEvent[] = [],
  ): Promise<Step[]> {
    if (this.#turns.isOvertaken) await this.#turns.resume();
    if (this.#outdates(command)) throw new Overtaken();
    const at = this.now();
    const run = this.#transitionOf(keys, command, at);
    let steps = run();
    const events = [...extraEvents, ...eventsOf(steps)];
    if (events.every(onlyBlocks)) return this.#applyBlock(steps, events, at);
    if (!this.#journal.isIdle) {
      await this.flush();
      return this.commit(keys, command, extraEvents);
    }

    const blocksBefore = this.#blocksThisTurn.length;
    // A block that overtook this commit comes first. The transition is pure, so running it again
    // tells whether what was stored is still what the command does.
    const stillHolds = async (): Promise<boolean> => {
      if (this.#turns.isOvertaken) await this.#turns.resume();
      if (this.#blocksThisTurn.length === blocksBefore) return true;
      const stored = eventsOf(steps);
      steps = run();
      return !this.#outdates(command) && isDeepStrictEqual(eventsOf(steps), stored);
    };
    const before = keys.flatMap((key) => this.sessions.get(key).approvals);
    await this.#journal.commit({ events, at, before, stillHolds });
    this.#health.worked();
    this.#apply(steps, events);
    return steps;
  }

  /** Stores an event that only blocks, and changes no session. */
  async record(event: SessionEvent): Promise<void> {
    await this.#applyBlock([], [event], this.now());
  }

  /** Tells the hosts and the listeners. Resolves with the steps as they were told. */
  async announce(committed: readonly Step[]): Promise<Step[]> {
    let steps = await this.#recheckHeldYeses(committed);
    // A host can leave during a commit. Its card and its history must not say that the call ran.
    for (let unclaimed; (unclaimed = this.#unclaimedYes(steps));) {
      const command = { type: "cancel-unclaimed", approval: unclaimed } as const;
      const cancelled = await this.#recheckHeldYeses(
        await this.#commitBlock({ keys: [sessionKeyOf(unclaimed)], command }),
      );
      steps = [...steps.map((step) => withYesCancelled(unclaimed, step, cancelled)), ...cancelled];
    }
    this.#publish(steps);
    return steps;
  }

  /**
   * Stores the blocks that have taken effect. Once a write has failed it waits only briefly, or each
   * queued ask would wait in turn for a store that is locked.
   * @throws {CountersignError} STORE_FAILED
   */
  async flush(): Promise<void> {
    const journal = this.#journal;
    if (journal.isIdle && !journal.isFailing) return;
    await (journal.isFailing ? this.#turns.briefly(journal.save()) : journal.save());
    if (journal.isFailing) throw storeFailed();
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
    await this.flush();
  }

  async #takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#beginTurn();
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
      return this.#takeTurn(work);
    }
  }

  #beginTurn(): void {
    this.#blocksThisTurn = [];
    const byMs = this.#clock.followBack();
    if (byMs > 0) this.#setBack(byMs);
  }

  /** Moves every deadline back with the clock, in one go, so that each keeps the time that it had left. */
  #setBack(byMs: number): void {
    this.#log.warn({ byMs }, "The system's clock was set back. Every deadline has moved with it.");
    const at = this.now();
    const steps = this.#transitionOf(this.sessions.keys(), { type: "set-back", byMs }, at)();
    const moved = this.pauses.list(at).filter((pause) => pause.afterDenials ?? pause.at > at);
    const events = [pausesSetBack(moved, byMs), ...eventsOf(steps)];
    this.#journal.keep({ events, at });
    this.#journal.tookEffect();
    void this.#journal.save();
    this.#apply(steps, events);
    this.#publish(steps);
  }

  /** Gives the function that runs this command on the sessions as they then stand. */
  #transitionOf(keys: readonly string[], command: Command, now: number): () => KeyedStep[] {
    const { policy, verifiers, enrolments } = this;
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
    return () =>
      [...new Set(keys)].map((key) => ({
        key,
        ...transition(this.sessions.get(key), command, contextOf(key)),
      }));
  }

  #commitBlock({ keys, command, extraEvents = [] }: Block): Promise<Step[]> {
    const at = this.now();
    const steps = this.#transitionOf(keys, command, at)();
    return this.#applyBlock(steps, [...extraEvents, ...eventsOf(steps)], at);
  }

  async #applyBlock(steps: KeyedStep[], events: SessionEvent[], at: number): Promise<Step[]> {
    const journal = this.#journal;
    if (events.length > 0) journal.keep({ events, at });
    if (events.length > 0 || journal.isBehind) await this.#turns.briefly(journal.save());
    if (events.length > 0) journal.tookEffect();
    this.#blocksThisTurn.push(events);
    this.#apply(steps, events);
    return steps;
  }

  #apply(steps: readonly KeyedStep[], events: readonly SessionEvent[]): void {
    for (const event of events) {
      if (event.type === "paused") this.pauses.add(event.pause);
      if (event.type === "resumed") this.pauses.remove(event.pause);
      if (event.type === "clock-set-back") for (const each of event.pauses) this.pauses.add(each);
    }
    for (const { key, session } of steps) this.sessions.set(key, session, this.now());
  }

  #publish(steps: readonly Step[]): void {
    for (const event of eventsOf(steps)) {
      if ("approval" in event || "grant" in event) this.#options.onEvent(event);
    }
  }

  /** Whether a block has changed the past decisions that this ask looked up. */
  #outdates(command: Command): boolean {
    if (command.type !== "ask") return false;
    const { call, callKey, bareKey } = command;
    return this.#blocksThisTurn.flat().some((event) => {
      if (event.type === "run-ended") return event.host === call.host && event.run === call.run;
      if (event.type === "yes-taken-back") return [callKey, bareKey].includes(event.callKey);
      if (event.type !== "approval-ended") return false;
      return event.approval.ending?.state === "denied" && event.approval.bareKey === bareKey;
    });
  }

  /** Resolves once the blocks so far have had their turn, and a write if the store is not failing. */
  async #lastTry(): Promise<void> {
    if (this.#turns.owesRepeat) await this.#turns.add(async () => {});
    if (this.#journal.isBehind && !this.#journal.isFailing) await this.#journal.save();
  }

  /** Where these steps end a project grant, adds the end of other sessions' yeses that rested on it. */
  async #recheckHeldYeses(steps: readonly Step[]): Promise<Step[]> {
    if (!endsProjectTrust(steps)) return [...steps];
    const holding = this.sessions.approvals().filter(isHeld).map(sessionKeyOf);
    const ticked = await this.#commitBlock({ keys: holding, command: { type: "tick" } });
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

  #tick(keys: readonly string[]): void {
    void this.block(() => ({ keys, command: { type: "tick" } }));
  }

  /** Retries a failed store, looks for revocations, and ends what timers missed during a suspend. */
  #periodicCheck(): void {
    if (this.#health.hasFault) this.#health.probe();
    const overdue = this.sessions.overdue(this.now());
    if (overdue.length > 0) this.#tick(overdue);
    if (this.#turns.depth > 0) return;
    // A turn also begins by looking at the clock.
    void this.enqueue(async () => {
      if (this.sessions.isEmpty && this.isStored) return;
      // A store that cannot be read blocks each ask by itself.
      await this.applyRevocations().catch(() => {});
    });
  }
}

function pausesSetBack(pauses: readonly Pause[], byMs: number): SessionEvent {
  const moved = pauses.map((pause) => setBack(pause, byMs));
  return { type: "clock-set-back", byMs, grants: [], pauses: moved };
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

export function endedIn(steps: readonly Step[]): Approval[] {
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
