import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type NodeProcess, startNode } from "./processes.ts";

const BUILT = join(import.meta.dirname, "../../dist/main.cjs");
const agent = new Agent({ keepAlive: true });

export const CALL = {
  tool: "exec",
  args: { command: "git push origin main", cwd: "/srv/shop" },
  agent: "main",
  session: "bench",
};

let pushes = 0;

/** Each is a new call, as the gate refuses a repeat of one that was denied, and joins one that waits. */
function newCall(): typeof CALL {
  return { ...CALL, args: { ...CALL.args, command: `git push origin fix-${++pushes}` } };
}

export interface Asked {
  /** Empty where the gate answered at once. */
  readonly id: Promise<string>;
  /** When the verdict came. It rejects unless that is the expected one. */
  readonly verdictAt: Promise<number>;
}

export interface BenchGate extends NodeProcess {
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly tokens: { readonly host: string; readonly approver: string };
  cli(...args: string[]): string;
  ask(expected: string, fields?: object): Asked;
  say(text: string): Promise<{ text: string; link?: string }[]>;
  /** Opens the web chat and reads all that it is sent, as a page does. */
  watch(): Promise<void>;
}

/** The built `countersign serve`, outside practice, on a real ledger file, logging to a file. */
export async function startGate(config: string, secrets: object = {}): Promise<BenchGate> {
  const home = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  const { PATH, NODE_OPTIONS } = process.env;
  const env = { PATH, NODE_OPTIONS, HOME: home, COUNTERSIGN_STATE: home, ...secrets };
  const options = { cwd: home, env };
  const cli = (...args: string[]): string =>
    execFileSync(process.execPath, [BUILT, ...args], { ...options, stdio: "pipe" })
      .toString()
      .trim();
  writeFileSync(join(home, "countersign.toml"), config);
  const tokens = {
    host: cli("tokens", "add", "host", "bench"),
    approver: cli("tokens", "add", "approver", "owner"),
  };
  const server = await startNode([BUILT, "serve", "--port", "0"], {
    ...options,
    stdio: ["ignore", "pipe", openSync(join(home, "log"), "w")],
  });

  return {
    ...server,
    home,
    env,
    tokens,
    cli,
    ask(expected, fields) {
      const id = Promise.withResolvers<string>();
      const body = { ...newCall(), ...fields };
      const answer = post(`${server.url}/v1/asks`, tokens.host, body, (text) =>
        id.resolve(/"pending","id":"(\w+)"/.exec(text)?.[1] ?? ""),
      );
      const verdictAt = answer.then((text) => {
        if (text.includes(`"outcome":"${expected}"`)) return performance.now();
        throw new Error(`Expected ${expected}, and got: ${text}`);
      });
      return { id: id.promise, verdictAt };
    },
    async say(text) {
      const body = { id: randomUUID(), text };
      return JSON.parse(await post(`${server.url}/v1/chat/messages`, tokens.approver, body))
        .replies;
    },
    async watch() {
      const headers = { authorization: `Bearer ${tokens.approver}` };
      const { body } = await fetch(`${server.url}/v1/chat/events`, { headers });
      body?.pipeTo(new WritableStream()).catch(() => {});
    },
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      rmSync(home, { recursive: true });
    },
  };
}

/** The same client for the gate and its baselines. Resolves with the whole answer. */
export function post(
  url: string,
  token: string,
  body: object,
  onChunk?: (text: string) => void,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}` };
    const outgoing = request(url, { method: "POST", agent, headers }, (response) => {
      let all = "";
      response.setEncoding("utf8").on("data", (text: string) => {
        all += text;
        onChunk?.(text);
      });
      response.on("end", () => resolve(all)).on("error", reject);
    });
    outgoing.on("error", reject).end(JSON.stringify(body));
  });
}

/** From sending the Deny of a new approval to its verdict. */
export async function timeDeny(gate: BenchGate): Promise<number> {
  const asked = gate.ask("denied");
  const id = await asked.id;
  const start = performance.now();
  const [end] = await Promise.all([asked.verdictAt, gate.say(`/approve ${id} deny`)]);
  return end - start;
}
