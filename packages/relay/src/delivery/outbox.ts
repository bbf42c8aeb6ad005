import { messageOf } from "@countersign/call";
import type { Log } from "@countersign/gate";
import { ChannelError, type ChannelFault, type Rate } from "@countersign/renderer-sdk";
import { backoffMs } from "@countersign/renderer-sdk/transport";
import { canWait, type Job, JobQueue, type Lane, RateLimiter } from "./queue.ts";

/** After this many faults in a row the message is suspected, not the chat, and others go ahead. */
const TRIES_BEFORE_SET_ASIDE = 3;
const LONGEST_RATE_WAIT_MS = 24 * 3_600_000;

interface OutboxOptions {
  readonly rate: Rate | undefined;
  /** Shared by the channel's chats. */
  readonly overall: RateLimiter;
  readonly started: Promise<void>;
  readonly stopped: AbortSignal;
  readonly log: Log;
  /** Names the channel and the chat in the log. */
  readonly fields: object;
  /** Called once the outbox has been empty for a whole window of its rate, and can be dropped. */
  readonly onIdle: () => void;
}

type Pause =
  | { readonly kind: "unreachable" }
  | { readonly kind: "backing-off" | "rate-limited"; readonly timer: NodeJS.Timeout };

/** Works through one chat's jobs, one platform call at a time, so that no chat delays another. */
export class Outbox {
  readonly queue = new JobQueue();
  /** The step under way, until its result has been recorded. Never rejects. */
  inFlight: Promise<void> | undefined;
  readonly #options: OutboxOptions;
  readonly #limiter: RateLimiter;
  readonly #faults = new WeakMap<Job, number>();
  /** Jobs that keep failing. Each waits for its back-off timer or, without one, for a wake. */
  readonly #setAside = new Map<Job, NodeJS.Timeout | undefined>();
  /** Jobs that have found the chat unreachable, and so paused it, since they last succeeded. */
  readonly #pausedBy = new WeakSet<Job>();
  #loggedUnreachable = false;
  #consecutiveFaults = 0;
  #wakes = 0;
  /** A job that can wait needs this extra permit, which keeps part of the rate free for urgent ones. */
  #permit: "none" | "waiting" | "acquired" = "none";
  #paused: Pause | undefined;
  #working: Promise<void> | undefined;
  #resumed = Promise.withResolvers<void>();
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(options: OutboxOptions) {
    this.#options = options;
    this.#limiter = new RateLimiter(options.rate, options.stopped);
  }

