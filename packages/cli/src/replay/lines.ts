// Finds the files to replay, and reads each as JSON lines.
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, normalize } from "node:path";
import {
  CountersignError,
  isJsonObject,
  type JsonObject,
  messageOf,
  tryParseJson,
} from "@countersign/call";

export const STDIN = "-";

/** A transcript's line can hold a whole image. */
const MAX_LINE_MEBIBYTES = 64;
const LINE_FEED = 0x0a;
/** Each line is decoded by itself, which also drops a byte order mark. */
const UTF_8 = new TextDecoder("utf-8", { fatal: true });

/** Why something cannot be read, as a sentence. */
export interface Problem {
  readonly problem: string;
}

export type Line = { readonly line: number } & ({ readonly fields: JsonObject } | Problem);

/**
 * Each file once. A folder stands for its `.jsonl` files, at any depth.
 * @throws {CountersignError} NO_INPUT
 */
export async function findFiles(given: readonly string[]): Promise<string[]> {
  const found = await Promise.all(given.map(filesAt));
  return [...new Set(found.flat())];
}

async function filesAt(path: string): Promise<string[]> {
  if (path === STDIN) return [path];
  const refuse = (error: unknown): never => {
    const hint = path.startsWith("~") ? 'Only a shell expands "~".' : "Check its path.";
    throw new CountersignError("NO_INPUT", `${path} cannot be read (${messageOf(error)}). ${hint}`);
  };
  if (!(await stat(path).catch(refuse)).isDirectory()) return [normalize(path)];
  const entries = await readdir(path, { recursive: true, withFileTypes: true }).catch(refuse);
  const files = entries
    .filter((entry) => !entry.isDirectory() && /\.jsonl$/i.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  if (files.length > 0) return files.toSorted();
  throw new CountersignError("NO_INPUT", `${path} holds no .jsonl file. Name the files to replay.`);
}

/** Blank lines are counted and left out. A file that fails part of the way ends with a problem. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  let line = 0;
  try {
    for await (const bytes of split(file === STDIN ? process.stdin : createReadStream(file))) {
      line += 1;
      const parsed = parseLine(bytes);
      if (parsed) yield { line, ...parsed };
    }
  } catch (error) {
    yield {
      line: line + 1,
      problem: `The file cannot be read from here on (${messageOf(error)}).`,
    };
  }
}

/** `readline` would hold a line of any length, and end one at a U+2028 inside a string. */
async function* split(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer | "too long"> {
  let pieces: Buffer[] = [];
  let length = 0;
  const isTooLong = (): boolean => length > MAX_LINE_MEBIBYTES * 2 ** 20;
  const add = (piece: Buffer): void => {
    length += piece.length;
    if (!isTooLong()) pieces.push(piece);
  };
  const finish = (): Buffer | "too long" => {
    const whole = isTooLong() ? "too long" : Buffer.concat(pieces);
    [pieces, length] = [[], 0];
    return whole;
  };
  for await (const chunk of source) {
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      add(chunk.subarray(start, end));
      yield finish();
    }
    add(chunk.subarray(start));
  }
  yield finish();
}

function parseLine(bytes: Buffer | "too long"): { fields: JsonObject } | Problem | undefined {
  if (bytes === "too long") return { problem: `It is over ${MAX_LINE_MEBIBYTES} MiB.` };
  let text: string;
  try {
    text = UTF_8.decode(bytes).trim();
  } catch {
    return { problem: "It is not UTF-8 text. Save the file as UTF-8." };
  }
  if (text === "") return undefined;
  const fields = tryParseJson(text);
  if (isJsonObject(fields)) return { fields };
  return {
    problem: text.startsWith("[")
      ? "It begins a JSON array. Give one object on each line, as `history --jsonl` prints."
      : "It is not one whole JSON object.",
  };
}
