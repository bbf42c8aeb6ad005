import { escapeLine, escapeLines, messageOf } from "@countersign/call";
import type { GateEvent, Log } from "@countersign/gate";
import { type Level, type Logger, pino, stdTimeFunctions } from "pino";
import { Output, unblockTerminal } from "./output.ts";

/** The logs whose lines we write ourselves, and so can escape with no change to a value. */
const ownLogs = new WeakSet<Log>();

/** A process has one standard error, so its gates share one buffer and one count. */
let shared: { output: Output; root: Logger } | undefined;

function standardError(): NonNullable<typeof shared> {
  if (shared) return shared;
  const output = new Output("stderr", (dropped) =>
    root.error({ dropped }, "Log lines were dropped while the log could not be written."),
  );
  const formatters = { level: (label: string) => ({ level: label }) };
  const hooks = { streamWrite: escapeLines };
  const options = { base: null, timestamp: stdTimeFunctions.isoTime, formatters, hooks };
  const root: Logger = pino(options, output);
  return (shared = { output, root });
}

/** Lines of JSON on standard error. A log that cannot be written must not stop a Deny. */
export function createLog(level: Level): Log {
  const log = standardError().root.child({}, { level });
  ownLogs.add(log);
  return log;
}

export function droppedLogLines(): number {
  return shared?.output.dropped ?? 0;
}

/**
 * For a command that serves, and has the process to itself. `print` stands in for `console.log`,
 * which a stopped terminal would block.
 */
export function serviceOutput(level: Level): { log: Log; print: (text: string) => void } {
  unblockTerminal();
  const log = createLog(level);
  // Node prints the error itself, but only if the pipe has room at that moment.
  process.on("uncaughtExceptionMonitor", (error) => {
    standardError().output.flushBeforeExit();
    const cause = (error instanceof Error && error.stack) || messageOf(error);
    log.error({ cause }, "Countersign crashed.");
  });
  const stdout = new Output("stdout");
  return { log, print: (text) => stdout.write(`${text}\n`) };
}

/** For a logger that takes text: the prefix, the message, and then the fields as JSON. */
export function textLog(logger: Record<keyof Log, (line: string) => void>, prefix: string): Log {
  return logTo((level, fields, text) =>
    logger[level](escapeLine(`${prefix}${text} ${JSON.stringify(fields)}`)),
  );
}

/** An embedder's log may print a value raw, so it gets the escapes in the values themselves. */
export function escaping(log: Log): Log {
  if (ownLogs.has(log)) return log;
  return logTo((level, fields, text) => {
    const json = JSON.stringify(fields, (_, value: unknown) =>
      typeof value === "string" ? escapeLine(value) : value,
    );
    log[level](JSON.parse(json) as object, escapeLine(text));
  });
}

function logTo(write: (level: keyof Log, fields: object, text: string) => void): Log {
  const log: Log = {
    debug: (fields, text) => write("debug", fields, text),
    info: (fields, text) => write("info", fields, text),
    warn: (fields, text) => write("warn", fields, text),
    error: (fields, text) => write("error", fields, text),
  };
  ownLogs.add(log);
  return log;
}

/** Names and outcomes only: the arguments are in the history, and a challenge is a secret. */
export function logEvent(log: Log, event: GateEvent): void {
  if (event.type === "approval-opened") {
    const { id, call } = event.approval;
    log.info({ id, host: call.host, tool: call.tool }, "A call waits for approval.");
  } else if (event.type === "approval-ended") {
    log.info({ id: event.approval.id, state: event.approval.ending?.state }, "An approval ended.");
  } else if (event.type === "attempt-ended" && event.attempt.state === "failed") {
    log.warn({ id: event.approval.id, cause: event.attempt.cause }, "A proof failed.");
  }
}
