import type { Verdict } from "@countersign/call";
import type { Approval } from "./approval.ts";
import { conclusionOf, verdictFor } from "./verdict.ts";

interface Load {
  readonly count: number;
  readonly bytes: number;
}

interface Waiter {
  readonly bytes: number;
  readonly resolve: (verdict: Verdict) => void;
  delivered: boolean;
}

/** The asks that wait for a verdict. Each gets it once. */
export class WaitingAsks {
  readonly #waiters = new Map<string, Waiter>();
  readonly #loads = new Map<string, Load>();

  /** What the host would have pending with one more ask of this size. */
  loadWith(host: string, bytes: number, count = 1): Load {
    const load = this.#loads.get(host) ?? { count: 0, bytes: 0 };
    return { count: load.count + count, bytes: load.bytes + bytes };
  }

  add({ id, call }: Approval, bytes: number): Promise<Verdict> {
    this.#loads.set(call.host, this.loadWith(call.host, bytes));
    return new Promise((resolve) => this.#waiters.set(id, { bytes, resolve, delivered: false }));
  }

  settle({ id, call, ending }: Approval): void {
    const waiter = this.#waiters.get(id);
    if (!waiter || !ending) return;
    this.#waiters.delete(id);
    this.#loads.set(call.host, this.loadWith(call.host, -waiter.bytes, -1));
    waiter.resolve(verdictFor(call, conclusionOf(ending)));
  }

  markDelivered(id: string): void {
    const waiter = this.#waiters.get(id);
    if (waiter) waiter.delivered = true;
  }

  wasDelivered(id: string): boolean {
    return this.#waiters.get(id)?.delivered ?? false;
  }
}
