// Stays connected to Discord's gateway: resumes after a break or a restart, and rations fresh logins.
import { type ChannelState, type Health, messageOf } from "@countersign/renderer-sdk";
import { backoffMs, pause, tryParseJson } from "@countersign/renderer-sdk/transport";
import {
  type APIGatewayBotInfo,
  type APIGatewaySessionStartLimit,
  GatewayCloseCodes,
  GatewayDispatchEvents as Events,
  type GatewayDispatchPayload,
  Routes,
} from "discord-api-types/v10";
import { z } from "zod";
import type { Api } from "./api.ts";
import { connect, type Disconnect } from "./connection.ts";
import { BAD_TOKEN, foreignAnswer } from "./errors.ts";

const SESSION_KEY = "session";
/** A connection that lasted this long was sound, and the back-off starts again. */
const STEADY_MS = 60_000;
/** After this many resumes in a row that did not hold, the session is the suspect. */
const MAX_RESUMES = 3;
/** Discord refuses a second fresh login within five seconds. */
const LOGIN_GAP_MS = 5500;
/** Never spent, since a standby gate or `init` may log in between our count and our login. */
const SPARE_LOGINS = 10;
/** How often events that are no input move the stored cursor. Input moves it at once. */
const SAVE_EVERY_MS = 10_000;

const NOT_OURS = "Discord refuses how the gate logs in. Upgrade the gate";
/** Close codes after which Discord wants no further attempt. */
const FINAL: Readonly<Record<number, string>> = {
  [GatewayCloseCodes.AuthenticationFailed]: BAD_TOKEN,
  [GatewayCloseCodes.ShardingRequired]:
    "This Discord bot is in too many servers for one connection. Make a bot for the gate alone.",
  [GatewayCloseCodes.InvalidShard]: `${NOT_OURS} (close code 4010).`,
  [GatewayCloseCodes.InvalidAPIVersion]: `${NOT_OURS} (close code 4012).`,
  [GatewayCloseCodes.InvalidIntents]: `${NOT_OURS} (close code 4013).`,
  [GatewayCloseCodes.DisallowedIntents]: `${NOT_OURS} (close code 4014).`,
};

const socketUrl = z.url({ protocol: /^wss?$/ });
const gatewayInfo = z.object({
  url: socketUrl,
  shards: z.number(),
  session_start_limit: z.object({
    total: z.number(),
    remaining: z.number(),
    reset_after: z.number(),
    max_concurrency: z.number(),
  }),
});
const storedSession = z.object({
  /** The bot and the gateway that it belongs to, either of which the config can change. */
  owner: z.string(),
  sessionId: z.string(),
  sequence: z.number(),
  resumeURL: socketUrl,
  shardId: z.number(),
  shardCount: z.number(),
});

export async function getGateway(api: Api): Promise<APIGatewayBotInfo> {
  const purpose = "name its gateway";
  const answer = await api.call(purpose, { method: "GET", route: Routes.gatewayBot() });
  const { data } = gatewayInfo.safeParse(answer);
  if (!data) throw foreignAnswer(purpose);
  return data;
}

/**
 * How long a fresh login must wait. Discord resets the token of a bot that uses up its day's
 * allowance, so the second half is spread over the time that is left. The count is Discord's own,
 * and so holds across restarts.
 */
export function loginWaitMs(limit: APIGatewaySessionStartLimit): number {
  const { total, remaining, reset_after: resetAfter } = limit;
  if (remaining > total / 2) return 0;
  return Math.ceil(resetAfter / Math.max(1, remaining - SPARE_LOGINS));
}

export function loginProblem(limit: APIGatewaySessionStartLimit): string | undefined {
  const waitMs = loginWaitMs(limit);
  if (waitMs === 0) return undefined;
  return (
    `This Discord bot has ${limit.remaining} of today's ${limit.total} logins left, so the next ` +
    `waits ${Math.ceil(waitMs / 60_000)} min. Look for a program that keeps restarting with its token.`
  );
}

interface GatewayOptions {
  readonly api: Api;
  readonly state: ChannelState;
  readonly signal: AbortSignal;
  readonly health: (health: Health) => void;
  /** Resolves with true once the event has been committed as input. */
  readonly onEvent: (event: GatewayDispatchPayload, botId: string) => Promise<boolean>;
}

