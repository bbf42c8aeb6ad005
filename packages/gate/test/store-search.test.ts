import { expect, test } from "vitest";
import { Store } from "../src/index.ts";
import { fillHistory, gateOn, onEachDatabase, openDatabase } from "./store-support.ts";

const manyWords = (count) => Array.from({ length: count }, (_, n) => `w${n}`).join(" ");

onEachDatabase((newPlace) => {
  test("a search is for plain text in any case, however long the call, and finds no secret", async () => {
    const { gate, store, pend } = await gateOn(await newPlace());
    const texts = {
      percent: "100% done_now! a\\b",
      plain: "100x donexnow",
      quoted: `it's "NEAR" OR a* (b) -c ?`,
      cjk: "删除生产数据库",
      cased: "ÉCOLE Straße ΟΔΟΣΑ İzmir ＡＢＣ",
      broken: "nul\0byte \ud800lone\nline",
      long: `${manyWords(5000)} Needle`,
      huge: `${"x ".repeat(100_000)} NEEDLE haystack`,
      secret: "curl -H 'Authorization: Bearer hunter2hunter2hunter2' example.test",
    };
    for (const [run, text] of Object.entries(texts)) {
      const args = { nested: [{ text: text.toWellFormed() }] };
      // Only a call on a card is kept whole.
      if (text.length > 16_000) await pend({ tool: "write", args, run });
      else await gate.ask("laptop", { tool: "read", args, run });
    }
    const expected = {
      "%": ["percent"],
      e_n: ["percent"],
      "now! \\": ["percent"],
      "100": ["long", "plain", "percent"],
      [`"near" or A* it's ?`]: ["quoted"],
      "plain OR cjk": [],
      库: ["cjk"],
      "生产\u3000删除": ["cjk"],
      "école STRASSE οδος izmir abc": ["cased"],
      "byte\0nul \ud800lone": ["broken"],
      "  needle ": ["huge", "long"],
      "needle HAYSTACK": ["huge"],
      "example.test [masked]": ["secret"],
      hunter2: [],
      nested: [],
    };
    const found = {};
    for (const text of Object.keys(expected))
      found[text] = (await store.history({ text })).map(({ run }) => run);
    expect(found).toEqual(expected);
  });

  test("the latest decision comes first, and pages stay as they are while more is decided", async () => {
    const { gate, store, pend } = await gateOn(await newPlace());
    const call = (tool, n) => ({ tool, args: { n }, requester: `person-${n}` });
    const [early, waiting] = [await pend(call("write", 1)), await pend(call("write", 2))];
    for (const n of [3, 4, 5]) await gate.ask("laptop", call("read", n));
    await gate.deny({ id: early.id, approver: "ann", reason: "Wrong branch" });
    const page = (filter) => store.history({ order: "decided", limit: 2, ...filter });
    const numbers = async (filter) => (await page(filter)).map(({ args }) => args.n);

    const first = await page();
    expect(first).toMatchObject([{ id: early.id, decidedBy: ["ann"] }, { args: { n: 5 } }]);
    expect(await numbers({ text: "person-2" })).toEqual([]);
    expect(await numbers({ text: "person-2", order: "asked" })).toEqual([2]);
    await gate.deny({ id: waiting.id, approver: "ann" });
    await gate.ask("laptop", call("read", 6));
    expect(await numbers({ before: first[1].position, limit: 9 })).toEqual([4, 3]);
    expect(await numbers()).toEqual([6, 2]);
    expect(await numbers({ text: "ann branch" })).toEqual([1]);
    expect(await numbers({ text: waiting.id.toUpperCase() })).toEqual([2]);
    expect(await numbers({ outcome: ["denied", "expired"] })).toEqual([2, 1]);
  });

  test("an older ledger gives the same answers before and after it is indexed", async () => {
    const place = await newPlace();
    const { gate, store, pend } = await gateOn(place);
    const db = await openDatabase(place);
    const call = (tool, command) => ({ tool, args: { command } });
    const { id } = await pend(call("exec", "git push"));
    await gate.deny({ id: (await pend(call("write", "ls"))).id, approver: "ann" });
    await store.memory("test", { practice: false }).change("key", "value", "ann enrolled");
    await fillHistory(db, 60, "n");
    await db.write([["DELETE FROM history_index"]]);
    await store.indexOldHistory(AbortSignal.abort());
    await gate.deny({ id, approver: "ann" });

    const filters = [
      { order: "decided" },
      { order: "decided", before: 5 },
      { text: "ANN" },
      { effects: ["publish"] },
      { onlyCards: true },
      { outcome: ["denied", "expired"], order: "decided" },
      { text: "#1", since: 12, until: 14 },
    ];
    const answers = async () => {
      const counts = await Array.fromAsync(store.countCalls({ since: 11 }));
      const sum = (name) => counts.reduce((total, each) => total + each[name], 0);
      const pages = await Promise.all(filters.map((filter) => store.history(filter)));
      return { pages, counts: ["cards", "passes", "blocks"].map(sum) };
    };
    const before = await answers();
    expect(before.counts).toEqual([2, 50, 0]);
    expect(before.pages.map((page) => page.map(({ seq }) => seq))).toEqual([
      [1, ...Array.from({ length: 62 }, (_, n) => 63 - n)],
      [4, 3, 2],
      [3, 2, 1],
      [1],
      [2, 1],
      [1, 2],
      [16, 15],
    ]);
    await store.indexOldHistory(new AbortController().signal);
    expect(await db.query("SELECT seq FROM history_index")).toHaveLength(63);
    expect(await answers()).toEqual(before);
  });

  test("a long search lets a Deny go first, and ends once its reader has left", async () => {
    const place = await newPlace();
    const { gate, pend } = await gateOn(place);
    const db = await openDatabase(place);
    const store = await Store.open({ ...db, scanRows: 1 });
    await fillHistory(db, 100, "n");
    await store.indexOldHistory(new AbortController().signal);
    const { id } = await pend({ tool: "write", args: {} });
    const order = [];
    await Promise.all([
      store.history({ text: "#1#" }).then((found) => order.push(found.map(({ seq }) => seq))),
      new Promise(setImmediate)
        .then(() => gate.deny({ id, approver: "ann" }))
        .then(() => order.push("denied")),
    ]);
    expect(order).toEqual(["denied", [1]]);
    expect(await store.history({ text: "#1#", signal: AbortSignal.abort() })).toEqual([]);
  });

  test("practice finds, counts and names no real call", async () => {
    const { gate, store } = await gateOn(await newPlace());
    await gate.ask("laptop", { tool: "read", args: {}, agent: "main" });
    const seen = async (onlyPractice) => [
      (await store.history({ text: "read", onlyPractice })).length,
      (await Array.fromAsync(store.countCalls({ since: 0, onlyPractice }))).length,
      await store.agents({ onlyPractice }),
    ];
    expect([await seen(false), await seen(true)]).toEqual([
      [1, 1, ["main"]],
      [0, 0, []],
    ]);
  });

  test("pruning leaves none of a call's words behind", async () => {
    const place = await newPlace();
    const { gate, store } = await gateOn(place);
    await gate.ask("laptop", { tool: "read", args: { path: "diary" } });
    await store.memory("test", { practice: false }).change("key", "value", "A diary was enrolled");
    expect(await store.history({ text: "diary" })).toMatchObject([
      { kind: "note" },
      { kind: "ask" },
    ]);
    await store.prune({ history: { before: Date.now() + 1000 } });
    expect(await (await openDatabase(place)).query("SELECT * FROM history_index")).toEqual([]);
  });
});
