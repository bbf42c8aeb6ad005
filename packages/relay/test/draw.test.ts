import { expect, test } from "vitest";
import { draw, drawWithoutStalling } from "../src/delivery/draw.ts";
import { MemoryAdapter } from "./memory-adapter.ts";

const view = {
  id: "abcd1234",
  expiresAt: 60_000,
  tool: "exec",
  offers: [],
  state: { kind: "pending" },
} as const;
const args = { command: `echo ${"wo\u200Brd ".repeat(3000)}`, list: [1, { a: "b\nc" }] };
const fit = { capabilities: new MemoryAdapter().capabilities, locale: "en", now: 0 };

test.for([
  ["card", fit],
  ["update", fit],
  ["page", { decision: "allow-once", locale: "zh" }],
])("a long call's %s is the same from a thread", async ([as, options]) => {
  const here = draw({ as, view, args: JSON.stringify(args), options });
  expect(await drawWithoutStalling(as, { ...view, args }, options)).toStrictEqual(here);
});
