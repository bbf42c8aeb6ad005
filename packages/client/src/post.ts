import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import {
  CountersignError,
  errorIn,
  isJsonObject,
  readAtMost,
  SILENCE_LIMIT_MS,
  tryParseJson,
} from "@countersign/call";
import { type ConnectionOptions, findConnection } from "./connection.ts";

export interface RequestOptions extends ConnectionOptions {
  readonly signal?: AbortSignal | undefined;
}

export interface Reader<Result> {
  /** Called once the whole request has left, and the gate is at work. */
  readonly onSent?: () => void;
  /** Gets each line of the answer. A result or a throw drops the connection. */
  readonly onLine?: (line: string) => Result | undefined;
}

/** Far more than any line that a gate sends. */
const MAX_LINE_LENGTH = 1024 * 1024;

/**
 * Posts to the gate. Resolves with the reader's result, or with nothing at the end of the answer.
 * It listens to events, since a stream's own iterator would cost each hook process milliseconds.
 * @throws {CountersignError} GATE_UNREACHABLE, GATE_LOST, GATE_FAILED, BAD_ANSWER, NO_TOKEN,
 * PLAIN_HTTP, and the gate's own code for a request that it turns down.
 */
export async function post<Result>(
  route: string,
  body: string,
  options: RequestOptions,
  { onSent, onLine }: Reader<Result> = {},
): Promise<Result | undefined> {
  const { signal } = options;
  signal?.throwIfAborted();
  const { url, token } = findConnection(options);
  if (token === undefined || !/^[!-~]+$/.test(token)) throw noToken(url);

  // `import "node:http"` would load all of `fetch` too, which takes longer than the request.
  const { request } = url.startsWith("https:")
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  const outgoing = request(url + route, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      // Told to close, a gate that refuses a body early would reset the upload.
      connection: "keep-alive",
    },
    // A connection of its own: a pooled one may be stale, and an ask is never sent twice.
    agent: false,
  });

  const { promise, resolve, reject } = Promise.withResolvers<Result | undefined>();
  let isAnswering = false;
  const breakOff = (cause: string): void => reject((isAnswering ? lost : unreachable)(url, cause));
  const fail = (error: NodeJS.ErrnoException): void => breakOff(error.code ?? error.message);
  const abort = (): void => reject(signal?.reason);
  const silence = setTimeout(
    () => breakOff(`silent for ${SILENCE_LIMIT_MS / 1000} seconds`),
    SILENCE_LIMIT_MS,
  );
  signal?.addEventListener("abort", abort);

  outgoing.on("socket", outliveFailedWrites).on("finish", () => onSent?.());
  // An answer that has begun reports its own faults, and may be whole although the upload failed.
  outgoing.on("error", (error) => isAnswering || fail(error));
  outgoing.on("close", () => isAnswering || breakOff("connection closed"));
  outgoing.on("response", (response) => {
    isAnswering = true;
    const status = response.statusCode ?? 0;
    if (status >= 300) return void httpError(url, status, response).then(reject, fail);
    readLines(response.on("error", fail), (line) => {
      silence.refresh();
      return onLine?.(line);
    }).then(resolve, reject);
  });

  try {
    outgoing.end(body);
    return await promise;
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener("abort", abort);
    outgoing.destroy();
  }
}

/**
 * A gate or a proxy may refuse a request and hang up while it is still being sent. Node would
 * destroy the socket at the failed write, with the refusal unread. Reading reports the hang-up anyway.
 */
function outliveFailedWrites(socket: Socket): void {
  const forgiving =
    (done: (error?: Error | null) => void) =>
    (error?: NodeJS.ErrnoException | null): void =>
      done(error?.code === "EPIPE" || error?.code === "ECONNRESET" ? null : error);
  const [write, writev] = [socket._write.bind(socket), socket._writev?.bind(socket)];
  socket._write = (chunk, encoding, done) => write(chunk, encoding, forgiving(done));
  socket._writev = (chunks, done) => writev?.(chunks, forgiving(done));
}

export function badAnswer(problem: string): CountersignError {
  return new CountersignError(
    "BAD_ANSWER",
    `The gate's answer ${problem}. Check that COUNTERSIGN_URL names a Countersign gate of this version.`,
  );
}

/** The fields of a JSON object, and none for any other text. */
export function fieldsOf(text: string): Readonly<Record<string, unknown>> {
  const value = tryParseJson(text);
  return isJsonObject(value) ? value : {};
}

function readLines<Result>(
  response: IncomingMessage,
  onLine: (line: string) => Result | undefined,
): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    let rest = "";
    const stop = (): void => void response.off("data", read).off("end", end);

    function read(text: string): void {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      try {
        if (rest.length > MAX_LINE_LENGTH) throw badAnswer("is too long");
        for (const line of lines) {
          const result = line.trim() === "" ? undefined : onLine(line);
          if (result === undefined) continue;
          stop();
          return resolve(result);
        }
      } catch (error) {
        stop();
        reject(error);
      }
    }

    function end(): void {
      read("\n");
      resolve(undefined);
    }

    response.setEncoding("utf8").on("data", read).on("end", end);
  });
}

async function httpError(url: string, status: number, response: IncomingMessage): Promise<Error> {
  if (status < 400) return badAnswer(`is a redirect (HTTP ${status}), which is never followed`);
  const body = await readAtMost(response, MAX_LINE_LENGTH);
  const gateError = errorIn(tryParseJson(body?.toString() ?? ""));
  if (status >= 500 || status === 429) {
    const detail = gateError ? ` ${gateError.message}` : "";
    return new CountersignError(
      "GATE_FAILED",
      `The gate at ${url} cannot take calls now (HTTP ${status}).${detail}`,
    );
  }
  return gateError ?? badAnswer(`is HTTP ${status}`);
}

function unreachable(url: string, cause: string): CountersignError {
  return new CountersignError(
    "GATE_UNREACHABLE",
    `The gate at ${url} cannot be reached (${cause}). Start it with \`countersign serve\`, or correct COUNTERSIGN_URL.`,
  );
}

function lost(url: string, cause: string): CountersignError {
  return new CountersignError("GATE_LOST", `The gate at ${url} stopped answering (${cause}).`);
}

function noToken(url: string): CountersignError {
  return new CountersignError(
    "NO_TOKEN",
    `There is no usable host token for the gate at ${url}. Start a gate here with ` +
      "`countersign serve`, run `countersign connect URL`, or set COUNTERSIGN_TOKEN.",
  );
}
