import { isJsonObject, type JsonObject } from "@countersign/call";
import { quote } from "shlex";
import { CALLER_VARIABLE, type HookHost, MAX_TIMEOUT_SECONDS } from "./hosts.ts";

export interface HookSetup {
  /** The absolute paths of Node and of the command line's script. */
  readonly launcher: readonly string[];
  readonly state: string;
  readonly practice: boolean;
}

/** The most that Codex gives a hook at the end of a session. */
const END_TIMEOUT_SECONDS = 3;
const FAILED = "Countersign hook failed";

/**
 * Our group of hooks for each event. Stop is left out: a turn can go on after it under the same
 * id (a background task, another Stop hook), and the gate refuses every call of a run that ended.
 */
export function groupsFor(host: HookHost, setup: HookSetup): Record<string, JsonObject> {
  const words = [...setup.launcher, "hook", host, "--state", setup.state];
  if (setup.practice) words.push("--practice");
  const command = words.map(quote).join(" ");

  const gate = {
    type: "command",
    command: `${failingWith(2, "so the call did not run")} ${command} --timeout ${MAX_TIMEOUT_SECONDS}`,
    timeout: MAX_TIMEOUT_SECONDS,
    onFailure: "block",
    statusMessage: "Waiting for Countersign",
  };
  // With `onFailure`, Codex would drop this hook.
  const end = {
    type: "command",
    command: `${failingWith(1, "so the gate was not told")} ${command}`,
    timeout: END_TIMEOUT_SECONDS,
  };
  const shared = { PreToolUse: { hooks: [gate] }, SessionEnd: { hooks: [end] } };
  return host === "codex" ? { ...shared, Interrupt: { hooks: [end] } } : shared;
}

/**
 * Runs the words after it, and turns every failure into `status`, with a reason. That covers a Node
 * that is gone or crashed, where a host lacks `onFailure`. Any user's shell, fish too, reads it.
 */
function failingWith(status: number, effect: string): string {
  const explain = `echo ${FAILED}, ${effect}. Run countersign doctor. >&2`;
  const script = `${CALLER_VARIABLE}=$PPID "$@" || { [ $? = ${status} ] || ${explain}; exit ${status}; }`;
  return `exec /bin/sh -c '${script}' sh`;
}

/** Whether `install` wrote this hook, from any location, or a person wrote its plain form. */
export function isOurs(hook: unknown): hook is JsonObject & { readonly command: string } {
  const command = isJsonObject(hook) ? hook["command"] : undefined;
  return (
    typeof command === "string" &&
    (command.includes(FAILED) || /(?:^|[\s/'"])countersign(?:-gate)?['"]? +hook /.test(command))
  );
}
