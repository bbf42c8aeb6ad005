import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Store } from "../src/index.ts";
import { fillHistory, gateOn, onEachDatabase, openDatabase } from "./store-support.ts";

const ROWS = 20_000;
const FAR_FUTURE = Date.now() + 1e9 + 0.5;

onEachDatabase((newPlace) => {
  test("history is filtered by who, what and outcome, newest first", async () => {
    const { gate, store, pend } = await gateOn(await newPlace());
    await gate.ask("laptop", { tool: "read", args: { n: 1 }, agent: "a" });
    await gate.ask("server", { tool: "read", args: { n: 2 }, agent: "b" });
    await pend({ tool: "write", args: { n: 3 }, agent: "a" });
    const found = async (filter) => (await store.history(filter)).map(({ args }) => args.n);
    expect(await found({})).toEqual([3, 2, 1]);
    expect(await found({ tool: "read" })).toEqual([2, 1]);
    expect(await found({ agent: "a", outcome: "skipped" })).toEqual([1]);
    expect(await found({ host: "server" })).toEqual([2]);
    expect(await found({ outcome: "pending" })).toEqual([3]);
  });

  test("a long history gives exactly the matching page, though the clock was set back", async () => {
    const db = await openDatabase(await newPlace());
    const store = await Store.open(db);
    await fillHistory(db, ROWS, "n % 13000");
    await store.indexOldHistory(AbortSignal.abort());
    const all = Array.from({ length: ROWS }, (_, index) => ROWS - index);
    const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
    const time = maybe(fc.integer({ min: 0, max: 28_000 }).map((n) => n / 2));
    const filters = fc.record({
      since: time,
      until: time,
      before: maybe(fc.oneof(fc.nat(ROWS + 5), fc.constantFrom(8192, 8193, 16_384))),
      tool: maybe(fc.constantFrom("tool-0", "tool-3192", "none")),
      limit: fc.integer({ min: 1, max: 20 }),
    });
    const matches = fc.asyncProperty(filters, async (filter) => {
      const { since = 0, until = Infinity, before = Infinity, tool, limit } = filter;
      const expected = all
        .filter((n) => n < before && n % 13_000 >= since && n % 13_000 < until)
        .filter((n) => !tool || tool === `tool-${n % 5000}`);
      const page = await store.history(filter);
      expect(page.map(({ seq }) => seq)).toEqual(expected.slice(0, limit));
    });
    await fc.assert(matches, { seed: 1, numRuns: 150 });
  });

  test("pruning deletes what is older and nothing else, and lets a Deny go first", async () => {
    const place = await newPlace();
    const { gate, store, pend } = await gateOn(place);
    const db = await openDatabase(place);
    await fillHistory(db, 9000, "CASE WHEN n % 1000 = 0 THEN 500 ELSE 499 END");
    const { id } = await pend({ tool: "write", args: {} });
    const order = [];
    await Promise.all([
      store.prune({ history: { before: 500 } }).then(() => order.push("pruned")),
      new Promise(setImmediate)
        .then(() => gate.deny({ id, approver: "ann" }))
        .then(() => order.push("denied")),
    ]);
    expect(order).toEqual(["denied", "pruned"]);
    expect((await store.history()).map(({ at }) => at).slice(1)).toEqual(Array(9).fill(500));
  });

  test("pruning changes no later verdict", async () => {
    const place = await newPlace();
    const { gate, store, pend, prove } = await gateOn(place);
    const exec = (session, run) => ({ tool: "exec", args: {}, session, run });
    const trusted = await pend(exec("trusted"));
    await prove(trusted.id, "allow-always", "nullifier");
    for (const run of ["live", "over"]) {
      await gate.deny({ id: (await pend(exec("s", run))).id, approver: "ann", reason: "never" });
    }
    await gate.endRun("laptop", "over");
    const waiting = await pend(exec("s", "next"));

    await store.prune({ history: { before: FAR_FUTURE } });
    expect((await store.history()).map(({ id }) => id)).toEqual([waiting.id, trusted.id]);
    const db = await openDatabase(place);
    expect(await db.query("SELECT run FROM denials")).toEqual([{ run: "live" }]);
    expect((await gate.ask("laptop", exec("s", "live"))).reason).toContain("never");
    expect((await gate.ask("laptop", exec("s", "over"))).reason).toContain("run has ended");
    expect(await prove(waiting.id, "allow-once", "nullifier")).toBe("failed");
  });

  test("no id or position is used again after the whole history is pruned", async () => {
    const { gate, store, pend } = await gateOn(await newPlace());
    const denyOne = async () => {
      await gate.deny({ id: (await pend({ tool: "write", args: {} })).id, approver: "ann" });
      return (await store.history())[0];
    };
    const first = await denyOne();
    await store.prune({ history: { before: FAR_FUTURE } });
    expect(await store.history()).toEqual([]);
    const second = await denyOne();
    expect(second.id).not.toBe(first.id);
    expect(second.seq).toBeGreaterThan(first.seq);
  });
});
