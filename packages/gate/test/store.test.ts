import { expect, test } from "vitest";
import { Store } from "../src/index.ts";
import { migrate, MIGRATIONS } from "../src/store/schema.ts";
import { gateOn, onEachDatabase, openDatabase, openStore, takeOver } from "./store-support.ts";

const AWKWARD = "nul\0 \x010 \x011 \x01\0 ? $1 '; DROP TABLE gate; -- \\ 中文 🙂";
const exec = (command, more = {}) => ({ tool: "exec", args: { command }, session: "s", ...more });

onEachDatabase((newPlace) => {
  test("a transaction that fails halfway leaves nothing, and the next one works", async () => {
    const db = await openDatabase(await newPlace());
    await Store.open(db);
    const spend = (hash) => ["INSERT INTO spent VALUES (?)", hash];
    await expect(db.write([spend("a"), spend("b"), spend("a")])).rejects.toThrow(/unique/i);
    await db.write([spend("c")]);
    expect(await db.query("SELECT hash FROM spent")).toEqual([{ hash: "c" }]);
  });

  test("only one gate holds the store, until it lets go", async () => {
    const place = await newPlace();
    const [first, second] = [await openStore(place), await openStore(place)];
    const ledger = await takeOver(first);
    expect(await second.takeOver({ practice: false })).toBeUndefined();
    expect(await first.takeOver({ practice: false })).toBeUndefined();
    expect(ledger.lost.aborted).toBe(false);

    ledger.release();
    expect(ledger.lost.aborted).toBe(true);
    await takeOver(second);
    await expect(ledger.commit([], 1)).rejects.toMatchObject({ code: "GATE_REPLACED" });
    await second.close();
    await (await takeOver(first)).commit([], 1);
  });

  test("of several gates that start together on a new store, exactly one is active", async () => {
    const place = await newPlace();
    const stores = await Promise.all([1, 2, 3, 4].map(() => openStore(place)));
    const ledgers = await Promise.all(stores.map((store) => store.takeOver({ practice: false })));
    expect(ledgers.filter(Boolean)).toHaveLength(1);
  });

  test("a gate whose epoch was taken releases no call, though it still held the lock", async () => {
    const place = await newPlace();
    const { gate, ledger, store, pend } = await gateOn(place);
    const { id, verdict } = await pend({ tool: "write", args: {} });
    await (await openDatabase(place)).write([["UPDATE gate SET epoch = epoch + 1"]]);

    await expect(gate.allow({ id, approver: "ann", decision: "allow-once" })).rejects.toThrow();
    expect(ledger.lost.aborted).toBe(true);
    await expect(ledger.keyValueStore("cursor").set("a", "1")).rejects.toThrow(/taken over/);
    await gate.close();
    expect(await verdict).toMatchObject({ allowed: false });
    expect(await store.history()).toMatchObject([{ id, outcome: "pending" }]);
  });

  test("the next gate inherits everything but the pending approvals", async () => {
    const place = await newPlace();
    const old = await gateOn(place);
    const trusted = await old.pend(exec("ls"));
    await old.prove(trusted.id, "allow-always", "nullifier-1");
    const denied = await old.pend(exec("rm", { session: "t", run: "live" }));
    await old.gate.deny({ id: denied.id, approver: "ann", reason: "not that" });
    await old.gate.endRun("laptop", "over");
    const left = await old.pend(exec("mv", { session: "t" }));
    const secret = await old.store.tokens.add({ role: "host", name: "laptop" });
    await old.store.memory("world", { practice: false }).change("ann", "enrolled", "Enrolled.");
    await old.ledger.keyValueStore("telegram").set("cursor", "42");
    await old.store.close();

    const { gate, store, ledger, pend, prove } = await gateOn(place);
    const ask = (call) => gate.ask("laptop", call);
    expect((await gate.find(left.id)).ending).toMatchObject({ cause: "gateway-restart" });
    expect(await ask(exec("pwd"))).toMatchObject({ outcome: "granted" });
    expect((await ask(exec("rm", { session: "t", run: "live" }))).reason).toContain("not that");
    expect((await ask(exec("ls", { run: "over" }))).reason).toContain("run has ended");
    expect(await store.tokens.find(secret)).toMatchObject({ role: "host", name: "laptop" });
    expect(await store.memory("world", { practice: false }).get("ann")).toBe("enrolled");
    expect(await ledger.keyValueStore("telegram").entries()).toEqual([["cursor", "42"]]);
    expect(await store.wasReal()).toBe(true);
    const next = await pend(exec("ls", { session: "u" }));
    expect([trusted.id, denied.id, left.id]).not.toContain(next.id);
    expect(await prove(next.id, "allow-once", "nullifier-1")).toBe("failed");
  });

  test("any text comes back as it went in", async () => {
    const { gate, store, ledger, pend } = await gateOn(await newPlace());
    const values = ledger.keyValueStore(AWKWARD);
    await values.set(AWKWARD, "first");
    await values.set(AWKWARD, AWKWARD);
    await values.set("nul", "kept apart");
    await values.set("nul", undefined);
    expect(await values.entries()).toEqual([[AWKWARD, AWKWARD]]);

    const { id } = await pend(exec(AWKWARD, { run: "r" }));
    await gate.deny({ id, approver: "ann", reason: AWKWARD });
    expect(await ledger.find(id)).toMatchObject({
      call: { args: { command: AWKWARD } },
      ending: { reason: AWKWARD },
    });
    expect(await ledger.find(AWKWARD)).toBeUndefined();
    expect(await store.history({ tool: AWKWARD })).toEqual([]);
  });

  test("a run with the longest names can be ended", async () => {
    const { gate } = await gateOn(await newPlace());
    const [host, run] = [37, 41].map((step) =>
      String.fromCodePoint(...Array.from({ length: 512 }, (_, n) => 0x4e00 + n * step)),
    );
    await gate.endRun(host, run);
    const read = (name) => gate.ask(host, { tool: "read", args: {}, run: name });
    expect(await read(run.slice(0, -1))).toMatchObject({ outcome: "skipped" });
    expect((await read(run)).reason).toContain("run has ended");
  });

  test("a token counts until it expires or is revoked, and only one caller can use it up", async () => {
    const { tokens } = await openStore(await newPlace());
    const expiresAt = Date.now() + 60_000;
    const code = await tokens.add({ role: "approver", name: "ann", kind: "sign-in", expiresAt });
    const lapsed = await tokens.add({ role: "host", name: "old", expiresAt: Date.now() - 1 });
    expect(await tokens.find(lapsed)).toBeUndefined();
    expect(await tokens.list()).toMatchObject([{ name: "ann", expiresAt, practice: false }]);
    const removed = await Promise.all([1, 2, 3, 4].map(() => tokens.remove(code)));
    expect(removed.filter(Boolean)).toHaveLength(1);

    const secret = await tokens.add({ role: "host", name: "laptop" });
    expect([await tokens.revoke("laptop"), await tokens.revoke("laptop")]).toEqual([true, false]);
    expect(await tokens.find(secret)).toBeUndefined();
  });

  test("a newer schema is refused by its version, also by a gate that was standing by", async () => {
    const place = await newPlace();
    const standby = await openStore(place);
    await migrate(await openDatabase(place), [...MIGRATIONS, () => []]);
    const refusal = {
      code: "STORE_TOO_NEW",
      message: expect.stringContaining(`schema version ${MIGRATIONS.length + 1}`),
    };
    await expect(openStore(place)).rejects.toMatchObject(refusal);
    await expect(standby.takeOver({ practice: false })).rejects.toMatchObject(refusal);
  });

  test("a migration that fails halfway leaves the old schema, and runs whole the next time", async () => {
    const place = await newPlace();
    const db = await openDatabase(place);
    const step = [["CREATE TABLE extra (n INTEGER)"], ["ALTER TABLE spent ADD at INTEGER"]];
    const broken = () => [...step, ["DELETE FROM missing"]];
    await expect(migrate(db, [...MIGRATIONS, broken])).rejects.toThrow(/missing/);
    await expect(db.query("SELECT n FROM extra")).rejects.toThrow(/extra/);
    await openStore(place);

    await migrate(db, [...MIGRATIONS, () => step]);
    expect(await db.query("SELECT n, at FROM extra, spent")).toEqual([]);
  });
});
