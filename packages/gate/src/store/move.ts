import { DatabaseSync } from "node:sqlite";
import { CountersignError } from "@countersign/call";
import type { Connection, SqlValue } from "./database.ts";
import { databaseOnPool, PostgresPool } from "./postgres.ts";
import { migrate } from "./schema.ts";
import { openSqlite } from "./sqlite.ts";

const BATCH_ROWS = 1000;
const BATCH_CHARACTERS = 1_000_000;

/**
 * Copies a SQLite ledger into an empty PostgreSQL database, in one transaction. The file stays.
 * Resolves with the number of rows in each table.
 * @throws {CountersignError} GATE_RUNNING, TARGET_NOT_EMPTY, STORE_TOO_NEW, STORE_FAILED
 */
export async function moveToPostgres(file: string, url: string): Promise<Record<string, number>> {
  await using stack = new AsyncDisposableStack();
  const source = stack.adopt(openSqlite(file), (db) => db.close());
  if (!(await source.tryLock())) throw gateRunning(file);
  await migrate(source);

  const pool = await PostgresPool.create(url);
  const target = stack.adopt(await databaseOnPool(pool), (db) => db.close());
  await migrate(target);
  if (!(await target.tryLock())) throw gateRunning("the database in database_url");

  // The write lock keeps out `tokens` and `enroll`, which need no gate.
  const snapshot = stack.use(new DatabaseSync(file, { timeout: 5000 }));
  snapshot.exec("BEGIN IMMEDIATE");
  return await pool.withConnection((to) => to.transaction(() => copyLedger(snapshot, to)));
}

async function copyLedger(from: DatabaseSync, to: Connection): Promise<Record<string, number>> {
  // Listed by the file itself, so that a table added later cannot be forgotten. A table comes
  // after those that it refers to.
  const tables = from
    .prepare(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid",
    )
    .all()
    .map(({ name }) => String(name))
    .filter((name) => name !== "schema_versions");

  await to.query("SET LOCAL lock_timeout = 0");
  await to.query(`LOCK TABLE ${tables.map(quote).join(", ")} IN EXCLUSIVE MODE`);
  // The migrations put a row in each of these.
  for (const table of ["gate", "history_backlog"]) await to.query(`DELETE FROM ${table}`);
  for (const table of tables) {
    if ((await to.query(`SELECT 1 FROM ${quote(table)} LIMIT 1`)).length === 0) continue;
    throw new CountersignError(
      "TARGET_NOT_EMPTY",
      `The database in database_url already holds a ledger (its table ${table} has rows). ` +
        "Nothing was moved. Create an empty database, and name that one.",
    );
  }

  const counts: Record<string, number> = {};
  for (const table of tables) counts[table] = await copyTable(from, to, table);
  const serials = from.prepare(`
    SELECT serial.name, key.name AS key, seq
    FROM sqlite_sequence serial, pragma_table_info(serial.name) key WHERE key.pk AND seq > 0`);
  for (const { name, key, seq } of serials.all()) {
    const values = [String(name), String(key), Number(seq)];
    await to.query("SELECT setval(pg_get_serial_sequence(?, ?), ?)", ...values);
  }
  return counts;
}

async function copyTable(from: DatabaseSync, to: Connection, table: string): Promise<number> {
  const select = from.prepare(`SELECT * FROM ${quote(table)}`);
  const columns = select.columns().map(({ name }) => name);
  const insert = `INSERT INTO ${quote(table)} (${columns.map(quote).join(", ")}) VALUES `;
  const slots = `(${columns.map(() => "?").join(", ")})`;
  const rows = select.iterate().map((row) => columns.map((name) => row[name] as SqlValue));
  let count = 0;
  for (const batch of batches(rows)) {
    await to.query(insert + batch.map(() => slots).join(", "), ...batch.flat());
    count += batch.length;
  }
  return count;
}

function* batches(rows: Iterable<SqlValue[]>): Generator<SqlValue[][]> {
  let batch: SqlValue[][] = [];
  let characters = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of row) characters += String(value).length;
    if (batch.length < BATCH_ROWS && characters < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function gateRunning(where: string): CountersignError {
  return new CountersignError(
    "GATE_RUNNING",
    `A gate is running on ${where}. Stop it, then run this command again.`,
  );
}
