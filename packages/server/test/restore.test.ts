import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { verifyLedger } from "@countersign/audit";
import { enrolmentKey } from "@countersign/gate";
import { describe, expect, test, vi } from "vitest";
import { sandbox } from "../../../test/support/gate.ts";
import { postgresBin, sql, usePostgres } from "../../../test/support/postgres.ts";
import { backUpLedger, withStore } from "../src/operator.ts";

const CONFIG = `otherwise = "tap"
trust = "tool"
approvers = { owner = {}, ann = {}, bob = {} }
`;
const TRUSTED = { tool: "deploy", args: {}, session: "s" };
const PARKED = { tool: "drop", args: {}, session: "s", park: { id: "p", afterSeconds: 0 } };
const ledgerIn = ({ state }) => join(state, "ledger.sqlite");
const inStore = async (box, use) => withStore(await box.setup(), use);
const keysOf = (store) => store.memory("passkey", { practice: false });
const enrol = (store, name, id, value) =>
  keysOf(store).change(enrolmentKey(name, id), value, "Changed.", name);

/** Copies a gate that has all there is to bring back, and then revokes some of it. */
async function backedUp(copy, config = "") {
  const box = sandbox();
  box.writeConfig(config + CONFIG);
  const stolen = await box.token("host", "stolen");
  const approver = await box.token("approver", "ann");
  // A wrong date in the copy must not pass for use since the restore.
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.UTC(2099, 0));
  await box.token("metrics", "prometheus");
  clock.mockRestore();
  await inStore(box, async (store) => {
    await enrol(store, "owner", "phone", "kept");
    await enrol(store, "ann", "phone", "lost");
    await keysOf(store).write({ values: { "invitation:1": "used since" } });
  });
  const gate = await box.serve();
  await gate.say(`/approve ${await gate.ask(TRUSTED).id} allow-always`);
  expect((await gate.ask(TRUSTED).verdict).outcome).toBe("granted");
  const held = await gate.ask(PARKED).id;
  await gate.say(`/approve ${held} allow-once`);
  const pending = await gate.ask({ tool: "waits" }).id;

  await copy(box);
  await gate.ask(TRUSTED).verdict;
  await inStore(box, async (store) => {
    await store.tokens.revoke("stolen");
    await enrol(store, "ann", "phone", undefined);
    await enrol(store, "ann", "new-phone", "new");
    await enrol(store, "bob", "phone", "new");
  });
  await gate.stop();
  return { box, stolen, approver, held, pending };
}

async function expectNoTrust(box, { stolen, approver, held, pending }) {
  const gate = await box.serve();
  expect(await gate.ask(TRUSTED).id).toBeDefined();
  expect(await gate.ask({ ...PARKED, park: undefined }).id).toBeDefined();
  for (const id of [held, pending])
    expect(await gate.get(`/v1/history?q=${id}`)).toMatchObject([{ outcome: "cancelled" }]);
  expect(await gate.get("/v1/grants")).toEqual([]);
  await gate.stop();
  return inStore(box, async (store) => {
    expect(await store.history({ text: "restored" })).toHaveLength(1);
    await verifyLedger(store.audit, []);
    const enrolled = [...(await store.enrolments({ practice: false })).keys()].toSorted((a, b) =>
      a.localeCompare(b),
    );
    expect(await store.tokens.find(approver)).toBeUndefined();
    expect(await store.tokens.list()).toContainEqual(expect.objectContaining({ role: "metrics" }));
    const keys = (await keysOf(store).keys()).toSorted();
    return { keys, enrolled, stolen: (await store.tokens.find(stolen)) !== undefined };
  });
}

const ONLY_THE_UNCHANGED = {
  keys: ["enrolment:owner:phone"],
  enrolled: ["ann", "bob", "owner"],
  stolen: false,
};

test("a running gate's backup, copied into place, brings back the history, and no trust or revoked credential", async () => {
  const before = await backedUp(async (box) => {
    const made = await box.cli(["backup", "copy.sqlite"]);
    expect(made).toMatchObject({ status: 0, stderr: "" });
  });
  const { box } = before;
  const backup = join(box.cwd, "copy.sqlite");
  expect(statSync(backup).mode & 0o777).toBe(0o600);
  expect(readdirSync(box.cwd).toSorted()).toEqual(["copy.sqlite", "countersign.toml"]);

  // The same copy can be restored again.
  for (let round = 0; round < 2; round++) {
    copyFileSync(backup, ledgerIn(box));
    expect(await expectNoTrust(box, before)).toEqual(ONLY_THE_UNCHANGED);
  }
  const { stderr } = await box.cli(["audit", "verify"]);
  expect(stderr).toMatch(/rolled back.*If you restored a backup/);
});

