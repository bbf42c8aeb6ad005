import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import {
  CountersignError,
  isJsonObject,
  type Json,
  type JsonObject,
  messageOf,
  parseExactJson,
} from "@countersign/call";
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { CALLER_VARIABLE, type HookHost, MAX_TIMEOUT_SECONDS } from "./hosts.ts";
import { shellPath } from "./paths.ts";

type Group = JsonObject & { readonly hooks: readonly Json[] };

/** A host's settings file, in which each event has a list of groups of hooks. */
export interface Settings {
  readonly file: string;
  /** Empty where the file does not exist. */
  readonly text: string;
  readonly root: JsonObject;
  readonly events: JsonObject;
}

export function homeIn(env: NodeJS.ProcessEnv): string {
  return env["HOME"] || homedir();
}

export function settingsFile(host: HookHost, env: NodeJS.ProcessEnv): string {
  const home = homeIn(env);
  return host === "codex"
    ? resolve(env["CODEX_HOME"] || join(home, ".codex"), "hooks.json")
    : resolve(env["CLAUDE_CONFIG_DIR"] || join(home, ".claude"), "settings.json");
}

/** @throws {CountersignError} INVALID_SETTINGS, for a file that could not be written back whole. */
export async function readSettings(file: string): Promise<Settings> {
  let text = "";
  try {
    const bytes = await readFile(file);
    text = bytes.toString();
    const root = text.trim() === "" ? {} : parseExactJson(bytes);
    if (!isJsonObject(root)) throw new Error("It must hold one JSON object.");
    const events = root["hooks"] ?? {};
    if (!isJsonObject(events)) throw new Error("`hooks` must be an object.");
    return { file, text, root, events };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") {
      return { file, text: "", root: {}, events: {} };
    }
    throw invalidSettings(file, problemIn(text, error));
  }
}

/** The exact parser writes for someone who sends an ask, and often cannot say where JSON breaks. */
function problemIn(text: string, error: unknown): string {
  const problem = messageOf(error)
    .replace("The input", "It")
    .replace(/ Send .*/, "");
  const errors: ParseError[] = [];
  if (problem.includes("not valid JSON")) {
    parse(text.replace(/^\uFEFF/, " "), errors, { disallowComments: true });
  }
  const [first] = errors;
  if (!first) return problem;
  const line = text.slice(0, first.offset).split("\n").length;
  const isComment = printParseErrorCode(first.error) === "InvalidCommentToken";
  return `It is not valid JSON (line ${line}${isComment ? " has a comment" : ""}).`;
}

export function invalidSettings(file: string, problem: string): CountersignError {
  return new CountersignError(
    "INVALID_SETTINGS",
    `${file} cannot be used. ${problem} Correct it, then run the command again.`,
  );
}

/** Codex loads no hook at all from a file with a top-level key that it does not know. */
export function strayKeysProblem(host: HookHost, { file, root }: Settings): string | undefined {
  const stray = Object.keys(root).filter((key) => key !== "hooks" && key !== "description");
  if (host !== "codex" || stray.length === 0) return undefined;
  const keys = stray.map((key) => JSON.stringify(key)).join(", ");
  return `Codex skips all of ${file}, so every tool runs unasked. Remove ${keys} from it: it may hold only "hooks" and "description".`;
}

export function isGroup(value: Json): value is Group {
  return isJsonObject(value) && Array.isArray(value["hooks"]);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export interface HookSetup {
  /** The absolute paths of Node and of the command line's script. */
  readonly launcher: readonly string[];
  readonly state: string;
  readonly practice: boolean;
}

/** The most that Codex gives a hook at the end of a session. */
const END_TIMEOUT_SECONDS = 3;
const FAILURE_TEXT = "Countersign hook failed";

/**
 * Our group of hooks for each event. Stop is left out: a turn can go on after it under the same
 * id (a background task, another Stop hook), and the gate refuses every call of a run that ended.
 */
export function groupsFor(host: HookHost, setup: HookSetup): Record<string, JsonObject> {
  const words = [...setup.launcher.map(shellPath), "hook", host, "--state", shellPath(setup.state)];
  if (setup.practice) words.push("--practice");
  const command = words.join(" ");

  const deciding = (failureStatus: number): JsonObject => ({
    type: "command",
    command: `${shellWrapper(2, "so the call did not run", failureStatus)} ${command} --timeout ${MAX_TIMEOUT_SECONDS}`,
    timeout: MAX_TIMEOUT_SECONDS,
    onFailure: "block",
    statusMessage: "Waiting for Countersign",
  });
  const gate = deciding(2);
  // With `onFailure`, Codex would drop this hook.
  const end = {
    type: "command",
    command: `${shellWrapper(1, "so the gate was not told")} ${command}`,
    timeout: END_TIMEOUT_SECONDS,
  };
  const shared = { PreToolUse: { hooks: [gate] }, SessionEnd: { hooks: [end] } };
  if (host === "codex") return { ...shared, Interrupt: { hooks: [end] } };
  // It ends the card of a prompt that got its Yes at the desk, and no call waits for it.
  const toolEnd = { hooks: [{ type: "command", command: end.command, async: true }] };
  return {
    ...shared,
    PreSkillShellCommand: { hooks: [gate] },
    // A bare status 2 leaves the prompt open. Any other is a failure, which `onFailure` denies.
    PermissionRequest: { hooks: [deciding(1)] },
    PostToolUse: toolEnd,
    PostToolUseFailure: toolEnd,
  };
}

/**
 * Runs the words after it, and turns every failure into `status`, with a reason. That covers a Node
 * that is gone or crashed, where a host lacks `onFailure`. Any user's shell, fish too, reads it.
 * @param failureStatus Takes the place of `status` where the hook itself did not exit with that.
 */
function shellWrapper(status: number, effect: string, failureStatus = status): string {
  const explain = `echo ${FAILURE_TEXT}, ${effect}. Run countersign doctor. >&2`;
  const fail = failureStatus === status ? explain : `{ ${explain}; exit ${failureStatus}; }`;
  const script = `${CALLER_VARIABLE}=$PPID "$@" || { [ $? = ${status} ] || ${fail}; exit ${status}; }`;
  return `exec /bin/sh -c '${script}' sh`;
}

/** Whether `install` wrote this hook, from any location, or a person wrote its plain form. */
export function isOurs(hook: unknown): hook is JsonObject & { readonly command: string } {
  const command = isJsonObject(hook) ? hook["command"] : undefined;
  return (
    typeof command === "string" &&
    (command.includes(FAILURE_TEXT) ||
      /(?:^|[\s/'"])countersign(?:-gate)?['"]? +hook /.test(command))
  );
}
