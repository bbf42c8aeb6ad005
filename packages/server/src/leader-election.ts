import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError, messageOf } from "@countersign/call";
import type { Database, Gate, Ledger } from "@countersign/gate";
import { type ActiveGate, type GateDependencies, openActiveGate } from "./active-gate.ts";
import { assertStillUsed } from "./state-folder.ts";

const STANDBY_POLL_MS = 1000;

/** Makes this process the active gate whenever its store has no other. */
export class LeaderElection {
  readonly #deps: GateDependencies;
  readonly #db: Database;
  /** Only gates on PostgreSQL wait their turn behind another, and come back after a loss. */
  readonly #mayStandBy: boolean;
  readonly #stopping = new AbortController();
  #current: { active: ActiveGate; ledger: Ledger } | undefined;
  #watching: Promise<void> | undefined;
  #lastGate: Gate | undefined;
  #loss: CountersignError | undefined;

  /** @throws {CountersignError} GATE_RUNNING */
  static async start(
    deps: GateDependencies,
    db: Database,
    mayStandBy: boolean,
  ): Promise<LeaderElection> {
    const election = new LeaderElection(deps, db, mayStandBy);
    await election.#takeOver();
    if (!election.active && !mayStandBy) {
      throw new CountersignError(
        "GATE_RUNNING",
        "Another gate is running on this state folder. Stop it, or give this one its own with --state. " +
          "Only gates on PostgreSQL (database_url) can stand by for each other.",
      );
    }
    if (!election.active)
      deps.log.info({}, "Another gate is active on this database; standing by.");
    election.#watching = election.#watch();
    return election;
  }

  private constructor(deps: GateDependencies, db: Database, mayStandBy: boolean) {
    this.#deps = deps;
    this.#db = db;
    this.#mayStandBy = mayStandBy;
  }

  /** The active gate, or nothing while this process stands by. */
  get active(): ActiveGate | undefined {
    this.#db.verify?.();
    return this.#current?.ledger.lost.aborted ? undefined : this.#current?.active;
  }

  /** Set while the ledger is gone. `gate` is the last active gate, which now blocks every call. */
  get lost(): { error: CountersignError; gate: Gate | undefined } | undefined {
    return this.#loss && { error: this.#loss, gate: this.#lastGate };
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    await this.#watching;
    await this.#resign();
  }

  async #watch(): Promise<void> {
    const { log } = this.#deps;
    const { signal } = this.#stopping;
    while (await sleep(STANDBY_POLL_MS, true, { signal }).catch(() => false)) {
      try {
        if (this.active) continue;
        // Closing the database saves the commits that are still in a deleted write-ahead log.
        if (!this.#mayStandBy) return await this.#resign().finally(() => this.#db.close());
        if (this.#current) {
          const cause = messageOf(this.#current.ledger.lost.reason);
          log.error({ cause }, "This gate has lost its hold on the database; standing by.");
          await this.#resign();
        }
        await this.#takeOver();
        this.#loss = undefined;
        if (this.active) log.info({}, "This gate is now the active one.");
      } catch (error) {
        if (this.#noteLoss(error)) continue;
        log.warn({ cause: messageOf(error) }, "This gate could not take over.");
      }
    }
  }

  #noteLoss(error: unknown): boolean {
    if (!(error instanceof CountersignError) || error.code !== "LEDGER_LOST") return false;
    if (!this.#loss) this.#deps.log.error({}, error.message);
    this.#loss = error;
    return true;
  }

  async #takeOver(): Promise<void> {
    if (this.#lastGate) await assertStillUsed(this.#db);
    const ledger = await this.#deps.store.takeOver({ practice: !!this.#deps.practice });
    if (!ledger) return;
    ledger.lost.addEventListener("abort", () => this.#noteLoss(ledger.lost.reason));
    try {
      this.#current = { ledger, active: await openActiveGate(ledger, this.#deps) };
      this.#lastGate = this.#current.active.gate;
    } catch (error) {
      // If the lock stayed held, it would shut out every gate, this one included.
      ledger.release();
      throw error;
    }
  }

  async #resign(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    await current?.active.close();
  }
}
