import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { digestOf, isJsonObject, type ToolCall, withoutSecrets } from "@countersign/call";

/** What a hook meets in a trial. None of them reaches the real gate, or shows a card. */
type Trial = "allow" | "deny" | "dead-gate" | "crash";

/** Where the host would be started. */
export interface Place {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

interface TrialResult {
  /** As a host without `onFailure` would read it. */
  readonly blocked: boolean;
  readonly asked: boolean;
  readonly stderr: string;
}

const TRIAL_LIMIT_MS = 30_000;

/** Runs a hook's command as its host would, against a gate on loopback that gives one answer. */
export async function tryHook(command: string, trial: Trial, where: Place): Promise<TrialResult> {
  let asked = false;
  const gate = createServer((request, response) => {
    asked = true;
    if (trial === "dead-gate") return void response.destroy();
    void text(request)
      .then((body) => response.end(verdictLine(body, trial === "allow")))
      .catch(() => response.destroy());
  });
  await once(gate.listen(0, "127.0.0.1"), "listening");

  const env = {
    ...withoutSecrets(where.env),
    COUNTERSIGN_URL: `http://127.0.0.1:${(gate.address() as AddressInfo).port}`,
    COUNTERSIGN_TOKEN: "trial",
    // Ends Node before any of our code runs, as a broken installation does.
    ...(trial === "crash" && { NODE_OPTIONS: "--import=data:text/javascript,process.exit(1)" }),
  };
  const hook = spawn(command, { shell: true, cwd: where.cwd, env, detached: true });
  const limit = setTimeout(() => hook.pid && process.kill(-hook.pid, "SIGKILL"), TRIAL_LIMIT_MS);
  try {
    // A hook that is broken never reads its input.
    hook.stdin.on("error", () => {}).end(sampleEvent(where.cwd));
    const [stdout, stderr] = await Promise.all([
      text(hook.stdout),
      text(hook.stderr),
      once(hook, "close"),
    ]);
    const blocked =
      hook.exitCode === 2 ? stderr.trim() !== "" : hook.exitCode === 0 && denies(stdout);
    return { blocked, asked, stderr };
  } finally {
    clearTimeout(limit);
    gate.close().closeAllConnections();
  }
}

function sampleEvent(cwd: string): string {
  return JSON.stringify({
    hook_event_name: "PreToolUse",
    session_id: "doctor",
    cwd,
    tool_name: "Bash",
    tool_input: { command: "true" },
    tool_use_id: "doctor",
  });
}

function verdictLine(body: string, allowed: boolean): string {
  const digest = digestOf(JSON.parse(body) as ToolCall);
  const outcome = allowed ? "skipped" : "denied";
  const verdict = { allowed, outcome, reason: "A trial.", digest, practice: false };
  return `${JSON.stringify({ event: "verdict", ...verdict })}\n`;
}

function denies(stdout: string): boolean {
  try {
    const { hookSpecificOutput: answer } = JSON.parse(stdout) as Record<string, unknown>;
    return (
      isJsonObject(answer) &&
      answer["permissionDecision"] === "deny" &&
      Boolean(answer["permissionDecisionReason"])
    );
  } catch {
    return false;
  }
}
