import { join } from "node:path";
import { type JsonObject, messageOf } from "@countersign/call";
import { split } from "shlex";
import { trustProblems } from "./codex-trust.ts";
import { isOurs } from "./entries.ts";
import { DEFAULT_TIMEOUT_SECONDS, HOOK_HOSTS, type HookHost } from "./hosts.ts";
import { isGroup, isList, readSettings, type Settings, settingsFile } from "./settings.ts";
import { type Place, tryHook } from "./trial.ts";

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
  where: Place = { cwd: process.cwd(), env: process.env },
): Promise<HookReport[]> {
  const reports: HookReport[] = [];
  for (const host of HOOK_HOSTS) {
    const file = settingsFile(host, where.env);
    const result = await checkHost(host, file, where).catch((error) => ({
      problems: [messageOf(error)],
    }));
    if (result) reports.push({ host, file, ...result });
  }
  return reports;
}

async function checkHost(host: HookHost, file: string, where: Place): Promise<Result | undefined> {
  const settings = await readSettings(file);
  const isInstalled = Object.keys(settings.events).some((name) => ours(settings, name).length > 0);
  if (!isInstalled) return undefined;

  const gates = ours(settings, "PreToolUse");
  const faults = gates.flatMap(entryFaults);
  if (gates.length === 0) faults.push("There is no PreToolUse hook, so every tool runs unasked.");
  if (gates.length > 1) faults.push("The hook is there twice, so each call gets two cards.");
  if (ours(settings, "SessionEnd").length === 0) {
    faults.push("There is no SessionEnd hook, so trust outlives its session.");
  }
  for (const { hook } of gates) faults.push(...(await trialFaults(hook.command, where)));
  const problems = [
    ...faults.map((fault) => `${fault} Run \`countersign install ${host}\`.`),
    ...(await (host === "codex" ? trustProblems(where) : disabledProblems(settings, where))),
  ];
  // A command that has just run well is one that can be split.
  const words = split((faults.length === 0 && gates[0]?.hook.command) || "");
  const state = words.find((_, index) => words[index - 1] === "--state");
  return { problems, state, practice: words.includes("--practice") };
}

function ours({ events }: Settings, event: string): Entry[] {
  const groups = events[event];
  return (isList(groups) ? groups : [])
    .filter(isGroup)
    .flatMap(({ matcher, hooks }) => hooks.filter(isOurs).map((hook) => ({ matcher, hook })));
}

function entryFaults({ matcher, hook }: Entry): string[] {
  const hostWaits = Number(hook["timeout"] ?? DEFAULT_TIMEOUT_SECONDS);
  const weWait = Number(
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
    !(hostWaits >= weWait) &&
      `The host gives up on the hook after ${hostWaits} seconds, but the hook waits ${weWait}.`,
  ].filter((fault) => fault !== false);
}

async function trialFaults(command: string, where: Place): Promise<string[]> {
  const denied = await tryHook(command, "deny", where);
  if (!denied.asked) {
    const effect = denied.blocked ? "blocks every call" : "would NOT block any call";
    const cause = /^.*(?:Error|not found).*$/m.exec(denied.stderr)?.[0] ?? "it gave no cause";
    return [`The hook never asks the gate, and ${effect} (${cause.trim()}).`];
  }
  if (!denied.blocked) return ["The hook would NOT block a call that was denied."];
  const faults: string[] = [];
  if (!(await tryHook(command, "dead-gate", where)).blocked) {
    faults.push("The hook would NOT block while the gate is down.");
  }
  if (!(await tryHook(command, "crash", where)).blocked) {
    faults.push("The hook would NOT block if it crashed.");
  }
  if ((await tryHook(command, "allow", where)).blocked) {
    faults.push("The hook blocks a call that was allowed.");
  }
  return faults;
}

/** The most specific of Claude Code's files that sets `disableAllHooks` decides. */
async function disabledProblems(user: Settings, { cwd }: Place): Promise<string[]> {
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
