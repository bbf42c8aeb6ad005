import type { ChannelFault, Rate } from "@countersign/renderer-sdk";
import PQueue from "p-queue";

/** Long enough to keep the parts of most cards together, short enough to starve no other host. */
const STEPS_PER_TURN = 5;
/** Without a reserve, a burst of cards could spend a minute's allowance and keep a QR code waiting. */
const RESERVED_SHARE = 1 / 4;

/** The priorities of jobs, most urgent first. */
const LANES = ["answer", "update", "notice", "card", "stranger"] as const;
export type Lane = (typeof LANES)[number];

/** Jobs in these lanes may not use the share of each rate that is reserved for urgent ones. */
export function canWait(lane: Lane): boolean {
  return lane === "card" || lane === "stranger";
}

/** A fault that trying the same thing again would not cure. */
export type Refusal = Exclude<ChannelFault["kind"], "rate-limited" | "temporary" | "unreachable">;

/**
 * A difference between what a chat shows and what it should. A job holds no prepared request: it
 * looks at the present when its turn comes, so changes that pile up cost one message.
 */
export interface Job {
  readonly lane: Lane;
  /** Within a lane, hosts take turns. */
  readonly host?: string;
  due(): boolean;
  /** Makes one call to the platform, and rejects as the adapter does. */
  step(): Promise<void>;
  /** Falls back, or gives up: the same step must not be due again. */
  refused(refusal: Refusal): void;
  /** The chat is held from now until it wakes. A job that is still due waits for that. */
  unreachable?(openLink: string | undefined): void;
}

interface LaneQueue {
  /** Each host's jobs. The first host has the turn. */
  readonly hosts: Map<string, Set<Job>>;
  stepsTaken: number;
}

/** The jobs of one chat, in the order in which they should go. No operation visits them all. */
export class JobQueue {
  readonly #queued = new Map<Job, LaneQueue>();
  readonly #lanes = Object.fromEntries(
    LANES.map((lane) => [lane, { hosts: new Map(), stepsTaken: 0 }]),
  ) as Record<Lane, LaneQueue>;

  get size(): number {
    return this.#queued.size;
  }

  countByHost(lane: Lane): { host: string; count: number }[] {
    return [...this.#lanes[lane].hosts].map(([host, jobs]) => ({ host, count: jobs.size }));
  }

  /** A job that is already queued keeps its position, unless its lane has changed. */
  add(job: Job): void {
    const queue = this.#lanes[job.lane];
    if (this.#queued.get(job) === queue) return;
    this.delete(job);
    const host = job.host ?? "";
    queue.hosts.set(host, (queue.hosts.get(host) ?? new Set<Job>()).add(job));
    this.#queued.set(job, queue);
  }

  delete(job: Job): void {
    const queue = this.#queued.get(job);
    if (!queue) return;
    const host = job.host ?? "";
    const jobs = queue.hosts.get(host);
    jobs?.delete(job);
    if (jobs?.size === 0) queue.hosts.delete(host);
    this.#queued.delete(job);
  }

  /** The next job that is due. Jobs ahead of it that are no longer due are dropped. */
  first(): Job | undefined {
    for (const lane of LANES) {
      for (const jobs of this.#lanes[lane].hosts.values()) {
        for (const job of jobs) {
          if (job.due()) return job;
          this.delete(job);
        }
      }
    }
    return undefined;
  }

  /** Notes a step that `job` took from `lane`, and passes the turn on when it is used up. */
  stepped(job: Job, lane: Lane): void {
    const queue = this.#lanes[lane];
    queue.stepsTaken += 1;
    const unfinished = job.lane === lane && job.due();
    if (unfinished && queue.stepsTaken < STEPS_PER_TURN) return;
    queue.stepsTaken = 0;
    const host = job.host ?? "";
    const jobs = queue.hosts.get(host);
    if (jobs && queue.hosts.delete(host)) queue.hosts.set(host, jobs);
  }
}

/** Lets calls through no faster than a declared rate, the most urgent lane first. */
export class RateLimiter {
  readonly #all: PQueue | undefined;
  readonly #unreserved: PQueue | undefined;
  readonly #stopped: AbortSignal;

  constructor(rate: Rate | undefined, stopped: AbortSignal) {
    this.#stopped = stopped;
    if (!rate) return;
    const limitTo = (intervalCap: number): PQueue =>
      new PQueue({ intervalCap, interval: rate.perMs, strict: true });
    const reserved = Math.floor(rate.count * RESERVED_SHARE);
    this.#all = limitTo(rate.count);
    this.#unreserved = reserved > 0 ? limitTo(rate.count - reserved) : undefined;
  }

  /** Resolves when one call may be made, or when the channel has stopped. */
  acquire(lane: Lane): Promise<void> {
    return this.#wait(this.#all, lane);
  }

  /** Resolves when a call that can wait would leave the reserve untouched. `acquire` follows it. */
  acquireUnreserved(lane: Lane): Promise<void> {
    return this.#wait(this.#unreserved, lane);
  }

  async #wait(queue: PQueue | undefined, lane: Lane): Promise<void> {
    const options = { priority: -LANES.indexOf(lane), signal: this.#stopped };
    await queue?.add(() => {}, options).catch(() => {});
  }
}