  /** Call it whenever a job may have become due, or stopped being so. */
  offer(job: Job): void {
    clearTimeout(this.#setAside.get(job));
    this.#setAside.delete(job);
    if (job.due()) this.queue.add(job);
    else this.queue.delete(job);
    this.#work();
  }

  /** There is reason to think that the chat takes messages again. A rate limit still stands. */
  wake(): void {
    this.#wakes += 1;
    if (this.#paused?.kind !== "rate-limited") this.#resume();
    for (const job of Array.from(this.#setAside.keys())) this.offer(job);
  }

  /** Resolves when nothing is left that could be sent without someone acting. */
  async flush(): Promise<void> {
    while (this.#working ?? (this.#paused && "timer" in this.#paused && this.queue.size > 0)) {
      await (this.#working ?? this.#resumed.promise);
    }
  }

  /** Ends its timers. Call it once the channel's signal has aborted. */
  close(): void {
    this.#resume();
    for (const timer of this.#setAside.values()) clearTimeout(timer);
    clearTimeout(this.#idleTimer);
  }

  #work(): void {
    if (this.#working || this.#options.stopped.aborted) return;
    clearTimeout(this.#idleTimer);
    this.#working = this.#drain();
  }

  async #drain(): Promise<void> {
    const { started, stopped, overall, rate, onIdle } = this.#options;
    await started;
    for (let job = this.#next(); job; job = this.#next()) {
      await this.#limiter.acquire(job.lane);
      await overall.acquire(job.lane);
      // An adapter that answers at once would otherwise keep input from being read.
      await new Promise((resolve) => setImmediate(resolve));
      // Something more urgent may have come during the wait.
      const chosen = this.#next();
      this.inFlight = chosen && this.#step(chosen);
      await this.inFlight;
      this.inFlight = undefined;
    }
    this.#working = undefined;
    const empty = this.queue.size + this.#setAside.size === 0;
    if (empty && !stopped.aborted && !(this.#paused && "timer" in this.#paused)) {
      this.#idleTimer = setTimeout(onIdle, rate?.perMs ?? 0).unref();
    }
  }

  #next(): Job | undefined {
    const job = this.#paused || this.#options.stopped.aborted ? undefined : this.queue.first();
    if (!job || !canWait(job.lane) || this.#permit === "acquired") return job;
    if (this.#permit === "none") void this.#awaitPermit(job.lane);
    return undefined;
  }

  /** Waits outside `#drain`, which stays free for more urgent jobs. */
  async #awaitPermit(lane: Lane): Promise<void> {
    this.#permit = "waiting";
    await this.#limiter.acquireUnreserved(lane);
    await this.#options.overall.acquireUnreserved(lane);
    this.#permit = "acquired";
    this.#work();
  }

  async #step(job: Job): Promise<void> {
    const { lane } = job;
    const wakes = this.#wakes;
    if (canWait(lane)) this.#permit = "none";
    try {
      await job.step();
      this.#consecutiveFaults = 0;
      this.#loggedUnreachable = false;
      this.#faults.delete(job);
      this.#pausedBy.delete(job);
      this.queue.stepped(job, lane);
    } catch (error) {
      const { log, fields, stopped } = this.#options;
      if (stopped.aborted) return;
      const fault: ChannelFault =
        error instanceof ChannelError ? error.fault : { kind: "temporary" };
      const quiet = fault.kind === "unreachable" && (fault.routine || this.#loggedUnreachable);
      const level = quiet ? "debug" : "warn";
      this.#loggedUnreachable ||= fault.kind === "unreachable";
      log[level]({ ...fields, fault: fault.kind }, `Could not send: ${messageOf(error)}`);
      this.#recover(job, fault, wakes !== this.#wakes);
    }
    if (!this.#setAside.has(job)) this.offer(job);
  }

  #recover(job: Job, fault: ChannelFault, wokenMeanwhile: boolean): void {
    switch (fault.kind) {
      case "rate-limited": {
        // The floor stops a platform that answers "wait 0" from being asked in a tight loop.
        const floor = backoffMs(++this.#consecutiveFaults);
        const asked = Math.min(fault.retryAfterMs, LONGEST_RATE_WAIT_MS);
        return this.#pause("rate-limited", asked > 0 ? asked : floor);
      }
      case "temporary": {
        const faults = (this.#faults.get(job) ?? 0) + 1;
        this.#faults.set(job, faults);
        if (faults <= TRIES_BEFORE_SET_ASIDE) {
          return this.#pause("backing-off", backoffMs(++this.#consecutiveFaults));
        }
        this.queue.delete(job);
        const timer = setTimeout(() => this.offer(job), backoffMs(faults));
        return void this.#setAside.set(job, timer);
      }
      case "unreachable":
        return wokenMeanwhile ? undefined : this.#awaitWake(job, fault.openLink);
      default:
        return job.refused(fault.kind);
    }
  }

  /**
   * A chat can forbid a takedown, an edit or a picture and still take cards, so such a job is set
   * aside and the chat is not paused. A job that fails again after the chat wakes is set aside too,
   * or it would block the head of the queue.
   */
  #awaitWake(job: Job, openLink: string | undefined): void {
    const setAside = job.lane === "answer" || job.lane === "update" || this.#pausedBy.has(job);
    if (!setAside) {
      this.#paused = { kind: "unreachable" };
      this.#pausedBy.add(job);
    }
    job.unreachable?.(openLink);
    if (!setAside || !job.due()) return;
    this.queue.delete(job);
    this.#setAside.set(job, undefined);
  }

  #pause(kind: "backing-off" | "rate-limited", ms: number): void {
    this.#paused = { kind, timer: setTimeout(() => this.#resume(), ms) };
  }

  #resume(): void {
    if (this.#paused && "timer" in this.#paused) clearTimeout(this.#paused.timer);
    this.#paused = undefined;
    this.#work();
    this.#resumed.resolve();
    this.#resumed = Promise.withResolvers();
  }
}
