import { messageOf } from "@countersign/call";
import type { Log } from "@countersign/gate";
import { ChannelError, type ChannelFault, type Rate } from "@countersign/renderer-sdk";
import { backoffMs } from "@countersign/renderer-sdk/transport";
import { canWait, type Job, type Lane } from "./job.ts";
import { Lanes } from "./lanes.ts";
import { Pace } from "./pace.ts";

/** After this many faults in a row the message is suspected, not the chat, and others go ahead. */
const TRIES_IN_LINE = 3;
const LONGEST_RATE_WAIT_MS = 24 * 3_600_000;

interface OutboxOptions {
  readonly rate: Rate | undefined;
  /** Shared by the channel's chats. */
  readonly overall: Pace;
  readonly started: Promise<void>;
  readonly stopped: AbortSignal;
  readonly log: Log;
  /** Names the channel and the chat in the log. */
  readonly fields: object;
  /** Called once it is empty and its rate has nothing left to remember. */
  readonly retire: () => void;
}

type Hold =
  | { readonly kind: "unreachable" }
  | { readonly kind: "backing-off" | "rate-limited"; readonly timer: NodeJS.Timeout };

/** Works through one chat's jobs, one platform call at a time, so that no chat delays another. */
export class Outbox {
  readonly lanes = new Lanes();
  /** The step under way, until its result has been recorded. Never rejects. */
  inFlight: Promise<void> | undefined;
  readonly #options: OutboxOptions;
  readonly #pace: Pace;
  readonly #faults = new WeakMap<Job, number>();
  /** Jobs that keep failing, each waiting out its own back-off, or with none, for a wake. */
  readonly #setAside = new Map<Job, NodeJS.Timeout | undefined>();
  /** Jobs that have held the chat since their last good step. */
  readonly #heldBy = new WeakSet<Job>();
  #saidUnreachable = false;
  #faultsInARow = 0;
  #wakes = 0;
  #spareTurn: "none" | "awaited" | "held" = "none";
  #hold: Hold | undefined;
  #working: Promise<void> | undefined;
  #resumed = Promise.withResolvers<void>();
  #retirement: NodeJS.Timeout | undefined;

  constructor(options: OutboxOptions) {
    this.#options = options;
    this.#pace = new Pace(options.rate, options.stopped);
  }

