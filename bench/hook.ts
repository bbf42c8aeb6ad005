import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, type Benchmark, timed } from "./support/figures.ts";
import { type BenchGate, startGate } from "./support/gate.ts";

/** A hook that judges a command by itself. Its hook has no update check and no telemetry. */
const SAFETY_NET = "cc-safety-net@2.4.5";

const HOSTS = [
  { host: "codex", settings: ".codex/hooks.json", safetyNetFlag: "--codex" },
  { host: "claude-code", settings: ".claude/settings.json", safetyNetFlag: "--coding-cli" },
] as const;

const HARMLESS = "git status";
const DESTRUCTIVE = "git reset --hard";
const CONFIG = `
  otherwise = "skip"
  [[rules]]
  command = "git reset"
  then = "deny"`;

/** The least that any hook in Node does to ask: it reads, hashes and posts. */
const BARE_HOOK = `
  const [url, token] = process.argv.slice(2);
  const event = JSON.parse(require("node:fs").readFileSync(0));
  const body = JSON.stringify({ tool: event.tool_name, args: event.tool_input });
  require("node:crypto").hash("sha256", body);
  const options = { method: "POST", headers: { authorization: "Bearer " + token }, agent: false };
  require("node:http").request(url, options, (response) => response.on("data", (verdict) => {
    if (!verdict.includes('"allowed":true')) process.exitCode = 2;
  })).end(body);`;

export const hook: Benchmark = async (count) => {
  await using gate = await startGate(CONFIG);
  const project = join(gate.home, "shop");
  const transcript = join(gate.home, "rollout.jsonl");
  mkdirSync(project);
  writeFileSync(
    transcript,
    `${JSON.stringify({ type: "session_meta", payload: { cwd: project } })}\n`,
  );
  const bareHook = join(gate.home, "bare-hook.cjs");
  writeFileSync(bareHook, BARE_HOOK);
  const safetyNet = installSafetyNet(gate);

  /** Both hosts take status 2, or a printed denial, for a block. */
  function answerOf([program = "", ...args]: string[], command: string): "allow" | "block" {
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id: "bench",
      transcript_path: transcript,
      turn_id: "turn",
      tool_use_id: "call",
      cwd: project,
      tool_name: "Bash",
      tool_input: { command },
    });
    const env = { ...gate.env, CLAUDE_PROJECT_DIR: project };
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: project, env, input });
    if (status === 2 || stdout.includes('"permissionDecision":"deny"')) return "block";
    if (status !== 0) throw new Error(`${program} failed: ${String(stderr)}`);
    return "allow";
  }

  /** An allow is silence, so each hook must first show that it reads the call, by blocking one. */
  function contender(words: string[]): () => Promise<number> {
    const expect = (expected: string, command: string): void => {
      if (answerOf(words, command) === expected) return;
      throw new Error(`${words.slice(0, 3).join(" ")} did not ${expected} \`${command}\`.`);
    };
    expect("block", DESTRUCTIVE);
    return () => timed(() => expect("allow", HARMLESS));
  }

  const node = process.execPath;
  const figures = [];
  for (const { host, settings, safetyNetFlag } of HOSTS) {
    gate.cli("install", host, "--yes");
    const { hooks } = JSON.parse(readFileSync(join(gate.home, settings), "utf8"));
    // A host starts a hook through a shell. The bare script is spared that.
    const { ours, bare, theirs } = await alternate(count(150), {
      ours: contender(["/bin/sh", "-c", hooks.PreToolUse[0].hooks[0].command]),
      bare: contender([node, bareHook, `${gate.url}/v1/asks`, gate.tokens.host]),
      theirs: contender(["/bin/sh", "-c", `"${node}" "${safetyNet}" hook ${safetyNetFlag}`]),
    });
    const row = { work: `\`hook ${host}\` for a skipped call`, unit: "ms", ours } as const;
    figures.push(
      { ...row, baseline: "a script that reads, hashes and posts", theirs: bare, atMost: 1.1 },
      { ...row, baseline: `the hook of ${SAFETY_NET}`, theirs, atMost: 0.7 },
    );
  }
  return figures;
};

/** Into the gate's throw-away home, where its compile cache and its log go too. Returns its script. */
function installSafetyNet({ home }: BenchGate): string {
  const prefix = join(home, "safety-net");
  const quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"];
  execFileSync("npm", ["install", "--prefix", prefix, ...quietly, SAFETY_NET], { stdio: "pipe" });
  return join(prefix, "node_modules/.bin/cc-safety-net");
}
