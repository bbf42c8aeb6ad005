import { statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, test, vi } from "vitest";
import { verifyLedger } from "../../audit/src/index.ts";
import { age, ageingFrom, DAY_MS, dueOf } from "../src/store/ageing.ts";
import { StoreBusy } from "../src/store/lock-wait.ts";
import {
  gateOn,
  lockFromOutside,
  onEachDatabase,
  openDatabase,
  openStore,
  takeOver,
  temporaryFolder,
} from "./store-support.ts";

const HOUR_MS = DAY_MS / 24;
const YEAR_MS = 365 * DAY_MS;
const START = Date.UTC(2026, 0, 1);
const large = (tool, more = {}) => ({ tool, args: { text: "x".repeat(200_000) }, ...more });
const bytesOnDisk = (file) => statSync(file).size + statSync(`${file}-wal`).size;

/** A gate with `history_days = 30`, whose clock can be wrong. Each step is one look, a call and a pruning. */
async function ageingLedger(place) {
  const store = await openStore(place);
  const ledger = await takeOver(store);
  let ageing = ageingFrom({ at: START, seq: 0 });
  let trueTime = START;
  async function step({ ranMs = 0, stoppedMs = 0, wrongBy = 0, tool = "" }) {
    trueTime += ranMs + stoppedMs;
    const at = trueTime + wrongBy;
    ageing = age(ageing, { at, seq: (await store.newest())?.seq ?? ageing.seq, ranMs, days: 30 });
    if (tool) {
      const call = { host: "laptop", tool, args: {}, digest: "d", practice: false };
      const answer = { type: "ask-answered", askId: tool, call, outcome: "skipped", reason: "" };
      await ledger.commit([answer, { type: "run-ended", host: "laptop", run: tool }], at);
    }
    await store.prune(dueOf(ageing, 30));
  }
  const db = await openDatabase(place);
  return {
    store,
    db,
    step,
    run: async (days) => {
      for (let day = 0; day < days; day++) await step({ ranMs: DAY_MS });
    },
    kept: async () => (await store.history()).map(({ tool }) => tool).toReversed(),
    runs: async () =>
      (await db.query("SELECT run FROM ended_runs ORDER BY run")).map(({ run }) => run),
  };
}

onEachDatabase((newPlace) => {
  test("writes wait in order for another program's lock, while reads go on and an overdue write gives up", async () => {
    const place = await newPlace();
    const store = await openStore(place);
    const ledger = await takeOver(store);
    const shelf = ledger.keyValueStore("chat");
    const release = await lockFromOutside(place);

    const writes = ["first", "second", "last"].map((value) => shelf.set("cursor", value));
    const ended = { type: "run-ended", host: "laptop", run: "r" };
    const longAgo = vi.spyOn(performance, "now").mockReturnValue(-Infinity);
    const overdue = ledger.commit([ended], 1);
    longAgo.mockRestore();
    await expect(overdue).rejects.toThrow(StoreBusy);
    expect(await shelf.get("cursor")).toBeUndefined();
    expect(await store.history()).toEqual([]);

    await release();
    await Promise.all(writes);
    expect(await shelf.get("cursor")).toBe("last");
    expect(ledger.lost.aborted).toBe(false);
  });

  test.for([
    ["a year ahead", YEAR_MS],
    ["in 1970", HOUR_MS - START],
  ])(
    "starts with the clock %s lose nothing, and every row goes when it is truly old",
    async ([, wrongBy]) => {
      const { store, db, step, run, kept, runs } = await ageingLedger(await newPlace());
      await step({ tool: "before" });
      await run(10);
      await step({ stoppedMs: 8 * HOUR_MS, wrongBy, tool: "during" });
      await step({ ranMs: DAY_MS, wrongBy });
      await step({ stoppedMs: 8 * HOUR_MS, wrongBy });
      await step({ stoppedMs: 8 * HOUR_MS });
      await run(8);
      await step({ tool: "after" });
      await run(9);
      expect([await kept(), await runs()]).toEqual([
        ["before", "during", "after"],
        ["after", "before", "during"],
      ]);
      await run(2);
      expect(await kept()).toEqual(["during", "after"]);
      await run(9);
      expect(await kept()).toEqual(["during", "after"]);
      await run(5);
      expect([await kept(), await runs()]).toEqual([["after"], ["after"]]);
      expect(await verifyLedger(store.audit, [])).toMatchObject({ entries: 1, pruned: 2 });

      await db.write([["DELETE FROM history"]]);
      await expect(verifyLedger(store.audit, [])).rejects.toThrow(/entry 3 .* deleted/);
    },
  );

  test("a host over its quota is refused by the limit's name and adds no more, while its cards and other hosts go on", async () => {
    const place = await newPlace();
    const limits = { dailyBytesPerHost: 1_500_000 };
    const { gate, store, ledger, pend } = await gateOn(place, limits);
    const parked = { tool: "write", args: {}, session: "s", park: { id: "p", afterSeconds: 0 } };
    const [held, waiting] = [await pend(parked), await pend({ tool: "write", args: { n: 1 } })];
    for (let count = 0; count < 8; count++) await pend(large("write", { reason: `#${count}` }));

    const flood = async () => gate.ask("laptop", large("read"));
    expect(await flood()).toMatchObject({
      outcome: "refused",
      reason: expect.stringContaining("limits.daily_bytes_per_host"),
    });
    const head = await store.audit.head();
    for (let count = 0; count < 5; count++) expect((await flood()).outcome).toBe("refused");
    expect(await store.audit.head()).toEqual(head);
    expect(await store.history({ outcome: "refused" })).toHaveLength(1);

    expect((await gate.ask("server", large("read"))).outcome).toBe("skipped");
    await gate.deny({ id: waiting.id, approver: "ann" });
    expect((await waiting.verdict).outcome).toBe("denied");
    await gate.allow({ id: held.id, approver: "ann", decision: "allow-once" });
    expect((await gate.ask("laptop", parked)).allowed).toBe(true);

    await gate.close();
    ledger.release();
    const { quota } = await takeOver(await openStore(place));
    expect(quota.refusal("laptop", 1_000_000, Date.now())).toBeDefined();
    expect(quota.refusal("laptop", 1_000_000, Date.now() + DAY_MS)).toBeUndefined();
  });

  test("a host that only ends runs is stopped too, but never from ending one that has a card", async () => {
    const { gate, pend } = await gateOn(await newPlace(), { dailyBytesPerHost: 3000 });
    const { verdict } = await pend({ tool: "write", args: {}, run: "live" });
    const flood = async () => {
      for (let run = 0; run < 30; run++) await gate.endRun("laptop", `run-${run}`);
    };
    await expect(flood()).rejects.toThrow("limits.daily_bytes_per_host");
    await gate.endRun("laptop", "live");
    expect((await verdict).outcome).toBe("cancelled");
  });

  test("a long call on a card outlasts its gate whole, verifies, and is pruned with its entry", async () => {
    const place = await newPlace();
    const { gate, store, ledger, pend } = await gateOn(place);
    const { id } = await pend(large("write"));
    expect((await ledger.liveState()).approvals).toMatchObject([{ call: large("write") }]);
    await gate.deny({ id, approver: "ann" });
    expect((await ledger.find(id)).call).toMatchObject(large("write"));
    expect(await verifyLedger(store.audit, [])).toMatchObject({ entries: 1 });
    const db = await openDatabase(place);
    await db.write([["UPDATE long_calls SET call = replace(call, 'x', 'y')"]]);
    await expect(verifyLedger(store.audit, [])).rejects.toThrow(/rewritten/);
    await store.prune({ history: { before: Date.now() + DAY_MS } });
    expect(await db.query("SELECT seq FROM long_calls")).toEqual([]);
  });

  test("of many ended runs, the old ones are forgotten", async () => {
    const place = await newPlace();
    const store = await openStore(place);
    const ledger = await takeOver(store);
    const ended = (host) =>
      Array.from({ length: 130 }, (_, n) => ({ type: "run-ended", host, run: `r${n}` }));
    await ledger.commit([...ended("a"), ...ended("c")], 1000);
    await ledger.commit(ended("b"), 2000);
    await store.prune({ runsBefore: 2000 });
    const left = "SELECT host, COUNT(*) AS runs FROM ended_runs GROUP BY host";
    expect(await (await openDatabase(place)).query(left)).toEqual([{ host: "b", runs: 130 }]);
  });
});

