import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ask, readConnection } from "@countersign/client";
import { isPractice, parseConfig, readConfig, withStore } from "@countersign/server/operator";
import { Service } from "@countersign/server/service";
import { expect, onTestFinished } from "vitest";
import { saveLocalHost, savePracticeApprover } from "../../packages/cli/src/saved-tokens.ts";
import { MAIN, NODE_COMPILE_CACHE } from "./programs.ts";

export { MAIN };

/**
 * A throw-away HOME and working folder, in which the real command line runs. All that it starts
 * ends with the test; in `beforeAll`, pass `onEnd` to take the clean-up yourself.
 */
export function sandbox({ env: shared = {}, onEnd = onTestFinished } = {}) {
  const home = mkdtempSync(join(tmpdir(), "countersign-"));
  const [cwd, state] = [join(home, "work"), join(home, ".local/state/countersign")];
  mkdirSync(cwd);
  const env = { PATH: process.env.PATH, HOME: home, NODE_COMPILE_CACHE, ...shared };
  const configFile = join(cwd, "countersign.toml");
  const started = [];
  const services = new AsyncDisposableStack();
  onEnd(async () => {
    for (const { child } of started) child.kill("SIGKILL");
    await Promise.all([services.disposeAsync(), ...started.map(({ exited }) => exited)]);
    rmSync(home, { recursive: true, force: true });
  });

  /** `stdout` and `stderr` grow as it runs; `done` has them with its `status`. */
  function start(args, { input = "", env: more, nodeArgs = [], main = MAIN, ...options } = {}) {
    const child = spawn(process.execPath, [...nodeArgs, main, ...args], {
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
    writeConfig: (text) => writeFileSync(configFile, text),
    /** The config and state folder that a command run here would find. */
    setup: async () =>
      existsSync(configFile)
        ? { config: await readConfig(configFile), file: configFile, state }
        : { config: parseConfig({}), state },
    token: (role, name) =>
      withEnv(shared, async () =>
        withStore(await box.setup(), ({ tokens }) => tokens.add({ role, name })),
      ),
    serve: (options) =>
      serve(box, options, (how) => withEnv(shared, () => serveInProcess(box, services, how))),
  };
  return box;
}

/**
 * A gate on a real port and SQLite file, in a sandbox of its own, with an approver who is signed in.
 * It runs inside the test's process. Where signals, output or exit status are the subject, pass
 * `ownProcess: true`: that runs `countersign serve`, takes `args`, and adds `server` and `reload`.
 */
export async function startGate({ env, onEnd, ...options } = {}) {
  return sandbox({ env, onEnd }).serve(options);
}

async function serve(
  box,
  { config, practice = true, approver = "owner", port = 0, ownProcess = false, ...options } = {},
  inProcess,
) {
  if (config !== undefined) box.writeConfig(config);
  const [unused] = ownProcess ? [] : Object.keys(options);
  if (unused) throw new Error(`The option ${unused} needs ownProcess: true.`);
  const running = ownProcess
    ? await serveAsProcess(box, { practice, port, ...options })
    : await inProcess({ practice, port });
  const { url } = running;
  const approverToken = await box.token("approver", approver);
  const hostToken = readConnection(box.state)?.token;

  return {
    ...box,
    ...asApprover(url, approverToken),
    ...running,
    hostToken,
    approverToken,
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
  };
}

async function serveInProcess(box, services, { practice: asked, port }) {
  const setup = await box.setup();
  const { config, state } = setup;
  const practice = await isPractice(setup, asked);
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const listen = { ...config.listen, port: Number(port) };
  const service = await Service.start(
    { ...setup, config: { ...config, listen } },
    { practice, log },
  );
  services.defer(() => service.close());

  // What `countersign serve` leaves in the state folder, for the commands beside it.
  const [approver = "owner"] = Object.keys(config.approvers);
  await saveLocalHost(state, service.store.tokens, service.url);
  if (practice) await savePracticeApprover(state, service.store.tokens, approver);

  return {
    url: service.url,
    signInLink: practice ? await service.signInLink(approver) : undefined,
    async stop(signal) {
      if (signal) throw new Error(`${signal} needs ownProcess: true.`);
      await service.close();
    },
  };
}

async function serveAsProcess(box, { practice, port, args = [], ...options }) {
  const flags = ["--port", String(port), ...(practice ? ["--practice"] : []), ...args];
  const server = box.start(["serve", ...flags], options);
  const url = await urlOf(server);
  return {
    url,
    server,
    signInLink: /http:\S+#sign-in=\S+/.exec(server.stdout)?.[0],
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

/** Resolves once `countersign serve` has printed where it listens. */
export function urlOf(server) {
  return new Promise((resolve, reject) => {
    server.child.stdout.on("data", () => {
      const url = /http:\/\/[\w.]+:\d+/.exec(server.stdout)?.[0];
      if (url) resolve(url);
    });
    void server.done.then(({ stderr }) => reject(new Error(`The gate did not start: ${stderr}`)));
  });
}

let envIsFree = Promise.resolve();

/** A gate reads its secrets as it starts. This process has one environment, so starts take turns. */
function withEnv(env, use) {
  const result = envIsFree.then(async () => {
    const before = Object.keys(env).map((name) => [name, process.env[name]]);
    setEnv(Object.entries(env));
    try {
      return await use();
    } finally {
      setEnv(before);
    }
  });
  envIsFree = result.catch(() => {});
  return result;
}

function setEnv(entries) {
  for (const [name, value] of entries) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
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
