import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError, messageOf } from "@countersign/call";
import type { Database, Gate, Ledger } from "@countersign/gate";
import { assertStillUsed } from "./store.ts";
import { openTerm, type Parts, type Term } from "./term.ts";

const STANDBY_POLL_MS = 1000;

/** Makes this process the active gate whenever its store has no other. */
export class Lead {
  readonly #parts: Parts;
  readonly #db: Database;
  /** Only gates on PostgreSQL wait their turn behind another, and come back after a loss. */
  readonly #mayStandBy: boolean;
  readonly #stopping = new AbortController();
  #active: { term: Term; ledger: Ledger } | undefined;
  #watching: Promise<void> | undefined;
  #lastGate: Gate | undefined;
  #loss: CountersignError | undefined;

  /** @throws {CountersignError} GATE_RUNNING */
  static async start(parts: Parts, db: Database, mayStandBy: boolean): Promise<Lead> {
    const lead = new Lead(parts, db, mayStandBy);
    await lead.#takeOver();
    if (!lead.term && !mayStandBy) {
      throw new CountersignError(
        "GATE_RUNNING",
        "Another gate is running on this state folder. Stop it, or give this one its own with --state. " +
          "Only gates on PostgreSQL (database_url) can stand by for each other.",
      );
    }
    if (!lead.term) parts.log.info({}, "Another gate is active on this database; standing by.");
    lead.#watching = lead.#watch();
    return lead;
  }

  private constructor(parts: Parts, db: Database, mayStandBy: boolean) {
    this.#parts = parts;
    this.#db = db;
    this.#mayStandBy = mayStandBy;
  }

  /** Absent while this process stands by. */
  get term(): Term | undefined {
    this.#db.verify?.();
    return this.#active?.ledger.lost.aborted ? undefined : this.#active?.term;
  }

  /** Present while the ledger is gone. `gate`, where there was one, blocks every call. */
  get lost(): { error: CountersignError; gate: Gate | undefined } | undefined {
    return this.#loss && { error: this.#loss, gate: this.#lastGate };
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
        if (this.term) continue;
        // Closing the file saves what is still in a log that was deleted.
        if (!this.#mayStandBy) return await this.#resign().finally(() => this.#db.close());
        if (this.#active) {
          const cause = messageOf(this.#active.ledger.lost.reason);
          log.error({ cause }, "This gate has lost its hold on the database; standing by.");
          await this.#resign();
        }
        await this.#takeOver();
        this.#loss = undefined;
        if (this.term) log.info({}, "This gate is now the active one.");
      } catch (error) {
        if (this.#noteLoss(error)) continue;
        log.warn({ cause: messageOf(error) }, "This gate could not take over.");
      }
    }
  }

  #noteLoss(error: unknown): boolean {
    if (!(error instanceof CountersignError) || error.code !== "LEDGER_LOST") return false;
    if (!this.#loss) this.#parts.log.error({}, error.message);
    this.#loss = error;
    return true;
  }

  async #takeOver(): Promise<void> {
    if (this.#lastGate) await assertStillUsed(this.#db);
    const ledger = await this.#parts.store.takeOver({ practice: !!this.#parts.practice });
    if (!ledger) return;
    ledger.lost.addEventListener("abort", () => this.#noteLoss(ledger.lost.reason));
    try {
      this.#active = { ledger, term: await openTerm(ledger, this.#parts) };
      this.#lastGate = this.#active.term.gate;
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
