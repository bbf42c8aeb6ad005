import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import {
  CountersignError,
  isJsonObject,
  messageOf,
  tryParseJson,
  withoutSecrets,
} from "@countersign/call";
import {
  deserializeMessage,
  isJSONRPCRequest,
  type JSONRPCMessage,
  ProtocolErrorCode,
  serializeMessage,
} from "@modelcontextprotocol/server";
import { type CallGate, gateCalls, type GateOptions } from "./calls.ts";

/** How long to wait for a server's last output, where a child of its own holds the pipe open. */
const DRAIN_TIMEOUT_MS = 500;

/**
 * Stands between the MCP client on this process's stdio and the server that `command` starts. It
 * relays messages instead of serving methods, so the two agree on versions and features themselves.
 * Resolves with the server's exit status once either side has gone.
 * @throws {CountersignError} SERVER_NOT_STARTED
 */
export async function runProxy(command: readonly string[], options: GateOptions): Promise<number> {
  const server = await startUpstream(command);
  const calls = gateCalls(options, answer);
  const fromServer = relayServer(server);
  const fromClient = relayClient(server, calls);
  const { promise: interrupted, resolve: interrupt } = Promise.withResolvers<unknown>();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, interrupt);
  process.stdout.on("error", interrupt);

  // A broken pipe ends the session just as a closed one does.
  const ends = [fromServer, fromClient].map((relay) => relay.catch(() => {}));
  await Promise.race([...ends, interrupted]);
  process.stdin.destroy();
  const [, status] = await Promise.all([calls.close(), server.stop()]);
  await Promise.race([ends[0], delay(DRAIN_TIMEOUT_MS, undefined, { ref: false })]);
  server.output.destroy();
  return status;
}

function answer(message: JSONRPCMessage): void {
  process.stdout.write(serializeMessage(message));
}

/** Whole lines only, so that our own messages never land in the middle of one. */
async function relayServer(server: Upstream): Promise<void> {
  for await (const line of linesOf(server.output)) {
    if (!process.stdout.write(line)) await once(process.stdout, "drain");
  }
}

async function relayClient(server: Upstream, calls: CallGate): Promise<void> {
  for await (const line of linesOf(process.stdin)) {
    const text = new TextDecoder().decode(line);
    if (text.trim() === "") continue;
    const message = readMessage(text);
    const forward = (): void => void server.input.write(reserialize(text));

    if ("refusal" in message) answer(message.refusal);
    else if (!("method" in message)) forward();
    else if (message.method === "tools/call") {
      // As a notification it could not be answered, and a lax server might still run it.
      if (isJSONRPCRequest(message)) void calls.hold(message, line, forward);
    } else if (message.method !== "notifications/cancelled") forward();
    else if (!calls.cancel(message.params?.["requestId"])) forward();
  }
}

/** The message as we understood it, with each key once, and with every digit of its numbers. */
function reserialize(text: string): string {
  const exact: unknown = JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source ? JSON.rawJSON(context.source) : value,
  );
  return `${JSON.stringify(exact)}\n`;
}

/** With only these keys, a line names no method in any spelling, so no server can run it. */
const RESPONSE_KEYS = new Set(["jsonrpc", "id", "result", "error"]);
const ONE_PER_LINE = "send one JSON-RPC message on each line";
const MALFORMED =
  'a request has only "jsonrpc": "2.0", a string or integer id, a method, and params as MCP defines them';

/** What to relay, or else the answer to a line that must not reach the server, such as a batch. */
function readMessage(
  text: string,
): JSONRPCMessage | { readonly response: true } | { readonly refusal: JSONRPCMessage } {
  const parsed = tryParseJson(text);
  if (parsed === undefined) return refuse(ProtocolErrorCode.ParseError, ONE_PER_LINE);
  if (!isJsonObject(parsed)) return refuse(ProtocolErrorCode.InvalidRequest, ONE_PER_LINE);
  const { params, ...rest } = parsed;
  // A response goes through unchecked: the server waits for it, and validates it itself.
  const answers = "result" in rest || "error" in rest;
  if (answers && Object.keys(parsed).every((key) => RESPONSE_KEYS.has(key))) {
    return { response: true };
  }
  try {
    // Some clients write null for no params, and some servers take it.
    return deserializeMessage(params === null ? JSON.stringify(rest) : text);
  } catch {
    // Without its id, the client would wait for a malformed request until it timed out.
    const id = "method" in rest ? rest["id"] : undefined;
    return refuse(ProtocolErrorCode.InvalidRequest, MALFORMED, id);
  }
}

function refuse(code: number, fix: string, id?: unknown): { refusal: JSONRPCMessage } {
  const error = { code, message: `Countersign forwarded nothing: ${fix}.` };
  const named = typeof id === "string" || typeof id === "number";
  return { refusal: { jsonrpc: "2.0", ...(named && { id }), error } };
}

const NEWLINE = 0x0a;

/**
 * Splits a stream into MCP messages, each with its newline, as bytes. `readline` would also split
 * at a U+2028 inside a string, and would repair text that is not UTF-8.
 */
async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  for await (let chunk of stream) {
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...parts, chunk.subarray(0, end + 1)]);
      parts = [];
      chunk = chunk.subarray(end + 1);
    }
    parts.push(chunk);
  }
}

/** The MCP server behind the proxy. */
interface Upstream {
  readonly input: Writable;
  readonly output: Readable;
  /** Closes its input, then signals it, as the stdio binding asks. Resolves with its status. */
  stop(): Promise<number>;
}

/** The wait before each signal. Both fit in the two seconds that the SDK's client gives us. */
const STOP_GRACE_MS = 900;

/** @throws {CountersignError} SERVER_NOT_STARTED */
async function startUpstream([program = "", ...args]: readonly string[]): Promise<Upstream> {
  // The server is what is being gated, so it does not get even the host's token.
  const env = withoutSecrets(process.env);
  try {
    const server = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
    await once(server, "spawn");
    const exited = once(server, "exit");
    // Writing to a server that is gone is noticed by the end of its output.
    server.stdin.on("error", () => {});
    return {
      input: server.stdin,
      output: server.stdout,
      async stop() {
        server.stdin.end();
        const signals = (["SIGTERM", "SIGKILL"] as const).map((signal, step) =>
          setTimeout(() => server.kill(signal), STOP_GRACE_MS * (step + 1)),
        );
        await exited;
        for (const timer of signals) clearTimeout(timer);
        return server.exitCode ?? (server.killed ? 0 : 1);
      },
    };
  } catch (error) {
    throw new CountersignError(
      "SERVER_NOT_STARTED",
      `The MCP server could not be started (${messageOf(error)}). Check the command after \`--\`.`,
    );
  }
}
