import { hash } from "node:crypto";
import { type BigIntStats, closeSync, openSync, realpathSync, statSync } from "node:fs";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { CountersignError, messageOf } from "@countersign/call";
import type { Database, Lock, Statement } from "./database.ts";
import { retryWhileBusy, StoreBusy, WriteQueue } from "./lock-wait.ts";

const IN_MEMORY = ":memory:";
const SQLITE_BUSY = 5;
const INCREMENTAL = 2;
const CUT_LOG = "PRAGMA wal_checkpoint(TRUNCATE)";
/** Moving this many takes about as long as a commit. */
const SHRINK_PAGES = 64;
/** Twice what the log holds between checkpoints, so that only a burst's growth is cut off. */
const KEPT_LOG_BYTES = 8 * 1024 * 1024;

/** "Csgn", as the `application_id` of a backup, until it is opened as a ledger. */
export const UNOPENED_BACKUP = 0x4373676e;

/** Such a file has no log of its own yet. SQLite would apply any that lies beside it, and so ruin it. */
export function isUnopenedBackup(file: string): boolean {
  try {
    // Through SQLite, since closing the file otherwise would drop this process's locks on it.
    using db = new DatabaseSync(new URL(`${pathToFileURL(file).href}?immutable=1`), {
      readOnly: true,
    });
    return db.prepare("PRAGMA application_id").get()?.["application_id"] === UNOPENED_BACKUP;
  } catch {
    return false;
  }
}

export function openSqlite(file: string): Database {
  const db = connect(file, 5000);
  const pragma = (name: string): unknown => db.prepare(`PRAGMA ${name}`).get()?.[name];
  // Only an empty file takes this without being written anew.
  if (pragma("page_count") === 0) db.exec(`PRAGMA auto_vacuum = ${INCREMENTAL}`);
  if (pragma("application_id") === UNOPENED_BACKUP) db.exec("PRAGMA application_id = 0");
  // FULL: a commit returns only once the write-ahead log is on disk.
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  // Pruned history must not linger in free pages.
  db.exec("PRAGMA secure_delete = ON");
  // From here on, SQLite must never sleep on the gate's thread.
  db.exec("PRAGMA busy_timeout = 0");
  db.function("sha256_hex", (text) => hash("sha256", text as string));
  const prepared = new Map<string, StatementSync>();
  const writes = new WriteQueue();
  let lock: FileLock | undefined;
  let files: FileWatcher | undefined;
  let whyNoShrinking: string | undefined;
  let loss: CountersignError | undefined;

  function verify(when?: { afterOwnWrite: boolean }): void {
    if (loss || !files) return;
    let what: string | undefined;
    try {
      what = files.detectLoss(when);
    } catch (error) {
      what = `its files cannot be seen (${messageOf(error)})`;
    }
    if (what === undefined) return;
    loss = new CountersignError(
      "LEDGER_LOST",
      `The gate's ledger is lost, so it allows nothing: ${what}. Stop the gate, put the file back or restore a backup, and start it again.`,
    );
    lock?.release(loss);
  }

  function assertFilesIntact(when?: { afterOwnWrite: boolean }): void {
    verify(when);
    if (loss) throw loss;
  }

  function prepare(sql: string): StatementSync {
    const statement = prepared.get(sql) ?? db.prepare(sql);
    prepared.set(sql, statement);
    return statement;
  }

  function run([sql, ...values]: Statement): number {
    return Number(prepare(sql).run(...values).changes);
  }

  function read<Row>([sql, ...values]: Statement): Row[] {
    if (loss) throw loss;
    try {
      return prepare(sql).all(...values) as Row[];
    } catch (error) {
      assertFilesIntact();
      throw isBusy(error) ? new StoreBusy() : error;
    }
  }

  function commit(work: () => boolean): boolean {
    assertFilesIntact();
    try {
      run(["BEGIN IMMEDIATE"]);
    } catch (error) {
      throw isBusy(error) ? new StoreBusy() : error;
    }
    try {
      if (!work()) return false;
      run(["COMMIT"]);
    } finally {
      if (db.isTransaction) run(["ROLLBACK"]);
    }
    // A commit counts only if it went where a restart will find it.
    assertFilesIntact({ afterOwnWrite: true });
    return true;
  }

  function freeSomePages(): boolean {
    if (pragma("freelist_count") === 0) return false;
    db.exec(`PRAGMA incremental_vacuum(${SHRINK_PAGES})`);
    return true;
  }

  const query: Database["query"] = (...statement) => retryWhileBusy(() => read(statement));

  return {
    types: { serialKey: "INTEGER PRIMARY KEY AUTOINCREMENT", integerKey: "INTEGER PRIMARY KEY" },
    // A query holds up the gate's own thread.
    scanRows: 1024,
    query,
    write: (statements, guard) =>
      writes.add(() =>
        commit(() => {
          if (guard && run(guard) === 0) return false;
          for (const statement of statements) run(statement);
          return true;
        }),
      ),
    async hasTable(name) {
      return (await query("SELECT 1 FROM sqlite_schema WHERE name = ?", name)).length > 0;
    },
    verify,
    allowShrinking() {
      if (pragma("auto_vacuum") === INCREMENTAL) return;
      // A conversion that fails has filled the disk with its log. Cutting that off needs no room
      // only if the log was empty before.
      for (const step of [CUT_LOG, `PRAGMA auto_vacuum = ${INCREMENTAL}; VACUUM`, CUT_LOG]) {
        try {
          db.exec(step);
        } catch (error) {
          // A disk with no room for a second copy must not keep the gate from starting.
          whyNoShrinking = messageOf(error);
        }
      }
      assertFilesIntact({ afterOwnWrite: true });
    },
    async shrink(signal) {
      if (pragma("freelist_count") === 0) return;
      if (pragma("auto_vacuum") !== INCREMENTAL) {
        throw new Error(
          `The ledger's file cannot shrink until a start has converted it (${whyNoShrinking}).`,
        );
      }
      while (!signal?.aborted && (await writes.add(() => commit(freeSomePages)))) await nextTurn();
      // The file is cut at a checkpoint. Beside a reader this does what it can, and does not wait.
      assertFilesIntact();
      db.exec(CUT_LOG);
      assertFilesIntact({ afterOwnWrite: true });
    },
    async tryLock() {
      const taken = lockFile(file === IN_MEMORY ? file : `${file}.lock`);
      lock = taken ?? lock;
      if (taken && file !== IN_MEMORY) {
        db.exec(`PRAGMA journal_size_limit = ${KEPT_LOG_BYTES}`);
        // The first read is what opens the log.
        db.exec("SELECT 1 FROM sqlite_schema");
        files = new FileWatcher(realpathSync(file), [file, `${file}.lock`]);
      }
      return taken;
    },
    async close() {
      files = undefined;
      if (db.isOpen) db.close();
      lock?.release();
    },
  };
}