  /** Call it whenever a job may have become due, or stopped being so. */
  offer(job: Job): void {
    clearTimeout(this.#setAside.get(job));
    this.#setAside.delete(job);
    if (job.due()) this.lanes.add(job);
    else this.lanes.delete(job);
    this.#work();
  }

  /** There is reason to think that the chat takes messages again. A rate limit still stands. */
  wake(): void {
    this.#wakes += 1;
    if (this.#hold?.kind !== "rate-limited") this.#release();
    for (const job of Array.from(this.#setAside.keys())) this.offer(job);
  }

  /** Resolves when nothing is left that could be sent without someone acting. */
  async flush(): Promise<void> {
    while (this.#working ?? (this.#hold && "timer" in this.#hold && this.lanes.size > 0)) {
      await (this.#working ?? this.#resumed.promise);
    }
  }

  /** Ends its timers. Call it once the channel's signal has aborted. */
  close(): void {
    this.#release();
    for (const timer of this.#setAside.values()) clearTimeout(timer);
    clearTimeout(this.#retirement);
  }

  #work(): void {
    if (this.#working || this.#options.stopped.aborted) return;
    clearTimeout(this.#retirement);
    this.#working = this.#drain();
  }

  async #drain(): Promise<void> {
    const { started, stopped, overall, rate, retire } = this.#options;
    await started;
    for (let job = this.#next(); job; job = this.#next()) {
      await this.#pace.turn(job.lane);
      await overall.turn(job.lane);
      // An adapter that answers at once would otherwise keep input from being read.
      await new Promise((resolve) => setImmediate(resolve));
      // Something more urgent may have come during the wait.
      const chosen = this.#next();
      this.inFlight = chosen && this.#step(chosen);
      await this.inFlight;
      this.inFlight = undefined;
    }
    this.#working = undefined;
    const empty = this.lanes.size + this.#setAside.size === 0;
    if (empty && !stopped.aborted && !(this.#hold && "timer" in this.#hold)) {
      this.#retirement = setTimeout(retire, rate?.perMs ?? 0).unref();
    }
  }

  #next(): Job | undefined {
    const job = this.#hold || this.#options.stopped.aborted ? undefined : this.lanes.first();
    if (!job || !canWait(job.lane) || this.#spareTurn === "held") return job;
    if (this.#spareTurn === "none") void this.#awaitSpareTurn(job.lane);
    return undefined;
  }

  /** Apart from the main loop, which stays free for whatever is more urgent. */
  async #awaitSpareTurn(lane: Lane): Promise<void> {
    this.#spareTurn = "awaited";
    await this.#pace.spareTurn(lane);
    await this.#options.overall.spareTurn(lane);
    this.#spareTurn = "held";
    this.#work();
  }

  async #step(job: Job): Promise<void> {
    const { lane } = job;
    const wakes = this.#wakes;
    if (canWait(lane)) this.#spareTurn = "none";
    try {
      await job.step();
      this.#faultsInARow = 0;
      this.#saidUnreachable = false;
      this.#faults.delete(job);
      this.#heldBy.delete(job);
      this.lanes.stepped(job, lane);
    } catch (error) {
      const { log, fields, stopped } = this.#options;
      if (stopped.aborted) return;
      const fault: ChannelFault =
        error instanceof ChannelError ? error.fault : { kind: "temporary" };
      const quiet = fault.kind === "unreachable" && (fault.routine || this.#saidUnreachable);
      const level = quiet ? "debug" : "warn";
      this.#saidUnreachable ||= fault.kind === "unreachable";
      log[level]({ ...fields, fault: fault.kind }, `Could not send: ${messageOf(error)}`);
      this.#recover(job, fault, wakes !== this.#wakes);
    }
    if (!this.#setAside.has(job)) this.offer(job);
  }

  #recover(job: Job, fault: ChannelFault, wokenMeanwhile: boolean): void {
    switch (fault.kind) {
      case "rate-limited": {
        // The floor stops a platform that answers "wait 0" from being asked in a tight loop.
        const floor = backoffMs(++this.#faultsInARow);
        const asked = Math.min(fault.retryAfterMs, LONGEST_RATE_WAIT_MS);
        return this.#pause("rate-limited", asked > 0 ? asked : floor);
      }
      case "temporary": {
        const faults = (this.#faults.get(job) ?? 0) + 1;
        this.#faults.set(job, faults);
        if (faults <= TRIES_IN_LINE) {
          return this.#pause("backing-off", backoffMs(++this.#faultsInARow));
        }
        this.lanes.delete(job);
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
   * A chat can forbid a takedown, an edit or a picture and still take cards, so those wait alone.
   * So does a job that is refused again after a wake, which would otherwise be first for ever.
   */
  #awaitWake(job: Job, openLink: string | undefined): void {
    const alone = job.lane === "answer" || job.lane === "update" || this.#heldBy.has(job);
    if (!alone) {
      this.#hold = { kind: "unreachable" };
      this.#heldBy.add(job);
    }
    job.unreachable?.(openLink);
    if (!alone || !job.due()) return;
    this.lanes.delete(job);
    this.#setAside.set(job, undefined);
  }

  #pause(kind: "backing-off" | "rate-limited", ms: number): void {
    this.#hold = { kind, timer: setTimeout(() => this.#release(), ms) };
  }

  #release(): void {
    if (this.#hold && "timer" in this.#hold) clearTimeout(this.#hold.timer);
    this.#hold = undefined;
    this.#work();
    this.#resumed.resolve();
    this.#resumed = Promise.withResolvers();
  }
}
