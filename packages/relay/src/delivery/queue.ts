import type { ChannelFault } from "@countersign/renderer-sdk";

/** Long enough to keep the parts of most cards together, short enough to starve no other host. */
const STEPS_PER_TURN = 5;
/** So many waiting cards will take a while, and everything else must not wait for them all. */
export const BACKLOG_CARDS = 5;

/** The kinds of job, most urgent first. `JobQueue.heads` says when one may go ahead of cards. */
export const LANES = [
  /** A challenge, which a person is waiting to answer. */
  "answer",
  "card",
  /** Any other answer to an approver. */
  "reply",
  "notice",
  /** An edit to a card, or the removal of a challenge. */
  "update",
  /** What an approval can do without: a reaction to tap, or the edit that says "proving". */
  "extra",
  "stranger",
  /** The removal of our reactions. */
  "tidy",
] as const;
export type Lane = (typeof LANES)[number];

/** Jobs in these lanes wait while the platform's allowance is short. */
export function isDispensable(lane: Lane): boolean {
  return lane === "extra" || lane === "stranger" || lane === "tidy";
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
  /** Makes one call to the platform, and rejects as the adapter does. It says so if it needed none. */
  step(): Promise<void | "no-call">;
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

  /** Whether the last step that succeeded went ahead of a waiting card. */
  #cardWasPassed = false;

  get size(): number {
    return this.#queued.size;
  }

  jobsIn(lane: Lane): Job[] {
    return [...this.#lanes[lane].hosts.values()].flatMap((jobs) => [...jobs]);
  }

  countByHost(lane: Lane): { host: string; count: number }[] {
    return [...this.#lanes[lane].hosts].map(([host, jobs]) => ({ host, count: jobs.size }));
  }

  /** Whether each host that has a card waiting has many. */
  hasOnlyBacklogs(): boolean {
    return this.#lanes.card.hosts.values().every(isBacklog);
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

  /**
   * The next job of each lane, in the order in which they should go. Cards come first, with two
   * exceptions, neither of which takes two turns in a row. One reply may go ahead where calls are
   * not scarce, so that it stays next to its question. And a backlog of cards takes turns with all
   * that is needed, so that the chat hears of the backlog and sees its answers count.
   */
  heads(isShort: boolean): Job[] {
    const heads = LANES.flatMap((lane) => this.#first(lane) ?? []);
    const cards = this.countByHost("card").reduce((sum, { count }) => sum + count, 0);
    const goesAhead = ({ lane }: Job): boolean => {
      if (lane === "answer") return true;
      if (this.#cardWasPassed) return false;
      if (cards < BACKLOG_CARDS) return lane === "reply" && !isShort;
      return lane !== "card" && !isDispensable(lane);
    };
    return [...heads.filter(goesAhead), ...heads.filter((job) => !goesAhead(job))];
  }

  /** Notes a step that `job` took from `lane`, and passes the turn on when it is used up. */
  stepped(job: Job, lane: Lane): void {
    const queue = this.#lanes[lane];
    this.#cardWasPassed = lane !== "card" && this.#lanes.card.hosts.size > 0;
    queue.stepsTaken += 1;
    const unfinished = job.lane === lane && job.due();
    if (unfinished && queue.stepsTaken < STEPS_PER_TURN) return;
    queue.stepsTaken = 0;
    const host = job.host ?? "";
    const jobs = queue.hosts.get(host);
    if (jobs && queue.hosts.delete(host)) queue.hosts.set(host, jobs);
  }

  /** A host with a backlog goes after the others. Jobs ahead that are no longer due are dropped. */
  #first(lane: Lane): Job | undefined {
    const byHost = [...this.#lanes[lane].hosts.values()];
    for (const jobs of byHost.toSorted((a, b) => Number(isBacklog(a)) - Number(isBacklog(b)))) {
      for (const job of jobs) {
        if (job.due()) return job;
        this.delete(job);
      }
    }
    return undefined;
  }
}

function isBacklog(jobs: ReadonlySet<Job>): boolean {
  return jobs.size >= BACKLOG_CARDS;
}
