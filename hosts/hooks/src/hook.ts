// Runs before every tool call, so it and all that it imports must stay quick to load.
import { CountersignError, messageOf } from "@countersign/call";
import { ask, endRun, endSession } from "@countersign/client";
import { type HookEvent, parseEvent, type ToolEvent } from "./event.ts";
import { type HookFlags, parseFlags } from "./flags.ts";
import { toAsk } from "./to-ask.ts";

const USAGE = `Usage: countersign hook codex|claude-code [--state DIR] [--practice] [--timeout SECONDS]
The agent runs this, with one event on standard input. Set it up with \`countersign install\`.`;

/** Both hosts write the event at once. Well inside the 600 seconds that they wait by default. */
const INPUT_LIMIT_MS = 30_000;
/** Codex kills a session's end after three seconds. */
const END_LIMIT_MS = 2000;

/**
 * Is the whole of a hook process: reads one event, and answers in the way that both hosts obey.
 * Silence lets the call through, so every path that is not an allow prints a deny.
 */
export async function runHook(args: readonly string[]): Promise<void> {
  process.on("uncaughtException", crash);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stopped);
  try {
    if (process.stdin.isTTY || args.includes("--help")) return leave(USAGE);
    const event = parseEvent(await readInput(args));
    if (event.kind === "tool") await gate(event, parseFlags(args));
    else if (event.kind !== "nothing") await end(event, args);
  } catch (error) {
    deny(`${messageOf(error)} The call did not run. Do not repeat it until that is fixed.`);
  }
}

async function gate(event: ToolEvent, flags: HookFlags): Promise<void> {
  const { host, state, practice } = flags;
  if (host === "codex" && event.reviewOnly) return;

  // A host that kills only the shell around us would leave the card up with nobody waiting.
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || stopped(), 500).unref();

  // Not sent as `timeoutSeconds`, which would also lengthen a shorter wait in the gate's config.
  const signal = AbortSignal.timeout(timeLeftMs(flags));
  const call = { ...(await toAsk(host, event)), practice };
  const verdict = await ask(call, { state, signal });
  if (verdict.allowed) return;
  deny(
    signal.aborted
      ? "The gate gave no verdict in time, so the call did not run. Tell the user before you repeat it."
      : verdict.reason,
  );
}

/** Never exits with 2: on Stop, both hosts take that as an order to keep the agent working. */
async function end(
  event: Extract<HookEvent, { id: string }>,
  args: readonly string[],
): Promise<void> {
  const isSession = event.kind === "session-end";
  try {
    const options = { state: parseFlags(args).state, signal: AbortSignal.timeout(END_LIMIT_MS) };
    await (isSession ? endSession : endRun)(event.id, options);
  } catch (error) {
    const effect = isSession ? " Its trust lasts until it expires or is revoked." : "";
    const what = isSession ? "session" : "run";
    process.stderr.write(`Countersign could not end the ${what}.${effect} ${messageOf(error)}\n`);
    process.exitCode = isSession ? 1 : 0;
  }
}

/** Ends before the host's own time-out, after which it might run the tool. */
function timeLeftMs({ timeoutSeconds }: HookFlags): number {
  const marginSeconds = Math.min(10, timeoutSeconds / 4);
  return Math.max(0, Math.floor((timeoutSeconds - marginSeconds - process.uptime()) * 1000));
}

async function readInput(args: readonly string[]): Promise<Uint8Array> {
  const late = new CountersignError("INVALID_HOOK_INPUT", "The hook's input did not end.");
  const limit = setTimeout(() => process.stdin.destroy(late), inputLimitMs(args));
  try {
    return Buffer.concat(await Array.fromAsync<Buffer>(process.stdin));
  } finally {
    clearTimeout(limit);
  }
}

function inputLimitMs(args: readonly string[]): number {
  try {
    return Math.min(INPUT_LIMIT_MS, timeLeftMs(parseFlags(args)));
  } catch {
    // Bad flags are reported once the event is known, since it decides how.
    return INPUT_LIMIT_MS;
  }
}

/** Codex ignores a deny with no reason, or with any other key beside these. */
function deny(reason: string): void {
  const hookSpecificOutput = {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: `Countersign: ${reason}`.toWellFormed(),
  };
  process.stdout.write(`${JSON.stringify({ hookSpecificOutput })}\n`);
}

function crash(error: unknown): never {
  leave(`Countersign's hook failed, so the call did not run. Tell the user. ${messageOf(error)}`);
}

function stopped(): never {
  leave("Countersign's hook was stopped, so the call did not run.");
}

/** Status 2 blocks only together with text on standard error. */
function leave(message: string): never {
  try {
    process.getBuiltinModule("node:fs").writeSync(2, `${message}\n`);
  } finally {
    process.exit(2);
  }
}
