import { expect, test } from "vitest";
import { sandbox } from "../../../test/support/gate.ts";
import { SOURCE_MAIN } from "../../../test/support/programs.ts";

/** Prints each module's address as it loads. */
const TRACE = `data:text/javascript,
  import { registerHooks } from "node:module";
  registerHooks({ load: (url, context, next) => (console.error("loaded " + url), next(url, context)) });`;

const SDK = /node_modules\/(grammy|@?matrix[^/]*|qq-guild-bot|@slack|@discordjs|ws|undici)\//;

async function loadedBy(args, input) {
  const box = sandbox();
  box.writeConfig(`otherwise = "tap"\n[telegram]\nchats = [1]`);
  const { stderr } = await box.cli(args, {
    input,
    main: SOURCE_MAIN,
    nodeArgs: ["--import", TRACE],
  });
  return stderr.match(/(?<=^loaded ).*/gm);
}

const sdksIn = (modules) => new Set(modules.flatMap((url) => SDK.exec(url)?.[1] ?? []));

test("a command that reads the config loads no channel's SDK", async () => {
  const modules = await loadedBy(["explain", "--", "ls"]);
  expect(modules).toContainEqual(expect.stringContaining("adapters/telegram/src/definition.ts"));
  expect(sdksIn(modules)).toEqual(new Set());
});

test("a command that needs one channel loads its SDK alone", async () => {
  const ask = JSON.stringify({ tool: "exec", args: { command: "ls" } });
  const modules = await loadedBy(["render", "--channel", "telegram"], ask);
  expect(sdksIn(modules)).toEqual(new Set(["grammy"]));
});

test("`run` loads not even the list of channels", async () => {
  const modules = await loadedBy(["run", "--help"]);
  expect(modules).toContainEqual(expect.stringContaining("commands/run.ts"));
  expect(modules.filter((url) => /\/adapters\/|\/zod\//.test(url))).toEqual([]);
});