export class Gateway {
  readonly #options: GatewayOptions;
  #session: z.infer<typeof storedSession> | undefined;
  #resumes = 0;
  #nextLoginAt = 0;
  #saving: Promise<unknown> = Promise.resolve();
  /** A cursor that no uncommitted input comes before, and that has yet to be stored. */
  #unsaved: object | undefined;
  #savedAt = -Infinity;

  constructor(options: GatewayOptions) {
    this.#options = options;
  }

  /** Resolves once the signal aborts, or Discord has refused for good. */
  async run(): Promise<void> {
    const { state, signal, health } = this.#options;
    const stored = await state.get(SESSION_KEY).catch(() => undefined);
    this.#session = storedSession.safeParse(tryParseJson(stored ?? "")).data;

    for (let failures = 0; !signal.aborted;) {
      try {
        const { why, closeCode = 0, steady } = await this.#connect();
        failures = steady ? 0 : failures + 1;
        const final = FINAL[closeCode];
        if (final) return health({ state: "down", problem: final });
        // Discord moves every connection now and then, which is no outage.
        if (steady && this.#session) continue;
        health({
          state: "down",
          problem: `The connection to Discord ended (${why}). Reconnecting.`,
        });
        await pause(backoffMs(failures), signal);
      } catch (error) {
        health({ state: "down", problem: messageOf(error) });
        await pause(backoffMs(++failures, error), signal);
      }
    }
    await this.#saving;
    await this.#flush();
  }

  async #connect(): Promise<Disconnect & { readonly steady: boolean }> {
    const { api, signal, health, onEvent } = this.#options;
    const { id: botId } = await api.me();
    // Asked each time: while the network is down this fails first, and the session is kept.
    let gateway = await getGateway(api);
    const owner = `${botId} ${gateway.url}`;
    if (this.#session?.owner !== owner || this.#resumes >= MAX_RESUMES) this.#session = undefined;
    if (!this.#session) gateway = await this.#awaitLogin(gateway);
    this.#resumes = this.#session ? this.#resumes + 1 : 0;

    let upSince = Infinity;
    const disconnect = await connect({
      token: api.token,
      gateway,
      resume: this.#session,
      timeoutMs: api.timeoutMs,
      signal,
      onEvent: (event, info) => {
        const session = (this.#session = { ...info, owner });
        if (event.t === Events.Ready || event.t === Events.Resumed) {
          upSince = performance.now();
          health({ state: "up" });
        }
        if (event.t === Events.Ready) this.#save(session, Promise.resolve(true));
        else this.#save(session, onEvent(event, botId));
      },
    });
    const steady = performance.now() - upSince > STEADY_MS;
    if (steady) this.#resumes = 0;
    if (disconnect.sessionEnded) this.#session = undefined;
    return { ...disconnect, steady };
  }

  async #awaitLogin(first: APIGatewayBotInfo): Promise<APIGatewayBotInfo> {
    const { api, signal, health } = this.#options;
    await pause(Math.max(0, this.#nextLoginAt - performance.now()), signal);
    let gateway = first;
    for (let waited = false; ; waited = true) {
      const limit = gateway.session_start_limit;
      const problem = loginProblem(limit);
      if (problem === undefined || (waited && limit.remaining > SPARE_LOGINS)) break;
      health({ state: "down", problem });
      await pause(Math.max(loginWaitMs(limit), LOGIN_GAP_MS), signal);
      gateway = await getGateway(api);
    }
    this.#nextLoginAt = performance.now() + LOGIN_GAP_MS;
    return gateway;
  }

  /**
   * A restart resumes before the first input that was not committed, and Discord sends the rest
   * again. It keeps only recent events, so the cursor must pass those that are no input too.
   */
  #save(session: object, committed: Promise<boolean>): void {
    // An event that cannot be read is no input, and must not end the process.
    const due = committed.catch(() => false);
    this.#saving = this.#saving.then(async () => {
      const isInput = await due;
      if (!isInput && this.#options.signal.aborted) return;
      this.#unsaved = session;
      if (isInput || performance.now() - this.#savedAt > SAVE_EVERY_MS) await this.#flush();
    });
  }

  async #flush(): Promise<void> {
    const session = this.#unsaved;
    if (!session) return;
    [this.#unsaved, this.#savedAt] = [undefined, performance.now()];
    // A cursor that lags only makes Discord repeat events, and a repeat is recognised by its id.
    await this.#options.state.set(SESSION_KEY, JSON.stringify(session)).catch(() => {});
  }
}
