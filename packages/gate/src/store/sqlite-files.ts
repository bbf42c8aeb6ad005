import { type BigIntStats, statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

/**
 * Watches the files of an open database. SQLite goes on committing to one that has been deleted,
 * where no restart would find the commit, and a deleted lock keeps nobody out.
 */
export class SqliteFiles {
  readonly #file: string;
  readonly #seen: Map<string, BigIntStats>;

  /** `file` is no link, since SQLite keeps its log beside a link's target. */
  constructor(file: string, others: readonly string[]) {
    this.#file = file;
    const paths = [...new Set([file, `${file}-wal`, `${file}-shm`, ...others])];
    this.#seen = new Map(paths.map((path) => [path, statSync(path, { bigint: true })]));
  }

  /** What has happened to a file since the last look, if it can no longer be relied on. */
  loss({ afterOwnWrite = false } = {}): string | undefined {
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
    using db = new DatabaseSync(file, { readOnly: true, timeout: 5000 });
    return db.prepare("PRAGMA quick_check(1)").get()?.["quick_check"] === "ok";
  } catch {
    return false;
  }
}
