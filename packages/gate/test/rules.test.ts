import { describe, expect, test } from "vitest";
import { compileRules, type Rule, RULE_ACTIONS, type RuleAction } from "../src/index.ts";
import { failure, thrownBy } from "./rig.ts";

function judge(rules: Rule[], ask: object, otherwise?: RuleAction) {
  return compileRules(rules, otherwise).judge("laptop", { tool: "exec", args: {}, ...ask });
}
const matches = (rule: Rule, ask: object) => judge([rule], ask).source === "rule 1";

test("the first rule that matches decides, and says why the earlier ones did not", () => {
  const rules: Rule[] = [
    { tool: ["read", "list"], action: "skip" },
    { args: { path: ".*" }, action: "deny" },
    { tool: ["exec"], action: "tap", approvers: ["ann"], trustPer: ["to"] },
    { action: "deny" },
  ];
  expect(judge(rules, {})).toMatchObject({
    action: "tap",
    source: "rule 3",
    approvers: ["ann"],
    trustPer: ["to"],
    passedOver: ["tool does not match read or list", "the call has no argument path"],
  });
});

test("with no match, a call needs a proof unless `otherwise` says else", () => {
  expect(judge([], {})).toMatchObject({ action: "verify", source: "otherwise" });
  expect(judge([], {}, "deny").action).toBe("deny");
});

test("a name in another letter case can make a call stricter, and never laxer", () => {
  const call = { tool: "Bash", agent: "codex" };
  const actionUnder = (rule: Rule, otherwise: RuleAction) => judge([rule], call, otherwise).action;
  expect(actionUnder({ tool: ["bash"], action: "deny" }, "skip")).toBe("deny");
  expect(actionUnder({ agent: ["Cod*"], host: ["LAPTOP"], action: "tap" }, "skip")).toBe("tap");
  expect(actionUnder({ tool: ["bash"], action: "tap" }, "deny")).toBe("deny");
  expect(actionUnder({ tool: ["bash"], action: "skip" }, "tap")).toBe("tap");
  expect(actionUnder({ tool: ["bash"], agent: ["other"], action: "deny" }, "skip")).toBe("skip");
});

describe("globs", () => {
  test.for([
    ["exec", "exec", true],
    ["exec", "exec2", false],
    ["exec", "my_exec", false],
    ["exec", "Exec", false],
    ["exec", "exec\n", false],
    ["mcp__*", "mcp__files__read", true],
    ["mcp__*", "mcp__", true],
    ["mcp__*", "mcp__a\nb", true],
    ["re?d", "read", true],
    ["re?d", "red", false],
    ["re?d", "re😀d", true],
    ["a.b", "axb", false],
    ["a|b", "a", false],
    ["[ab](", "[ab](", true],
  ] as const)("%j against %j is %s", ([glob, tool, expected]) => {
    expect(matches({ tool: [glob], action: "skip" }, { tool })).toBe(expected);
  });

  test("one of a list must match whole", () => {
    const rule: Rule = { tool: ["read", "list"], action: "skip" };
    const tools = ["read", "list", "readlist", "read2", "2list"];
    expect(tools.filter((tool) => matches(rule, { tool }))).toEqual(["read", "list"]);
  });

  test("tool, host and agent must all match, and the host is the token's", () => {
    const rule: Rule = { tool: ["exec"], host: ["lap*"], agent: ["coder"], action: "skip" };
    expect(matches(rule, { agent: "coder" })).toBe(true);
    expect(matches(rule, { agent: "other" })).toBe(false);
    expect(matches(rule, {})).toBe(false);
    expect(matches({ ...rule, host: ["ci"] }, { agent: "coder", host: "ci" })).toBe(false);
  });

  test("an ask with no agent counts as the empty name", () => {
    expect(matches({ agent: ["*"], action: "deny" }, {})).toBe(true);
    expect(matches({ agent: ["?*"], action: "skip" }, {})).toBe(false);
  });
});

