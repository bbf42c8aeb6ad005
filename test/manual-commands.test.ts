import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { format } from "node:util";
import { createProgram } from "@countersign/cli";
import { split } from "shlex";
import { expect, test, vi } from "vitest";
import { newDevice } from "../packages/passkeys/test/support.ts";
import { verifyReceipt } from "../packages/receipts/src/index.ts";
import { commandLinesIn, DOCS, samplesIn, textOf } from "./manual-pages.ts";
import { sandbox, startGate } from "./support/gate.ts";

const RULES_PAGE = "docs/reference/rules.md";
const SECURITY_PAGE = "docs/reference/security.md";
const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];

/** The real program, which throws where it would exit. `prepare` gets each command once it is defined. */
function program(prepare = (command) => command) {
  const quiet = (command) => command.exitOverride().configureOutput({ writeErr() {} });
  return quiet(createProgram()).hook("preSubcommand", (_, command) => {
    for (const each of everyCommand(command)) prepare(quiet(each));
  });
}

/** Each call of `countersign`, or of the team guide's `gate`, wherever it stands in a line. */
const CALL = /(?:^|[|$] |\$\(|=\S+ )(?:countersign|gate) ((?:'[^']*'|[^|>#)\n])+)/gm;
const calls = DOCS.flatMap((page) => samplesIn(page, "sh", "console")).flatMap(([place, sample]) =>
  [...sample.matchAll(CALL)]
    .map(([, words]) => [words, place])
    .filter(([words]) => words !== '"$@"; }'),
);
const parseOnly = (words) =>
  program((command) => command.action(() => {})).parseAsync(split(words), { from: "user" });

test.each(calls)("the parser takes `%s`, at %s", async (words) => {
  await expect(parseOnly(words)).resolves.toBeDefined();
});

test("the parser refuses a flag that does not exist", async () => {
  await expect(parseOnly("audit verify --keys gate.jwk")).rejects.toThrow("unknown option");
});

/** Runs one command in this process, as if in that home and folder, and returns what it printed. */
async function run({ home, cwd }, words, input) {
  let printed = "";
  const print = (text) => Boolean((printed += text));
  const before = process.cwd();
  using undo = new DisposableStack();
  undo.defer(() => {
    process.chdir(before);
    process.exitCode = undefined;
    vi.unstubAllEnvs();
  });
  process.chdir(cwd);
  for (const name of Object.keys(process.env))
    if (/^(COUNTERSIGN|XDG)_/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", home);
  const stdin = Readable.from([Buffer.from(input)]);
  undo.use(vi.spyOn(process, "stdin", "get").mockReturnValue(stdin));
  undo.use(vi.spyOn(process.stdout, "write").mockImplementation(print));
  undo.use(vi.spyOn(console, "log").mockImplementation((...all) => print(`${format(...all)}\n`)));
  undo.use(vi.spyOn(process.stderr, "write").mockReturnValue(true));
  undo.use(vi.spyOn(console, "error").mockReturnValue());
  await program().parseAsync(words, { from: "user" });
  if (process.exitCode) throw new Error(`${words.join(" ")} failed:\n${printed}`);
  return printed;
}

/** As much of a shell as the samples need: `echo`, pipes, and `> FILE`. */
async function shell(box, line) {
  const [pipeline, file] = line.split(" > ");
  let output = "";
  for (const part of pipeline.split(" | ")) {
    const [name, ...words] = split(part);
    output = name === "echo" ? words.join(" ") : await run(box, words, output);
  }
  if (file) writeFileSync(join(box.cwd, file), output);
  return output;
}

test.each(DOCS.flatMap((page) => samplesIn(page, "console")))(
  "the sample at %s shows what the program prints",
  async (_, sample) => {
    const box = sandbox();
    box.writeConfig(samplesIn(RULES_PAGE, "toml")[0][1]);
    const [, folder = box.cwd, line, shown] = /^(?:\$ cd (.*)\n)?\$ (.*)\n([^]*)/.exec(sample);
    const timeless = (text) => text.replace(/\d\d:\d\d UTC/, "");
    const printed = (await shell(box, line)).replaceAll(box.cwd, folder);
    expect(timeless(printed)).toBe(timeless(shown));
  },
);

test("getting started leads to a passkey and a sign-in, and its rule skips the tests", async () => {
  const page = "docs/guides/getting-started.md";
  const box = sandbox();
  const typed = (start) =>
    shell(
      box,
      commandLinesIn(page).find((line) => line.includes(start)),
    );
  await typed("init --yes");
  expect(await typed("explain")).toContain("It waits for a proof.");

  await box.serve({ practice: false });
  const [invitation] = /http:\S+/.exec(await typed("enroll"));
  expect(await newDevice().open(invitation)).toMatchObject({ status: 200 });
  expect(await typed("tokens link")).toMatch(/http:\S+#/);

  const written = readFileSync(join(box.cwd, "countersign.toml"), "utf8");
  box.writeConfig(written.replace(/^\[\[rules]]/m, `${samplesIn(page, "toml")[0][1]}\n$&`));
  expect(await typed("explain")).toContain("It runs with no card.");
});

test("the security page's commands verify a gate's log, and they and its sample check a receipt", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"', practice: false });
  const call = { tool: "deploy", args: { version: "1.4" } };
  const { id, verdict } = gate.ask(call);
  await gate.allow(await id);
  const { receipt } = await verdict;
  writeFileSync(join(gate.cwd, "receipt.jws"), receipt);
  writeFileSync(join(gate.cwd, "call.json"), JSON.stringify(call));

  const lines = commandLinesIn(SECURITY_PAGE);
  for (const line of lines) await shell(gate, line);
  await expect(shell(gate, lines.at(-1))).rejects.toThrow(/used|before|already/);

  const sample = samplesIn(SECURITY_PAGE, "ts")[0][1].replace(/^import .*/, "");
  const keys = JSON.parse(readFileSync(join(gate.cwd, "gate.jwk"), "utf8"));
  const scope = { verifyReceipt, receipt, keys, ...call.args };
  // oxlint-disable-next-line typescript/no-implied-eval
  const check = new Function(
    ...Object.keys(scope),
    `return (async () => {${sample}; return approval})()`,
  );
  expect(await check(...Object.values(scope))).toBe(await id);
});

test("the team guide's commands make a token for the metrics, and a backup", async () => {
  const gate = await startGate();
  const lines = commandLinesIn("docs/guides/team.md");
  const typed = (start) =>
    shell(
      gate,
      lines.find((line) => line.includes(start)),
    );
  const scrape = await gate.as((await typed("add metrics")).trim()).request("/metrics");
  const real = (await scrape.text()).match(/(?<=^# TYPE countersign_)\w+/gm);
  expect(real.filter((name) => !textOf("docs/guides/team.md").includes(`\`${name}\``))).toEqual([]);

  await typed("backup");
  expect(readFileSync(join(gate.cwd, "monday.sqlite"), "latin1")).toMatch(/^SQLite format/);
});
