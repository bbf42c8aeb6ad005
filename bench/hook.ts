import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, type Benchmark, timed } from "./support/figures.ts";
import { CALL, startGate } from "./support/gate.ts";

const EVENT = JSON.stringify({
  hook_event_name: "PreToolUse",
  session_id: "bench",
  turn_id: "turn",
  tool_use_id: "call",
  cwd: "/srv/shop",
  tool_name: "Bash",
  tool_input: { command: "git status" },
});

/** The least that any hook in Node does: it reads, hashes and posts, and checks nothing. */
const BARE_HOOK = `
  const [url, token, body] = process.argv.slice(2);
  require("node:crypto").hash("sha256", require("node:fs").readFileSync(0));
  const options = { method: "POST", headers: { authorization: "Bearer " + token }, agent: false };
  require("node:http").request(url, options, (response) => response.resume()).end(body);`;

function run(program: string, args: string[], options: SpawnSyncOptions): void {
  const { status, stderr } = spawnSync(program, args, options);
  if (status !== 0) throw new Error(`${program} failed: ${String(stderr)}`);
}

export const hook: Benchmark = async (count) => {
  await using gate = await startGate(`otherwise = "skip"`);
  gate.cli("install", "codex", "--yes");
  const { hooks } = JSON.parse(readFileSync(join(gate.home, ".codex/hooks.json"), "utf8"));
  const { command } = hooks.PreToolUse[0].hooks[0];
  const { env } = gate;

  const bareHook = join(gate.home, "bare-hook.cjs");
  writeFileSync(bareHook, BARE_HOOK);
  const bareArgs = [bareHook, `${gate.url}/v1/asks`, gate.tokens.host, JSON.stringify(CALL)];

  const { ours, bare, theirs } = await alternate(count(200), {
    ours: () => timed(() => run("/bin/sh", ["-c", command], { env, input: EVENT })),
    bare: () => timed(() => run(process.execPath, bareArgs, { env, input: EVENT })),
    theirs: () => timed(() => run(process.execPath, ["-e", ""], { env })),
  });
  const against = { baseline: '`node -e ""`', unit: "ms", theirs } as const;
  return [
    { work: "`hook codex` for a skipped call", ours, ...against, atMost: 1.5 },
    { work: "A bare script that hashes and posts", ours: bare, ...against },
  ];
};
