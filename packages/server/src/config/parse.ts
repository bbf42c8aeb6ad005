import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { CountersignError, messageOf } from "@countersign/call";
import { parse, TomlError } from "smol-toml";
import { lineOf } from "./line-of.ts";
import { type Config, configSchema } from "./schema.ts";

const MAX_PROBLEMS = 10;

/**
 * Checks a config that is already data, in the shape of the file.
 * @throws {CountersignError} BAD_CONFIG, with a line for each problem
 */
export function parseConfig(data: unknown, source?: { file: string; text: string }): Config {
  const result = configSchema.safeParse(data);
  if (result.success)
    return { ...result.data, folder: source ? dirname(source.file) : process.cwd() };
  const problems = result.error.issues.slice(0, MAX_PROBLEMS).map(({ path, message }) => {
    const place = source ? placeIn(source.file, lineOf(source.text, path)) : "In the config";
    return `${place}: ${nameOf(path)} ${message}${/[.?]$/.test(message) ? "" : "."}`;
  });
  throw badConfig(problems.join("\n"));
}

/** @throws {CountersignError} BAD_CONFIG */
export async function readConfig(file: string): Promise<Config> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw badConfig(
      `The config cannot be read (${messageOf(error)}). Check --config, or write one with \`countersign init\`.`,
    );
  });
  const text = decode(bytes, file);
  return parseConfig(parseToml(text, file), { file, text });
}

export function badConfig(message: string): CountersignError {
  return new CountersignError("BAD_CONFIG", message);
}

function decode(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replaceAll(/\r\n?/g, "\n");
  } catch {
    throw badConfig(`${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function parseToml(text: string, file: string): unknown {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the parser's message quotes the file, where a database's password may stand.
    const problem = error.message.split("\n", 1)[0]?.replace("Invalid TOML document: ", "");
    throw badConfig(
      `${placeIn(file, error.line)}: ${problem}.${hintFor(text.split("\n")[error.line - 1] ?? "")}`,
    );
  }
}

function hintFor(line: string): string {
  if (/[“”‘’]/.test(line)) return ' Use straight quotes (") in place of curly ones.';
  if (/[\u00a0\u3000\u200b]/.test(line)) return " It holds an unusual space; type the line again.";
  if (/".*\\/.test(line)) return " Put a pattern or a path with \\ in single quotes.";
  return /=\s*\[?\s*[^\s"'[{]/.test(line) ? " Put text in quotes." : "";
}

function placeIn(file: string, line: number | undefined): string {
  return line === undefined ? file : `${file}, line ${line}`;
}

/** `rules[2].then` counts from 1, as "rule 2" does in a verdict. */
function nameOf(path: readonly PropertyKey[]): string {
  const steps = path.map((step) =>
    typeof step === "number" ? `[${step + 1}]` : `.${String(step).slice(0, 64)}`,
  );
  return steps.join("").slice(1) || "the whole";
}
