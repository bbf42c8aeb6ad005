import { hash } from "node:crypto";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { append } from "../../gate/src/store/audit-append.ts";
import { pass, rig } from "../../gate/test/rig.ts";
import {
  fillHistory,
  onEachDatabase,
  openDatabase,
  openStore,
  takeOver,
  temporaryFolder,
} from "../../gate/test/store-support.ts";
import { readCheckpoint, verifyLedger } from "../src/index.ts";
import { busyGate, causeOf, exportOf, notaryOn, verdictOn } from "./support.ts";

const check = (store, kept = []) => causeOf(verifyLedger(store.audit, kept));
const eventsOf = async (store) =>
  (await Array.fromAsync(store.audit.events())).flat().map(({ event }) => JSON.parse(event));

onEachDatabase((newPlace) => {
  test("the chain holds while the gate and other connections write at once, and is checked meanwhile", async () => {
    const place = await newPlace();
    const { gate, store, pend, notary, keys } = await busyGate(place);
    const [tokens, enrolling] = [await openStore(place), await openStore(place)];
    const rounds = (work) =>
      Array.from({ length: 12 }).reduce(
        (last, _, n) => last.then(() => work(n)),
        Promise.resolve(),
      );
    await Promise.all([
      rounds(async (n) =>
        gate.deny({ id: (await pend({ tool: "write", args: { n } })).id, approver: "ann" }),
      ),
      rounds((n) => tokens.tokens.add({ role: "host", name: `host-${n}` })),
      rounds((n) =>
        enrolling
          .memory("test", { practice: false })
          .change(`enrolment:${n}`, "x", "Enrolled.", `${n}`),
      ),
      rounds(async () => expect(await check(tokens)).toBe("ok")),
    ]);
    expect(await verifyLedger(store.audit, [])).toMatchObject({
      events: 14 + 12 * 4,
      entries: 8 + 12 * 2,
    });
    expect(await verdictOn(await exportOf(notary), keys)).toBe("ok");
  });

  test("an older version's history is imported once, and nothing after that", async () => {
    const place = await newPlace();
    const [store, db] = [await openStore(place), await openDatabase(place)];
    await db.write([["INSERT INTO history (at, kind, detail) VALUES (5, 'note', '{}')"]]);
    await store.audit.importHistory();
    await db.write(
      Array.from({ length: 600 }, (_, at) => [
        "INSERT INTO history (at, kind, detail) VALUES (?, 'note', '{}')",
        at,
      ]),
    );
    (await takeOver(store)).release();
    expect(await verifyLedger(store.audit, [])).toEqual({
      events: 602,
      entries: 601,
      imported: 601,
      pruned: 0,
    });

    await fillHistory(db, 1, "n");
    await takeOver(store);
    expect(await check(store)).toMatch(/^Entry 602 of the history is in no event/);
  });

  test("a command imports nothing while an older gate may still change it", async () => {
    const place = await newPlace();
    const [store, older] = [await openStore(place), await openDatabase(place)];
    const lock = await older.tryLock();
    await older.write([["INSERT INTO history (at, kind, detail) VALUES (5, 'note', '{}')"]]);
    expect(await store.startAuditLog()).toBe(false);
    await older.write([["DELETE FROM history"]]);
    lock.release();
    await expect.poll(() => store.startAuditLog()).toBe(true);
    await takeOver(await openStore(place));
    expect(await verifyLedger(store.audit, [])).toMatchObject({ events: 1 });
  });

  test("a key that the ledger has not had is noticed, and a rotated one is not", async () => {
    const store = await openStore(await newPlace());
    const [first, standby] = [await notaryOn(store), await notaryOn(store)];
    const isNewcomer = ({ notary }) => notary.recordKey().then(() => notary.isNewcomer);
    expect(await isNewcomer(first)).toBe(false);
    await first.keyFile.rotate();
    expect([await isNewcomer(first), await isNewcomer(standby)]).toEqual([false, true]);
  });

  test("pruning leaves a log that verifies, and excuses no later entry", async () => {
    const place = await newPlace();
    const { gate, store } = await busyGate(place);
    const before = Math.max(Date.now(), gate.now()) + 1;
    await store.prune({ history: { before } });
    await expect.poll(gate.now).toBeGreaterThan(before);
    await gate.ask("laptop", { tool: "read", args: {} });
    expect(await verifyLedger(store.audit, [])).toMatchObject({ pruned: 8 });
    await (await openDatabase(place)).write([["DELETE FROM history"]]);
    expect(await check(store)).toMatch(/which was deleted/);
  });
});

