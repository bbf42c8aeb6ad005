import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { download } from "./download.ts";
import { connectOperator } from "./openclaw-operator.ts";
import { plainEnv } from "./pack.ts";

export const downloadOpenClaw = () => download("openclaw", "2026.9.6");
export type OpenClaw = Awaited<ReturnType<typeof createOpenClaw>>;

const TOKEN = "gateway-token-for-tests";
/** OpenClaw loads far more code than a test runs twice, so V8 should collect and optimise less. */
const V8_FLAGS = ["--initial-old-space-size=1024", "--min-semi-space-size=32", "--no-opt"];

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The released OpenClaw in a throw-away home, with everything that would call out turned off. */
export async function createOpenClaw(modelUrl: string, extraEnv: Record<string, string> = {}) {
  const program = [...V8_FLAGS, join(await downloadOpenClaw(), "openclaw.mjs")];
  const home = await mkdtemp(join(tmpdir(), "countersign-openclaw-"));
  const state = join(home, ".openclaw");
  const workspace = join(home, "workspace");
  const configFile = join(state, "openclaw.json");
  const output = join(home, "output.log");
  const port = await freePort();
  await Promise.all([mkdir(state), mkdir(workspace)]);

  // Keys of real services stay out, and npm keeps the settings that let it install.
  const inherited = Object.entries(plainEnv()).filter(([name]) =>
    /^(npm_config_|NODE_EXTRA_CA_CERTS$|(https?|no)_proxy$)/i.test(name),
  );
  const env = {
    npm_config_userconfig: join(process.env["HOME"] ?? "", ".npmrc"),
    npm_config_cache: join(process.env["HOME"] ?? "", ".npm"),
    ...Object.fromEntries(inherited),
    PATH: `${dirname(process.execPath)}:${plainEnv()["PATH"]}`,
    HOME: home,
    OPENCLAW_HOME: home,
    OPENCLAW_STATE_DIR: state,
    OPENCLAW_CONFIG_PATH: configFile,
    OPENCLAW_DISABLE_BONJOUR: "1",
    OPENCLAW_NO_AUTO_UPDATE: "1",
    OPENCLAW_NO_RESPAWN: "1",
    OPENCLAW_EXEC_SHELL_SNAPSHOT: "0",
    DO_NOT_TRACK: "1",
    NO_COLOR: "1",
    ...extraEnv,
  };
  const model = { id: "m", name: "m", contextWindow: 200_000, maxTokens: 1000 };
  const provider = { baseUrl: modelUrl, apiKey: "x", api: "openai-completions", models: [model] };
  writeFileSync(
    configFile,
    JSON.stringify({
      gateway: {
        mode: "local",
        bind: "loopback",
        port,
        auth: { mode: "token", token: TOKEN },
        controlUi: { enabled: false },
      },
      discovery: { mdns: { mode: "off" } },
      update: { checkOnStart: false },
      telemetry: { enabled: false },
      cron: { enabled: false },
      logging: { file: join(home, "openclaw.log") },
      models: { catalogRefresh: { enabled: false }, providers: { fake: provider } },
      agents: {
        defaults: {
          model: { primary: "fake/m" },
          workspace,
          skipBootstrap: true,
          heartbeat: { every: "0m" },
        },
      },
      plugins: { allow: ["telegram"], slots: { memory: "none" }, entries: {} },
    }),
  );
  writeFileSync(output, "");
  let gateway: ChildProcess | undefined;
  const isRunning = () => gateway?.exitCode === null && gateway.signalCode === null;

  async function stop(signal: NodeJS.Signals = "SIGTERM") {
    if (!gateway?.pid || !isRunning()) return;
    const exited = once(gateway, "exit");
    // After SIGKILL nothing else would end the gateway's own children.
    process.kill(signal === "SIGKILL" ? -gateway.pid : gateway.pid, signal);
    await exited;
  }

  return {
    home,
    state,
    workspace,
    port,
    output: () => readFileSync(output, "utf8"),

    /** Edits openclaw.json. A running gateway applies the change by itself. */
    // oxlint-disable-next-line typescript/no-explicit-any -- OpenClaw's own config
    configure(edit: (config: any) => void) {
      const config = JSON.parse(readFileSync(configFile, "utf8"));
      edit(config);
      writeFileSync(configFile, JSON.stringify(config, undefined, 2));
    },

    /** Runs `openclaw …`. Await it for its end, or read `printed()` meanwhile. */
    cli(...args: string[]) {
      const ended = Promise.withResolvers<{ status: number; stdout: string; stderr: string }>();
      const child = execFile(
        process.execPath,
        [...program, ...args],
        { env, cwd: home },
        (error, stdout, stderr) =>
          ended.resolve({ status: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
      );
      let printed = "";
      for (const stream of [child.stdout, child.stderr])
        stream?.on("data", (text) => (printed += text));
      child.stdin?.end();
      return Object.assign(ended.promise, { printed: () => printed });
    },

    async start() {
      gateway = spawn(process.execPath, [...program, "gateway", "run"], {
        env,
        cwd: home,
        detached: true,
      });
      for (const stream of [gateway.stdout, gateway.stderr]) {
        stream?.on("data", (chunk) => appendFileSync(output, chunk));
      }
      for (;;) {
        if (!isRunning())
          throw new Error(`OpenClaw did not start:\n${readFileSync(output, "utf8")}`);
        const answer = await fetch(`http://127.0.0.1:${port}/readyz`).catch(() => undefined);
        if (answer?.ok) return;
        await sleep(250);
      }
    },
    stop,

    /** Connects as OpenClaw's own TUI and web chat do. */
    operator: () => connectOperator(port, TOKEN),

    /** Calls a tool with no model and no chat. */
    async invoke(tool: string, args: object = {}, sessionKey?: string) {
      const response = await fetch(`http://127.0.0.1:${port}/tools/invoke`, {
        method: "POST",
        headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
        body: JSON.stringify({ tool, args, sessionKey }),
      });
      return { status: response.status, body: await response.text() };
    },

    async close() {
      await stop("SIGKILL");
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