interface FileLock extends Lock {
  release(cause?: Error): void;
}

/** A transaction left open on a second file: the system drops it when the process dies. */
function lockFile(file: string): FileLock | undefined {
  // With no wait at all, two gates that start together could each see the other and both give up.
  const holder = connect(file, 100);
  try {
    holder.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    holder.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
  const lost = new AbortController();
  return {
    lost: lost.signal,
    release(cause) {
      if (holder.isOpen) holder.close();
      lost.abort(cause);
    },
  };
}

function isBusy(error: unknown): boolean {
  // The upper bits say which kind.
  return (((error as { errcode?: number }).errcode ?? 0) & 0xff) === SQLITE_BUSY;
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

/**
 * Watches the files of an open database. SQLite goes on committing to one that has been deleted,
 * where no restart would find the commit, and a deleted lock keeps nobody out.
 */
class FileWatcher {
  readonly #file: string;
  readonly #seen: Map<string, BigIntStats>;

  /** `file` is no link, since SQLite keeps its log beside a link's target. */
  constructor(file: string, others: readonly string[]) {
    this.#file = file;
    const paths = [...new Set([file, `${file}-wal`, `${file}-shm`, ...others])];
    this.#seen = new Map(paths.map((path) => [path, statSync(path, { bigint: true })]));
  }

  /** What has happened to a file since the last look, if it can no longer be relied on. */
  detectLoss({ afterOwnWrite = false } = {}): string | undefined {
    let touched = false;
    for (const [path, before] of this.#seen) {
      const now = statSync(path, { bigint: true, throwIfNoEntry: false });
      if (!now) return `${path} was deleted or moved`;
      if (now.ino !== before.ino || now.dev !== before.dev) return `${path} was replaced`;
      if (now.size === 0n && before.size > 0n && !path.endsWith("-wal"))
        return `${path} was emptied`;
      touched ||= now.size < before.size || (path === this.#file && now.mtimeNs !== before.mtimeNs);
      this.#seen.set(path, now);
    }
    // Another process's checkpoint looks the same as damage, and is as rare. SQLite can tell.
    if (touched && !afterOwnWrite && !isIntact(this.#file))
      return `${this.#file} or its -wal was overwritten or cut short`;
    return undefined;
  }
}

/** Asks on a new connection, since the open one would answer from its cache. */
function isIntact(file: string): boolean {
  try {
    using db = new DatabaseSync(file, { readOnly: true });
    return db.prepare("PRAGMA quick_check(1)").get()?.["quick_check"] === "ok";
  } catch (error) {
    return isBusy(error);
  }
}
