// Waiting for a lock that another process holds. Each try gives up at once and the next follows a
// timer, so the wait holds neither the gate's thread nor a connection.
import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError } from "@countersign/call";

/** A stopping gate has five seconds to tell its hosts. */
const WAIT_MS = 3000;
const RETRY_MS = 5;

/** Whatever threw this has written nothing. */
export class StoreBusy extends CountersignError {
  constructor() {
    super(
      "STORE_FAILED",
      "Another program holds a lock on the ledger. End its transaction, and try again.",
    );
  }
}

/** For a read, which needs no place in any order. */
export async function retryWhileBusy<Result>(
  attempt: () => Result | Promise<Result>,
): Promise<Result> {
  for (const deadline = performance.now() + WAIT_MS; ; await sleep(RETRY_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof StoreBusy) || performance.now() >= deadline) throw error;
    }
  }
}

interface Waiter {
  readonly attempt: () => boolean | Promise<boolean>;
  readonly deadline: number;
  readonly resolve: (written: boolean) => void;
  readonly reject: (error: unknown) => void;
}

/** Writes land in the order in which they came, and each gives up at its own deadline. */
export class WriteQueue {
  #waiting: Waiter[] = [];
  #draining = false;

  /** @throws {StoreBusy}, or whatever `attempt` throws. */
  add(attempt: Waiter["attempt"]): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ attempt, deadline: performance.now() + WAIT_MS, resolve, reject });
      if (!this.#draining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    for (let first; (first = this.#waiting[0]);) {
      try {
        first.resolve(await first.attempt());
      } catch (error) {
        if (error instanceof StoreBusy) {
          this.#rejectOverdue(error);
          if (this.#waiting.length > 0) await sleep(RETRY_MS);
          continue;
        }
        first.reject(error);
      }
      this.#waiting.shift();
    }
    this.#draining = false;
  }

  #rejectOverdue(error: unknown): void {
    const now = performance.now();
    for (const { deadline, reject } of this.#waiting) if (deadline <= now) reject(error);
    this.#waiting = this.#waiting.filter(({ deadline }) => deadline > now);
  }
}
