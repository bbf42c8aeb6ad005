// What every part needs in talking to another program.
import { CountersignError, type ErrorCode } from "./errors.ts";
import { isJsonObject } from "./json.ts";

/** The whole stream, or `undefined` as soon as it has passed `maxBytes`. */
export async function readAtMost(
  stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.byteLength;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The value, or `undefined` for text that is not JSON. A call's own JSON takes `parseExactJson`. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The error in a gate's `{"error": {code, message}}`. A newer gate may send a code that is not listed. */
export function errorIn(body: unknown): CountersignError | undefined {
  const { code, message } = isJsonObject(body) && isJsonObject(body["error"]) ? body["error"] : {};
  if (typeof code !== "string" || typeof message !== "string") return undefined;
  return new CountersignError(code as ErrorCode, message);
}

/** How long to wait after this many failures in a row: twice as long each time, up to a limit. */
export function exponentialBackoffMs(failures: number, firstMs: number, longestMs: number): number {
  return Math.min(firstMs * 2 ** (failures - 1), longestMs);
}
