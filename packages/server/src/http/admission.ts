/** How much of one host's work may be inside the gate, ahead of another host's. */
const AT_ONCE = { asks: 16, bytes: 512 * 1024 };
const MAX_TURNS_DEFERRED = 128;

interface Line {
  readonly waiting: { readonly bytes: number; readonly enter: () => void }[];
  asks: number;
  bytes: number;
}

/**
 * Lets each host's asks into the gate a few at a time, in order. Node accepts one connection in
 * each turn of its loop, so asks also wait while more keep arriving: a Deny that is behind a flood
 * is then read before the flood is stored.
 */
export class Admission {
  readonly #lines = new Map<string, Line>();
  #arrived = false;
  #scheduled = false;

  /** Tells of an ask whose token is still being looked up, which on PostgreSQL takes some turns. */
  expect(): void {
    this.#arrived = true;
  }

  /** Resolves, once it is the ask's turn, with the function that gives its room to the next. */
  enter(host: string, bytes: number): Promise<() => void> {
    const line = this.#lines.get(host) ?? { waiting: [], asks: 0, bytes: 0 };
    this.#lines.set(host, line);
    let inside = true;
    const leave = (): void => {
      if (!inside) return;
      inside = false;
      line.asks -= 1;
      line.bytes -= bytes;
      if (line.waiting.length > 0) this.#schedule();
      else if (line.asks === 0) this.#lines.delete(host);
    };
    this.#arrived = true;
    this.#schedule();
    return new Promise((resolve) => line.waiting.push({ bytes, enter: () => resolve(leave) }));
  }

  #schedule(deferred = 0): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      const busy = this.#arrived && deferred < MAX_TURNS_DEFERRED;
      this.#arrived = this.#scheduled = false;
      if (busy) return this.#schedule(deferred + 1);
      const shortestFirst = [...this.#lines.values()].sort(
        (a, b) => a.waiting.length - b.waiting.length,
      );
      for (const line of shortestFirst) admit(line);
    });
  }
}

function admit(line: Line): void {
  while (line.asks < AT_ONCE.asks && line.bytes < AT_ONCE.bytes) {
    const next = line.waiting.shift();
    if (!next) return;
    line.asks += 1;
    line.bytes += next.bytes;
    next.enter();
  }
}
