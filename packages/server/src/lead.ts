import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError, messageOf } from "@countersign/call";
import type { Ledger } from "@countersign/gate";
import { openTerm, type Parts, type Term } from "./term.ts";

const STANDBY_POLL_MS = 1000;

/** Makes this process the active gate whenever its store has no other. */
export class Lead {
  readonly #parts: Parts;
  readonly #stopping = new AbortController();
  #active: { term: Term; ledger: Ledger } | undefined;
  #watching: Promise<void> | undefined;

  /**
   * With `mayStandBy`, waits its turn behind another gate.
   * @throws {CountersignError} GATE_RUNNING
   */
  static async start(parts: Parts, mayStandBy: boolean): Promise<Lead> {
    const lead = new Lead(parts);
    await lead.#takeOver();
    if (!lead.term && !mayStandBy) {
      throw new CountersignError(
        "GATE_RUNNING",
        "Another gate is running on this state folder. Stop it, or give this one its own with --state. " +
          "Only gates on PostgreSQL (database_url) can stand by for each other.",
      );
    }
    if (!lead.term) parts.log.info({}, "Another gate is active on this database; standing by.");
    if (mayStandBy) lead.#watching = lead.#watch();
    return lead;
  }

  private constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Absent while this process stands by. */
  get term(): Term | undefined {
    return this.#active?.ledger.lost.aborted ? undefined : this.#active?.term;
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    await this.#watching;
    await this.#resign();
  }

  async #watch(): Promise<void> {
    const { log } = this.#parts;
    const { signal } = this.#stopping;
    while (await sleep(STANDBY_POLL_MS, true, { signal }).catch(() => false)) {
      try {
        if (this.#active?.ledger.lost.aborted) {
          log.error({}, "This gate has lost its hold on the database; standing by.");
          await this.#resign();
        }
        if (this.#active) continue;
        await this.#takeOver();
        if (this.term) log.info({}, "This gate is now the active one.");
      } catch (error) {
        log.warn({ cause: messageOf(error) }, "This gate could not take over.");
      }
    }
  }

  async #takeOver(): Promise<void> {
    const ledger = await this.#parts.store.takeOver({ practice: !!this.#parts.practice });
    if (!ledger) return;
    try {
      this.#active = { ledger, term: await openTerm(ledger, this.#parts) };
    } catch (error) {
      // Kept, the lock would shut out every gate, this one included.
      ledger.release();
      throw error;
    }
  }

  async #resign(): Promise<void> {
    const active = this.#active;
    this.#active = undefined;
    await active?.term.close();
  }
}