describe("a long stop", () => {
  test.for([
    ["runs on", { ranMs: DAY_MS }],
    ["runs for a moment each week", { stoppedMs: 7 * DAY_MS }],
  ])("counts after three days, for a gate that %s", async ([, next]) => {
    const { step, kept } = await ageingLedger(":memory:");
    await step({ tool: "old" });
    await step({ stoppedMs: 60 * DAY_MS, tool: "new" });
    await step(next);
    await step(next);
    expect(await kept()).toEqual(["old", "new"]);
    await step(next);
    expect(await kept()).toEqual(["new"]);
  });
});

describe("a SQLite file", () => {
  test.for(["new", "of an older version"])(
    "that is %s shrinks as it is pruned, and a Deny goes first",
    async (kind) => {
      const file = join(temporaryFolder(), "ledger.db");
      if (kind !== "new") {
        using older = new DatabaseSync(file);
        older.exec(
          "PRAGMA journal_mode = WAL; CREATE TABLE schema_versions (version INTEGER PRIMARY KEY)",
        );
      }
      const { gate, store, ledger, pend } = await gateOn(file);
      for (let count = 0; count < 12; count++) {
        await gate.deny({ id: (await pend(large("write"))).id, approver: "ann" });
      }
      const { id } = await pend({ tool: "write", args: {} });
      expect(bytesOnDisk(file)).toBeGreaterThan(2_400_000);

      const pruning = store.prune({ history: { before: Date.now() + DAY_MS } });
      await new Promise(setImmediate);
      await gate.deny({ id, approver: "ann" });
      expect((await store.history()).length).toBeGreaterThan(6);
      await pruning;
      expect(bytesOnDisk(file)).toBeLessThan(300_000);
      expect((await gate.ask("laptop", { tool: "read", args: {} })).allowed).toBe(true);
      expect(ledger.lost.aborted).toBe(false);
    },
  );

  test("takes few pages for a skipped ask, and none of a long call's for its Deny", async () => {
    const file = join(temporaryFolder(), "ledger.db");
    const { gate, pend } = await gateOn(file);
    const pagesOf = async (work) => {
      const before = statSync(`${file}-wal`).size;
      await work();
      return (statSync(`${file}-wal`).size - before) / (4096 + 24);
    };
    const skip = () => gate.ask("laptop", { tool: "read", args: {}, agent: "main", run: "r" });
    expect(await pagesOf(skip)).toBeLessThanOrEqual(9);
    const { id } = await pend(large("write"));
    expect(await pagesOf(() => gate.deny({ id, approver: "ann" }))).toBeLessThan(16);
  });
});
