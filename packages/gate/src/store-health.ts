import { randomBytes } from "node:crypto";
import { messageOf, within } from "@countersign/call";
import type { Log } from "./api.ts";
import type { Journal } from "./journal.ts";
import type { Ledger } from "./store/ledger.ts";
import { PATIENCE_MS } from "./turns.ts";

/** A store that keeps a write waiting for this long counts as failing. */
const STUCK_MS = 1000;
const PROBE_EVERY_MS = 1000;
/** More than an ordinary ask writes. */
const BALLAST_BYTES = 256 * 1024;

type Query = (ledger: Ledger) => Promise<unknown>;

/** Knows whether the store could take an ask. A fault stands until a try shows that it is over. */
export class StoreHealth {
  readonly #ledger: Ledger;
  readonly #journal: Journal;
  readonly #log: Log;
  #writeFault: string | undefined;
  #readFault: { readonly cause: string; readonly query: Query } | undefined;
  #probe: Promise<void> | undefined;
  #probedAt = Number.NEGATIVE_INFINITY;

  constructor(ledger: Ledger, journal: Journal, log: Log) {
    this.#ledger = ledger;
    this.#journal = journal;
    this.#log = log;
  }

  get hasFault(): boolean {
    return this.#writeFault !== undefined || this.#readFault !== undefined;
  }

  writeFailed(error: unknown): void {
    const cause = messageOf(error);
    if (cause !== this.#writeFault) {
      this.#log.error({ cause }, "The store could not be written. Calls are blocked.");
    }
    this.#writeFault = cause;
  }

  readFailed(error: unknown, query: Query): void {
    const cause = messageOf(error);
    if (cause !== this.#readFault?.cause) {
      this.#log.error({ cause }, "The store could not be read. Calls are blocked.");
    }
    this.#readFault = { cause, query };
  }

  worked(): void {
    if (this.hasFault) this.#log.info({}, "The store works again.");
    this.#writeFault = this.#readFault = undefined;
  }

  /** It tries the store first, since an idle gate would not know, but waits only briefly for that. */
  async problem(): Promise<string | undefined> {
    this.probe();
    const patience = this.#probedAt + PATIENCE_MS - performance.now();
    if (this.#probe && patience > 0) await within(patience, this.#probe);

    if (this.#writeFault !== undefined) return `The store cannot be written: ${this.#writeFault}`;
    if (this.#readFault) return `The store cannot be read: ${this.#readFault.cause}`;
    const since = Math.min(this.#journal.writingSince, this.#probe ? this.#probedAt : Infinity);
    const waitedMs = performance.now() - since;
    if (waitedMs < STUCK_MS) return undefined;
    return `The store has not answered for ${Math.floor(waitedMs / 1000)} s. Another program may hold a lock on it.`;
  }

  /** Tries the store in the background, at most once a second. */
  probe(): void {
    const now = performance.now();
    if (this.#probe || now - this.#probedAt < PROBE_EVERY_MS) return;
    this.#probedAt = now;
    this.#probe = this.#tryStore().finally(() => (this.#probe = undefined));
  }

  async #tryStore(): Promise<void> {
    if (!(await this.#journal.probe())) return;
    // A failed write leaves room behind in SQLite's log, so on a full disk a small one still passes.
    if (this.#writeFault !== undefined) {
      try {
        const scratch = this.#ledger.keyValueStore("health");
        await scratch.set("ballast", randomBytes(BALLAST_BYTES / 2).toString("hex"));
        await scratch.set("ballast", undefined);
      } catch (error) {
        return this.writeFailed(error);
      }
    }
    const query: Query = this.#readFault?.query ?? ((ledger) => ledger.revocations());
    try {
      await query(this.#ledger);
    } catch (error) {
      this.#writeFault = undefined;
      return this.readFailed(error, query);
    }
    if (!this.#journal.isFailing) this.worked();
  }
}
