// Copies a SQLite ledger that may be in use. It only reads, so no commit waits for it.
import { randomBytes } from "node:crypto";
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { CountersignError, messageOf } from "@countersign/call";
import { BACKUP_MARK } from "./restore.ts";
import { UNOPENED_BACKUP } from "./sqlite.ts";

/**
 * The copy gets its name only once it is whole, checked and on the disk.
 * @throws {CountersignError} CANNOT_WRITE
 */
export async function backUpSqlite(ledger: string, target: string): Promise<void> {
  const file = resolve(target);
  const partial = `${file}.${randomBytes(4).toString("hex")}.partial`;
  try {
    if (existsSync(file)) throw new Error("it exists already, and a backup replaces nothing");
    writeFileSync(partial, "", { flag: "wx", mode: 0o600 });
    {
      // Not read-only, or it could not remove the log that it opens beside a stopped gate's ledger.
      using source = new DatabaseSync(ledger, { timeout: 5000 });
      source.prepare("VACUUM INTO ?").run(partial);
    }
    {
      using copy = new DatabaseSync(partial);
      copy.exec(`PRAGMA journal_mode = OFF; ${BACKUP_MARK} ON CONFLICT DO NOTHING`);
      copy.exec(`PRAGMA application_id = ${UNOPENED_BACKUP}`);
      const found = copy.prepare("PRAGMA quick_check(1)").get()?.["quick_check"];
      if (found !== "ok") throw new Error(`the copy is damaged: ${String(found)}`);
    }
    await sync(partial);
    // The name may have been taken meanwhile. A link would tell too, but many backup disks have none.
    writeFileSync(file, "", { flag: "wx", mode: 0o600 });
    renameSync(partial, file);
    await sync(dirname(file));
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    const cause = messageOf(error).replaceAll(partial, file);
    throw new CountersignError("CANNOT_WRITE", `No backup was written to ${file}: ${cause}.`);
  }
}

async function sync(path: string): Promise<void> {
  await using handle = await open(path);
  await handle.sync();
}
