// Runs before every tool call, so it and all that it imports must stay quick to load.
import {
  type Ask,
  CountersignError,
  digestOf,
  escapeLines,
  messageOf,
  type Pending,
  type Verdict,
} from "@countersign/call";
import { ask, endPrompt, endRun, endSession, HOST_RETRY_SECONDS } from "@countersign/client";
import {
  allowCall,
  allowPrompt,
  type DecidingEvent,
  deny,
  exitBlocking,
  exitSilent,
} from "./answer.ts";
import { hasStatusFile, watchDesk } from "./desk.ts";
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
  --timeout <seconds>  the \`timeout\` of the hook's entry, before which it blocks (default: ${DEFAULT_TIMEOUT_SECONDS})`;

/** Both hosts write the event at once. Well inside the 600 seconds that they wait by default. */
const INPUT_TIMEOUT_MS = 30_000;
/** Codex kills a session's end after three seconds. */
const END_TIMEOUT_MS = 2000;

const DECIDING_EVENTS: Partial<Record<HookEvent["kind"], DecidingEvent>> = {
  "skill-command": "PreSkillShellCommand",
  prompt: "PermissionRequest",
};

/** Its prompt wants a choice or some words, which no card can give. */
const QUESTION_TOOL = "AskUserQuestion";
const PLAN_TOOL = "ExitPlanMode";

/** A signal or a crash must be answered in the form that this event takes. */
let answering: DecidingEvent = "PreToolUse";
/** What to do once the host, still running, has no more use for our answer. */
let onDismissed: () => void = exitStopped;

/**
 * The whole hook process: it reads one event, and answers in the way that both hosts obey.
 * Silence lets the call through, so every path that is not an allow exits with status 2.
 */
export async function runHook(args: readonly string[]): Promise<void> {
  process.on("uncaughtException", exitCrashed);
  process.on("SIGINT", exitStopped).on("SIGHUP", exitStopped);
  process.on("SIGTERM", () => onDismissed());
  try {
    if (args.includes("--help") || args.includes("-h")) return void writeSync(1, `${HOOK_USAGE}\n`);
    if (process.stdin.isTTY) return exitBlocking(HOOK_USAGE);
    const event = parseEvent(await readInput(args));
    answering = DECIDING_EVENTS[event.kind] ?? answering;
    if (event.kind === "nothing") return;
    if ("id" in event) return await reportEnd(event, args);
    if (event.kind === "tool-end") return await reportToolEnd(event, args);

    const flags = parseFlags(args);
    if (flags.host === "codex" && event.kind !== "tool") {
      throw new CountersignError("INVALID_HOOK_INPUT", `The hook is not for Codex's ${answering}.`);
    }
    const refusal = await (event.kind === "prompt" ? decidePrompt : decideCall)(event, flags);
    if (refusal !== undefined) deny(answering, refusal);
  } catch (error) {
    const advice = "The call did not run. Do not repeat it until that is fixed.";
    deny(answering, `${messageOf(error)} ${advice}`);
  }
}

/** Resolves with the reason, where the call must not run. */
async function decideCall(event: ToolEvent, flags: HookFlags): Promise<string | undefined> {
  const { host } = flags;
  if (host === "codex" && event.reviewOnly) return undefined;

  let card: Pending | undefined;
  const verdict = await askGate(await toAsk(host, event), flags, (pending) => (card = pending));
  if (!verdict.allowed) return verdict.reason;
  // Under a skip, trust or a wallet nobody has read this call, so Claude Code's own checks stay.
  const isOwnYes = verdict.outcome === "allow-once" || verdict.outcome === "allow-always";
  const isPersonsYes = isOwnYes && card !== undefined && !card.delegated;
  const mayPrompt = host === "claude-code" && event.kind === "tool" && event.tool !== QUESTION_TOOL;
  if (!isPersonsYes || !mayPrompt) exitSilent();
  allowCall(verdict.reason);
  return undefined;
}

