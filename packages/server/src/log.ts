import { escapeLine, escapeLines } from "@countersign/call";
import type { GateEvent, Log } from "@countersign/gate";
import { destination, type Level, pino, stdTimeFunctions } from "pino";

/** The logs whose lines we write ourselves, and so can escape with no change to a value. */
const ownLogs = new WeakSet<Log>();

/** Lines of JSON on standard error. */
export function createLog(level: Level): Log {
  const formatters = { level: (label: string) => ({ level: label }) };
  // A log that cannot be written, on a full disk say, must not stop a Deny.
  const sink = destination({ dest: 2, sync: true }).on("error", () => {});
  const hooks = { streamWrite: escapeLines };
  const log = pino(
    { level, base: null, timestamp: stdTimeFunctions.isoTime, formatters, hooks },
    sink,
  );
  ownLogs.add(log);
  return log;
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
