import { readFileSync, writeFileSync } from "node:fs";
import { checkHooks } from "../src/index.ts";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sandbox } from "../../../test/support/gate.ts";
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
  ["has lost its script", (line) => line.replace("main.ts", "gone.ts"), /blocks every call.*gone/],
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

test("where Codex cannot be asked about its trust, that is a problem", async () => {
  const own = sandbox({ env: { PATH: "" } });
  expect(await checkHooks(own)).toEqual([]);
  await install(own, "codex");
  expect(await checkHooks({ cwd: own.cwd, env: { ...own.env, PATH: own.cwd } })).toMatchObject([
    { host: "codex", problems: [expect.stringMatching(/could not be asked/)] },
  ]);
});
