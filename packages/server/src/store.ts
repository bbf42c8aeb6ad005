import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CountersignError, messageOf } from "@countersign/call";
import { type Database, moveToPostgres, openPostgres, openSqlite, Store } from "@countersign/gate";
import { quote } from "shlex";
import { findSecret } from "./config/secrets.ts";
import type { Setup } from "./setup.ts";
import { STATE_FILES } from "./state-folder.ts";

const { ledger, lock, hadSqlite, hadPostgres, wasReal, practiceToken } = STATE_FILES;
/** Each shows that the folder has had a ledger. Older folders have only the last three. */
const TRACES = [hadSqlite, hadPostgres, wasReal, practiceToken, lock];

export function databaseUrlOf({ config }: Setup): string | undefined {
  return config.database_url ?? findSecret(config, "COUNTERSIGN_DATABASE_URL");
}

export function ledgerFileOf({ state }: Setup): string {
  return join(state, ledger);
}

export function hasHadLedger(setup: Setup): boolean {
  return tracesIn(setup).length > 0;
}

/**
 * Makes a ledger only in a folder that has never had one. An empty one in a lost one's place would
 * forget every denial and enrolment, and with no enrolment any human's proof counts.
 * @throws {CountersignError} LEDGER_LOST, STORE_UNAVAILABLE, STORE_TOO_NEW
 */
export async function openLedger(
  setup: Setup,
): Promise<{ store: Store; db: Database; isNew: boolean }> {
  const url = databaseUrlOf(setup);
  const mark = url === undefined ? hadSqlite : hadPostgres;
  let db: Database | undefined;
  try {
    mkdirSync(setup.state, { recursive: true, mode: 0o700 });
    const traces = tracesIn(setup);
    if (url === undefined && traces.includes(hadPostgres)) throw databaseUrlLost(setup);
    // Before SQLite sees them: it would make a missing file, and drop an emptied one's log.
    if (url === undefined && traces.length > 0) assertFilesKept(setup);
    db = url === undefined ? openSqlite(ledgerFileOf(setup)) : await openPostgres(url);

    const content = await contentOf(db);
    // Bare tables are not the ledger that a real gate has used, nor the one in the other store.
    const mayBeUnused = traces.includes(mark) && !traces.includes(wasReal);
    const isKept = content === "used" || (content === "unused" && mayBeUnused);
    if (traces.length > 0 && !isKept) throw ledgerEmpty(setup, url !== undefined);

    const store = await Store.open(db);
    leaveTrace(setup, mark);
    return { store, db, isNew: content === "none" };
  } catch (error) {
    await db?.close();
    if (error instanceof CountersignError) throw error;
    const [where, fix] =
      url === undefined
        ? [`in ${setup.state}`, "--state, and who may write there"]
        : ["in PostgreSQL", "database_url"];
    throw new CountersignError(
      "STORE_UNAVAILABLE",
      `The ledger ${where} cannot be opened (${messageOf(error)}). Check ${fix}.`,
    );
  }
}

/** @throws {CountersignError} LEDGER_LOST, STORE_UNAVAILABLE, STORE_TOO_NEW */
export async function openStore(setup: Setup): Promise<Store> {
  return (await openLedger(setup)).store;
}

export async function withStore<Result>(
  setup: Setup,
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  const store = await openStore(setup);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

/**
 * Copies the SQLite ledger to PostgreSQL. No gate falls back on the outdated file afterwards.
 * @throws {CountersignError} LEDGER_LOST, and whatever `moveToPostgres` throws
 */
export async function moveLedger(setup: Setup, url: string): Promise<Record<string, number>> {
  assertFilesKept(setup);
  const rows = await moveToPostgres(ledgerFileOf(setup), url);
  leaveTrace(setup, hadPostgres);
  return rows;
}

/**
 * For a gate that has been active: a command elsewhere may have made bare tables since.
 * @throws {CountersignError} LEDGER_LOST
 */
export async function assertStillUsed(db: Database): Promise<void> {
  if ((await contentOf(db)) === "used") return;
  throw new CountersignError(
    "LEDGER_LOST",
    "The gate's ledger is lost, so it allows nothing: the database in database_url is empty. Restore a backup.",
  );
}

function tracesIn({ state }: Setup): string[] {
  return TRACES.filter((name) => existsSync(join(state, name)));
}

export function leaveTrace({ state }: Setup, name: string): void {
  const file = join(state, name);
  if (!existsSync(file)) writeFileSync(file, "", { mode: 0o600 });
}

async function contentOf(db: Database): Promise<"none" | "unused" | "used"> {
  if (!(await db.hasTable("gate"))) return "none";
  const signs = await db.query(
    `SELECT 1 FROM gate
     WHERE epoch > 0 OR EXISTS (SELECT 1 FROM tokens) OR EXISTS (SELECT 1 FROM history)`,
  );
  return signs.length > 0 ? "used" : "unused";
}

function assertFilesKept(setup: Setup): void {
  const file = ledgerFileOf(setup);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (!size) {
    const ifMoved = "If it is in PostgreSQL, set database_url. Otherwise restore it";
    throw ledgerLost(setup, `${file} is ${size === 0 ? "empty" : "missing"}`, ifMoved);
  }
  // SQLite makes the log before its index, and removes it after. The second look rules out a race.
  const [log, index] = [`${file}-wal`, `${file}-shm`];
  if (existsSync(log) || !existsSync(index) || existsSync(log) || !existsSync(index)) return;
  throw new CountersignError(
    "LEDGER_LOST",
    `${log} is missing, and the ledger's latest commits may be in it. Stop any gate that runs here. ` +
      `Then put it back, or restore a backup (docs/service.md), or go on without them: rm ${quote(index)}`,
  );
}

function ledgerEmpty(setup: Setup, inPostgres: boolean): CountersignError {
  if (!inPostgres) return ledgerLost(setup, `${ledgerFileOf(setup)} is empty`, "Restore it");
  const canMove = existsSync(ledgerFileOf(setup)) && !tracesIn(setup).includes(hadPostgres);
  const fix = canMove
    ? "Move the ledger there with `countersign migrate`, or restore it"
    : "Check database_url, or restore it";
  return ledgerLost(setup, "The database in database_url is empty", fix);
}

function databaseUrlLost(setup: Setup): CountersignError {
  return new CountersignError(
    "LEDGER_LOST",
    `The ledger of ${setup.state} is in PostgreSQL, and no database_url is set. ` +
      "Name the gate's config with --config, or set database_url or COUNTERSIGN_DATABASE_URL. " +
      `To use SQLite on purpose, without what PostgreSQL holds, run: ${forgetting(setup)}`,
  );
}

function ledgerLost(setup: Setup, what: string, restore: string): CountersignError {
  return new CountersignError(
    "LEDGER_LOST",
    `${what}, but ${setup.state} has had a ledger. ${restore} from a backup (docs/service.md). ` +
      "To start afresh on purpose, with no enrolment, token, denial or history, " +
      `delete the old token's ${STATE_FILES.connection} there, and run: ${forgetting(setup)}`,
  );
}

function forgetting(setup: Setup): string {
  return ["rm", ...tracesIn(setup).map((name) => quote(join(setup.state, name)))].join(" ");
}