/** The prompt is open at the desk too, and the first answer wins. Silence leaves it to the desk. */
async function decidePrompt(event: ToolEvent, flags: HookFlags): Promise<string | undefined> {
  if (event.tool === QUESTION_TOOL) return undefined;
  const call = await toAsk(flags.host, event);
  const leave = (): void => void endCard(event, flags).then(exitSilent);
  // Claude Code also stops the hook when it quits, but then it removes its status file first.
  const hadStatusFile = hasStatusFile();
  onDismissed = () => (hadStatusFile && !hasStatusFile() ? exitStopped() : leave());

  const verdict = await askGate(call, flags, () => {
    // A background sub-agent's prompt is not shown yet, so the desk's would be another call's.
    if (event.subAgent === undefined) watchDesk(event.session, leave);
  });
  if (!verdict.allowed) return verdict.cause === "answered-at-host" ? undefined : verdict.reason;
  allowPrompt(event.tool === PLAN_TOOL ? event.input : undefined);
  return undefined;
}

async function askGate(
  call: Ask,
  flags: HookFlags,
  onPending: (pending: Pending) => void,
): Promise<Verdict> {
  const { state, practice } = flags;
  exitWhenOrphaned();
  // Not sent as `timeoutSeconds`, which would also lengthen a shorter wait in the gate's config.
  const signal = AbortSignal.timeout(timeLeftMs(flags));
  const options = { state, signal, onPending, retrySeconds: HOST_RETRY_SECONDS };
  const verdict = await ask({ ...call, practice }, options);
  if (verdict.allowed || !signal.aborted) return verdict;
  const reason =
    "The gate gave no verdict in time, so the call did not run. Tell the user before you repeat it.";
  return { ...verdict, reason };
}

/** A call that has run needs no card. Most never had one, so nothing here is worth a warning. */
async function reportToolEnd(event: ToolEvent, args: readonly string[]): Promise<void> {
  try {
    await endCard(event, parseFlags(args));
  } catch {
    // The next call is blocked for these flags, and says why.
  }
}

/** Ends the card of this call's prompt. It never fails: a gate that is away has no such card. */
async function endCard(event: ToolEvent, { host, state }: HookFlags): Promise<void> {
  const digest = digestOf(await toAsk(host, event, {}));
  const options = { state, signal: AbortSignal.timeout(END_TIMEOUT_MS) };
  await endPrompt({ session: event.session, requester: event.subAgent, digest }, options).catch(
    () => {},
  );
}

/** A host that is killed, or kills only the shell around us, would leave a card that nobody awaits. */
function exitWhenOrphaned(): void {
  const parent = process.ppid;
  const caller = Number(process.env[CALLER_VARIABLE]);
  setInterval(() => {
    if (isGone(caller)) exitStopped();
    if (process.ppid !== parent) onDismissed();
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

/** By events, since a stream's own iterator takes milliseconds to warm up. */
function readInput(args: readonly string[]): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) => {
    const giveUp = (): void =>
      reject(new CountersignError("INVALID_HOOK_INPUT", "The hook's input did not end."));
    setTimeout(giveUp, inputTimeoutMs(args)).unref();
    process.stdin.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
    process.stdin.on("end", () => resolve(Buffer.concat(chunks)));
  });
}

function inputTimeoutMs(args: readonly string[]): number {
  try {
    return Math.min(INPUT_TIMEOUT_MS, timeLeftMs(parseFlags(args)));
  } catch {
    // Bad flags are reported later, because the exit status depends on the kind of event.
    return INPUT_TIMEOUT_MS;
  }
}

function exitCrashed(error: unknown): never {
  deny(answering, `The hook failed, so the call did not run. Tell the user. ${messageOf(error)}`);
}

function exitStopped(): never {
  deny(answering, "The hook was stopped, so the call did not run.");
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
