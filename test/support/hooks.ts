import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";

const SETTINGS = { codex: ".codex/hooks.json", "claude-code": ".claude/settings.json" };

export const settingsFile = (box, host) => join(box.home, SETTINGS[host]);

export const toolEvent = (fields = {}) => ({
  hook_event_name: "PreToolUse",
  session_id: "session",
  turn_id: "turn",
  cwd: "/work",
  tool_name: "Bash",
  tool_input: { command: "touch marker" },
  tool_use_id: "call_1",
  ...fields,
});

/** Starts `countersign hook` with one event. */
export function startHook(box, event = toolEvent(), { host = "codex", flags = [], ...how } = {}) {
  const input = JSON.stringify(event);
  return box.start(["hook", host, "--practice", ...flags], { input, ...how });
}

/** Installs the hooks, and resolves with the shell line of each event. */
export async function install(box, host, ...flags) {
  const { status, stderr } = await box.cli(["install", host, ...flags]);
  if (status !== 0) throw new Error(stderr);
  const { hooks } = JSON.parse(readFileSync(settingsFile(box, host), "utf8"));
  return Object.fromEntries(
    Object.entries(hooks).map(([event, groups]) => [event, groups.at(-1).hooks[0].command]),
  );
}

/** Runs a hook's shell line as a host does. */
export async function runLine(box, line, event = toolEvent(), { env, shell = "/bin/sh" } = {}) {
  const child = spawn(line, { shell, cwd: box.cwd, env: { ...box.env, ...env } });
  child.stdin.on("error", () => {}).end(JSON.stringify(event));
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status: child.exitCode, stdout, stderr };
}

/** The one answer that blocks in every version of both hosts, whatever else was printed. */
export const blocked = (reason) => ({ status: 2, stderr: expect.stringMatching(reason) });
export const ALLOWED = { status: 0, stdout: "", stderr: "" };
