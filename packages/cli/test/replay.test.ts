import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sandbox } from "../../../test/support/gate.ts";
import { bash, call, CAREFUL, jsonLines, replay, replayFolder } from "./replay-support.ts";

const [HOUR, DAY] = [3600, 86_400];
const START = 1_790_000_000;

const cardsWithTrust = async (lines, toml) => (await replay(lines, toml)).cards.withTrust;
const rulesOf = ({ shapes }) => shapes.map(({ rule }) => rule).join("\n");

function boxWith(config = CAREFUL) {
  const box = sandbox();
  box.writeConfig(config);
  return box;
}

test("each call is counted as the gate would answer it", async () => {
  const toml = `${CAREFUL}
    [[rules]]
    command = "git push"
    then = "deny"
    [[rules]]
    tool = "pay"
    then = "tap"
    approvers = "gone"
    [limits]
    ask_bytes = 1000`;
  const lines = [bash("ls"), bash("git push"), call("pay", {}), bash("x".repeat(1000)), bash("x")];
  expect(await replay(lines, toml)).toMatchObject({
    calls: 5,
    skipped: 1,
    denied: 1,
    refused: 2,
    asked: 1,
    cardsPer100: { withoutTrust: 20, withTrust: 20 },
    refusals: [
      { calls: 1, why: "Nobody could allow it: none of its approvers is configured (rule 3)." },
      { calls: 1, why: expect.stringContaining("limits.ask_bytes") },
    ],
  });
});

test("trust covers the same shape in the project's later sessions, and never a grave step", async () => {
  const twice = (command, more) => [bash(command), bash(command, more)];
  expect(await cardsWithTrust(twice("./a.sh", { session: "next" }))).toBe(1);
  expect(await cardsWithTrust(twice("./a.sh", { project: "/home/ada/other" }))).toBe(2);
  expect(await cardsWithTrust(twice("./a.sh", { requester: "a sub-agent" }))).toBe(2);
  expect(await cardsWithTrust(twice("git push"))).toBe(2);
  expect(await cardsWithTrust(twice("./a.sh"), 'otherwise = "tap"')).toBe(2);
});

test("trust ends when it expires, and a session's trust stays in that session", async () => {
  const onDays = (...days) => days.map((day) => bash("./a.sh", { at: START + day * DAY }));
  expect(await cardsWithTrust(onDays(0, 29))).toBe(1);
  expect(await cardsWithTrust(onDays(0, 29, 31, 32))).toBe(2);

  const toml = 'otherwise = "verify"\ntrust = "tool"\ntrust_minutes = 90';
  const pay = (hours, session = "s") =>
    call("pay", { hours }, { at: START + hours * HOUR, session });
  expect(await cardsWithTrust([pay(0), pay(1)], toml)).toBe(1);
  expect(await cardsWithTrust([pay(0), pay(2)], toml)).toBe(2);
  expect(await cardsWithTrust([pay(0), pay(1, "next")], toml)).toBe(2);
});

test("calls are taken in the order that they happened, across files and in the history", async () => {
  // In this order each needs a card. Backwards, the first card would cover both.
  const [first, second] = [bash("./a.sh"), bash("./a.sh && ./b.sh")];
  const files = { "a.jsonl": [{ ...second, at: START + 1 }], "b.jsonl": [{ ...first, at: START }] };
  expect((await replayFolder(files)).cards.withTrust).toBe(2);

  const entry = (seq, more) => ({ seq, at: START * 1000, kind: "ask", host: "laptop", ...more });
  const history = [entry(3, second), { seq: 2, kind: "note", text: "Enrolled." }, entry(1, first)];
  expect(await replay(history)).toMatchObject({
    calls: 2,
    unreadableLines: 0,
    cards: { withTrust: 2 },
  });
});

test("a call keeps its recorded host and agent, unless others are given", async () => {
  const toml = `otherwise = "tap"\n[[rules]]\nhost = "ci"\nagent = "codex"\nthen = "skip"`;
  const lines = [
    bash("x", { host: "ci", agent: "codex" }),
    bash("x", { agent: "codex" }),
    bash("x"),
  ];
  expect((await replay(lines, toml)).skipped).toBe(1);
  expect((await replay(lines, toml, { host: "ci" })).skipped).toBe(2);
  expect((await replay(lines, toml, { host: "ci", agent: "codex" })).skipped).toBe(3);
});

test("the suggested rules, once pasted, quiet their shapes and not the calls beside them", async () => {
  const lines = [
    call("Write", { file_path: "a.txt", content: "" }),
    bash("frob sync"),
    bash("MODE=dev frob 'a.b' \"c\""),
    bash("frob"),
    call("WebFetch", { url: "https://docs.rs/zod" }),
    call("mcp__docs__search", { q: "a" }),
    bash("curl -s https://docs.rs/a"),
    bash("curl -s https://docs.rs/b"),
    bash("npm install zod"),
  ];
  const report = await replay(lines);
  expect(report.shapes.map(({ rule }) => rule.split("\n").slice(1, -1).join("; "))).toEqual([
    String.raw`effect = ["fetch"]; args = { command = 'curl -s https://docs\.rs/\S*' }`,
    'effect = ["edit"]',
    'effect = ["run"]; command = ["frob sync"]',
    String.raw`effect = ["run"]; args = { command = "MODE=dev frob 'a\\.b' \"c\"" }`,
    `effect = ["run"]; args = { command = 'frob' }`,
    String.raw`effect = ["fetch"]; tool = ["WebFetch"]; args = { url = 'https://docs\.rs(/.*)?' }`,
    'effect = ["run"]; tool = ["mcp__docs__search"]',
    `effect = ["install"]; args = { command = 'npm install zod' }`,
  ]);
  const pasted = CAREFUL + rulesOf(report);
  expect(await replay(lines, pasted)).toMatchObject({ skipped: lines.length });

  const others = [
    call("Write", { file_path: "/etc/hosts", content: "" }),
    bash("frob sync; git push"),
    bash("frob other"),
    call("WebFetch", { url: "https://docs.rs.example.org/" }),
    call("mcp__docs__edit", {}),
    bash("curl -s https://docs.rs/$TOKEN"),
    bash("npm install zod other"),
  ];
  expect(await replay(others, pasted)).toMatchObject({ asked: others.length });
});