describe("someone who can write to the ledger", () => {
  async function kept() {
    const place = join(temporaryFolder(), "ledger");
    const running = await busyGate(place);
    await running.notary.keepCheckpoint();
    return { ...running, db: await openDatabase(place) };
  }

  test.for([
    ["DELETE FROM history WHERE outcome = 'denied'", /^Event 8 is of entry 4 .* deleted/],
    [
      "UPDATE history SET call = replace(call, 'make payroll', 'make test')",
      /^Event 4 .* call or time was rewritten/,
    ],
    ["UPDATE history SET at = at - 1 WHERE seq = 1", /^Event 3 .* call or time/],
    ["UPDATE history SET tool = 'other' WHERE seq = 1", /^Event 3 .* call or time/],
    ["UPDATE history SET id = 'aaaaaaaa' WHERE seq = 2", /^Event 4 .* call or time/],
    [
      "UPDATE history SET outcome = 'allow-once' WHERE outcome = 'denied'",
      /^Event 9 .* outcome or approver/,
    ],
    [
      "UPDATE history SET outcome = 'pending' WHERE outcome = 'denied'",
      /^Event 9 .* outcome or approver/,
    ],
    [
      `UPDATE history SET detail = replace(detail, '"by":"ann"', '"by":"bob"')`,
      /^Event 9 .* outcome or approver/,
    ],
    [
      "UPDATE history SET detail = replace(detail, 'ann paused', 'bob paused')",
      /^Event 11 .* rewritten/,
    ],
    ["INSERT INTO history (at, kind, detail) VALUES (1, 'note', '{}')", /^Entry 9 .* in no event/],
    ["DELETE FROM audit WHERE seq = 5", /^Event 5 is missing/],
    ["UPDATE audit SET event = replace(event, 'denied', 'expired')", /^Event 9 was edited/],
    ["DELETE FROM audit WHERE seq = 14", /^Event 14 is missing: the log was cut/],
    ["DELETE FROM audit", /^Event 1 is missing/],
  ])("is found out after: %s", async ([sql, cause]) => {
    const { store, notary, db } = await kept();
    await db.write([[sql]]);
    expect(await check(store, [await notary.kept()])).toMatch(cause);
  });

  test("hides no deleted row behind an event's new number, or a pruning with no time", async () => {
    const { store, notary, db } = await kept();
    await db.write([["DELETE FROM history"], ["UPDATE audit SET seq = 99 WHERE seq = 14"]]);
    expect(await check(store, [await notary.kept()])).toMatch(/^Event 14 was moved/);
    await db.write([
      ["UPDATE audit SET seq = 14 WHERE seq = 99"],
      append({ type: "pruned", at: 1, before: "never" }),
    ]);
    expect(await check(store)).toMatch(/which was deleted/);
  });

  test("cannot have a row imported as old", async () => {
    const { store, db } = await kept();
    await db.write([
      ["INSERT INTO history (at, kind, detail) VALUES (1, 'note', '{}')"],
      ["UPDATE audit SET id = 'other' WHERE seq = 1"],
    ]);
    await store.audit.start();
    expect(await check(store)).toMatch(/^Event 15 imports entry 9 /);
  });

  test("gets no checkpoint and no receipt for a forged chain beside the signed event", async () => {
    const { notary, db, keys } = await kept();
    const event = JSON.stringify({ seq: 15, prev: hash("sha256", "a forged event 14"), at: 1 });
    await db.write([["INSERT INTO audit VALUES (15, 'x', ?, ?)", hash("sha256", event), event]]);
    expect(await causeOf(notary.keepCheckpoint())).toMatch(/do not link/);
    const receipt = await notary.receipt({ call: {}, outcome: "granted", confirmations: [] });
    expect(await readCheckpoint(receipt, keys)).toMatchObject({ seq: 14 });
  });

  test("gets no signature for a log that they have hashed anew", async () => {
    const { store, notary, db, gate, keys } = await kept();
    const [{ event }] = await db.query("SELECT event FROM audit WHERE seq = 14");
    const forged = event.replace('"ci"', '"other"');
    await db.write([
      ["UPDATE audit SET event = ?, hash = ? WHERE seq = 14", forged, hash("sha256", forged)],
    ]);
    await gate.ask("laptop", { tool: "read", args: {} });
    expect(await check(store)).toBe("ok");

    expect(await causeOf(notary.keepCheckpoint())).toMatch(
      /no longer has event 14 as the gate signed it/,
    );
    expect(await check(store, [await notary.kept()])).toMatch(/rewritten or rolled back: event 14/);
    let evidence = "";
    const exporting = (async () => {
      for await (const page of notary.export()) evidence += page;
    })();
    expect(await causeOf(exporting)).toMatch(/no longer has event 14/);
    expect(await verdictOn(evidence, keys)).toMatch(/no checkpoint follows event 15/);
  });
});