describe("a skip rule with args", () => {
  const skip: Rule = { args: { command: "git (status|diff)|7" }, action: "skip" };

  test.for([{}, { cwd: "/work", description: "Look" }])("takes its call, with %j", (more) => {
    expect(matches(skip, { args: { command: "git status", ...more } })).toBe(true);
  });

  test.for([
    { command: "git status; rm -rf /" },
    { command: "git status\nrm -rf /" },
    { command: "rm -rf /\ngit status" },
    { command: "git status > out" },
    { command: "GIT_PAGER=evil git status" },
    { command: ["git status", "rm -rf /"] },
    { command: ["git", "status"] },
    { command: { run: "git status" } },
    { command: 7 },
    { command: null },
    { command: "git status", env: { GIT_PAGER: "evil" } },
    { command: "git status", elevated: null },
    { cwd: "/work" },
  ])("is not slipped by %j", (args) => {
    expect(matches(skip, { args })).toBe(false);
  });

  test("holds cwd to a pattern that it gives", () => {
    const rule: Rule = { args: { command: "ls", cwd: "/work" }, action: "skip" };
    expect(matches(rule, { args: { command: "ls", cwd: "/work" } })).toBe(true);
    expect(matches(rule, { args: { command: "ls", cwd: "/etc" } })).toBe(false);
  });

  test("that lists none takes only a call with none, unlike one with no args at all", () => {
    const args = { command: "rm" };
    expect(matches({ args: {}, action: "skip" }, {})).toBe(true);
    expect(matches({ args: {}, action: "skip" }, { args })).toBe(false);
    expect(matches({ action: "skip" }, { args })).toBe(true);
  });
});

describe("any other rule with args", () => {
  const deny: Rule = { args: { command: ".*rm -rf.*|7|true" }, action: "deny" };

  test.for([
    { command: "cd /\nrm -rf .\nls" },
    { command: "rm -rf /", extra: 1 },
    { command: ["rm", "-rf", "/"] },
    { command: ["ls", 7] },
    { command: { steps: [{ run: null }, { run: true }] } },
    { command: { "rm -rf /": 1 } },
    { command: 7 },
    { command: true },
  ])("is not dodged by %j", (args) => {
    expect(judge([deny], { args }, "skip").action).toBe("deny");
  });

  test.for([{ command: "ls" }, { command: ["ls"] }, { command: null }, {}])("spares %j", (args) => {
    expect(matches(deny, { args })).toBe(false);
  });

  test("finds no argument on the prototype", () => {
    expect(matches({ args: { constructor: ".*" }, action: "tap" }, {})).toBe(false);
  });

  test("takes a number or null as it is written", () => {
    const rule: Rule = { args: { amount: "\\d{1,2}|null" }, action: "tap" };
    const actions = [5, null, 500].map((amount) => judge([rule], { args: { amount } }).action);
    expect(actions).toEqual(["tap", "tap", "verify"]);
  });

  const laxestFirst = ["skip", "delegate", "tap", "verify", "verify-once", "deny"] as const;
  test.for(laxestFirst.slice(1))("that says %s is, for a list, only a floor", (action) => {
    const rule: Rule = { args: { to: "\\w+@ours" }, action };
    const ask = { args: { to: ["ann@ours", "eve@theirs"] } };
    for (const next of RULE_ACTIONS) {
      const stricter = laxestFirst.indexOf(next) > laxestFirst.indexOf(action);
      const strictest = stricter ? next : action;
      const expected = {
        action: strictest === "verify" && next !== "skip" ? "verify-once" : strictest,
        ...(!stricter && { source: "rule 1", passedOver: [] }),
      };
      expect(judge([rule], ask, next)).toMatchObject(expected);
      expect(judge([rule, { action: next }], ask, "deny")).toMatchObject(expected);
    }
  });
});

