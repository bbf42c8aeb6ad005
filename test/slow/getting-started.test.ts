import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { telegramForTest } from "../../adapters/telegram/test/fake-port.ts";
import { runLine, settingsFile, toolEvent } from "../support/hooks.ts";
import { KEYS, openTerminal } from "../support/terminal.ts";
import { newFolder, run, shellWith } from "./install-support.ts";
import { packedTarball } from "./support/pack.ts";

let home, bin;
beforeAll(async () => {
  home = newFolder();
  const prefix = join(home, "global");
  const words = ["install", "--global", "--prefix", prefix, await packedTarball()];
  await run("npm", words, { cwd: home, env: shellWith() });
  bin = join(prefix, "bin/countersign");
});
afterAll(() => rmSync(home, { recursive: true }));

test("from an empty folder, through install, init and serve, to an approval on Telegram", async () => {
  const telegram = await telegramForTest();
  const owner = telegram.person({ started: false });
  const PATH = [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);
  const place = { home, cwd: join(home, "gate"), env: { HOME: home, PATH } };
  mkdirSync(place.cwd);
  const terminal = (...words) =>
    openTerminal([bin, ...words], { ...place, columns: 120, rows: 70 });
  const countersign = (...words) => run(bin, words, place);

  const init = terminal("init", "--api-root", telegram.apiRoot);
  for (const [question, answer] of [
    ["Whose calls", ""],
    ["take to allow", KEYS.down + KEYS.down],
    ["cards go", KEYS.down],
    ["The bot's token", telegram.token],
  ]) {
    await init.shows(question);
    init.press(answer, KEYS.enter);
  }
  await init.shows(/ \d{4} \d{4}\n/);
  owner.say(/ (\d{4} \d{4})\n/.exec(init.text())[1]);
  expect(await init.exited).toBe(0);
  expect(init.text()).toMatch(/countersign serve[^]*countersign install claude-code/);

  await terminal("serve", "--port", "0").shows("listening at");
  const hello = countersign("run", "--", "echo", "hello");
  await owner.tap(await owner.chat.waitFor("echo hello"), "Allow once");
  expect((await hello).stdout).toBe("hello\n");

  const install = terminal("install", "claude-code");
  await install.shows("Write this to");
  install.press(KEYS.enter);
  expect(await install.exited).toBe(0);
  const { stdout } = await countersign("doctor");
  expect(stdout).toMatch(/^ok +Telegram: Connected as[^]*^ok +Claude Code hook: Ran/m);

  const { hooks } = JSON.parse(readFileSync(settingsFile(place, "claude-code"), "utf8"));
  const hook = (event) => runLine(place, hooks.PreToolUse[0].hooks[0].command, toolEvent(event));
  const read = { tool_name: "Read", tool_input: { file_path: "/work/notes.md" } };
  expect(await hook(read)).toMatchObject({ status: 0 });
  const push = hook({ tool_input: { command: "git push" } });
  await owner.tap(await owner.chat.waitFor("git push"), "Deny");
  expect(await push).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Denied by owner"),
  });
});
