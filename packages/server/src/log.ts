import type { GateEvent, Log } from "@countersign/gate";
import { destination, type Level, pino, stdTimeFunctions } from "pino";

/** Lines of JSON on standard error. */
export function createLog(level: Level): Log {
  const formatters = { level: (label: string) => ({ level: label }) };
  // A log that cannot be written, on a full disk say, must not stop a Deny.
  const sink = destination({ dest: 2, sync: true }).on("error", () => {});
  return pino({ level, base: null, timestamp: stdTimeFunctions.isoTime, formatters }, sink);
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
