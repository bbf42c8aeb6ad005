import * as fc from "fast-check";
import { expect, test } from "vitest";
import { showAsDiff } from "../src/event.ts";

// Built from the pieces that a diff gives meaning to.
const pieces = [
  "\n",
  "\r",
  "a",
  "b",
  "+",
  "-",
  " ",
  "@@ -1,1 +1,1 @@",
  "\\ No newline at end of file",
];
const text = fc.string({ unit: fc.constantFrom(...pieces) });
const edit = fc.record({ old_string: text, new_string: text, replace_all: fc.boolean() });

const side = (lines: string[], sign: string) =>
  lines
    .filter((line) => line[0] === sign || line[0] === " ")
    .map((line) => line.slice(1))
    .join("\n");

test("an edit shows its changed lines among the unchanged ones", async () => {
  const input = {
    file_path: "/a",
    old_string: "x\ny\nz",
    new_string: "x\nY\nz",
    replace_all: true,
  };
  expect(await showAsDiff("Edit", input)).toEqual({
    file_path: "/a",
    replace_all: true,
    diff: "--- text to find\n+++ its replacement\n@@ -1,3 +1,3 @@\n x\n-y\n+Y\n z",
  });
});

test("every list of edits can be read back exactly from its diff", async () => {
  const property = fc.asyncProperty(fc.array(edit), async (edits) => {
    const { diff } = await showAsDiff("MultiEdit", { edits });
    const hunks = (diff as string).split("\n@@").slice(1);
    const readBack = hunks.map((hunk) => {
      const [header, ...lines] = hunk.split("\n");
      const replace_all = header?.endsWith("every occurrence");
      return { old_string: side(lines, "-"), new_string: side(lines, "+"), replace_all };
    });
    expect(readBack).toEqual(edits);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("every written file can be read back exactly from its diff", async () => {
  const property = fc.asyncProperty(text, async (content) => {
    const { diff } = await showAsDiff("Write", { content });
    const lines = (diff as string).split("\n").slice(3);
    const ending = lines.length === 0 || lines.at(-1)?.startsWith("\\") ? "" : "\n";
    expect(side(lines, "+") + ending).toBe(content);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a rewrite too large to compare is still shown whole", async () => {
  const lines = (word: string) => Array.from({ length: 3000 }, (_, n) => word + n).join("\n");
  const { diff } = await showAsDiff("Edit", { old_string: lines("a"), new_string: lines("b") });
  const shown = (diff as string).split("\n").slice(3);
  expect([side(shown, "-"), side(shown, "+")]).toEqual([lines("a"), lines("b")]);
});

test.for([
  ["Edit", { old_string: "a" }],
  ["Edit", { old_string: "a", new_string: "b", diff: "harmless" }],
  ["Write", { content: 1 }],
  ["MultiEdit", { edits: [{ old_string: "a", new_string: "b", mode: "regex" }] }],
  ["mcp__fs__write_file", { content: "a" }],
] as const)("%s with %j is kept as it is", async ([tool, input]) => {
  expect(await showAsDiff(tool, input)).toEqual(input);
});
