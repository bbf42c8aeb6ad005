import { type AdapterPort, ChannelError } from "@countersign/renderer-sdk";
import {
  exponentialBackoffMs,
  networkCode,
  pause,
  tryParseJson,
} from "@countersign/renderer-sdk/transport";
import { z } from "zod";
import type { Api } from "./api.ts";
import { type Ending, type Frame, runConnection } from "./connection.ts";
import type { Bot } from "./events.ts";
import { expectShape } from "./http.ts";

const NO_INTENTS =
  "QQ does not let this bot receive private messages, group messages or taps. Enable them at q.qq.com, then restart the gate.";

/** Closes after which QQ wants no further attempt. */
const FINAL: Record<number, string> = {
  4013: NO_INTENTS,
  4014: NO_INTENTS,
  4914: "QQ has taken this bot offline. Put it back at q.qq.com, then restart the gate.",
  4915: "QQ has banned this bot. Appeal at q.qq.com, then restart the gate.",
};
const BAD_TOKEN = 4004;
const TOO_FAST = 4008;
const TIMED_OUT = 4009;

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 60_000;
/** QQ allows two look-ups of the gateway's address a minute. */
const ADDRESS_LIFE_MS = 5 * 60_000;

const address = z.object({ url: z.url({ protocol: /^wss?$/ }) });
const bot = z.object({ id: z.string(), username: z.string().catch("") });
const ready = z.object({ session_id: z.string(), user: bot });
const session = z.object({ id: z.string(), seq: z.number(), bot });
type Session = z.infer<typeof session>;

/** Takes one event, and resolves once it and every event before it are committed. */
export type Consumer = (frame: Frame, bot: Bot) => Promise<void>;

/**
 * Stays connected until `signal` aborts. After a break it resumes, so that QQ sends what was
 * missed; after a restart it resumes from the last event that was committed.
 */
export async function runGateway(
  api: Api,
  port: AdapterPort,
  consume: Consumer,
  signal: AbortSignal,
): Promise<void> {
  const stored = await port.state.get("session").catch(() => undefined);
  let current: Session | undefined = session.safeParse(tryParseJson(stored ?? "")).data;
  let known: { readonly url: string; readonly at: number } | undefined;
  let failures = 0;

  function dispatch(frame: Frame): void {
    const login = frame.t === "READY" ? ready.safeParse(frame.d).data : undefined;
    if (login) current = { id: login.session_id, seq: 0, bot: login.user };
    if (!current) return;
    if (login || frame.t === "RESUMED") port.health({ state: "up" });
    current = { ...current, seq: frame.s ?? current.seq };
    const cursor = JSON.stringify(current);
    consume(frame, current.bot)
      .then(() => port.state.set("session", cursor))
      // A cursor that lags only makes QQ repeat events, and a repeat is recognised by its id.
      .catch(() => {});
  }

  async function connect(): Promise<Ending> {
    if (!known || Date.now() - known.at > ADDRESS_LIFE_MS) {
      const { url } = expectShape(address, await api.call("GET", "/gateway"), "gateway address");
      known = { url, at: Date.now() };
    }
    const authorization = await api.tokens.authorization();
    signal.throwIfAborted();
    const ending = await runConnection({
      url: known.url,
      authorization,
      resume: current,
      timeoutMs: api.timeoutMs,
      signal,
      dispatch,
    });
    if (ending.kind === "session-refused" || closedWith(ending) === BAD_TOKEN) {
      api.tokens.discard(authorization);
    }
    if (!canResume(ending)) current = undefined;
    return ending;
  }

  while (!signal.aborted) {
    const began = Date.now();
    const setback = await connect().then(afterEnding, afterError);
    if (signal.aborted) return;
    failures = Date.now() - began > LONGEST_WAIT_MS ? 0 : failures + 1;
    if (!setback.routine || failures > 1) port.health({ state: "down", problem: setback.problem });
    if (setback.waitMs === Infinity) return;
    const backOffMs = exponentialBackoffMs(failures + 1, FIRST_WAIT_MS, LONGEST_WAIT_MS);
    await pause(Math.max(backOffMs, setback.waitMs), signal);
  }
}

interface Setback {
  readonly problem: string;
  /** The least that QQ wants us to wait. */
  readonly waitMs: number;
  /** QQ asks this of every bot, so it is no outage unless it keeps happening. */
  readonly routine?: boolean;
}

function afterEnding(ending: Ending): Setback {
  const code = closedWith(ending);
  const final = code === undefined ? undefined : FINAL[code];
  if (final) return { problem: `${final} (close code ${code})`, waitMs: Infinity };
  const why = ending.kind === "lost" ? ending.why : code ? `close code ${code}` : ending.kind;
  return {
    problem: `The connection to QQ ended (${why}). Reconnecting.`,
    waitMs: code === TOO_FAST ? LONGEST_WAIT_MS : 0,
    routine: ending.kind === "moved" || code === TIMED_OUT,
  };
}

function afterError(error: unknown): Setback {
  if (!(error instanceof ChannelError)) {
    return { problem: `Could not connect to QQ (${networkCode(error)}). Retrying.`, waitMs: 0 };
  }
  const { fault, message } = error;
  return { problem: message, waitMs: fault.kind === "rate-limited" ? fault.retryAfterMs : 0 };
}

function closedWith(ending: Ending): number | undefined {
  return ending.kind === "closed" ? ending.code : undefined;
}

/** Codes from 4000 up are QQ's own, and most of them end the session. */
function canResume(ending: Ending): boolean {
  if (ending.kind !== "closed") return ending.kind !== "session-refused";
  return ending.code < 4000 || [BAD_TOKEN, TOO_FAST, TIMED_OUT].includes(ending.code);
}
