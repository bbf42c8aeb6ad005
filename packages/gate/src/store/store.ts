import type { CallCounts, HistoryEntry, HistoryFilter } from "../history.ts";
import { isInForce, type Pause } from "../pauses.ts";
import type { Enrolments } from "../standing.ts";
import type { VerifierStore } from "../verifier.ts";
import { AuditLog } from "./audit-log.ts";
import { indexBacklog } from "./backlog.ts";
import { countCalls, type CountFilter, readAgents, readPracticeAgents } from "./counts.ts";
import type { Database } from "./database.ts";
import { readHistory } from "./history.ts";
import { Ledger, readPauses } from "./ledger.ts";
import { type Due, prune } from "./prune.ts";
import { Quota } from "./quota.ts";
import { knownVersion, migrate } from "./schema.ts";
import { needsSearch, searchHistory } from "./search.ts";
import { Tokens } from "./tokens.ts";
import { readEnrolments, verifierStore } from "./verifier-store.ts";
import { WitnessFile, type WitnessOptions } from "./witness-file.ts";

/** What any process may do with the store, whether or not a gate is running on it. */
export class Store {
  readonly tokens: Tokens;
  readonly audit: AuditLog;
  readonly #db: Database;
  readonly #witness: WitnessFile | undefined;

  /** @throws {CountersignError} STORE_TOO_NEW */
  static async open(db: Database, witness?: WitnessOptions): Promise<Store> {
    const store = new Store(db, witness && new WitnessFile(db, witness));
    try {
      await migrate(db);
      await store.updateWitness();
    } catch (error) {
      await db.close();
      throw error;
    }
    return store;
  }

  private constructor(db: Database, witness: WitnessFile | undefined) {
    this.#witness = witness;
    this.#db = db;
    this.tokens = new Tokens(db);
    this.audit = new AuditLog(db);
  }

  /** Makes this process the active gate. Resolves with nothing while another one is. */
  async takeOver({ practice }: { practice: boolean }): Promise<Ledger | undefined> {
    const lock = await this.#db.tryLock();
    if (!lock) return undefined;
    const db = lock.connection ?? this.#db;
    let ledger: Ledger | undefined;
    try {
      // A newer version may have migrated the store while this gate stood by.
      await knownVersion(db);
      await this.updateWitness();
      const [gate] = await db.query<{ epoch: number }>("SELECT epoch FROM gate");
      const epoch = (gate?.epoch ?? 0) + 1;
      const claimed = await db.write(practice ? [] : [["UPDATE gate SET was_real = 1"]], [
        "UPDATE gate SET epoch = ? WHERE epoch = ?",
        epoch,
        epoch - 1,
      ]);
      if (!claimed) return undefined;
      this.#db.allowShrinking?.();
      await new AuditLog(db).start();
      return (ledger = new Ledger(db, epoch, lock, await Quota.load(db)));
    } finally {
      if (!ledger) lock.release?.();
    }
  }

  /** Call it soon after a token or an enrolment has changed, so that a restore cannot undo that. */
  async updateWitness(): Promise<void> {
    await this.#witness?.update();
  }

  /** Starts the audit log where no gate has yet. False while one runs that keeps none. */
  async startAuditLog(): Promise<boolean> {
    if (await this.audit.hasStarted()) return true;
    const lock = await this.#db.tryLock();
    if (!lock) return this.audit.hasStarted();
    try {
      await new AuditLog(lock.connection ?? this.#db).start();
      return true;
    } finally {
      lock.release?.();
    }
  }

  /** Whether a gate has ever run on this store outside practice. */
  async wasReal(): Promise<boolean> {
    return (await this.#db.query("SELECT epoch FROM gate WHERE was_real = 1")).length > 0;
  }

  async pauses(): Promise<Pause[]> {
    return (await readPauses(this.#db)).filter((pause) => isInForce(pause, Date.now()));
  }

  /** Newest first. */
  history(filter: HistoryFilter = {}): Promise<HistoryEntry[]> {
    return Array.fromAsync(this.readHistory(filter));
  }

  /** Like `history`, with only a few entries in memory at a time. */
  readHistory(filter: HistoryFilter): AsyncIterable<HistoryEntry> {
    return needsSearch(filter) ? searchHistory(this.#db, filter) : readHistory(this.#db, filter);
  }

  /** In no order, and one quarter of an hour may come in several parts. */
  countCalls(filter: CountFilter): AsyncIterable<CallCounts> {
    return countCalls(this.#db, filter);
  }

  /** The names of the agents in the history, up to a limit. */
  agents({ onlyPractice }: Pick<HistoryFilter, "onlyPractice">): Promise<string[]> {
    return onlyPractice ? readPracticeAgents(this.#db) : readAgents(this.#db);
  }

  /** Indexes what an older version wrote, which is slow to search until then. */
  indexOldHistory(signal: AbortSignal): Promise<void> {
    return indexBacklog(this.#db, signal);
  }

  /**
   * Deletes what is due, a few rows at a time, and frees its space. Whatever could still decide a
   * call stays: pending approvals, grants, spent proofs, and the denials of sessions and live runs.
   */
  async prune(due: Due, signal?: AbortSignal): Promise<void> {
    await prune(this.#db, due, signal);
    await this.#db.shrink?.(signal);
  }

  /** The newest entry's `seq`, and the newest call's time: a command may have added a note just now. */
  async newest(): Promise<{ seq: number; at: number } | undefined> {
    const [row] = await this.#db.query<{ seq: number; at: number }>(
      `SELECT seq, COALESCE((SELECT at FROM history WHERE kind <> 'note' ORDER BY seq DESC LIMIT 1), at) AS at
       FROM history ORDER BY seq DESC LIMIT 1`,
    );
    return row;
  }

  memory(verifier: string, { practice }: { practice: boolean }): VerifierStore {
    return verifierStore(this.#db, verifier, practice);
  }

  enrolments({ practice }: { practice: boolean }): Promise<Enrolments> {
    return readEnrolments(this.#db, practice);
  }

  close(): Promise<void> {
    return this.#db.close();
  }
}
