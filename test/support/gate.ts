import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ask, readConnection } from "@countersign/client";
import { expect, onTestFinished } from "vitest";

export const MAIN = join(import.meta.dirname, "../../packages/cli/src/main.ts");
// Keeps each process from stripping the same types again.
const NODE_COMPILE_CACHE = join(import.meta.dirname, "../../node_modules/.cache/node");

/**
 * A throw-away HOME and working folder, in which the real command line runs. All that it starts
 * ends with the test; in `beforeAll`, pass `onEnd` to take the clean-up yourself.
 */
export function sandbox({ env: shared = {}, onEnd = onTestFinished } = {}) {
  const home = mkdtempSync(join(tmpdir(), "countersign-"));
  const [cwd, state] = [join(home, "work"), join(home, ".local/state/countersign")];
  mkdirSync(cwd);
  const env = { PATH: process.env.PATH, HOME: home, NODE_COMPILE_CACHE, ...shared };
  const started = [];
  onEnd(async () => {
    for (const { child } of started) child.kill("SIGKILL");
    await Promise.all(started.map(({ exited }) => exited));
    rmSync(home, { recursive: true, force: true });
  });

  /** `stdout` and `stderr` grow as it runs; `done` has them with its `status`. */
  function start(args, { input = "", env: more, nodeArgs = [], ...options } = {}) {
    const child = spawn(process.execPath, [...nodeArgs, MAIN, ...args], {
      cwd,
      env: { ...env, ...more },
      ...options,
    });
    const running = { child, stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (running.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (running.stderr += text));
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    running.exited = new Promise((resolve) => child.on("exit", resolve));
    running.done = new Promise((resolve) => {
      child.on("close", (status, signal) =>
        resolve({ status, signal, stdout: running.stdout, stderr: running.stderr }),
      );
    });
    started.push(running);
    return running;
  }

  const box = {
    home,
    cwd,
    state,
    env,
    start,
    cli: (args, options) => start(args, options).done,
    writeConfig: (text) => writeFileSync(join(cwd, "countersign.toml"), text),
    async token(role, name) {
      const { stdout, stderr } = await box.cli(["tokens", "add", role, name]);
      if (!stdout) throw new Error(stderr);
      return stdout.trim();
    },
    serve: (options) => serve(box, options),
  };
  return box;
}

/** `countersign serve` in a sandbox of its own, with an approver who is signed in. */
export async function startGate({ env, onEnd, ...options } = {}) {
  return sandbox({ env, onEnd }).serve(options);
}

async function serve(
  box,
  { config, practice = true, approver = "owner", port = 0, args = [], ...options } = {},
) {
  if (config !== undefined) box.writeConfig(config);
  const flags = ["--port", String(port), ...(practice ? ["--practice"] : []), ...args];
  const server = box.start(["serve", ...flags], options);
  const listening = new Promise((resolve, reject) => {
    server.child.stdout.on("data", () => {
      const url = /http:\/\/[\w.]+:\d+/.exec(server.stdout)?.[0];
      if (url) resolve(url);
    });
    void server.done.then(({ stderr }) => reject(new Error(`The gate did not start: ${stderr}`)));
  });
  const url = await listening;
  const approverToken = await box.token("approver", approver);
  const hostToken = readConnection(box.state)?.token;

  return {
    ...box,
    ...asApprover(url, approverToken),
    url,
    server,
    hostToken,
    approverToken,
    signInLink: /http:\S+#sign-in=\S+/.exec(server.stdout)?.[0],
    as: (token) => asApprover(url, token),
    /** `id` resolves once it is pending, or with nothing where it was answered at once. */
    ask(fields = {}, how = {}) {
      const { promise: id, resolve } = Promise.withResolvers();
      const call = { tool: "exec", args: { command: "ls" }, practice, ...fields };
      const verdict = ask(call, {
        url,
        token: hostToken,
        onPending: (pending) => resolve(pending.id),
        ...how,
      });
      void verdict.then(() => resolve(undefined));
      return { id, verdict };
    },
    stop(signal = "SIGTERM") {
      server.child.kill(signal);
      return server.done;
    },
    /** Rewrites the config, and resolves once the gate has taken or refused it. */
    async reload(text) {
      const from = server.stderr.length;
      box.writeConfig(text);
      server.child.kill("SIGHUP");
      await expect.poll(() => server.stderr.slice(from)).toMatch(/reloaded/);
      return server.stderr.slice(from);
    },
  };
}

export function asApprover(url, token) {
  const request = (route, init = {}) =>
    fetch(url + route, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  const post = (route, body = {}) => request(route, { method: "POST", body: JSON.stringify(body) });

  async function bodyOf(responding) {
    const response = await responding;
    const body = await response.json();
    if (!response.ok)
      throw new Error(`${response.status} ${body.error.code}: ${body.error.message}`);
    return body;
  }

  const get = (route) => bodyOf(request(route));
  const say = async (text, id = randomUUID()) =>
    (await bodyOf(post("/v1/chat/messages", { id, text }))).replies;
  const scan = (link, how) => bodyOf(post("/practice/scan", { link, ...how }));

  async function challenge(id, decision = "allow-once") {
    const replies = await say(`/approve ${id} external ${decision}`);
    const link = replies.find((reply) => reply.link)?.link;
    if (!link) throw new Error(`No challenge: ${JSON.stringify(replies)}`);
    return link;
  }

  return {
    request,
    post,
    get,
    say,
    scan,
    challenge,
    deny: (id, reason = "") => say(`/approve ${id} deny ${reason}`),
    allow: (id) => say(`/approve ${id} allow-once`),
    verify: async (id, { decision, ...how } = {}) => scan(await challenge(id, decision), how),
    /** Resolves with the pending approvals, once there are that many. */
    async pending(count = 1) {
      let all;
      await expect.poll(async () => (all = await get("/v1/approvals")).length).toBe(count);
      return all;
    },
  };
}
