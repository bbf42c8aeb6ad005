import { CountersignError } from "@countersign/call";
import type { Shelf } from "../api.ts";
import type { Approval, CallRecord, Grant } from "../approval.ts";
import type { RunRecord, SessionEvent } from "../session.ts";
import type { Connection, Lock, Statement } from "./database.ts";
import { approvalOf, type HistoryRow, runKey, statementsFor } from "./rows.ts";

/** What the previous gate left. */
export interface Inheritance {
  readonly pending: Approval[];
  readonly grants: Grant[];
  readonly committedAt: number;
}

/** The store as the one active gate holds it. Every write checks that no other has taken over. */
export class Ledger {
  /** Aborts once this gate no longer holds the store. Nothing can be committed after that. */
  readonly lost: AbortSignal;
  readonly #db: Connection;
  readonly #epoch: number;
  readonly #lock: Lock;
  readonly #released = new AbortController();

  constructor(db: Connection, epoch: number, lock: Lock) {
    this.lost = AbortSignal.any([this.#released.signal, ...(lock.lost ? [lock.lost] : [])]);
    this.#db = db;
    this.#epoch = epoch;
    this.#lock = lock;
  }

  /** Lets another gate take over. */
  release(): void {
    this.#lock.release?.();
    this.#released.abort();
  }

  async inheritance(): Promise<Inheritance> {
    const pending = await this.#db.query<HistoryRow>(
      "SELECT detail, call FROM history WHERE outcome = 'pending' ORDER BY seq",
    );
    const grants = await this.#db.query<{ detail: string }>("SELECT detail FROM grants");
    const [gate] = await this.#db.query<{ committed_at: number }>("SELECT committed_at FROM gate");
    return {
      pending: pending.map(approvalOf),
      grants: grants.map(({ detail }) => JSON.parse(detail) as Grant),
      committedAt: gate?.committed_at ?? 0,
    };
  }

  /** @throws {CountersignError} GATE_REPLACED, or whatever the database throws. */
  commit(events: readonly SessionEvent[], now: number): Promise<void> {
    const statements = events.flatMap((event) => statementsFor(event, now));
    return this.#write(statements, [
      "UPDATE gate SET committed_at = ? WHERE epoch = ?",
      now,
      this.#epoch,
    ]);
  }

  async find(id: string): Promise<Approval | undefined> {
    const [row] = await this.#db.query<HistoryRow>(
      "SELECT detail, call FROM history WHERE id = ?",
      id,
    );
    return row && approvalOf(row);
  }

  async runOf({ host, run, digest }: CallRecord): Promise<RunRecord> {
    if (run === undefined) return { ended: false };
    const [row] = await this.#db.query<{ ended_at: number | null; denial: string | null }>(
      `SELECT (SELECT at FROM ended_runs WHERE host = ? AND run = ?) AS ended_at,
              (SELECT reason FROM denials WHERE host = ? AND run = ? AND digest = ?) AS denial`,
      ...runKey(host, run),
      ...runKey(host, run),
      digest,
    );
    return {
      ended: row?.ended_at !== null,
      denial: row?.denial ? (JSON.parse(row.denial) as string) : undefined,
    };
  }

  async anySpent(hashes: readonly string[]): Promise<boolean> {
    for (const hash of hashes) {
      const rows = await this.#db.query("SELECT hash FROM spent WHERE hash = ?", hash);
      if (rows.length > 0) return true;
    }
    return false;
  }

  shelf(name: string): Shelf {
    type Row = { key: string; value: string };
    const select = "SELECT key, value FROM shelves WHERE shelf = ?";
    const upsert =
      "INSERT INTO shelves VALUES (?, ?, ?) ON CONFLICT (shelf, key) DO UPDATE SET value = excluded.value";
    return {
      get: async (key) => (await this.#db.query<Row>(`${select} AND key = ?`, name, key))[0]?.value,
      entries: async () =>
        (await this.#db.query<Row>(select, name)).map((row) => [row.key, row.value]),
      set: (key, value) =>
        this.#write(
          [
            value === undefined
              ? ["DELETE FROM shelves WHERE shelf = ? AND key = ?", name, key]
              : [upsert, name, key, value],
          ],
          ["UPDATE gate SET epoch = epoch WHERE epoch = ?", this.#epoch],
        ),
    };
  }

  async #write(statements: readonly Statement[], fence: Statement): Promise<void> {
    if (!this.lost.aborted && (await this.#db.write(statements, fence))) return;
    this.release();
    throw new CountersignError("GATE_REPLACED", "Another gate has taken over this store.");
  }
}
