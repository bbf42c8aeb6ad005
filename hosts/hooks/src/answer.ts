// What the hook prints, and the status that it exits with.
import { escapeLines, type JsonObject } from "@countersign/call";

const { writeSync } = process.getBuiltinModule("node:fs");

const FULL_PIPE_WAIT_MS = 2;

/** The events at which a host waits for our decision. Codex has only the first. */
export type DecidingEvent = "PreToolUse" | "PreSkillShellCommand" | "PermissionRequest";

/**
 * Status 2 is what blocks: both hosts overlook the JSON, and run the tool, once a shell's start-up
 * file has printed a line before it. The JSON gives Claude the reason without our command line,
 * and is all that denies a prompt.
 */
export function deny(event: DecidingEvent, reason: string): never {
  const message = `Countersign: ${reason}`.toWellFormed();
  try {
    print(
      event,
      event === "PermissionRequest"
        ? { decision: { behavior: "deny", message } }
        : { permissionDecision: "deny", permissionDecisionReason: message },
    );
  } finally {
    exitBlocking(message);
  }
}

/** Spares the desk a prompt for a call that a person has allowed. Codex takes this for a failure. */
export function allowCall(reason: string): void {
  const permissionDecisionReason = `Countersign: ${reason}`.toWellFormed();
  print("PreToolUse", { permissionDecision: "allow", permissionDecisionReason });
}

/** @param updatedInput Without it, Claude Code overlooks a yes to some prompts. */
export function allowPrompt(updatedInput?: JsonObject): void {
  print("PermissionRequest", { decision: { behavior: "allow", updatedInput } });
}

function print(hookEventName: DecidingEvent, fields: object): void {
  const output = { hookSpecificOutput: { hookEventName, ...fields } };
  writeLine(1, JSON.stringify(output));
}

/** Returns once all is written: an exit would cut off what a stream still holds for a full pipe. */
function writeLine(fd: number, text: string): void {
  let rest = Buffer.from(escapeLines(`${text}\n`));
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_WAIT_MS);
    }
  }
}

/** Leaves the call to the host. The host waits for our exit, so Node is spared its tidying up. */
export function exitSilent(): never {
  process.exit(0);
}

/** Status 2 blocks only together with text on standard error. */
export function exitBlocking(message: string): never {
  try {
    writeLine(2, message);
  } finally {
    process.exit(2);
  }
}
