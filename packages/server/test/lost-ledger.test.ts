import { execSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, test } from "vitest";
import { clientOf } from "../../../test/crash/client.ts";
import { sql, usePostgres } from "../../../test/support/postgres.ts";
import { moveLedger, parseConfig, withStore } from "../src/operator.ts";
import { embed, temporaryFolder } from "./support.ts";

const config = { rules: { tool: "read", then: "skip" } };
const READ = { tool: "read", args: {} };
const LOST = { code: "LEDGER_LOST" };
const ledgerOf = ({ state }) => join(state, "ledger.sqlite");
const history = (gate) => gate.inStore((store) => store.history());

function replace(file) {
  // In another process: closing a file here would drop the gate's locks on it.
  execSync('cp "$FILE" "$FILE.new" && mv "$FILE.new" "$FILE"', { env: { FILE: file } });
}

async function stoppedGate(more = {}) {
  const gate = await embed({ state: join(temporaryFolder(), "it's here"), config, ...more });
  await gate.ask("app", { ...READ, practice: true });
  await gate.close();
  return gate;
}

describe("under a running gate", () => {
  test.for([
    ["the ledger is deleted", (file) => rmSync(file)],
    ["the ledger is replaced", replace],
    ["the ledger is emptied", (file) => truncateSync(file)],
    ["its log is deleted", (file) => rmSync(`${file}-wal`)],
    ["its log is replaced", (file) => replace(`${file}-wal`)],
    ["its log is emptied", (file) => truncateSync(`${file}-wal`)],
    ["its log's index is deleted", (file) => rmSync(`${file}-shm`)],
    ["its lock is deleted", (file) => rmSync(`${file}.lock`)],
    ["its lock is replaced", (file) => replace(`${file}.lock`)],
    ["the folder is removed", (_, state) => rmSync(state, { recursive: true })],
    ["the folder is moved", (_, state) => renameSync(state, `${state}.old`)],
  ])("when %s, calls are blocked, and all say why", async ([, lose]) => {
    const gate = await embed({ config, state: join(temporaryFolder(), "state") });
    const host = clientOf(gate.url, { host: await gate.token("host", "laptop") });
    expect(await gate.ask("app", READ)).toMatchObject({ allowed: true });
    lose(ledgerOf(gate), gate.state);

    expect(await gate.health()).toBe("503 store-failing");
    expect(gate.logged[0]).toMatch(/ledger is lost.*ledger\.sqlite.*restore a backup/);
    expect(await gate.ask("app", READ)).toMatchObject({ allowed: false, reason: gate.logged[0] });
    expect(await host.ask(READ).verdict).toMatchObject({ status: 503, error: LOST });
  });

  test("a loss is noticed with no request, and ends what is pending", async () => {
    const gate = await embed();
    const { verdict } = await gate.pend();
    rmSync(ledgerOf(gate));
    expect(await verdict).toMatchObject({
      allowed: false,
      reason: expect.stringContaining("ledger is lost"),
    });
    await expect(embed({ state: gate.state })).rejects.toMatchObject(LOST);
  });

  test("a gate that starts after the lock was deleted is the only one that allows", async () => {
    const first = await embed({ config });
    rmSync(`${ledgerOf(first)}.lock`);
    const second = await embed({ config, state: first.state });
    expect(await first.health()).toBe("503 store-failing");
    expect(await second.ask("app", READ)).toMatchObject({ allowed: true });
  });

  test("a deleted log keeps a second gate out, and its commits are saved", async () => {
    const gate = await embed({ config });
    await gate.ask("app", READ);
    rmSync(`${ledgerOf(gate)}-wal`);
    await expect(embed({ state: gate.state })).rejects.toThrow(/-wal is missing/);
    await gate.close();
    expect(await history(gate)).toMatchObject([{ tool: "read" }]);
  });

  test("a backup, a checkpoint and a vacuum are no loss", async () => {
    const gate = await embed({ config });
    using db = new DatabaseSync(ledgerOf(gate));
    const backup = `VACUUM INTO '${join(gate.state, "backup.sqlite")}'`;
    for (const step of [backup, "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"]) {
      db.exec(step);
      expect(await gate.ask("app", READ), step).toMatchObject({ allowed: true });
    }
  });
});

