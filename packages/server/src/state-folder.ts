// The state folder: its files, and how its ledger is opened without ever replacing a lost one.
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CountersignError, messageOf } from "@countersign/call";
import {
  backUpSqlite,
  type Database,
  isUnopenedBackup,
  moveToPostgres,
  openPostgres,
  openSqlite,
  Store,
} from "@countersign/gate";
import { quote } from "shlex";
import type { Setup } from "./config/load.ts";
import { findSecret } from "./config/secrets.ts";

/** All that Countersign makes in a state folder. */
export const STATE_FILES = {
  ledger: "ledger.sqlite",
  log: "ledger.sqlite-wal",
  logIndex: "ledger.sqlite-shm",
  lock: "ledger.sqlite.lock",
  connection: "connection.json",
  practiceToken: "practice-approver-token",
  secrets: "secrets",
  keys: "signing-keys.json",
  checkpoint: "audit-checkpoint.json",
  witness: "ledger-witness.json",
  // These markers are empty files. They stay even where the ledger is elsewhere or lost.
  hadSqlite: "has-had-sqlite",
  hadPostgres: "has-had-postgres",
  wasReal: "has-been-real",
} as const;

const { ledger, lock, hadSqlite, hadPostgres, wasReal, practiceToken } = STATE_FILES;
/** Each of these files shows that the folder has had a ledger. Older folders have only the last three. */
const MARKERS = [hadSqlite, hadPostgres, wasReal, practiceToken, lock];

export function databaseUrlOf({ config }: Setup): string | undefined {
  return config.database_url ?? findSecret(config, "COUNTERSIGN_DATABASE_URL");
}

export function ledgerFileOf({ state }: Setup): string {
  return join(state, ledger);
}

/** Asked before the store is opened, which would create the ledger, perhaps as the wrong user. */
export function hasLedger(setup: Setup): boolean {
  return (
    databaseUrlOf(setup) !== undefined ||
    markersIn(setup).length > 0 ||
    statSync(ledgerFileOf(setup), { throwIfNoEntry: false }) !== undefined
  );
}

/**
 * Makes a ledger only in a folder that has never had one. An empty one in a lost one's place would
 * forget every denial and enrolment, and with no enrolment any human's proof counts.
 * @throws {CountersignError} LEDGER_LOST, STORE_UNAVAILABLE, STORE_TOO_NEW
 */
