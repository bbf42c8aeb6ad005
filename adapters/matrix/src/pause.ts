import { setTimeout as sleep } from "node:timers/promises";
import { ChannelError } from "@countersign/renderer-sdk";

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 30_000;
const MAX_PAUSE_MS = 3_600_000;

/** Ends early, and quietly, on a stop. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(Math.min(ms, MAX_PAUSE_MS), undefined, { signal }).catch(() => undefined);
}

/** How long to wait before receiving again, after this many failures in a row. */
export function backoffMs(failures: number, error: unknown): number {
  const limited = error instanceof ChannelError && error.fault.kind === "rate-limited";
  const growing = Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS);
  return Math.max(growing, limited ? error.fault.retryAfterMs : 0);
}
