import { within } from "@countersign/call";
import PQueue from "p-queue";

/** How long a block waits for the store, or for the work ahead of it. A sound commit takes far less. */
export const PATIENCE_MS = 100;

/** Lets other requests in, unless the work that began at `since` took hardly any time. */
export async function breathe(since: number): Promise<void> {
  if (performance.now() - since >= 1) await new Promise((resolve) => setImmediate(resolve));
}

/**
 * Runs work one turn at a time. A block that is kept waiting by a stalled turn runs ahead of it, and
 * again in its own turn, so that it also reaches whatever the work that it overtook has made.
 */
export class Turns {
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #overtaking = new PQueue({ concurrency: 1 });
  readonly #writingSince: () => number;
  #startedAt = Infinity;
  #briefWaits = 0;
  #repeatsOwed = 0;

  /** @param writingSince When the store's current write began. Infinite while there is none. */
  constructor(writingSince: () => number) {
    this.#writingSince = writingSince;
  }

  /** The turns that wait, and the one that runs. */
  get depth(): number {
    return this.#queue.size + this.#queue.pending;
  }

  /** Whether a block that overtook has yet to have its own turn. */
  get owesRepeat(): boolean {
    return this.#repeatsOwed > 0;
  }

  add<Result>(work: () => Promise<Result>, priority = 0): Promise<Result> {
    const turn = async (): Promise<Result> => {
      if (this.isOvertaken) await this.resume();
      this.#startedAt = performance.now();
      try {
        return await work();
      } finally {
        this.#startedAt = Infinity;
      }
    };
    return this.#queue.add(turn, { priority });
  }

  /** Resolves as the first of its runs. The work may wait for nothing but through `briefly`. */
  addBlock<Result>(work: (isInTurn: boolean) => Promise<Result>): Promise<Result> {
    const first = Promise.withResolvers<Result>();
    let hasOvertaken = false;
    const overtake = (): void => {
      // A turn in a brief wait has a result that it has yet to announce.
      if (this.#briefWaits > 0 || this.#patience() > 0) return void (timer = wait());
      hasOvertaken = true;
      this.#repeatsOwed += 1;
      this.#overtaking.add(() => work(false)).then(first.resolve, first.reject);
    };
    const wait = (): NodeJS.Timeout => setTimeout(overtake, Math.max(this.#patience(), 1));
    let timer = wait();
    void this.add(async () => {
      clearTimeout(timer);
      await work(true).then(first.resolve, first.reject);
      if (hasOvertaken) this.#repeatsOwed -= 1;
    });
    return first.promise;
  }

  /** While this is true, the running turn must change nothing, and await `resume`. */
  get isOvertaken(): boolean {
    return this.#overtaking.pending > 0;
  }

  resume(): Promise<void> {
    return this.#overtaking.onIdle();
  }

  /** Resolves as the promise does, or with nothing once the turn or the store has stalled. */
  async briefly<Value>(promise: Promise<Value>): Promise<Value | undefined> {
    this.#briefWaits += 1;
    try {
      return await within(this.#patience(), promise);
    } finally {
      this.#briefWaits -= 1;
    }
  }

  #patience(): number {
    const now = performance.now();
    return Math.min(this.#startedAt, this.#writingSince(), now) + PATIENCE_MS - now;
  }
}
