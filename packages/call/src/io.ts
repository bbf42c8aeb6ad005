// Talking to another program: its address, its answers, and when to try again.
import { CountersignError, type ErrorCode } from "./errors.ts";
import { isJsonObject } from "./json.ts";

/** The whole stream, or `undefined` as soon as it has passed `maxBytes`. */
export async function readAtMost(
  stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes: number,
  onProgress?: (bytes: number) => void,
): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.byteLength;
    if (size > maxBytes) return undefined;
    onProgress?.(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * A request's body, or `undefined` as soon as it has passed `maxBytes`. The request is left open, so
 * that a refusal can still be written. Hono's `bodyLimit` will not do: it cannot rebuild our
 * server's requests, and so fails on a body of no stated length.
 */
export async function readRequest(
  { body, headers }: Request,
  maxBytes: number,
): Promise<Buffer | undefined> {
  if (Number(headers.get("content-length")) > maxBytes) return undefined;
  return readAtMost(body?.values({ preventCancel: true }) ?? [], maxBytes);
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

const NAME_OR_IPV4 = /^(localhost|127(\.(25[0-5]|(2[0-4]|1\d|[1-9])?\d)){3})$/i;
const IPV6 = /^(?:([\d:]+)|\[([\d:]+)\])$/;

/**
 * Whether a host, as a URL or a config writes it, is `localhost`, in 127.0.0.0/8, or `::1`. Odd
 * forms of IPv4, such as `0177.0.0.1`, do not count: systems differ on where they lead.
 */
export function isLoopback(host: string): boolean {
  const [, bare, ipv6 = bare] = IPV6.exec(host) ?? [];
  if (ipv6 === undefined) return NAME_OR_IPV4.test(host);
  return URL.parse(`http://[${ipv6}]`)?.hostname === "[::1]";
}

/** Resolves with the promise's value, or with `undefined` once `ms` have passed. */
export async function within<Value>(
  ms: number,
  promise: Promise<Value>,
): Promise<Value | undefined> {
  const timeout = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => timeout.resolve(undefined), Math.max(ms, 0));
  try {
    return await Promise.race([promise, timeout.promise]);
  } finally {
    clearTimeout(timer);
  }
}
