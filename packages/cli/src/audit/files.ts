// The files that the audit commands take, as people save them.
import { createReadStream } from "node:fs";
import { CountersignError, messageOf, readAtMost, tryParseJson } from "@countersign/call";
import type { KeySet } from "@countersign/receipts";
import { keysIn } from "@countersign/receipts/signed";

const MAX_MEBIBYTES = 2;

/** `-` is standard input. */
export async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 1024 * 1024 });
  } catch (error) {
    // Not its name: people paste a receipt or a key where its file goes.
    const why = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    throw new CountersignError(
      "BAD_FLAGS",
      `${file.length > 100 ? "That file" : file} cannot be read (${why}).`,
    );
  }
}

export async function readText(file: string): Promise<string> {
  const bytes = await readAtMost(chunksOf(file), MAX_MEBIBYTES * 2 ** 20);
  if (bytes) return new TextDecoder().decode(bytes).trim();
  throw new CountersignError(
    "TOO_LARGE",
    `${file} is over ${MAX_MEBIBYTES} MiB, so it is not what belongs there.`,
  );
}

export async function readJson(file: string): Promise<unknown> {
  const text = await readText(file);
  const value = tryParseJson(text);
  if (value !== undefined) return value;
  throw new CountersignError(
    "BAD_FLAGS",
    `${file} is ${text === "" ? "empty" : "not JSON in UTF-8"}.`,
  );
}

export async function readKeys(file: string): Promise<KeySet> {
  const given = (await readJson(file)) as KeySet;
  try {
    return keysIn(given);
  } catch (error) {
    throw new CountersignError("BAD_KEY", `In ${file}: ${messageOf(error)}`);
  }
}
