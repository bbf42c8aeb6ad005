import type { HistoryEntry, HistoryFilter } from "../history.ts";
import type { VerifierMemory } from "../verifier.ts";
import type { Database } from "./database.ts";
import { Ledger } from "./ledger.ts";
import { entryOf, type HistoryRow, note } from "./rows.ts";
import { migrate } from "./schema.ts";
import { Tokens } from "./tokens.ts";

/** What any process may do with the store, whether or not a gate is running on it. */
export class Store {
  readonly tokens: Tokens;
  readonly #db: Database;

  /** @throws {CountersignError} STORE_TOO_NEW */
  static async open(db: Database): Promise<Store> {
    try {
      await migrate(db);
    } catch (error) {
      await db.close();
      throw error;
    }
    return new Store(db);
  }

  private constructor(db: Database) {
    this.#db = db;
    this.tokens = new Tokens(db);
  }

  /** Makes this process the active gate. Resolves with nothing while another one is. */
  async takeOver({ practice }: { practice: boolean }): Promise<Ledger | undefined> {
    if (!(await this.#db.tryLock())) return undefined;
    const [gate] = await this.#db.query<{ epoch: number }>("SELECT epoch FROM gate");
    const epoch = (gate?.epoch ?? 0) + 1;
    const claimed = await this.#db.write(practice ? [] : [["UPDATE gate SET was_real = 1"]], [
      "UPDATE gate SET epoch = ? WHERE epoch = ?",
      epoch,
      epoch - 1,
    ]);
    return claimed ? new Ledger(this.#db, epoch) : undefined;
  }

  /** Whether a gate has ever run on this store outside practice. */
  async wasReal(): Promise<boolean> {
    return (await this.#db.query("SELECT epoch FROM gate WHERE was_real = 1")).length > 0;
  }

  /** Newest first. */
  async history(filter: HistoryFilter = {}): Promise<HistoryEntry[]> {
    const conditions = Object.entries({
      "seq < ?": filter.before,
      "at >= ?": filter.since,
      "at < ?": filter.until,
      "tool = ?": filter.tool,
      "agent = ?": filter.agent,
      "host = ?": filter.host,
      "outcome = ?": filter.outcome,
    }).flatMap(([sql, value]) => (value === undefined ? [] : [{ sql, value }]));
    const where = conditions.map(({ sql }) => sql).join(" AND ") || "TRUE";
    const rows = await this.#db.query<HistoryRow>(
      `SELECT seq, at, kind, outcome, detail, call FROM history WHERE ${where} ORDER BY seq DESC LIMIT ?`,
      ...conditions.map(({ value }) => value),
      filter.limit ?? 100,
    );
    return rows.map(entryOf);
  }

  memory(verifier: string, { practice }: { practice: boolean }): VerifierMemory {
    type Row = { key: string; value: string };
    const select = "SELECT key, value FROM verifier_memory WHERE verifier = ?";
    return {
      get: async (key) =>
        (await this.#db.query<Row>(`${select} AND key = ?`, verifier, key))[0]?.value,
      keys: async () => (await this.#db.query<Row>(select, verifier)).map((row) => row.key),
      change: async (key, value, text) => {
        await this.#db.write([
          ["DELETE FROM verifier_memory WHERE verifier = ? AND key = ?", verifier, key],
          ...(value === undefined
            ? []
            : [["INSERT INTO verifier_memory VALUES (?, ?, ?)", verifier, key, value] as const]),
          note(text, practice, Date.now()),
        ]);
      },
    };
  }

  close(): Promise<void> {
    return this.#db.close();
  }
}
