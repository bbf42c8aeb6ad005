import { closeSync, openSync } from "node:fs";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import type { Database, Lock, Statement } from "./database.ts";

const IN_MEMORY = ":memory:";
const SQLITE_BUSY = 5;

export function openSqlite(file: string): Database {
  const db = connect(file, 5000);
  // FULL: a commit returns only once the write-ahead log is on disk.
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  // Pruned history must not linger in free pages.
  db.exec("PRAGMA secure_delete = ON");
  const prepared = new Map<string, StatementSync>();
  let lock: Lock | undefined;

  function prepare(sql: string): StatementSync {
    const statement = prepared.get(sql) ?? db.prepare(sql);
    prepared.set(sql, statement);
    return statement;
  }

  function run([sql, ...values]: Statement): number {
    return Number(prepare(sql).run(...values).changes);
  }

  return {
    types: { serialKey: "INTEGER PRIMARY KEY AUTOINCREMENT" },
    async query<Row>(...[sql, ...values]: Statement) {
      return prepare(sql).all(...values) as Row[];
    },
    async write(statements, guard) {
      run(["BEGIN IMMEDIATE"]);
      try {
        if (guard && run(guard) === 0) return false;
        for (const statement of statements) run(statement);
        run(["COMMIT"]);
        return true;
      } finally {
        if (db.isTransaction) run(["ROLLBACK"]);
      }
    },
    async tryLock() {
      const taken = lockFile(file === IN_MEMORY ? file : `${file}.lock`);
      lock = taken ?? lock;
      return taken;
    },
    async close() {
      if (db.isOpen) db.close();
      lock?.release?.();
    },
  };
}

/** A transaction left open on a second file: the system drops it when the process dies. */
function lockFile(file: string): Lock | undefined {
  // With no wait at all, two gates that start together could each see the other and both give up.
  const holder = connect(file, 100);
  try {
    holder.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    holder.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
  const lost = new AbortController();
  return {
    lost: lost.signal,
    release() {
      if (holder.isOpen) holder.close();
      lost.abort();
    },
  };
}

function connect(file: string, timeout: number): DatabaseSync {
  if (file !== IN_MEMORY) createPrivately(file);
  return new DatabaseSync(file, { timeout });
}

/** Never opens a file that exists: closing it would drop the locks that this process holds on it. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}
