import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findFiles } from "../src/replay/lines.ts";
import { RecordReader } from "../src/replay/records.ts";
import { bash, folderOf, jsonLines, replay, replayFolder } from "./replay-support.ts";

/** Recorded from the real agents with a fake model, beside what their hooks were told in that run. */
const FIXTURES = join(import.meta.dirname, "fixtures/transcripts");

async function recordsIn(path, overrides) {
  const reader = new RecordReader(overrides);
  const records = [];
  for (const file of await findFiles([path]))
    records.push(...(await Array.fromAsync(reader.read(file))));
  return records.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
}

const asksIn = async (path, overrides) =>
  (await recordsIn(path, overrides)).flatMap(({ ask }) => ask ?? []);

const hookEvents = (agent) =>
  readFileSync(join(FIXTURES, `${agent}-hook.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const factsOfEvent = ({ tool_name, tool_input, cwd, session_id, agent_id, agent_type }) => [
  tool_name,
  tool_input.command ?? tool_input.file_path,
  cwd,
  session_id,
  agent_id && `${agent_type} sub-agent ${agent_id}`,
];

const factsOfAsk = ({ tool, args, session, requester }) => [
  tool,
  args.command ?? args.file_path,
  args.cwd,
  session,
  requester,
];

const meta = (payload = {}) => ({
  type: "session_meta",
  payload: { id: "t1", cwd: "/home/ada/shop", ...payload },
});
const item = (payload) => ({ type: "response_item", payload });
const functionCall = (name, args, more) =>
  item({ type: "function_call", name, arguments: JSON.stringify(args), ...more });
const script = (input) => item({ type: "custom_tool_call", name: "exec", input });
const codexAsks = (lines, overrides) => asksIn(folderOf({ "a.jsonl": lines }), overrides);

test("Claude Code's transcript gives the calls that its hook was told of", async () => {
  const asks = await asksIn(join(FIXTURES, "claude-code"));
  expect(asks.map(factsOfAsk).toSorted(byJson)).toEqual(
    hookEvents("claude-code").map(factsOfEvent).toSorted(byJson),
  );
  for (const ask of asks)
    expect(ask).toMatchObject({ agent: "claude-code", project: "/home/u/shop", home: "/home/u" });
  expect(asks.find(({ tool }) => tool === "Edit").args.diff).toContain("-one\n+two");
});

test("a sub-agent's file, given alone, has the project of its parent", async () => {
  const [, file] = await findFiles([join(FIXTURES, "claude-code")]);
  expect(await asksIn(file)).toMatchObject([
    { project: "/home/u/shop", args: { cwd: "/home/u/shop/web" } },
  ]);
});

test("Codex's rollout gives the calls that its hook was told of, and names a computed one", async () => {
  const records = await recordsIn(join(FIXTURES, "codex"));
  const [first, patch, ...rest] = records.flatMap(({ ask }) => ask ?? []);
  // The fake model has no patch tool, so Codex refused that call before any hook.
  expect(patch).toMatchObject({
    tool: "apply_patch",
    args: { command: expect.stringContaining("Add File: a.txt") },
  });
  const told = hookEvents("codex").filter(
    (event) => !event.parent_tool_use_id && event.tool_input.command !== "cat a.txt",
  );
  expect([first, ...rest].map(factsOfAsk).toSorted(byJson)).toEqual(
    told.map(factsOfEvent).toSorted(byJson),
  );
  expect(first).toMatchObject({ agent: "codex", project: "/home/ada/shop", home: "/home/ada" });
  expect(rest.find(({ tool }) => tool.startsWith("mcp__"))).not.toHaveProperty("home");
  expect(records.flatMap(({ problem }) => problem ?? [])).toEqual([
    "The arguments of its call to exec_command are missing, or are computed.",
  ]);
});

test("the shell tools of older versions of Codex are Bash too", async () => {
  const asks = await codexAsks([
    meta(),
    functionCall("shell", { command: ["bash", "-lc", "ls | wc"], workdir: "/srv" }),
    functionCall("shell", { command: ["rg", "two words"] }),
    functionCall("shell", { command: ["apply_patch", "PATCH"] }),
    functionCall("shell_command", { command: "pwd", workdir: "web" }),
    item({ type: "local_shell_call", action: { command: ["id"], working_directory: "/tmp" } }),
    functionCall("mcp__docs__search", { q: "a" }),
  ]);
  expect(asks.map(({ tool, args }) => [tool, args.command, args.cwd])).toEqual([
    ["Bash", "ls | wc", "/srv"],
    ["Bash", "rg 'two words'", "/home/ada/shop"],
    ["apply_patch", "PATCH", "/home/ada/shop"],
    ["Bash", "pwd", "/home/ada/shop/web"],
    ["Bash", "id", "/tmp"],
    ["mcp__docs__search", undefined, "/home/ada/shop"],
  ]);
});

test("the calls that a Codex script spells out are read, and none from its strings", async () => {
  const asks = await codexAsks([
    meta(),
    script(String.raw`// tools.exec_command({cmd: "no"})
      const patch = "a\nb";
      await Promise.all([tools.apply_patch(patch), tools.exec_command({ cmd: 'echo \'\u00e9)\'', })]);
      text("tools.exec_command({cmd: 'no'})");
      await tools.exec_command({ cmd: "rm " + name });
      await tools.mcp__docs__search({ q: ["a"] });`),
  ]);
  expect(asks.map(({ tool, args }) => [tool, args.command ?? args.q])).toEqual([
    ["apply_patch", "a\nb"],
    ["Bash", "echo 'é)'"],
    ["mcp__docs__search", ["a"]],
  ]);
});

test("a resumed Codex session keeps its project, and the next session in the stream has its own", async () => {
  const ls = functionCall("exec_command", { cmd: "ls" });
  const asks = await codexAsks([
    meta(),
    meta({ cwd: "/home/ada/other" }),
    { type: "turn_context", payload: { cwd: "/home/ada/other" } },
    ls,
    meta({ id: "t2", cwd: "/srv/app" }),
    ls,
  ]);
  expect(asks).toMatchObject([
    { session: "t1", project: "/home/ada/shop", args: { cwd: "/home/ada/other" } },
    { session: "t2", project: "/srv/app", home: homedir() },
  ]);
  expect(await codexAsks([meta(), ls], { home: "/data/ada" })).toMatchObject([
    { home: "/data/ada" },
  ]);
});

test("a call that a resumed session's file repeats counts once", async () => {
  const run = (cmd) => functionCall("exec_command", { cmd }, { call_id: "call_1" });
  const report = await replayFolder({
    "a.jsonl": [meta(), run("ls")],
    "b/c.jsonl": [meta({ id: "t2" }), run("ls"), run("pwd")],
  });
  expect(report).toMatchObject({ files: 2, calls: 2, repeated: 1 });
});

test("an ask's other fields are ignored, and a cwd beside it is its folder", async () => {
  const lines = [
    bash("cat id_rsa", { cwd: "/home/ada/.ssh", label: "ask", type: "call" }),
    bash("cat a.txt", { cwd: "/home/ada/shop", label: "pass" }),
  ];
  expect(await replay(lines)).toMatchObject({
    calls: 2,
    skipped: 1,
    alwaysAsk: [{ effects: ["secret"] }],
  });
});

test("a byte order mark, CRLF, blank lines and a line separator in a string change nothing", async () => {
  const lines = [bash("ls"), bash("python a.py", { reason: "a\u2028b" })];
  const saved = `\uFEFF${jsonLines(lines).replaceAll("\n", "\r\n \r\n").trimEnd()}`;
  const clean = await replay(lines);
  expect(clean).toMatchObject({ calls: 2, unreadableLines: 0 });
  expect(await replay(saved)).toEqual(clean);
});

test("each line that cannot be read is counted, the first ten are named, and the rest is replayed", async () => {
  const content = Buffer.concat([
    Buffer.from('{"tool":\n\n{"args":{}}\n{"tool":"x","args":{},"home":"~"}\n'),
    Buffer.from([0xff, 0x0a]),
    Buffer.from("[]\n".repeat(20) + jsonLines([bash("ls")])),
  ]);
  const { problems, ...report } = await replay(content);
  expect(report).toMatchObject({ calls: 1, unreadableLines: 24 });
  expect(problems).toHaveLength(10);
  expect(problems.slice(0, 4).map(({ line, problem }) => [line, problem])).toEqual([
    [1, "It is not one whole JSON object."],
    [3, expect.stringContaining("tool is missing")],
    [4, expect.stringContaining("home must be an absolute path")],
    [5, expect.stringContaining("not UTF-8")],
  ]);
});

test("a date that could be read two ways, and a JSON array, are each named", async () => {
  const dated = ["01/02/2026", "yesterday", "2026-02-01"].map((at) => bash("ls", { at }));
  const { calls, problems } = await replay([...dated, [bash("ls")]]);
  expect([calls, ...problems.map(({ problem }) => problem)]).toEqual([
    1,
    expect.stringContaining("at must be"),
    expect.stringContaining("at must be"),
    expect.stringContaining("history --jsonl"),
  ]);
});

function byJson(a, b) {
  return JSON.stringify(a).localeCompare(JSON.stringify(b));
}
