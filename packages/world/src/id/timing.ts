import { exponentialBackoffMs } from "@countersign/call";

export interface Timing {
  /** How long the person has. World refuses a request signed more than five minutes ago. */
  readonly challengeMs: number;
  /** How long the broker, the bridge or the portal may keep failing before the attempt does. */
  readonly patienceMs: number;
  readonly pollBeforeScanMs: number;
  readonly pollAfterScanMs: number;
}

export const TIMING: Timing = {
  challengeMs: 300_000,
  patienceMs: 15_000,
  pollBeforeScanMs: 500,
  pollAfterScanMs: 250,
};

/** What every step of one proof shares. */
export interface Pace extends Timing {
  readonly signal: AbortSignal;
}

export function backoffMs(failures: number, pace: Pace): number {
  return exponentialBackoffMs(failures, pace.pollBeforeScanMs, 8 * pace.pollBeforeScanMs);
}

/** For work that takes no signal: stops waiting for it, though the work itself goes on. */
export function withinPatience<T>(work: Promise<T>, pace: Pace): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const stop = (): void => reject(new Error("Stopped waiting."));
  const timer = setTimeout(stop, pace.patienceMs);
  if (pace.signal.aborted) stop();
  pace.signal.addEventListener("abort", stop);
  work.then(resolve, reject);
  return promise.finally(() => {
    clearTimeout(timer);
    pace.signal.removeEventListener("abort", stop);
  });
}

/** Runs `work` with a signal that aborts with the attempt, or once patience has run out. */
export async function patiently<T>(
  pace: Pace,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), pace.patienceMs);
  try {
    return await work(AbortSignal.any([pace.signal, patience.signal]));
  } finally {
    clearTimeout(timer);
  }
}
