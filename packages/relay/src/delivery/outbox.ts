import { messageOf } from "@countersign/call";
import type { Log } from "@countersign/gate";
import { ChannelError, type ChannelFault, type Rate } from "@countersign/renderer-sdk";
import { backoffMs } from "@countersign/renderer-sdk/transport";
import { type Job, JobQueue, type Lane } from "./queue.ts";
import { AT_ONCE, type Outcome, RateWindow } from "./rates.ts";

/** After this many faults in a row the message is suspected, not the chat, and others go ahead. */
const TRIES_BEFORE_SET_ASIDE = 3;
const LONGEST_RATE_WAIT_MS = 24 * 3_600_000;
/** A platform that asks for a longer wait has spent a quota, which is worth reporting. */
const USUAL_RATE_WAIT_MS = 60_000;
const STRANGER_WAKES_EVERY_MS = 30_000;

/** A platform that takes no cards may still take what answers a person. */
const ANSWERING: ReadonlySet<Lane> = new Set(["answer", "reply", "stranger"]);
/** What a chat refuses in these lanes, it would refuse of any card. */
const UNPROMPTED: ReadonlySet<Lane> = new Set(["card", "notice"]);

interface OutboxOptions {
  readonly chatId: string;
  readonly rate: Rate | undefined;
  /** Being told to wait is how this platform's limit is found, so only the first time is a warning. */
  readonly expectsWaits: boolean;
  readonly log: Log;
  /** Names the channel and the chat in the log. */
  readonly fields: object;
  /** A job may have become ready to go. */
  readonly onChange: () => void;
  /** The chat has refused the bot for this reason or, without one, has taken a message. */
  readonly onReach: (problem: string | undefined) => void;
  /** Called once the outbox has been empty for a whole window of its rate, and can be dropped. */
  readonly onIdle: () => void;
}

