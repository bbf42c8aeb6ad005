import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { openPostgres, openSqlite } from "@countersign/gate";
import { expect, onTestFinished, test } from "vitest";
import { fillHistory } from "../../gate/test/store-support.ts";
import { rigOn } from "../../../test/crash/rig.ts";
import { sandbox } from "../../../test/support/gate.ts";
import { PASSWORD, sql, usePostgres } from "../../../test/support/postgres.ts";

const postgres = usePostgres();

async function setUp() {
  const url = await postgres.newDatabase();
  const rig = await rigOn();
  const migrate = (...flags) => {
    rig.configure({ database_url: url });
    return rig.box.cli(["migrate", ...flags]);
  };
  return { url, rig, migrate, file: join(rig.box.state, "ledger.sqlite") };
}

test("every row moves, once the gate has stopped, and the gate goes on with the same tokens", async () => {
  const { url, rig, migrate, file } = await setUp();
  const [from, to] = [openSqlite(file), await openPostgres(url)];
  onTestFinished(() => Promise.all([from.close(), to.close()]));
  await fillHistory(from, 2500, "n");
  await from.write([["INSERT INTO shelves VALUES (?, ?, ?)", "odd", "\0\x01", "中文 ? 🙂"]]);
  const gate = await rig.serve();
  const trusted = gate.ask({ tool: "exec", session: "one", args: { text: "word ".repeat(2e5) } });
  await gate.prove(await trusted.id, "allow-always");
  await trusted.verdict;
  await gate.say(`/approve ${await gate.ask({ tool: "write", run: "r" }).id} deny`);
  await gate.endRun("r");
  expect((await migrate()).stderr).toMatch(/A gate is running on .*ledger/);
  await gate.stop();

  const { rows } = JSON.parse((await migrate("--json")).stdout);
  expect(rows).toMatchObject({ history: 2502, grants: 1, denials: 1, ended_runs: 1, shelves: 2 });
  const tables = await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  for (const { tablename } of tables) {
    const read = async (db) =>
      (await db.query(`SELECT * FROM ${tablename}`)).map((row) => JSON.stringify(row)).toSorted();
    expect(await read(to), tablename).toEqual(await read(from));
  }
  const next = await rig.serve();
  expect(await next.ask({ tool: "exec", session: "one" }).verdict).toMatchObject({
    outcome: "granted",
  });
  expect(await next.get("/v1/history?limit=1")).toMatchObject([{ seq: 2503 }]);
});

test("a database that holds a ledger, or has a gate on it, is left alone", async () => {
  const { url, rig, migrate } = await setUp();
  expect((await migrate()).stdout).toContain("Moved the ledger");
  const before = await sql(url, "SELECT * FROM gate, tokens");
  const refused = await migrate();
  expect(refused.status).toBe(1);
  expect(refused.stderr).toContain("already holds a ledger");
  expect(await sql(url, "SELECT * FROM gate, tokens")).toEqual(before);

  await rig.serve();
  const { stderr } = await migrate();
  expect(stderr).toContain("A gate is running on the database");
  expect(stderr).not.toContain(PASSWORD);
});

test("a move that fails halfway leaves the database empty, and can be run again", async () => {
  const { url, migrate, file } = await setUp();
  using ledger = new DatabaseSync(file);
  ledger.exec("INSERT INTO history (at, kind, detail) VALUES (1, 'note', '{}')");
  ledger.exec("UPDATE tokens SET created_at = 'damaged'");
  expect((await migrate()).stderr).toContain("damaged");
  expect(await sql(url, "SELECT * FROM history")).toEqual([]);
  ledger.exec("UPDATE tokens SET created_at = 1");
  expect(await migrate()).toMatchObject({ status: 0 });
});

test("a missing database_url or ledger is named", async () => {
  const box = sandbox();
  expect((await box.cli(["migrate"])).stderr).toContain("Set database_url");
  const env = { COUNTERSIGN_DATABASE_URL: await postgres.newDatabase() };
  expect((await box.cli(["migrate"], { env })).stderr).toMatch(/no ledger at .* --state/);
});
