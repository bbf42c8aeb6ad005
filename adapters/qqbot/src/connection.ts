// QQ's WebSocket gateway: `runGateway` reconnects and resumes, and `runSocket` is one connection.
// The SDK's own client logs its credential, has no private or group messages, and does not resume.
import { type AdapterPort, ChannelError } from "@countersign/renderer-sdk";
import { outboundAgent } from "@countersign/renderer-sdk/network";
import {
  exponentialBackoffMs,
  networkCode,
  pause,
  tryParseJson,
} from "@countersign/renderer-sdk/transport";
import { OpCode } from "qq-guild-bot";
import { WebSocket } from "ws";
import { z } from "zod";
import { type Api, expectShape } from "./api.ts";
import { type Frame, type Inbox, readFrame } from "./inbox.ts";

const NO_INTENTS =
  "QQ does not let this bot receive private messages, group messages or taps. Enable them at q.qq.com, then restart the gate.";

/** Close codes after which QQ wants no further attempt. */
const FATAL_CLOSE_CODES: Record<number, string> = {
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
const GATEWAY_URL_TTL_MS = 5 * 60_000;
/**
 * QQ can accept each resume of a dead session and then drop it, at once or a minute on. After this
 * many such drops in a row, a fresh login is worth the events that it misses.
 */
const MAX_DROPPED_RESUMES = 3;
const LASTING_MS = 2 * 60_000;

const gatewayUrl = z.object({ url: z.url({ protocol: /^wss?$/ }) });
const botUser = z.object({ id: z.string(), username: z.string().catch("") });
const ready = z.object({ session_id: z.string(), user: botUser });
const storedSession = z.object({
  id: z.string(),
  seq: z.number(),
  bot: botUser,
  droppedResumes: z.number().default(0),
});
type Session = z.infer<typeof storedSession>;

/**
 * Stays connected until `signal` aborts. After a break it resumes, so that QQ sends what was
 * missed; after a restart it resumes from the last event that was committed.
 */
export async function runGateway(
  api: Api,
  port: AdapterPort,
  inbox: Inbox,
  signal: AbortSignal,
): Promise<void> {
  const stored = await port.state.get("session").catch(() => undefined);
  let current: Session | undefined = storedSession.safeParse(tryParseJson(stored ?? "")).data;
  let cachedUrl: { readonly url: string; readonly at: number } | undefined;
  let failures = 0;
  let committed = Promise.resolve();

  /** Stores the session as it is now, once the events so far are committed. */
  function saveSession(): void {
    const cursor = current && JSON.stringify(current);
    committed
      .then(() => port.state.set("session", cursor))
      // A cursor that lags only makes QQ repeat events, and a repeat is recognised by its id.
      .catch(() => {});
  }

  function dispatch(frame: Frame): void {
    const login = frame.t === "READY" ? ready.safeParse(frame.d).data : undefined;
    if (login) current = { id: login.session_id, seq: 0, bot: login.user, droppedResumes: 0 };
    if (!current) return;
    if (login || frame.t === "RESUMED") port.health({ state: "up" });
    current = { ...current, seq: frame.s ?? current.seq };
    committed = inbox(frame, current.bot);
    saveSession();
  }

  async function connect(): Promise<Disconnect> {
    if (!cachedUrl || Date.now() - cachedUrl.at > GATEWAY_URL_TTL_MS) {
      const { url } = expectShape(gatewayUrl, await api.call("GET", "/gateway"), "gateway address");
      cachedUrl = { url, at: Date.now() };
    }
    const authorization = await api.tokens.authorization();
    signal.throwIfAborted();
    let resumedAt: number | undefined;
    const disconnect = await runSocket({
      url: cachedUrl.url,
      authorization,
      resume: current,
      timeoutMs: api.timeoutMs,
      signal,
      dispatch,
      onResume: () => (resumedAt = Date.now()),
    });
    // A stop of ours says nothing of the session.
    if (signal.aborted) return disconnect;
    if (disconnect.kind === "session-refused" || closeCodeOf(disconnect) === BAD_TOKEN) {
      api.tokens.discard(authorization);
    }
    current = current && sessionAfter(disconnect, current, resumedAt);
    saveSession();
    return disconnect;
  }

  while (!signal.aborted) {
    const began = Date.now();
    const retry = await connect().then(retryAfterDisconnect, retryAfterError);
    if (signal.aborted) return;
    failures = Date.now() - began > LONGEST_WAIT_MS ? 0 : failures + 1;
    if (!retry.routine || failures > 1) port.health({ state: "down", problem: retry.problem });
    if (retry.waitMs === Infinity) return;
    const backoffMs = exponentialBackoffMs(failures + 1, FIRST_WAIT_MS, LONGEST_WAIT_MS);
    await pause(Math.max(backoffMs, retry.waitMs), signal);
  }
}

interface Retry {
  readonly problem: string;
  /** The least that QQ wants us to wait. */
  readonly waitMs: number;
  /** QQ asks this of every bot, so it is no outage unless it keeps happening. */
  readonly routine?: boolean;
}

function retryAfterDisconnect(disconnect: Disconnect): Retry {
  const code = closeCodeOf(disconnect);
  const fatal = code === undefined ? undefined : FATAL_CLOSE_CODES[code];
  if (fatal) return { problem: `${fatal} (close code ${code})`, waitMs: Infinity };
  const why =
    disconnect.kind === "lost" ? disconnect.why : code ? `close code ${code}` : disconnect.kind;
  return {
    problem: `The connection to QQ ended (${why}). Reconnecting.`,
    waitMs: code === TOO_FAST ? LONGEST_WAIT_MS : 0,
    routine: disconnect.kind === "moved" || code === TIMED_OUT,
  };
}

function retryAfterError(error: unknown): Retry {
  if (!(error instanceof ChannelError)) {
    return { problem: `Could not connect to QQ (${networkCode(error)}). Retrying.`, waitMs: 0 };
  }
  const { fault, message } = error;
  return { problem: message, waitMs: fault.kind === "rate-limited" ? fault.retryAfterMs : 0 };
}

function closeCodeOf(disconnect: Disconnect): number | undefined {
  return disconnect.kind === "closed" ? disconnect.code : undefined;
}

/** The session to resume next, if it is worth another try. */
function sessionAfter(
  disconnect: Disconnect,
  session: Session,
  resumedAt: number | undefined,
): Session | undefined {
  if (!canResume(disconnect)) return undefined;
  const code = closeCodeOf(disconnect);
  // An outage, an old token and a rate limit are no faults of the session.
  if (resumedAt === undefined || code === BAD_TOKEN || code === TOO_FAST) return session;
  const droppedResumes = Date.now() - resumedAt < LASTING_MS ? session.droppedResumes + 1 : 0;
  return droppedResumes < MAX_DROPPED_RESUMES ? { ...session, droppedResumes } : undefined;
}

/** Codes from 4000 up are QQ's own, and most of them end the session. */
function canResume(disconnect: Disconnect): boolean {
  if (disconnect.kind !== "closed") return disconnect.kind !== "session-refused";
  return disconnect.code < 4000 || [BAD_TOKEN, TOO_FAST, TIMED_OUT].includes(disconnect.code);
}

/** Private and group messages, taps, and mentions in guild channels. */
const INTENTS = (1 << 25) | (1 << 26) | (1 << 30);

const hello = z.object({ heartbeat_interval: z.number().positive() });

type Disconnect =
  | { readonly kind: "closed"; readonly code: number }
  /** QQ moves every connection now and then. */
  | { readonly kind: "moved" }
  /** The network failed, or QQ fell silent. */
  | { readonly kind: "lost"; readonly why: string }
  | { readonly kind: "session-refused" };

interface SocketOptions {
  readonly url: string;
  readonly authorization: string;
  readonly resume: { readonly id: string; readonly seq: number } | undefined;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
  dispatch(frame: Frame): void;
  /** Called as the resume is sent. */
  onResume(): void;
}

/** Logs in on one socket and keeps its heartbeat. Resolves, with the reason, once it has ended. */
function runSocket(options: SocketOptions): Promise<Disconnect> {
  const { authorization: token, resume, signal } = options;
  const { promise, resolve } = Promise.withResolvers<Disconnect>();
  const socket = new WebSocket(options.url, { agent: outboundAgent(options.url) });
  const send = (op: OpCode, d: unknown): void => socket.send(JSON.stringify({ op, d }));
  const lose = (why: string): void => end({ kind: "lost", why });
  const onAbort = (): void => lose("stopped");
  let timer = setTimeout(() => lose("no answer to the login"), options.timeoutMs);
  let heartbeat: NodeJS.Timeout | undefined;
  let alive = true;
  let refused = false;
  let seq = resume?.seq ?? null;

  function end(disconnect: Disconnect): void {
    clearTimeout(timer);
    clearInterval(heartbeat);
    signal.removeEventListener("abort", onAbort);
    socket.removeAllListeners("message");
    socket.terminate();
    resolve(disconnect);
  }

  function beat(): void {
    if (!alive) return lose("no answer to a heartbeat");
    alive = false;
    send(OpCode.HEARTBEAT, seq);
  }

  function logIn(greeting: unknown): void {
    const interval = hello.safeParse(greeting).data?.heartbeat_interval;
    if (interval === undefined || heartbeat) return;
    heartbeat = setInterval(beat, interval);
    if (!resume) return send(OpCode.IDENTIFY, { token, intents: INTENTS, shard: [0, 1] });
    options.onResume();
    send(OpCode.RESUME, { token, session_id: resume.id, seq: resume.seq });
  }

  function onFrame(received: Frame): void {
    alive = true;
    switch (received.op) {
      case OpCode.HELLO:
        return logIn(received.d);
      case OpCode.DISPATCH:
        clearTimeout(timer);
        seq = received.s ?? seq;
        return options.dispatch(received);
      case OpCode.HEARTBEAT:
        return send(OpCode.HEARTBEAT, seq);
      case OpCode.RECONNECT:
        return end({ kind: "moved" });
      case OpCode.INVALID_SESSION:
        // The close that usually follows says why, so wait a moment for it.
        refused = true;
        clearTimeout(timer);
        timer = setTimeout(() => end({ kind: "session-refused" }), 1000);
        return;
      default:
    }
  }

  signal.addEventListener("abort", onAbort);
  socket.on("error", (error) => lose(networkCode(error)));
  socket.on("close", (code) =>
    end(refused && code < 4000 ? { kind: "session-refused" } : { kind: "closed", code }),
  );
  socket.on("message", (data: Buffer) => {
    const received = readFrame(data);
    if (received) onFrame(received);
  });
  return promise;
}