export async function openLedger(
  setup: Setup,
  onRestore?: (text: string) => void,
): Promise<{ store: Store; db: Database; isNew: boolean }> {
  const url = databaseUrlOf(setup);
  const marker = url === undefined ? hadSqlite : hadPostgres;
  let db: Database | undefined;
  try {
    mkdirSync(setup.state, { recursive: true, mode: 0o700 });
    const markers = markersIn(setup);
    if (url === undefined && markers.includes(hadPostgres)) throw databaseUrlLost(setup);
    // Check before opening: SQLite would create a missing file, and drop an emptied one's log.
    if (url === undefined && markers.length > 0) assertSqliteFilesExist(setup);
    if (url === undefined) assertNoForeignLog(setup);
    db = url === undefined ? openSqlite(ledgerFileOf(setup)) : await openPostgres(url);

    const content = await contentOf(db);
    // Empty tables are the ledger only if this folder made them, and no real gate has run since.
    const mayBeUnused = markers.includes(marker) && !markers.includes(wasReal);
    const isKept = content === "used" || (content === "unused" && mayBeUnused);
    if (markers.length > 0 && !isKept) throw ledgerEmpty(setup, url !== undefined);

    const store = await Store.open(db, { file: join(setup.state, STATE_FILES.witness), onRestore });
    writeMarker(setup, marker);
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
export async function withStore<Result>(
  setup: Setup,
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  const { store } = await openLedger(setup);
  try {
    return await use(store);
  } finally {
    // A store that fails here has failed `use` too, or a running gate will see to it.
    await store.updateWitness().catch(() => {});
    await store.close();
  }
}

/** @throws {CountersignError} BAD_CONFIG, NO_LEDGER, LEDGER_LOST, CANNOT_WRITE */
export async function backUpLedger(setup: Setup, file: string): Promise<void> {
  if (databaseUrlOf(setup) !== undefined) {
    throw new CountersignError(
      "BAD_CONFIG",
      "This gate's ledger is in PostgreSQL, and `backup` copies only a SQLite one. Use pg_dump.",
    );
  }
  if (!hasLedger(setup)) {
    throw new CountersignError(
      "NO_LEDGER",
      `There is no ledger in ${setup.state}. Name the gate's state folder with --state.`,
    );
  }
  if (markersIn(setup).includes(hadPostgres)) throw databaseUrlLost(setup);
  assertSqliteFilesExist(setup);
  assertNoForeignLog(setup);
  // Not through a store, which would migrate it: a backup before an upgrade is the way back.
  await backUpSqlite(ledgerFileOf(setup), file);
}

/**
 * Copies the SQLite ledger to PostgreSQL. No gate falls back on the outdated file afterwards.
 * @throws {CountersignError} LEDGER_LOST, and whatever `moveToPostgres` throws
 */
export async function moveLedger(setup: Setup, url: string): Promise<Record<string, number>> {
  assertSqliteFilesExist(setup);
  assertNoForeignLog(setup);
  const rows = await moveToPostgres(ledgerFileOf(setup), url);
  writeMarker(setup, hadPostgres);
  return rows;
}

/**
 * Checks that a gate which was active before still finds its ledger, and not empty tables that a
 * command has created in its place.
 * @throws {CountersignError} LEDGER_LOST
 */
export async function assertStillUsed(db: Database): Promise<void> {
  if ((await contentOf(db)) === "used") return;
  throw new CountersignError(
    "LEDGER_LOST",
    "The gate's ledger is lost, so it allows nothing: the database in database_url is empty. Restore a backup.",
  );
}

function markersIn({ state }: Setup): string[] {
  return MARKERS.filter((name) => existsSync(join(state, name)));
}

export function writeMarker({ state }: Setup, name: string): void {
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

function assertSqliteFilesExist(setup: Setup): void {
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
      `Then put it back, or restore a backup (docs/guides/team.md), or go on without them: rm ${quote(index)}`,
  );
}

function assertNoForeignLog(setup: Setup): void {
  const file = ledgerFileOf(setup);
  const [log, index] = [`${file}-wal`, `${file}-shm`];
  if (!statSync(log, { throwIfNoEntry: false })?.size || !isUnopenedBackup(file)) return;
  throw new CountersignError(
    "LEDGER_LOST",
    `${file} is a backup, and ${log} belongs to the ledger that it replaced. ` +
      `Stop any gate that runs here, copy the backup again if one did, and run: rm -f ${quote(log)} ${quote(index)}`,
  );
}

function ledgerEmpty(setup: Setup, inPostgres: boolean): CountersignError {
  if (!inPostgres) return ledgerLost(setup, `${ledgerFileOf(setup)} is empty`, "Restore it");
  const canMove = existsSync(ledgerFileOf(setup)) && !markersIn(setup).includes(hadPostgres);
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
      `To use SQLite on purpose, without what PostgreSQL holds, run: ${resetCommand(setup)}`,
  );
}

function ledgerLost(setup: Setup, what: string, restore: string): CountersignError {
  return new CountersignError(
    "LEDGER_LOST",
    `${what}, but ${setup.state} has had a ledger. ${restore} from a backup (docs/guides/team.md). ` +
      "To start afresh on purpose, with no enrolment, token, denial or history, " +
      `delete the old token's ${STATE_FILES.connection} there, and run: ${resetCommand(setup)}`,
  );
}

function resetCommand(setup: Setup): string {
  return ["rm", ...markersIn(setup).map((name) => quote(join(setup.state, name)))].join(" ");
}

/**
 * Whether a gate started on this setup practises. A lost config must not turn a real gate into one.
 * @throws {CountersignError} NO_CONFIG
 */
export async function isPractice(setup: Setup, asked: boolean): Promise<boolean> {
  if (asked || setup.file !== undefined) return asked;
  const marked = existsSync(join(setup.state, STATE_FILES.wasReal));
  if (!marked && !(await withStore(setup, (store) => store.wasReal()))) return true;
  throw new CountersignError(
    "NO_CONFIG",
    `There is no countersign.toml here, and a real gate has used ${setup.state}. Name its config with --config, or add --practice.`,
  );
}
