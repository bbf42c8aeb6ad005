import { setTimeout as sleep } from "node:timers/promises";
import { ChannelError } from "@countersign/renderer-sdk";

const FIRST_WAIT_MS = 250;
/** Telegram keeps an unread tap for 150 seconds. */
const LONGEST_WAIT_MS = 30_000;

/** Ends early, without an error, on the signal. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

/** How long to wait after this many failures in a row, of which `error` is the last. */
export function backoffMs(failures: number, error?: unknown): number {
  if (error instanceof ChannelError && error.fault.kind === "rate-limited") {
    return error.fault.retryAfterMs;
  }
  return Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS);
}
