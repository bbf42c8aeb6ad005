import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError } from "@countersign/call";
import type { IDKitRequest } from "@worldcoin/idkit-core";
import { phoneFailure } from "./failures.ts";
import type { Purpose } from "./purpose.ts";
import { backoffMs, withinPatience, type Pace } from "./timing.ts";

/**
 * Waits for the phone's answer, which is still unchecked. IDKit's own loop cannot be cancelled while
 * a poll hangs, and gives up at the first 503. Reading an answer removes it from the bridge, so only
 * one poll is ever in flight.
 */
export async function awaitAnswer(
  request: IDKitRequest,
  purpose: Purpose,
  deadline: number,
  pace: Pace,
): Promise<unknown> {
  let scanned = false;
  let failures = 0;
  let lastHeard = performance.now();

  while (Date.now() < deadline) {
    const usualMs = scanned ? pace.pollAfterScanMs : pace.pollBeforeScanMs;
    await sleep(failures > 0 ? backoffMs(failures, pace) : usualMs, null, { signal: pace.signal });
    const status = await withinPatience(request.pollOnce(), pace).catch(() => undefined);

    if (status?.type === "confirmed") return status.result;
    // IDKit reports every HTTP error of the bridge as `connection_failed`.
    const error: string | undefined = status?.error;
    if (status === undefined || error === "connection_failed") {
      failures += 1;
      if (performance.now() - lastHeard >= pace.patienceMs) throw bridgeLost();
    } else if (status.type === "failed") {
      throw phoneFailure(error, purpose);
    } else {
      scanned = status.type === "awaiting_confirmation";
      failures = 0;
      lastHeard = performance.now();
    }
  }
  throw new CountersignError(
    "PHONE_TIMEOUT",
    scanned
      ? "The phone opened the request but sent no answer in time. Try again, and keep World App open."
      : "Nobody opened the request in time. Try again, and scan the code or tap the link.",
  );
}

function bridgeLost(): CountersignError {
  return new CountersignError(
    "BRIDGE_LOST",
    "World's bridge, which carries the phone's answer, is down, busy or sent something unreadable. Try again.",
  );
}
