import { type Job, type Lane, LANES } from "./job.ts";

/** Long enough to keep the parts of most cards together, short enough to starve no other host. */
const STEPS_PER_TURN = 5;

interface Turns {
  /** In the order of their turns. */
  readonly hosts: Map<string, Set<Job>>;
  stepsTaken: number;
}

/** The jobs of one chat, in the order in which they should go. No operation visits them all. */
export class Lanes {
  readonly #filed = new Map<Job, Turns>();
  readonly #lanes = Object.fromEntries(
    LANES.map((lane) => [lane, { hosts: new Map(), stepsTaken: 0 }]),
  ) as Record<Lane, Turns>;

  get size(): number {
    return this.#filed.size;
  }

  countByHost(lane: Lane): { host: string; count: number }[] {
    return [...this.#lanes[lane].hosts].map(([host, jobs]) => ({ host, count: jobs.size }));
  }

  /** A job that is already filed keeps its place, unless its lane has changed. */
  add(job: Job): void {
    const turns = this.#lanes[job.lane];
    if (this.#filed.get(job) === turns) return;
    this.delete(job);
    const host = job.host ?? "";
    turns.hosts.set(host, (turns.hosts.get(host) ?? new Set<Job>()).add(job));
    this.#filed.set(job, turns);
  }

  delete(job: Job): void {
    const turns = this.#filed.get(job);
    if (!turns) return;
    const host = job.host ?? "";
    const jobs = turns.hosts.get(host);
    jobs?.delete(job);
    if (jobs?.size === 0) turns.hosts.delete(host);
    this.#filed.delete(job);
  }

  /** The next job that is due. Those that no longer are leave on the way. */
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
    const turns = this.#lanes[lane];
    turns.stepsTaken += 1;
    const unfinished = job.lane === lane && job.due();
    if (unfinished && turns.stepsTaken < STEPS_PER_TURN) return;
    turns.stepsTaken = 0;
    const host = job.host ?? "";
    const jobs = turns.hosts.get(host);
    if (jobs && turns.hosts.delete(host)) turns.hosts.set(host, jobs);
  }
}