test("a skipped ask and its event are one commit", async () => {
  const { ask, disk, store } = await rig();
  const write = vi.spyOn(disk.real, "write");
  await ask({ tool: "read" });
  expect(write).toHaveBeenCalledOnce();
  expect(await store.audit.head()).toMatchObject({ seq: 2 });
});

test("a commit that landed unconfirmed is logged once, and a yes among such is corrected", async () => {
  const { gate, ask, disk, store } = await rig();
  const [denied, tapped] = [await ask(), await ask({ tool: "tap" })];
  disk.state = "unconfirmed";
  await gate.deny({ id: denied.id, approver: "ann" });
  await pass(3000);
  disk.state = "sound";
  await pass(1000);
  disk.state = "unconfirmed";
  await gate.allow({ id: tapped.id, approver: "ann", decision: "allow-once" }).catch(() => {});
  disk.state = "sound";
  await pass(1000);
  vi.useRealTimers();
  const said = (await eventsOf(store)).map(({ type, outcome = "" }) => `${type} ${outcome}`.trim());
  expect(said.slice(3)).toEqual(["verdict denied", "verdict allow-once", "correction pending"]);
  expect(await check(store)).toBe("ok");
});

test("a gate that ends an approval during every reading raises no alarm", async () => {
  const { gate, store, pend } = await busyGate(":memory:");
  let waiting = await pend({ tool: "write", args: { n: 0 } });
  const entriesAt = store.audit.entriesAt.bind(store.audit);
  vi.spyOn(store.audit, "entriesAt").mockImplementation(async function* (seqs) {
    await gate.deny({ id: waiting.id, approver: "ann" });
    waiting = await pend({ tool: "write", args: { after: waiting.id } });
    yield* entriesAt(seqs);
  });
  expect(await check(store)).toBe("ok");
});

test("a pause that is written again, after its unconfirmed end, leaves no row without an event", async () => {
  const { gate, disk, store } = await rig();
  disk.state = "unconfirmed";
  await gate.pause({ of: undefined, approver: "ann" }).catch(() => {});
  await gate.resume({ of: undefined, approver: "ann" }).catch(() => {});
  disk.state = "sound";
  await pass(1000);
  vi.useRealTimers();
  expect(await check(store)).toBe("ok");
});
