import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { createProgram, defineCommand } from "@countersign/cli";
import { beforeAll, expect, test } from "vitest";
import { CHANNELS } from "../../adapters/index.ts";
import { createRoutes } from "../../adapters/webchat/src/routes.ts";
import manifest from "../../package.json" with { type: "json" };
import { configSchema } from "../../packages/server/src/config/schema.ts";
import { createApp } from "../../packages/server/src/http/app.ts";
import { LIBRARY } from "../../scripts/build/library.ts";
import { sandbox } from "../support/gate.ts";
import { libraryTypes } from "./types.ts";

const ROOT = join(import.meta.dirname, "../..");
const importName = (entry) => manifest.name + (entry === "index" ? "" : `/${entry}`);

let types;
beforeAll(async () => void (types = await libraryTypes()));

async function commands() {
  const program = createProgram();
  for (const command of program.commands) await defineCommand(command);
  return usageOf(program, []);
}

function usageOf(command, above) {
  const path = [...above, [command.name(), ...command.aliases()].join("|")];
  const choices = ({ argChoices }) => (argChoices ? ` (${argChoices.join("|")})` : "");
  const operands = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? "..." : "") + choices(argument);
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return [
    [...path, ...operands].join(" "),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((option) => `  ${option.flags}${choices(option)}`),
    ...command.commands.flatMap((below) => usageOf(below, path)),
  ];
}

function keysOf({ def }, path) {
  switch (def.type) {
    case "object":
      return Object.entries(def.shape).flatMap(([key, value]) => keysOf(value, [...path, key]));
    case "pipe":
      return keysOf(def.in.def.type === "transform" ? def.out : def.in, path);
    case "array":
      return keysOf(def.element, path.with(-1, `${path.at(-1)}[]`));
    case "record":
      return keysOf(def.valueType, [...path, "NAME"]);
    case "enum":
      return [`${path.join(".")} = ${Object.values(def.entries).join(" | ")}`];
    default:
      return def.innerType ? keysOf(def.innerType, path) : [path.join(".")];
  }
}

function routes() {
  const all = [createApp({ practice: {} }), createRoutes({ locale: "en" })]
    .flatMap((app) => app.routes)
    .concat(CHANNELS.flatMap((channel) => channel.routes ?? []))
    .filter(({ method }) => method !== "ALL")
    .map(({ method, path }) => `${method} ${path.replaceAll(/\{[^/]*\}/g, "")}`);
  return [...new Set(all)].toSorted();
}

async function tables() {
  const box = sandbox();
  await box.token("host", "first");

  using db = new DatabaseSync(join(box.state, "ledger.sqlite"), { readOnly: true });
  const columns = db.prepare(
    `SELECT t.name || '.' || c.name || ' ' || c.type AS line
     FROM sqlite_schema t, pragma_table_info(t.name) c
     WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid`,
  );
  return columns.all().map(({ line }) => line);
}

test("the public surface is the recorded one (to change it: npm test -- surface.test --update)", async () => {
  const sections = {
    Exports: Object.entries(types.exported).flatMap(([entry, names]) => [
      importName(entry),
      ...names.map((name) => `  ${name}`),
    ]),
    Types: types.declarations,
    Commands: await commands(),
    "Config keys": keysOf(configSchema, []).toSorted(),
    Routes: routes(),
    Tables: await tables(),
  };
  const text = Object.entries(sections).map(
    ([title, lines]) => `# ${title}\n\n${lines.join("\n")}\n`,
  );
  await expect(text.join("\n")).toMatchFileSnapshot("surface.txt");
});

test("package.json exports exactly what the build makes", () => {
  const built = Object.keys(LIBRARY).map((entry) => [
    importName(entry).replace(manifest.name, "."),
    `./dist/${entry}.js`,
  ]);
  expect(manifest.exports).toEqual({
    ...Object.fromEntries(built),
    "./package.json": "./package.json",
  });
});

test("the manual names every function, class and constant that the library exports", () => {
  const manual = globSync(join(ROOT, "docs/**/*.md")).map((file) => readFileSync(file, "utf8"));
  const values = Object.values(types.exported)
    .flat()
    .filter((name) => !name.startsWith("type "));
  expect(values).toContain("startGate");
  const isNamed = (name) =>
    manual.some((page) => new RegExp(`\`${name}[\`(]|\\b${name}\\(`).test(page));
  expect(values.filter((name) => !isNamed(name))).toEqual([]);
});
