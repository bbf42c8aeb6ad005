import { parseConfig } from "@countersign/server/operator";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { looseSkips, looseTaps } from "../src/doctor/config.ts";
import { starterRules } from "../src/init/starter-rules.ts";

const warningsFor = (command, tool = ["Bash"]) =>
  looseSkips([{ tool, args: { command }, action: "skip" }]);

test.for([
  ["ls .*", "`.` also matches `;`"],
  [String.raw`cat \S+`, "`\\S` also matches `;`"],
  ["echo [^;]*", "`[^;]` also matches a new line"],
  [String.raw`echo [^;&|\n]*`, "also matches ```"],
  [String.raw`ls(\s\w+)*`, "Write a space in its place"],
  ["ls [[:print:]]+", "also matches `;`"],
  ["ls [ -~]+", "also matches `;`"],
])("a skip of %s is warned of", ([pattern, warning]) => {
  expect(warningsFor(pattern)).toEqual([expect.stringContaining(warning)]);
});

test.for([
  "git (status|diff)",
  String.raw`ls( [\w./-]+)*`,
  String.raw`cat a\.txt`,
  "cd src; ls",
  String.raw`\Qls .*\E`,
])("a skip of %s is not", (pattern) => {
  expect(warningsFor(pattern)).toEqual([]);
});

test("a skip of a whole shell is warned of, and rules that let no command through are not", () => {
  expect(
    looseSkips([
      { tool: ["Bash"], args: { command: ".*" }, action: "deny" },
      { tool: ["Read"], action: "skip" },
      { tool: ["Read"], args: { file_path: ".*" }, action: "skip" },
      { tool: ["apply_patch"], args: { command: ".*" }, action: "skip" },
      { tool: ["ex*"], action: "skip" },
    ]),
  ).toEqual([expect.stringMatching(/^Rule 5 skips every exec command/)]);
});

test("a starter rule left on a tap is warned of once otherwise is stricter", () => {
  const { rules } = parseConfig(parse(starterRules(["claude-code"], "tap")));
  expect(looseTaps(rules, "tap")).toEqual([]);
  expect(looseTaps(rules, "verify")).toEqual([
    expect.stringMatching(/^Rule 1 lets any command through on a tap.*"verify-once"/),
  ]);
  expect(looseTaps(rules, "deny")).toHaveLength(1);
});

test("a tap for named commands, or for a whole tool, was meant", () => {
  const named = { tool: ["Bash"], args: { command: "npm (test|ci)" }, action: "tap" } as const;
  expect(looseTaps([named, { tool: ["Bash"], action: "tap" }], "verify")).toEqual([]);
});
