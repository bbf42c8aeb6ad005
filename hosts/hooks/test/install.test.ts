import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { saveConnection } from "@countersign/client";
import { expect, test } from "vitest";
import { scriptedGate } from "../../../packages/client/test/scripted-gate.ts";
import { MAIN, sandbox } from "../../../test/support/gate.ts";
import { ALLOWED, install, runLine, settingsFile } from "../../../test/support/hooks.ts";
import { openTerminal } from "../../../test/support/terminal.ts";

const THEIRS = `{
\t"env": { "API_KEY": "sk-private", "2": "two", "1": "\\u00e9" },
\t"hooks": {
\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }],
\t\t"PreToolUse": [
\t\t\t{
\t\t\t\t"matcher": "Bash",
\t\t\t\t"hooks": [
\t\t\t\t\t{
\t\t\t\t\t\t"type": "command",
\t\t\t\t\t\t"command": "lint"
\t\t\t\t\t}
\t\t\t\t]
\t\t\t}
\t\t]
\t},
\t"permissions": { "allow": ["Read", "Glob"], "limit": 1.50 }
}
`;

function withSettings(host, text) {
  const box = sandbox();
  const file = settingsFile(box, host);
  mkdirSync(dirname(file));
  if (text !== undefined) writeFileSync(file, text);
  return { box, file, read: () => readFileSync(file, "utf8") };
}

test("Codex gets hooks that fail closed, and its user is told to trust them", async () => {
  const box = sandbox();
  const { status, stdout } = await box.cli(["install", "codex"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /\+.*"PreToolUse".*Wrote .*no host token.*\/hooks.*runs every tool unasked/s,
  );

  const { hooks } = JSON.parse(readFileSync(settingsFile(box, "codex"), "utf8"));
  expect(Object.keys(hooks)).toEqual(["PreToolUse", "SessionEnd", "Interrupt"]);
  const command = expect.stringMatching(/ hook codex --state \S+ --timeout 86400$/);
  expect(hooks.PreToolUse).toEqual([
    { hooks: [expect.objectContaining({ command, timeout: 86_400, onFailure: "block" })] },
  ]);
  expect(hooks.SessionEnd[0].hooks).toEqual([
    { type: "command", command: expect.any(String), timeout: 3 },
  ]);
});

test.for([
  ["LF", THEIRS],
  ["CRLF", THEIRS.replaceAll("\n", "\r\n")],
  ["no hooks yet", '{\n    "env": { "API_KEY": "sk-private" },\n    "model": "opus"\n}'],
])("a file with %s is installed into once, and given back byte for byte", async ([, text]) => {
  const { box, read } = withSettings("claude-code", text);
  const { stdout } = await box.cli(["install", "claude-code"]);
  expect(stdout).not.toContain("sk-private");
  const installed = read();
  expect(JSON.parse(installed).hooks.PreToolUse.at(-1).hooks[0].onFailure).toBe("block");
  expect(new Set(installed.match(/\r?\n/g))).toEqual(new Set(text.match(/\r?\n/g)));

  expect((await box.cli(["install", " Claude-Code"])).stdout).toContain("already has the hooks");
  expect(read()).toBe(installed);
  await box.cli(["install", "claude-code", "--remove"]);
  expect(read()).toBe(text);
});

test("a byte order mark is dropped, even from a file that has the hooks", async () => {
  const { box, file, read } = withSettings("codex", '\uFEFF{\n\t"description": "Mine"\n}\n');
  await install(box, "codex");
  const installed = read();
  expect(installed).toMatch(/^\{\n\t"description": "Mine"/);
  writeFileSync(file, `\uFEFF${installed}`);
  await install(box, "codex");
  expect(read()).toBe(installed);
});

test("installing again replaces our hook in its place, and one that was written by hand", async () => {
  const groups = ["countersign hook codex", "lint"].map((command) => ({
    hooks: [{ type: "command", command }],
  }));
  const { box, read } = withSettings("codex", JSON.stringify({ hooks: { PreToolUse: groups } }));
  const commands = () => JSON.parse(read()).hooks.PreToolUse.map(({ hooks }) => hooks[0].command);
  await install(box, "codex", "--practice");
  expect(commands()).toEqual([expect.stringContaining("--practice"), "lint"]);
  await install(box, "codex");
  expect(commands()).toEqual([expect.not.stringContaining("--practice"), "lint"]);
});

test("a dry run, and removing what is not there, write nothing", async () => {
  const { box, file } = withSettings("codex");
  const { stdout } = await box.cli(["install", "codex", "--dry-run"]);
  expect(stdout).toMatch(/\+.*"onFailure": "block".*Nothing was written/s);
  expect(await box.cli(["install", "codex", "--remove"])).toMatchObject({ status: 0 });
  expect(existsSync(file)).toBe(false);
});

test.for([
  ["n", 1, false],
  ["y", 0, true],
])("in a terminal the change is shown first, and %s answers", async ([key, status, written]) => {
  const { box, file } = withSettings("claude-code");
  const terminal = openTerminal([MAIN, "install", "claude-code"], { ...box, rows: 160 });
  await terminal.shows(/"PreToolUse".*Write this to/s);
  expect(existsSync(file)).toBe(false);
  terminal.press(key);
  expect([await terminal.exited, existsSync(file)]).toEqual([status, written]);
});

test.for([
  ['{\n  "model": "opus",\n}', /not valid JSON \(line 3/],
  ['\uFEFF{\n  // Mine\n  "model": "opus"\n}', /line 2 has a comment/],
  ['{\n  "model": opus\n}', /not valid JSON \(line 2\)/],
  ['{"hooks": []}', /`hooks` must be an object/],
  ['{"hooks": {"PreToolUse": {}}}', /`hooks.PreToolUse` must be a list/],
])("%j is left alone, with the cause named", async ([text, cause]) => {
  const { box, file, read } = withSettings("claude-code", text);
  const { status, stderr } = await box.cli(["install", "claude-code"]);
  expect([status, read()]).toEqual([1, text]);
  expect(stderr).toMatch(cause);
  expect(stderr).toContain(file);
});

test("a linked file stays a link, and keeps its mode", async () => {
  const { box, file } = withSettings("codex");
  const target = join(box.home, "dotfile.json");
  writeFileSync(target, "");
  chmodSync(target, 0o640);
  symlinkSync(target, file);
  await install(box, "codex");
  expect([lstatSync(file).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFileSync(target, "utf8")).toContain("PreToolUse");
});

test.for([
  ["file", ".codex/hooks.json", "../dotfiles/codex/hooks.json"],
  ["folder", ".codex", "dotfiles/codex"],
])("a linked %s whose target does not exist yet stays a link", async ([, name, target]) => {
  const box = sandbox();
  const link = join(box.home, name);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(target, link);
  await install(box, "codex");
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(box.home, "dotfiles/codex/hooks.json"), "utf8")).toContain("PreToolUse");
});

test("the hook finds an oddly named state folder from any folder, with no PATH", async () => {
  const gate = await scriptedGate(({ verdict }) => verdict());
  const box = sandbox();
  const state = `it's "my" $HOME 状态`;
  const outsideHome = join(sandbox().cwd, state);
  for (const [given, env] of [
    [state, { HOME: box.home }],
    [outsideHome, {}],
  ]) {
    saveConnection(resolve(box.cwd, given), gate.connection);
    const { PreToolUse } = await install(box, "codex", "--state", given);
    expect(await runLine({ cwd: box.home, env }, PreToolUse)).toEqual(ALLOWED);
  }
});