/** One chat's jobs, and what its faults have taught about when to try them. */
export class Outbox {
  readonly chatId: string;
  readonly queue = new JobQueue();
  /** The step under way, until its result has been recorded. Never rejects. */
  inFlight: Promise<void> | undefined;
  readonly #options: OutboxOptions;
  readonly #window: RateWindow;
  readonly #faults = new WeakMap<Job, number>();
  /** Jobs that keep failing. Each waits for its back-off timer or, without one, for a wake. */
  readonly #setAside = new Map<Job, NodeJS.Timeout | undefined>();
  /** Jobs that have found the chat unreachable, and so held it, since they last succeeded. */
  readonly #heldBy = new WeakSet<Job>();
  #isHeld = false;
  #backOffUntil = AT_ONCE;
  #rateLimit: { readonly until: number; readonly problem?: string | undefined } = {
    until: AT_ONCE,
  };
  /** The last card that was set aside, and why. */
  #stuck: { readonly job: Job; readonly problem: string } | undefined;
  /** The faults that the log has warned of, and need not repeat. */
  readonly #warnedOf = new Set<ChannelFault["kind"]>();
  #consecutiveFaults = 0;
  #wakes = 0;
  #strangerWake: { readonly timer: NodeJS.Timeout; again: boolean } | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(options: OutboxOptions) {
    this.chatId = options.chatId;
    this.#options = options;
    this.#window = new RateWindow(options.rate);
  }

  /** Why cards are not getting through just now, if they are not. */
  problem(): string | undefined {
    if (this.#stuck?.job.lane === "card" && this.#stuck.job.due()) return this.#stuck.problem;
    return this.#rateLimit.until > performance.now() ? this.#rateLimit.problem : undefined;
  }

  /** Call it whenever a job may have become due, or stopped being so. */
  offer(job: Job): void {
    clearTimeout(this.#setAside.get(job));
    this.#setAside.delete(job);
    if (job.due()) this.queue.add(job);
    else this.queue.delete(job);
    this.#changed();
  }

  /** The first job of each lane, in the order in which they should go. */
  candidates(isShort: boolean): Job[] {
    const jobs = this.queue.heads(isShort);
    // The last job may have expired, which nobody reports.
    if (jobs.length === 0 && !this.#idleTimer) this.#dropOnceIdle();
    return jobs;
  }

  /** The earliest time for a call in this lane. Infinity where it waits for a wake. */
  opensAt(lane: Lane, leavesOne: boolean): number {
    if (this.#isHeld && !ANSWERING.has(lane)) return Infinity;
    return Math.max(
      this.#backOffUntil,
      this.#rateLimit.until,
      this.#window.opensAt(lane, leavesOne),
    );
  }

  start(job: Job, now: number, onEnd: (outcome: Outcome, now: number) => void): void {
    this.#window.record(job.lane, now);
    this.inFlight = this.#step(job).then((outcome) => {
      onEnd(outcome, performance.now());
      this.inFlight = undefined;
      if (this.#closed) return;
      if (this.#setAside.has(job)) this.#changed();
      else this.offer(job);
    });
  }

  /** There is reason to think that the chat lets the bot write again. Every wait still stands. */
  wake(): void {
    this.#wakes += 1;
    this.#isHeld = false;
    for (const [job, timer] of Array.from(this.#setAside)) if (!timer) this.offer(job);
    this.#changed();
  }

  /** The same on a stranger's word, which is rationed, or each of their messages would cause a send. */
  wakeForStranger(): void {
    if (this.#strangerWake) return void (this.#strangerWake.again = true);
    const timer = setTimeout(() => {
      const again = this.#strangerWake?.again;
      this.#strangerWake = undefined;
      if (again) this.wakeForStranger();
    }, STRANGER_WAKES_EVERY_MS);
    this.#strangerWake = { timer: timer.unref(), again: false };
    this.wake();
  }

  /** There is reason to think that the platform works again. Only a rate limit still stands. */
  retryNow(): void {
    this.#backOffUntil = AT_ONCE;
    for (const job of Array.from(this.#setAside.keys())) this.offer(job);
    this.wake();
  }

  close(): void {
    this.#closed = true;
    for (const timer of this.#setAside.values()) clearTimeout(timer);
    clearTimeout(this.#strangerWake?.timer);
    clearTimeout(this.#idleTimer);
  }

  #changed(): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    this.#options.onChange();
  }

  #dropOnceIdle(): void {
    if (this.#setAside.size > 0) return;
    const { rate, onIdle } = this.#options;
    const pausedMs = Math.max(this.#backOffUntil, this.#rateLimit.until) - performance.now();
    const drop = (): void => {
      this.close();
      onIdle();
    };
    this.#idleTimer = setTimeout(drop, Math.max(rate?.perMs ?? 0, pausedMs)).unref();
  }

  async #step(job: Job): Promise<Outcome> {
    const { lane } = job;
    const wakes = this.#wakes;
    try {
      if ((await job.step()) === "no-call") return { kind: "none" };
      this.#consecutiveFaults = 0;
      this.#warnedOf.delete("unreachable");
      this.#faults.delete(job);
      this.#heldBy.delete(job);
      if (this.#stuck?.job === job) this.#stuck = undefined;
      this.queue.stepped(job, lane);
      // Some chats take edits and removals from a bot that may not write there.
      if (UNPROMPTED.has(lane) || ANSWERING.has(lane)) this.#options.onReach(undefined);
      return { kind: "accepted" };
    } catch (error) {
      if (this.#closed) return { kind: "none" };
      const fault: ChannelFault =
        error instanceof ChannelError ? error.fault : { kind: "temporary" };
      this.#log(fault, messageOf(error));
      if (fault.kind === "rate-limited") return this.#waitAsTold(fault, messageOf(error));
      if (fault.kind === "temporary") this.#backOff(job, messageOf(error));
      else if (fault.kind !== "unreachable") job.refused(fault.kind);
      else if (wakes === this.#wakes) this.#awaitWake(job, fault, messageOf(error));
      return { kind: "none" };
    }
  }

  #log(fault: ChannelFault, message: string): void {
    const { log, fields, expectsWaits } = this.#options;
    const isRoutine = fault.kind === "unreachable" && fault.routine;
    const level = isRoutine || this.#warnedOf.has(fault.kind) ? "debug" : "warn";
    if (fault.kind === "unreachable" || (fault.kind === "rate-limited" && expectsWaits)) {
      this.#warnedOf.add(fault.kind);
    }
    log[level]({ ...fields, fault: fault.kind }, `Could not send: ${message}`);
  }

  #waitAsTold({ retryAfterMs }: FaultOf<"rate-limited">, problem: string): Outcome {
    // The floor stops a platform that answers "wait 0" from being asked in a tight loop.
    const floor = backoffMs(++this.#consecutiveFaults);
    const waitMs = retryAfterMs > 0 ? Math.min(retryAfterMs, LONGEST_RATE_WAIT_MS) : floor;
    const until = performance.now() + waitMs;
    this.#rateLimit = { until, problem: waitMs > USUAL_RATE_WAIT_MS ? problem : undefined };
    return { kind: "rate-limited", until };
  }

  #backOff(job: Job, problem: string): void {
    const faults = (this.#faults.get(job) ?? 0) + 1;
    this.#faults.set(job, faults);
    if (faults <= TRIES_BEFORE_SET_ASIDE) {
      this.#backOffUntil = performance.now() + backoffMs(++this.#consecutiveFaults);
    } else {
      const timer = setTimeout(() => this.offer(job), backoffMs(faults));
      this.#putAside(job, timer, problem);
    }
  }

  /**
   * A chat can forbid a takedown, an edit or a picture and still take cards, so such a job is set
   * aside and the chat is not held. A job that fails again after the chat wakes is set aside too,
   * or it would block the head of the queue.
   */
  #awaitWake(job: Job, { openLink, routine }: FaultOf<"unreachable">, problem: string): void {
    const isUnprompted = UNPROMPTED.has(job.lane);
    const holdsChat = isUnprompted && !this.#heldBy.has(job);
    if (isUnprompted && !routine) this.#options.onReach(problem);
    if (holdsChat) {
      this.#isHeld = true;
      this.#heldBy.add(job);
    }
    job.unreachable?.(openLink);
    if (!holdsChat && job.due()) this.#putAside(job, undefined, routine ? undefined : problem);
  }

  #putAside(job: Job, timer: NodeJS.Timeout | undefined, problem: string | undefined): void {
    this.queue.delete(job);
    this.#setAside.set(job, timer);
    if (job.lane === "card" && problem !== undefined) this.#stuck = { job, problem };
  }
}

type FaultOf<Kind> = Extract<ChannelFault, { kind: Kind }>;
