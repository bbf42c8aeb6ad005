import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { CountersignError, messageOf, withoutSecrets } from "@countersign/call";

/** The MCP server behind the proxy. */
export interface Upstream {
  readonly input: Writable;
  readonly output: Readable;
  /** Closes its input, then signals it, as the stdio binding asks. Resolves with its status. */
  stop(): Promise<number>;
}

/** Both steps fit in the two seconds that the SDK's client gives the proxy itself. */
const GRACE_MS = 900;

/** @throws {CountersignError} SERVER_NOT_STARTED */
export async function startUpstream([program = "", ...args]: readonly string[]): Promise<Upstream> {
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
          setTimeout(() => server.kill(signal), GRACE_MS * (step + 1)),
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
