// Runs before every tool call, so it and all that it imports must stay quick to load.
import { CountersignError, escapeLines, messageOf } from "@countersign/call";
import { ask, endRun, endSession } from "@countersign/client";
import { type HookEvent, parseEvent, toAsk, type ToolEvent } from "./event.ts";
import {
  CALLER_VARIABLE,
  DEFAULT_TIMEOUT_SECONDS,
  type HookHost,
  MAX_TIMEOUT_SECONDS,
  parseHost,
} from "./hosts.ts";

const { writeSync } = process.getBuiltinModule("node:fs");

export const HOOK_USAGE = `Usage: countersign hook codex|claude-code [options]

The agent runs this, with one event on standard input. Set it up with \`countersign install\`.

Options:
  --state <dir>        the folder with the saved connection
  --practice           accept verdicts from a practice gate, where proofs are simulated
  --timeout <seconds>  the \`timeout\` of the hook's entry, before which it blocks (default: 600)`;

/** Both hosts write the event at once. Well inside the 600 seconds that they wait by default. */
const INPUT_TIMEOUT_MS = 30_000;
/** Codex kills a session's end after three seconds. */
const END_TIMEOUT_MS = 2000;

/**
 * The whole hook process: it reads one event, and answers in the way that both hosts obey.
 * Silence lets the call through, so every path that is not an allow exits with status 2.
 */
export async function runHook(args: readonly string[]): Promise<void> {
  process.on("uncaughtException", exitCrashed);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, exitStopped);
  try {
    if (args.includes("--help") || args.includes("-h")) return void writeSync(1, `${HOOK_USAGE}\n`);
    if (process.stdin.isTTY) return exitBlocking(HOOK_USAGE);
    const event = parseEvent(await readInput(args));
    if (event.kind === "tool") await askGate(event, parseFlags(args));
    else if (event.kind !== "nothing") await reportEnd(event, args);
  } catch (error) {
    deny(`${messageOf(error)} The call did not run. Do not repeat it until that is fixed.`);
  }
}

async function askGate(event: ToolEvent, flags: HookFlags): Promise<void> {
  const { host, state, practice } = flags;
  if (host === "codex" && event.reviewOnly) return;

  exitWhenOrphaned();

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

/** A host that is killed, or kills only the shell around us, would leave a card that nobody awaits. */
function exitWhenOrphaned(): void {
  const parent = process.ppid;
  const caller = Number(process.env[CALLER_VARIABLE]);
  setInterval(() => {
    if (process.ppid !== parent || isGone(caller)) exitStopped();
  }, 500).unref();
}

function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Never exits with 2: on Stop, both hosts take that as an order to keep the agent working. */
async function reportEnd(
  event: Extract<HookEvent, { id: string }>,
  args: readonly string[],
): Promise<void> {
  const isSession = event.kind === "session-end";
  try {
    const options = { state: parseFlags(args).state, signal: AbortSignal.timeout(END_TIMEOUT_MS) };
    await (isSession ? endSession : endRun)(event.id, options);
  } catch (error) {
    const effect = isSession ? " Its trust lasts until it expires or is revoked." : "";
    const what = isSession ? "session" : "run";
    const cause = escapeLines(messageOf(error));
    process.stderr.write(`Countersign could not end the ${what}.${effect} ${cause}\n`);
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
  const limit = setTimeout(() => process.stdin.destroy(late), inputTimeoutMs(args));
  try {
    return Buffer.concat(await Array.fromAsync<Buffer>(process.stdin));
  } finally {
    clearTimeout(limit);
  }
}

function inputTimeoutMs(args: readonly string[]): number {
  try {
    return Math.min(INPUT_TIMEOUT_MS, timeLeftMs(parseFlags(args)));
  } catch {
    // Bad flags are reported later, because the exit status depends on the kind of event.
    return INPUT_TIMEOUT_MS;
  }
}

/**
 * Status 2 is what blocks: both hosts overlook the JSON, and run the tool, once a shell's start-up
 * file has printed a line before it. The JSON gives Claude the reason without our command line.
 */
function deny(reason: string): never {
  const permissionDecisionReason = `Countersign: ${reason}`.toWellFormed();
  const hookSpecificOutput = {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason,
  };
  try {
    writeSync(1, escapeLines(`${JSON.stringify({ hookSpecificOutput })}\n`));
  } finally {
    exitBlocking(permissionDecisionReason);
  }
}

function exitCrashed(error: unknown): never {
  exitBlocking(
    `Countersign's hook failed, so the call did not run. Tell the user. ${messageOf(error)}`,
  );
}

function exitStopped(): never {
  exitBlocking("Countersign's hook was stopped, so the call did not run.");
}

/** Status 2 blocks only together with text on standard error. */
function exitBlocking(message: string): never {
  try {
    writeSync(2, escapeLines(`${message}\n`));
  } finally {
    process.exit(2);
  }
}

interface HookFlags {
  readonly host: HookHost;
  readonly state: string | undefined;
  readonly practice: boolean;
  /** When the host gives up on the hook. */
  readonly timeoutSeconds: number;
}

/**
 * Reads the words after `hook`.
 * @throws {CountersignError} INVALID_FLAGS
 */
function parseFlags(args: readonly string[]): HookFlags {
  try {
    const { values, positionals } = process.getBuiltinModule("node:util").parseArgs({
      args,
      allowPositionals: true,
      options: {
        // Every command takes it. The rules are the gate's, so a host has no use for it.
        config: { type: "string" },
        state: { type: "string" },
        practice: { type: "boolean", default: false },
        timeout: { type: "string", default: String(DEFAULT_TIMEOUT_SECONDS) },
      },
    });
    const timeoutSeconds = Number(values.timeout);
    if (!(timeoutSeconds >= 2 && timeoutSeconds <= MAX_TIMEOUT_SECONDS)) {
      throw new Error(`--timeout takes from 2 to ${MAX_TIMEOUT_SECONDS} seconds.`);
    }
    const host = parseHost(positionals.join(" "));
    return { host, state: values.state, practice: values.practice, timeoutSeconds };
  } catch (error) {
    const [problem] = messageOf(error).split(/\.(?: |$)/);
    throw new CountersignError(
      "INVALID_FLAGS",
      `The hook's command is wrong (${problem}). Run \`countersign install\` again.`,
    );
  }
}
