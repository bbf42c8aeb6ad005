import { digestOf } from "@countersign/call";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cutCall } from "../src/store/cut-call.ts";
import { gateOn, onEachDatabase, openDatabase } from "./store-support.ts";

const KEPT = 16 * 1024;
const sizeOf = (value) => (value === undefined ? 0 : Buffer.byteLength(JSON.stringify(value)));

function isStartOf(part, whole) {
  if (typeof part === "string") return whole.startsWith(part) && part.isWellFormed();
  if (typeof part !== "object" || part === null) return part === whole;
  return Object.keys(part).every((key) => isStartOf(part[key], whole[key]));
}

test("whatever its shape, a call is kept whole or as a marked start of at most 16 KB", async () => {
  const long = fc
    .tuple(fc.constantFrom("a", "李", "😀", '"', "\u0001"), fc.nat(9000))
    .map(([text, count]) => text.repeat(count));
  const key = fc.oneof(fc.string({ maxLength: 3 }), fc.constant("__proto__"), long);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      long,
      fc.constantFrom(null, true, 1234.5, ""),
      fc.nat(9000).map((count) => Array(count).fill(0)),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const calls = fc.record(
    {
      args: fc.dictionary(key, value, { maxKeys: 4 }),
      reason: long,
      links: fc.dictionary(key, long, { maxKeys: 2 }),
    },
    { requiredKeys: ["args"] },
  );
  const holds = fc.asyncProperty(calls, async (call) => {
    const { args, reason = "", links, cut } = cutCall(call, []);
    const bytes = sizeOf(call.args) + sizeOf(call.reason) + sizeOf(call.links);
    expect(cut?.bytes).toBe(bytes > KEPT ? bytes : undefined);
    expect(sizeOf(args) + sizeOf(reason || undefined) + sizeOf(links)).toBeLessThanOrEqual(KEPT);
    expect(isStartOf({ args, reason }, { reason: "", ...call })).toBe(true);
  });
  await fc.assert(holds, { seed: 1, numRuns: 60 });
});

test.for(["👩‍👩‍👧", "e\u0301", "🇩🇪"])("a cut leaves no part of %s", (character) => {
  for (const padding of ["", "x", "xx", "xxx", "xxxxx"]) {
    const { args } = cutCall({ args: { text: padding + character.repeat(9000) } }, []);
    expect(args.text.replaceAll(character, "")).toBe(padding);
  }
});

onEachDatabase((newPlace) => {
  test("the history has the masked start of a long call that nobody saw, and all of one on a card", async () => {
    const place = await newPlace();
    const { gate, store, pend } = await gateOn(place);
    const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    const words = Array.from({ length: 9000 }, (_, index) => `w${index}`).join(" ");
    // The secret lies across the place of the cut.
    const content = `${words.slice(0, KEPT - 60)} ${secret} ${words} the-end`;
    const args = { content, path: "/srv/notes.txt" };
    await gate.ask("laptop", { tool: "read", args });
    const db = await openDatabase(place);
    const [row] = await db.query("SELECT call, words FROM history JOIN history_index USING (seq)");
    expect(row.call.length).toBeLessThan(KEPT + 300);
    expect(row.call + row.words).not.toContain("ghp_a1");

    await gate.deny({ id: (await pend({ tool: "write", args })).id, approver: "ann" });
    const [seen, unseen] = await store.history();
    expect(unseen).toMatchObject({
      args: { content: expect.stringContaining(words.slice(0, 16_000)), path: args.path },
      digest: digestOf({ tool: "read", args }),
      cut: { bytes: sizeOf(seen.args) },
    });
    expect(seen.cut).toBeUndefined();
    expect(await store.history({ text: "w17 notes.txt" })).toHaveLength(2);
    expect(await store.history({ text: "the-end" })).toMatchObject([{ outcome: "denied" }]);
  });
});
