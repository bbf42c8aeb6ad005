import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, type Benchmark, timed } from "./support/figures.ts";
import { startGate } from "./support/gate.ts";

const EVENT = JSON.stringify({
  hook_event_name: "PreToolUse",
  session_id: "bench",
  turn_id: "turn",
  tool_use_id: "call",
  cwd: "/srv/shop",
  tool_name: "Bash",
  tool_input: { command: "git status" },
});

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

  const samples = await alternate(count(200), {
    ours: () => timed(() => run("/bin/sh", ["-c", command], { env, input: EVENT })),
    theirs: () => timed(() => run(process.execPath, ["-e", ""], { env })),
  });
  const work = "`hook codex` for a skipped call";
  return [{ work, baseline: '`node -e ""`', unit: "ms", ...samples, atMost: 1.5 }];
};
