import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { checkHooks } from "../src/index.ts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MAIN, sandbox } from "../../../test/support/gate.ts";
import { install, settingsFile } from "../../../test/support/hooks.ts";

let box, file, installed, cleanUp;
beforeAll(async () => {
  box = sandbox({ onEnd: (end) => (cleanUp = end) });
  await install(box, "claude-code");
  file = settingsFile(box, "claude-code");
  installed = readFileSync(file, "utf8");
});
afterAll(() => cleanUp());

async function problemsAfter(edit) {
  const settings = JSON.parse(installed);
  const [group] = settings.hooks.PreToolUse;
  edit({ settings, group, hook: group.hooks[0] });
  writeFileSync(file, JSON.stringify(settings));
  const reports = await checkHooks(box);
  expect(reports).toMatchObject([{ host: "claude-code", file }]);
  return reports[0].problems.join("\n");
}

test("a hook as it was installed has no problem", async () => {
  expect(await problemsAfter(() => {})).toBe("");
});

test.for([
  [
    "hides its status",
    (line) => `(${line}) >/dev/null || true`,
    /NOT block a call that was denied/,
  ],
  ["hides its reason", (line) => `${line} 2>/dev/null`, /NOT block a call that was denied/],
  [
    "has lost its script",
    (line) => line.replace(basename(MAIN), "gone"),
    /blocks every call.*gone/,
  ],
  ["does nothing", (line) => `true # ${line}`, /NOT block any call/],
  ["has no cover", (line) => `${line.split("' sh ")[1]} # countersign hook `, /if it crashed/],
])("a hook that %s is found out by running it", async ([, change, problem]) => {
  expect(await problemsAfter(({ hook }) => (hook.command = change(hook.command)))).toMatch(problem);
});

test("each setting that lets a tool past the hook is named", async () => {
  const problems = await problemsAfter(({ settings, group, hook }) => {
    Object.assign(hook, { timeout: 60, onFailure: undefined, async: true });
    group.matcher = "Bash";
    settings.disableAllHooks = true;
    delete settings.hooks.SessionEnd;
  });
  expect(problems).toMatch(/matcher.*background.*onFailure.*60 seconds.*SessionEnd.*disableAll/s);
});

test("an entry from before skills and prompts were gated is named with what it lacks", async () => {
  const problems = await problemsAfter(({ settings }) => {
    const { PreToolUse, SessionEnd } = settings.hooks;
    settings.hooks = { PreToolUse, SessionEnd };
  });
  expect(problems.split("\n")).toEqual([
    expect.stringMatching(/no PreSkillShellCommand hook.*run unasked.*install claude-code/),
    expect.stringMatching(/no PermissionRequest hook/),
    expect.stringMatching(/no PostToolUse hook/),
    expect.stringMatching(/no PostToolUseFailure hook/),
  ]);
});

test("the hooks for skills and prompts are held to the same as the one for tools", async () => {
  const problems = await problemsAfter(({ settings: { hooks } }) => {
    const { command } = hooks.PreToolUse[0].hooks[0];
    Object.assign(hooks.PermissionRequest[0].hooks[0], { command, onFailure: undefined });
    const [skill] = hooks.PreSkillShellCommand[0].hooks;
    skill.command = `(${skill.command}) >/dev/null || true`;
  });
  expect(problems).toMatch(
    /PermissionRequest hook lacks "onFailure".*PreSkillShellCommand hook would NOT block/s,
  );
  expect(problems).toMatch(/PermissionRequest hook would NOT block if it crashed/);
});

test("a key for which Codex would skip the whole file is named by install and by the check", async () => {
  const own = sandbox({ env: { PATH: "" } });
  mkdirSync(dirname(settingsFile(own, "codex")));
  writeFileSync(settingsFile(own, "codex"), '{ "description": "Mine", "version": 1 }');
  const problem = expect.stringMatching(/every tool runs unasked. Remove "version" from/);
  expect(await own.cli(["install", "codex"])).toMatchObject({ status: 1, stdout: problem });
  expect(await checkHooks(own)).toMatchObject([{ problems: [problem] }]);
});

test("where Codex cannot be asked about its trust, that is a problem", async () => {
  const own = sandbox({ env: { PATH: "" } });
  expect(await checkHooks(own)).toEqual([]);
  await install(own, "codex");
  expect(await checkHooks({ cwd: own.cwd, env: { ...own.env, PATH: own.cwd } })).toMatchObject([
    { host: "codex", problems: [expect.stringMatching(/could not be asked/)] },
  ]);
});