test("on another machine, enrolments and hosts' tokens come back, and nothing that says yes by itself", async () => {
  const other = sandbox();
  other.writeConfig(CONFIG);
  await other.token("host", "any");
  const before = await backedUp(async (box) => {
    await inStore(box, async () => {});
    rmSync(ledgerIn(other));
    await backUpLedger(await box.setup(), ledgerIn(other));
    for (const name of ["ledger-witness.json", "signing-keys.json"])
      copyFileSync(join(box.state, name), join(other.state, name));
  });
  expect(await expectNoTrust(other, before)).toEqual({
    keys: ["enrolment:ann:phone", "enrolment:owner:phone"],
    enrolled: ["ann", "owner"],
    stolen: true,
  });
});

test("a folder that is copied, or whose witness lags or is damaged, is no restore", async () => {
  const [box, other] = [sandbox(), sandbox()];
  const witness = ({ state }) => join(state, "ledger-witness.json");
  await box.token("approver", "ann");
  const lagging = readFileSync(witness(box));
  await box.token("host", "laptop");
  cpSync(box.state, other.state, { recursive: true });
  for (const content of [readFileSync(witness(box)), lagging, "", "null", "{}"]) {
    writeFileSync(witness(other), content);
    expect(await inStore(other, ({ tokens }) => tokens.list())).toHaveLength(2);
  }
});

test("a folder that missed a restore spares what the ledger has gained since", async () => {
  const [box, other] = [sandbox(), sandbox()];
  await box.token("host", "old");
  cpSync(box.state, other.state, { recursive: true });
  await box.token("host", "lost");
  await other.token("host", "new");
  await inStore(other, (store) => enrol(store, "ann", "phone", "new"));
  copyFileSync(ledgerIn(other), ledgerIn(box));
  await inStore(box, async (store) => {
    expect(await store.tokens.list()).toMatchObject([{ name: "old" }, { name: "new" }]);
    expect(await keysOf(store).keys()).toEqual(["enrolment:ann:phone"]);
  });
});

test("a backup replaces no file, leaves none where it fails, and is not opened beside another ledger's log", async () => {
  const box = sandbox();
  const setup = await box.setup();
  const backup = join(box.cwd, "copy.sqlite");
  await expect(backUpLedger(setup, backup)).rejects.toMatchObject({ code: "NO_LEDGER" });
  await box.token("host", "laptop");
  await backUpLedger(setup, backup);
  const bytes = readFileSync(backup);
  await expect(backUpLedger(setup, backup)).rejects.toThrow(/exists already/);
  await expect(backUpLedger(setup, join(backup, "x"))).rejects.toThrow(/No backup was written/);
  writeFileSync(ledgerIn(box), bytes.subarray(0, 8192).with(68, 0));
  await expect(backUpLedger(setup, `${backup}2`)).rejects.toThrow(/malformed/);
  expect(readdirSync(box.cwd)).toEqual(["copy.sqlite"]);
  expect(readFileSync(backup).equals(bytes)).toBe(true);

  copyFileSync(backup, ledgerIn(box));
  writeFileSync(`${ledgerIn(box)}-wal`, "what a crash left");
  const { message } = await box.token("host", "next").catch((error) => error);
  execFileSync("sh", ["-c", message.split("run: ")[1]]);
  expect(await inStore(box, ({ tokens }) => tokens.list())).toMatchObject([{ name: "laptop" }]);
});

describe("on PostgreSQL", () => {
  const postgres = usePostgres();

  test("backup names pg_dump, whose restored dump brings back no trust either", async () => {
    const url = await postgres.newDatabase();
    let dump;
    const before = await backedUp(async (box) => {
      await expect(backUpLedger(await box.setup(), "copy")).rejects.toThrow(/Use pg_dump/);
      dump = execFileSync(join(postgresBin, "pg_dump"), ["-O", "--inserts", url], {
        encoding: "utf8",
      });
    }, `database_url = "${url}"\n`);
    await sql(url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    await sql(url, dump.replaceAll(/^\\.*\n/gm, ""));
    expect(await expectNoTrust(before.box, before)).toEqual(ONLY_THE_UNCHANGED);
  });
});
