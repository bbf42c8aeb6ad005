import { createReadStream } from "node:fs";
import {
  CountersignError,
  type Json,
  messageOf,
  parseExactJson,
  readAtMost,
} from "@countersign/call";

/** The most that `limits.ask_bytes` and `limits.ask_depth` can be. The gate holds its own limits. */
const MAX_MEBIBYTES = 64;
const MAX_DEPTH = 512;

/**
 * The JSON in a file, or on standard input where `file` is absent or `-`.
 * @throws {CountersignError} NO_INPUT, TOO_LARGE, and the codes of `parseExactJson`
 */
export async function readJsonInput(file: string | undefined, example: string): Promise<Json> {
  const fromStdin = file === undefined || file === "-";
  if (fromStdin && process.stdin.isTTY)
    throw new CountersignError("NO_INPUT", `This reads JSON on standard input. Try: ${example}`);
  const source = fromStdin ? process.stdin : createReadStream(file);
  const bytes = await readAtMost(source, MAX_MEBIBYTES * 2 ** 20).catch((error: unknown) => {
    throw new CountersignError(
      "NO_INPUT",
      `The input cannot be read (${messageOf(error)}). Check its path.`,
    );
  });
  if (!bytes) {
    throw new CountersignError("TOO_LARGE", `The input is over ${MAX_MEBIBYTES} MiB. Send less.`);
  }
  return parseExactJson(bytes, MAX_DEPTH);
}
