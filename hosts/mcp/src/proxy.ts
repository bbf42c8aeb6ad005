import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  serializeMessage,
} from "@modelcontextprotocol/server";
import { type CallGate, gateCalls, type GateOptions } from "./calls.ts";
import { linesOf } from "./lines.ts";
import { readMessage } from "./messages.ts";
import { startUpstream, type Upstream } from "./upstream.ts";

/** How long to wait for a server's last words, where a child of its own holds the pipe open. */
const LAST_WORDS_MS = 500;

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
  await Promise.race([ends[0], delay(LAST_WORDS_MS, undefined, { ref: false })]);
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
    const forward = (): void => void server.input.write(unambiguous(text));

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
function unambiguous(text: string): string {
  const exact: unknown = JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source ? JSON.rawJSON(context.source) : value,
  );
  return `${JSON.stringify(exact)}\n`;
}