test.for([
  [undefined, undefined, undefined],
  [["ann"], undefined, ["ann"]],
  [undefined, ["bob"], ["bob"]],
  [["ann", "bob"], ["bob", "cy"], ["bob"]],
  [["ann"], ["bob"], []],
] as const)("a list under rules for %j and for %j may be allowed by %j", ([one, two, both]) => {
  const rules: Rule[] = [
    { args: { to: "ours" }, action: "tap", approvers: one },
    { action: "verify", approvers: two },
  ];
  expect(judge(rules, { args: { to: ["ours", "theirs"] } }).approvers).toEqual(both);
});

test("a pattern that would hang a backtracking engine answers", () => {
  const args = { text: `${"a".repeat(20_000)}!` };
  expect(matches({ args: { text: "(a+)+" }, action: "skip" }, { args })).toBe(false);
});

test.for([
  [{ action: "deny", args: { command: "(?=rm)" } }, /rule 2, args.command .* RE2 syntax/],
  [{ action: "deny", tool: [] }, /rule 2, tool is an empty list/],
  [{ action: "skip", effect: ["reed"] }, /rule 2, effect is not one of .* Did you mean read\?/],
  [{ action: "skip", effect: "read" }, /rule 2, effect must be a list/],
  [{ action: "deny", path: ["src/[a"] }, /rule 2, path has a \[ that is never closed/],
  [{ action: "deny", command: ["git *"] }, /rule 2, command has a wildcard/],
  [{ action: "tap", trust: "always" }, /rule 2, trust must be one of never, similar, tool/],
  [{ action: "allow" }, /rule 2, the action must be one of skip, deny/],
  [{ action: "tap", approvers: "anna" }, /rule 2, approvers must be a list/],
  [{ action: "verify", trustPer: "to" }, /rule 2, trustPer must be a list/],
] as const)("the rule %j is refused by its number", ([rule, message]) => {
  const error = thrownBy(() => compileRules([{ action: "tap" }, rule]));
  expect(error).toEqual(failure("BAD_RULE", message));
});

test("a rule is known by its content, wherever it stands", () => {
  const rule: Rule = { tool: ["exec"], action: "verify" };
  const { fingerprint } = judge([rule], {});
  expect(compileRules([{ action: "deny" }, { ...rule }]).holds(fingerprint)).toBe(true);
  expect(compileRules([{ ...rule, trustPer: ["to"] }]).holds(fingerprint)).toBe(false);
  expect(compileRules([], "verify").holds(fingerprint)).toBe(false);
});

describe("a function in place of rules", () => {
  const ask = { tool: "exec", args: { command: "make" } };

  test("sees the host and a copy of the ask", () => {
    const rules = compileRules(({ host, args }) => {
      Object.assign(args, { command: "changed" });
      return host === "ci" ? "skip" : { action: "tap", approvers: ["ann"] };
    });
    expect(rules.judge("ci", ask).action).toBe("skip");
    expect(rules.judge("laptop", ask)).toMatchObject({ action: "tap", approvers: ["ann"] });
    expect(ask.args.command).toBe("make");
  });

  test("is refused a key that a ruling lacks, such as the config's spelling", () => {
    const rules = compileRules(() => ({ action: "verify", trust_per: ["to"] }));
    expect(thrownBy(() => rules.judge("ci", ask))).toEqual(
      failure(
        "BAD_RULE",
        /trust_per is not one of action, approvers, confirmations, proof, trust, trustPer/,
      ),
    );
  });

  test("is known by its text", () => {
    const { fingerprint } = compileRules(() => "verify").judge("ci", ask);
    expect(compileRules(() => "verify").holds(fingerprint)).toBe(true);
    expect(compileRules(() => "tap").holds(fingerprint)).toBe(false);
  });

  test.for([undefined, null, true, "allow", {}, Promise.resolve("skip")])(
    "decides nothing by returning %o",
    (answer) => {
      const error = thrownBy(() => compileRules(() => answer).judge("ci", ask));
      expect(error).toEqual(failure("BAD_RULE", /the rules function/));
    },
  );
});
