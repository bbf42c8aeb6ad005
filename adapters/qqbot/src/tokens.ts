import { z } from "zod";
import { exchange, expectShape } from "./http.ts";

/** QQ hands out the same token until its last 60 seconds, so asking sooner gains nothing. */
const RENEW_BEFORE_MS = 45_000;

const issued = z.object({
  // Anything else is no header value, and the error that says so would quote it.
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.coerce.number(),
});

export interface Tokens {
  /** The value of the `Authorization` header, which the gateway takes too. */
  authorization(): Promise<string>;
  /** Drops the token, unless it has already been replaced. */
  discard(authorization: string): void;
}

/** One access token at a time, fetched when it is needed and shared by all who wait for it. */
export function createTokens(
  url: string,
  credentials: { readonly appId: string; readonly clientSecret: string },
  deadline: () => AbortSignal,
): Tokens {
  let current: { readonly authorization: string; readonly renewAt: number } | undefined;
  let renewal: Promise<string> | undefined;

  async function renew(): Promise<string> {
    const body = await exchange(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(credentials),
      signal: deadline(),
    });
    const { access_token, expires_in } = expectShape(issued, body, "access token");
    current = {
      authorization: `QQBot ${access_token}`,
      renewAt: Date.now() + expires_in * 1000 - RENEW_BEFORE_MS,
    };
    return current.authorization;
  }

  return {
    async authorization() {
      if (current && Date.now() < current.renewAt) return current.authorization;
      renewal ??= renew().finally(() => (renewal = undefined));
      return renewal;
    },
    discard(authorization) {
      if (current?.authorization === authorization) current = undefined;
    },
  };
}