test("no rule is given that would let a tool such as pay pass with any arguments", async () => {
  const { shapes } = await replay([call("pay", { cents: 5 }), call("mcp__list__frob", {})]);
  expect(shapes.map(({ rule, noRule }) => rule ?? noRule)).toEqual(
    Array(2).fill("a skip would pass it with any arguments"),
  );
});

test("a rule that must go above one of the owner's says so", async () => {
  const toml = `${CAREFUL}\n[[rules]]\neffect = "run"\nthen = "tap"`;
  expect((await replay([bash("frob sync")], toml)).shapes).toMatchObject([{ above: 2 }]);
});

test("the commonest shape is listed however late it starts", async () => {
  const lines = ["a", "a", "b", "c", "d", "d", "d"].map((name) => bash(`frob ${name}`));
  expect((await replay(lines, CAREFUL, { top: 2 })).shapes).toMatchObject([
    { text: "frob d", calls: 3 },
    { text: "frob a", calls: 2 },
  ]);
});

test("grave steps, unread text and inline code are listed with no rule", async () => {
  const lines = [bash("git push"), bash("git push -f"), bash("if ("), call("js", { code: "a()" })];
  const { shapes, alwaysAsk } = await replay(lines);
  expect(shapes).toEqual([]);
  expect(new Set(alwaysAsk.map(({ kind }) => kind))).toEqual(new Set(["grave", "unread", "once"]));
  expect(alwaysAsk[0]).toMatchObject({ text: "git push", effects: ["publish"] });
});

test("text that would have to be masked or escaped, or that widens a rule, gets none", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const lines = [bash(`frob --token ${secret}`), bash("frob '\u202E'"), call("*", {})];
  const report = await replay(lines);
  expect(report.shapes.map(({ rule, noRule }) => rule ?? noRule)).toEqual([
    "it holds a secret",
    "it holds a line break or hidden characters",
    "its name would match other tools too",
  ]);
  expect(JSON.stringify(report)).not.toContain(secret);
});

test("no rule is suggested that the config would refuse", async () => {
  const { shapes } = await replay([call("read_a,b", {}), bash("frob a, b")]);
  expect(shapes.map(({ rule, noRule }) => rule ?? noRule)).toEqual([
    "its name would match other tools too",
    expect.stringContaining("args = { command = 'frob a, b' }"),
  ]);
});

test("a mask in the history is no glob, which could name a file of credentials", async () => {
  const report = await replay([{ seq: 1, kind: "ask", ...bash("./login [masked]") }]);
  expect(report.alwaysAsk).toEqual([]);
  expect(report.shapes).toMatchObject([{ text: "./login [masked]", noRule: "it holds a secret" }]);
});

test("it prints the figures and the rules, names a bad line, and needs no gate, state or World ID", async () => {
  const box = boxWith(CAREFUL.replace('"tap"', '"verify"'));
  const calls = [
    bash("ls"),
    bash("frob sync"),
    bash("frob sync"),
    bash("git push"),
    call("a\u001B[2J\n[[rules]]", {}),
  ];
  expect(await box.cli(["replay", "-"], { input: `${jsonLines(calls)}oops\n` })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(`Standard input, line 6: It is not one whole JSON object.
The config lacks a proof that it needs.`),
    stdout: `5 calls in 1 file: 1 skipped, 0 denied, 0 refused, 4 asked.
1 line could not be read.

Cards for each 100 calls
  without trust   80.0  (4 cards)
  with trust      60.0  (3 cards), if you take the widest trust on every card

The commonest shapes that ask. Read a rule before you add it to your config:

# 2 calls: frob sync
[[rules]]
effect = ["run"]
command = ["frob sync"]
then = "skip"

# 1 call: a⟨U+001B⟩[2J⟨U+000A⟩[[rules]]
# No rule is suggested: it holds a line break or hidden characters.

The commonest steps that have no shape. No skip is suggested for them:

CALLS  WHY             STEP
1      grave: publish  git push
`,
  });
  expect(existsSync(box.state)).toBe(false);
});

test("long input shows progress on standard error, and leaves the JSON whole", async () => {
  const running = boxWith().start(["replay", "--json", "-"], { input: null });
  running.child.stdin.write(jsonLines([bash("ls")]));
  await vi.waitFor(() => expect(running.stderr).toMatch(/^Replayed \d calls? so far/), 20_000);
  running.child.stdin.end();
  expect(JSON.parse((await running.done).stdout)).toMatchObject({ calls: 1, skipped: 1 });
});

test("a file with no calls fails, and says so", async () => {
  const box = boxWith();
  writeFileSync(join(box.cwd, "a.jsonl"), jsonLines([{ type: "summary", summary: "Hello" }]));
  expect(await box.cli(["replay", "a.jsonl"])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/a\.jsonl has no tool calls\.\s+.*There is no call to replay/),
  });
});

test("a call of which the history kept only the start is named, and not judged", async () => {
  const report = await replay([bash("ls", { kind: "ask", seq: 1, cut: { bytes: 90_000 } })]);
  expect(report).toMatchObject({
    calls: 0,
    problems: [{ line: 1, problem: expect.stringContaining("only the start") }],
  });
});
