import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  digestOf,
  isJsonObject,
  type JsonObject,
  messageOf,
  type ToolCall,
  tryParseJson,
  withoutSecrets,
} from "@countersign/call";
import { split } from "shlex";
import { trustProblems } from "./codex-trust.ts";
import { DEFAULT_TIMEOUT_SECONDS, HOOK_HOSTS, type HookHost, type SpawnContext } from "./hosts.ts";
import { isGroup, isList, isOurs, readSettings, type Settings, settingsFile } from "./settings.ts";

export interface HookReport {
  readonly host: HookHost;
  readonly file: string;
  /** Each names its fix. With none, the hook was run and blocks when it should. */
  readonly problems: readonly string[];
  /** The state folder whose connection the hook reads, where its command names one. */
  readonly state?: string | undefined;
  /** Whether it accepts a practice gate's verdicts. */
  readonly practice?: boolean;
}

type Result = Omit<HookReport, "host" | "file">;

interface Entry {
  readonly matcher: unknown;
  readonly hook: JsonObject & { readonly command: string };
}

/**
 * Runs each hook in the user's own settings for real, and reports why it would not block. A host
 * with no hook of ours gets no report. A project's hooks are someone else's code, and are not run.
 */
export async function checkHooks(
  context: SpawnContext = { cwd: process.cwd(), env: process.env },
): Promise<HookReport[]> {
  const reports: HookReport[] = [];
  for (const host of HOOK_HOSTS) {
    const file = settingsFile(host, context.env);
    const result = await checkHost(host, file, context).catch((error) => ({
      problems: [messageOf(error)],
    }));
    if (result) reports.push({ host, file, ...result });
  }
  return reports;
}

async function checkHost(
  host: HookHost,
  file: string,
  context: SpawnContext,
): Promise<Result | undefined> {
  const settings = await readSettings(file);
  const isInstalled = Object.keys(settings.events).some(
    (name) => ourEntries(settings, name).length > 0,
  );
  if (!isInstalled) return undefined;

  const preToolUse = ourEntries(settings, "PreToolUse");
  const faults = preToolUse.flatMap(entryFaults);
  if (preToolUse.length === 0)
    faults.push("There is no PreToolUse hook, so every tool runs unasked.");
  if (preToolUse.length > 1) faults.push("The hook is there twice, so each call gets two cards.");
  if (ourEntries(settings, "SessionEnd").length === 0) {
    faults.push("There is no SessionEnd hook, so trust outlives its session.");
  }
  for (const { hook } of preToolUse) faults.push(...(await trialFaults(hook.command, context)));
  const problems = [
    ...faults.map((fault) => `${fault} Run \`countersign install ${host}\`.`),
    ...(await (host === "codex" ? trustProblems(context) : disabledProblems(settings, context))),
  ];
  // `split` throws on bad quoting, so it gets only a command that has just run without fault.
  const words = split((faults.length === 0 && preToolUse[0]?.hook.command) || "");
  const state = words.find((_, index) => words[index - 1] === "--state");
  return { problems, state, practice: words.includes("--practice") };
}

function ourEntries({ events }: Settings, event: string): Entry[] {
  const groups = events[event];
  return (isList(groups) ? groups : [])
    .filter(isGroup)
    .flatMap(({ matcher, hooks }) => hooks.filter(isOurs).map((hook) => ({ matcher, hook })));
}

function entryFaults({ matcher, hook }: Entry): string[] {
  const hostTimeout = Number(hook["timeout"] ?? DEFAULT_TIMEOUT_SECONDS);
  const hookTimeout = Number(
    /--timeout[ =]+([\d.]+)/.exec(hook.command)?.[1] ?? DEFAULT_TIMEOUT_SECONDS,
  );
  const coversAll = [undefined, null, "", "*", ".*"].some((all) => all === matcher);
  return [
    hook["type"] !== "command" && 'The hook lacks "type": "command", so it never runs.',
    (!coversAll || "if" in hook) && "A `matcher` or an `if` lets some tools run unasked.",
    (hook["async"] === true || hook["asyncRewake"] === true) &&
      "The hook runs in the background, where it cannot block.",
    hook["onFailure"] !== "block" &&
      'The hook lacks "onFailure": "block", so the tool runs if it is killed.',
    !(hostTimeout >= hookTimeout) &&
      `The host gives up on the hook after ${hostTimeout} seconds, but the hook waits ${hookTimeout}.`,
  ].filter((fault) => fault !== false);
}

async function trialFaults(command: string, context: SpawnContext): Promise<string[]> {
  const denied = await tryHook(command, "deny", context);
  if (!denied.asked) {
    const effect = denied.blocked ? "blocks every call" : "would NOT block any call";
    const cause = /^.*(?:Error|not found).*$/m.exec(denied.stderr)?.[0] ?? "it gave no cause";
    return [`The hook never asks the gate, and ${effect} (${cause.trim()}).`];
  }
  if (!denied.blocked) return ["The hook would NOT block a call that was denied."];
  const faults: string[] = [];
  if (!(await tryHook(command, "dead-gate", context)).blocked) {
    faults.push("The hook would NOT block while the gate is down.");
  }
  if (!(await tryHook(command, "crash", context)).blocked) {
    faults.push("The hook would NOT block if it crashed.");
  }
  if ((await tryHook(command, "allow", context)).blocked) {
    faults.push("The hook blocks a call that was allowed.");
  }
  return faults;
}

/** The most specific of Claude Code's files that sets `disableAllHooks` decides. */
async function disabledProblems(user: Settings, { cwd }: SpawnContext): Promise<string[]> {
  const project = await Promise.all(
    ["settings.local.json", "settings.json"].map((name) =>
      readSettings(join(cwd, ".claude", name)),
    ),
  );
  const deciding = [...project, user].find(({ root }) => "disableAllHooks" in root);
  return deciding?.root["disableAllHooks"] === true
    ? [`\`disableAllHooks\` is on, so every tool runs unasked. Remove it from ${deciding.file}.`]
    : [];
}

/** What a hook meets in a trial. None of them reaches the real gate, or shows a card. */
type Trial = "allow" | "deny" | "dead-gate" | "crash";

interface TrialResult {
  /** Whether a host that lacks `onFailure` would block the call. */
  readonly blocked: boolean;
  readonly asked: boolean;
  readonly stderr: string;
}

const TRIAL_TIMEOUT_MS = 30_000;

/** Runs a hook's command as its host would, against a gate on loopback that gives one answer. */
export async function tryHook(
  command: string,
  trial: Trial,
  context: SpawnContext,
): Promise<TrialResult> {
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
    ...withoutSecrets(context.env),
    COUNTERSIGN_URL: `http://127.0.0.1:${(gate.address() as AddressInfo).port}`,
    COUNTERSIGN_TOKEN: "trial",
    // Ends Node before any of our code runs, as a broken installation does.
    ...(trial === "crash" && { NODE_OPTIONS: "--import=data:text/javascript,process.exit(1)" }),
  };
  const hook = spawn(command, { shell: true, cwd: context.cwd, env, detached: true });
  const limit = setTimeout(() => hook.pid && process.kill(-hook.pid, "SIGKILL"), TRIAL_TIMEOUT_MS);
  try {
    // A hook that is broken never reads its input.
    hook.stdin.on("error", () => {}).end(sampleEvent(context.cwd));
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
  const output = tryParseJson(stdout);
  const answer = isJsonObject(output) ? output["hookSpecificOutput"] : undefined;
  return (
    isJsonObject(answer) &&
    answer["permissionDecision"] === "deny" &&
    Boolean(answer["permissionDecisionReason"])
  );
}
