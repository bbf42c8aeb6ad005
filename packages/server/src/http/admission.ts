const MAX_DEFERRALS = 128;

interface HostQueue {
  readonly waiting: (() => void)[];
  isInside: boolean;
}

/**
 * Lets each host's asks into the gate in order, one for each pass of the event loop, so that all else
 * is read between them. Node accepts only one connection in a pass. So asks are also held back while
 * more keep arriving, and a Deny behind a flood is read first.
 */
export class Admission {
  readonly #queues = new Map<string, HostQueue>();
  #arrived = false;
  #scheduled = false;

  get waiting(): number {
    return this.#queues.values().reduce((sum, { waiting }) => sum + waiting.length, 0);
  }

  /** Call it before the token is looked up, which on PostgreSQL takes several passes of the loop. */
  noteArrival(): void {
    this.#arrived = true;
  }

  /** Resolves, once it is the ask's turn, with a function that ends the turn. */
  enter(host: string): Promise<() => void> {
    const queue = this.#queues.get(host) ?? { waiting: [], isInside: false };
    this.#queues.set(host, queue);
    let hasLeft = false;
    const leave = (): void => {
      if (hasLeft) return;
      hasLeft = true;
      queue.isInside = false;
      if (queue.waiting.length > 0) this.#schedule();
      else this.#queues.delete(host);
    };
    this.#arrived = true;
    this.#schedule();
    return new Promise((resolve) => queue.waiting.push(() => resolve(leave)));
  }

  #schedule(deferred = 0): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      const isFlooded = this.#arrived && deferred < MAX_DEFERRALS;
      this.#arrived = this.#scheduled = false;
      if (isFlooded) this.#schedule(deferred + 1);
      for (const queue of this.#queues.values()) {
        // A host with one ask is not the flood, and waits only until the next request has been read.
        const isHeldBack = isFlooded && (deferred === 0 || queue.waiting.length > 1);
        if (queue.isInside || isHeldBack) continue;
        queue.isInside = queue.waiting.length > 0;
        queue.waiting.shift()?.();
      }
    });
  }
}