describe("at the next start", () => {
  test.for([
    ["deleted", rmSync],
    ["emptied", truncateSync],
  ])("a ledger that was %s is refused until a backup is restored", async ([, lose]) => {
    const gate = await stoppedGate();
    const [file, backup] = [ledgerOf(gate), join(gate.state, "backup.sqlite")];
    copyFileSync(file, backup);
    lose(file);
    await expect(embed({ state: gate.state })).rejects.toMatchObject(LOST);
    await expect(history(gate)).rejects.toThrow(/restore it from a backup/);
    expect(statSync(file, { throwIfNoEntry: false })?.size ?? 0).toBe(0);

    copyFileSync(backup, file);
    expect(await history(await embed({ state: gate.state }))).toHaveLength(1);
  });

  test("the command in the refusal starts afresh", async () => {
    const gate = await stoppedGate();
    rmSync(ledgerOf(gate));
    const { message } = await embed({ state: gate.state }).catch((error) => error);
    execSync(message.split("run: ")[1]);
    expect(await history(await embed({ state: gate.state }))).toEqual([]);
  });

  test.for(["has-been-real", "ledger.sqlite.lock", "practice-approver-token"])(
    "an older folder that has only %s left has had a ledger",
    async (name) => {
      const state = temporaryFolder();
      writeFileSync(join(state, name), "");
      await expect(embed({ state })).rejects.toMatchObject(LOST);
      expect(readdirSync(state)).toEqual([name]);
    },
  );
});

describe("on PostgreSQL", () => {
  const postgres = usePostgres();
  const on = (database_url) => ({ ...config, database_url });
  const makeTables = (url) =>
    withStore({ config: parseConfig(on(url)), state: temporaryFolder() }, async () => {});

  test("dropped tables block the gate, and bare ones are not taken for the ledger", async () => {
    const url = await postgres.newDatabase();
    const gate = await embed({ config: on(url) });
    await sql(url, "ALTER SCHEMA public RENAME TO backup; CREATE SCHEMA public");
    await expect.poll(gate.health).toBe("503 store-failing");
    const again = () => embed({ config: on(url), state: gate.state });
    await expect(again()).rejects.toThrow(/database in database_url is empty.*restore it/);

    await makeTables(url);
    await expect(again()).rejects.toMatchObject(LOST);
    await new Promise((resolve) => setTimeout(resolve, 2100));
    expect(await gate.ask("app", READ)).toMatchObject({
      allowed: false,
      reason: expect.stringContaining("is lost"),
    });

    await sql(url, "DROP SCHEMA public CASCADE; ALTER SCHEMA backup RENAME TO public");
    await expect.poll(gate.health).toBe("200 active");
    expect(await gate.ask("app", READ)).toMatchObject({ allowed: true });
  });

  test("a database that is dropped and made again stays empty", async () => {
    const url = await postgres.newDatabase();
    const gate = await embed({ config: on(url) });
    const name = new URL(url).pathname.slice(1);
    const admin = url.replace("//gate:", "//admin:").replace(name, "postgres");
    await sql(admin, `DROP DATABASE ${name} WITH (FORCE)`);
    await sql(admin, `CREATE DATABASE ${name} OWNER gate`);
    await expect.poll(gate.health).toBe("503 store-failing");
    await expect(history(gate)).rejects.toMatchObject(LOST);
    expect(await sql(url, "SELECT * FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);
  });

  test("a lost database_url does not start a SQLite ledger", async () => {
    const gate = await stoppedGate({ config: on(await postgres.newDatabase()) });
    await expect(embed({ state: gate.state })).rejects.toThrow(/no database_url is set/);
    expect(existsSync(ledgerOf(gate))).toBe(false);
  });

  test("a new database_url takes a move, after which the old file is not used", async () => {
    const { state } = await stoppedGate();
    const url = await postgres.newDatabase();
    await expect(embed({ state, config: on(url) })).rejects.toThrow(/countersign migrate/);
    await moveLedger({ state, config: parseConfig(on(url)) }, url);
    await expect(embed({ state })).rejects.toThrow(/no database_url is set/);
    expect(await history(await embed({ state, config: on(url) }))).toHaveLength(1);
  });
});
