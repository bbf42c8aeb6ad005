import { createRequire } from "node:module";
import { createOpenAPI } from "qq-guild-bot";
import { isRefused } from "./faults.ts";
import { exchange } from "./http.ts";
import { createTokens, type Tokens } from "./tokens.ts";

export interface QqbotLogin {
  readonly appId: string;
  /** The bot's AppSecret. */
  readonly secret: string;
  /** Default: `https://api.bot.qq.com`. */
  readonly apiRoot?: string | undefined;
  /** Default: `/app/getAppAccessToken` under `apiRoot`. */
  readonly tokenUrl?: string | undefined;
  /** How long to wait for each answer from QQ. Default: 15 seconds. */
  readonly timeoutMs?: number | undefined;
}

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** What the SDK hands to a transport. */
interface Built {
  readonly headers: Readonly<Record<string, unknown>>;
  readonly data?: string | FormData | undefined;
}

export interface Api {
  readonly tokens: Tokens;
  readonly timeoutMs: number;
  /** @throws {ChannelError} */
  call(method: Method, path: string, body?: object): Promise<unknown>;
  /** Ends every request under way. */
  abort(): void;
}

/** The SDK's own copy of its HTTP client, to whose global list it adds an interceptor per call. */
const resty = createRequire(createRequire(import.meta.url).resolve("qq-guild-bot"))(
  "resty-client",
) as { resMiddleware: unknown[] };

/**
 * QQ's REST API, through `qq-guild-bot`. The SDK knows only a login and a host that QQ has retired,
 * so each request that it builds leaves by a transport of ours, which puts in today's.
 */
export function createApi(login: QqbotLogin): Api {
  const { appId, secret, timeoutMs = 15_000 } = login;
  const root = (login.apiRoot ?? "https://api.bot.qq.com").replace(/\/+$/, "");
  const tokenUrl = login.tokenUrl ?? `${root}/app/getAppAccessToken`;
  let running = new AbortController();
  const deadline = (): AbortSignal =>
    AbortSignal.any([running.signal, AbortSignal.timeout(timeoutMs)]);
  const tokens = createTokens(tokenUrl, { appId, clientSecret: secret }, deadline);
  // The SDK is given no credential, so none of its errors or logs can hold one.
  const sdk = createOpenAPI({ appID: appId, token: "" });

  async function request(method: Method, path: string, data?: object): Promise<unknown> {
    const authorization = await tokens.authorization();
    const interceptors = resty.resMiddleware.length;
    const response = sdk.request({
      method,
      url: path,
      data,
      transformResponse: [],
      adapter: async (config: Built) => {
        const headers = new Headers({
          authorization,
          "user-agent": String(config.headers["User-Agent"]),
          "x-union-appid": appId,
        });
        const body = config.data;
        if (typeof body === "string") headers.set("content-type", "application/json");
        const init = { method, headers, body: body ?? null, signal: deadline() };
        const answer = await exchange(root + path, init);
        return { data: answer, status: 200, statusText: "OK", headers: {}, config };
      },
    });
    resty.resMiddleware.length = interceptors;
    try {
      return (await response).data;
    } catch (error) {
      if (isRefused(error, "token-expired")) tokens.discard(authorization);
      throw error;
    }
  }

  return {
    tokens,
    timeoutMs,
    call: (method, path, body) =>
      request(method, path, body).catch((error: unknown) => {
        if (isRefused(error, "token-expired")) return request(method, path, body);
        throw error;
      }),
    abort() {
      running.abort();
      running = new AbortController();
    },
  };
}
