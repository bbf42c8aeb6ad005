// What our own adapters and the relay share in retrying. It is not part of the public interface.
import { setTimeout as sleep } from "node:timers/promises";
import { exponentialBackoffMs } from "@countersign/call";
import { type AdapterPort, ChannelError, type Health } from "./adapter.ts";

export { exponentialBackoffMs, readRequest, tryParseJson, within } from "@countersign/call";

const FIRST_WAIT_MS = 250;
/** Well within the 150 seconds for which Telegram keeps an unread tap. */
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_PAUSE_MS = 3_600_000;

/**
 * How long an answer waits for a send that is under way: a platform shows a message before it tells
 * us so. It is short, since a Deny may be next in line.
 */
export const IN_FLIGHT_WAIT_MS = 2000;

/** Ends early, without an error, on the signal. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(Math.min(ms, LONGEST_PAUSE_MS), undefined, { signal }).catch(() => {});
}

/** How long to wait after this many failures in a row, of which `error` is the last. */
export function backoffMs(failures: number, error?: unknown): number {
  const limited = error instanceof ChannelError && error.fault.kind === "rate-limited";
  const growing = exponentialBackoffMs(failures, FIRST_WAIT_MS, LONGEST_BACKOFF_MS);
  return Math.max(growing, limited ? error.fault.retryAfterMs : 0);
}

/** Tries until `store` succeeds, and shows the channel as down meanwhile. False if stopped first. */
export async function untilStored(
  { port, signal }: { readonly port: AdapterPort; readonly signal: AbortSignal },
  store: () => Promise<unknown>,
  problemOf: (error: unknown) => string,
): Promise<boolean> {
  for (let failures = 0; !signal.aborted;) {
    try {
      await store();
      if (failures > 0) port.health({ state: "up" });
      return true;
    } catch (error) {
      port.health({ state: "down", problem: problemOf(error) });
      await pause(backoffMs(++failures, error), signal);
    }
  }
  return false;
}

/** The same port, told of health only when it changes, and never of the faults that stopping causes. */
export function reportingChanges(port: AdapterPort, stopped: AbortSignal): AdapterPort {
  let last: string | undefined;
  return {
    receive: (input) => port.receive(input),
    wake: (chatId) => port.wake(chatId),
    state: port.state,
    queuesReactions: port.queuesReactions,
    health(health) {
      const now = JSON.stringify(health);
      if (now !== last && !stopped.aborted) port.health(health);
      last = now;
    },
  };
}

/**
 * A port for each part of an adapter that can fail by itself. The true port hears of the first part
 * that is down, and that the channel is up once all are.
 * @param initial Each part's health at the start; `undefined` where that is unknown until it reports.
 */
export function splitHealth<Part extends string>(
  port: AdapterPort,
  initial: Readonly<Record<Part, Health | undefined>>,
): (part: Part) => AdapterPort {
  const latest = new Map(Object.entries<Health | undefined>(initial));
  return (part) => ({
    ...port,
    health(health) {
      const all = [...latest.set(part, health).values()];
      const down = all.find((each) => each?.state === "down");
      if (down || all.every(Boolean)) port.health(down ?? health);
    },
  });
}

/** Such as `ECONNREFUSED`. The rest of a network error can quote an address or a header. */
export function networkCode(error: unknown): string {
  if (!(error instanceof Error)) return "unknown error";
  const code = "code" in error ? error.code : undefined;
  if (typeof code === "string" && /^[A-Z_\d]{1,64}$/.test(code)) return code;
  return error.cause instanceof Error ? networkCode(error.cause) : error.name;
}
