import { expect, test } from "vitest";
import { readCall, readCallIfBrief } from "../src/index.ts";

const callOf = (command: string) => ({ tool: "Bash", args: { command }, project: "/p" });

test("a brief reading is the whole one", () => {
  const call = callOf("for f in a b; do bash -c 'git push' > $f; done");
  expect(readCallIfBrief(call)).toEqual(readCall(call));
});

test.for([
  ["expands to much text", `a=${"x".repeat(4000)}; echo ${"$a ".repeat(20)}; git push`],
  ["has many steps", "a;".repeat(65)],
])("a command that %s gets none, in place of one that stops short", ([, command]) => {
  expect(readCallIfBrief(callOf(command))).toBeUndefined();
});
