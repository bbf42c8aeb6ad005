import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { canonicalJson } from "../src/index.ts";
import { parseLazily, textOf } from "../src/lazy-json.ts";

test("a lazy object reads as the parsed one does", async () => {
  const keys = fc.oneof(fc.string(), fc.constantFrom("__proto__", "toJSON", "constructor", "0"));
  const entries = fc.array(fc.tuple(keys, fc.jsonValue({ maxDepth: 2 })), { maxLength: 5 });
  await fc.assert(
    fc.property(entries, (members) => {
      const text = JSON.stringify(Object.fromEntries(members));
      const [lazy, parsed] = [parseLazily(text), JSON.parse(text)];
      expect(JSON.stringify({ lazy })).toBe(`{"lazy":${text}}`);
      expect(canonicalJson(lazy)).toBe(canonicalJson(parsed));
      expect(Object.entries({ ...lazy })).toEqual(Object.entries(parsed));
      expect(["a", "0"].map((key) => key in lazy)).toEqual(["a", "0"].map((key) => key in parsed));
    }),
    { seed: 1 },
  );
});

test("taking its text parses nothing", ({ onTestFinished }) => {
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());
  expect(textOf(parseLazily('{"a":1}'))).toBe('{"a":1}');
  expect(parse).not.toHaveBeenCalled();
});
