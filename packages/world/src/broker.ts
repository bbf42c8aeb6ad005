import { hash, timingSafeEqual } from "node:crypto";
import { readRequest, tryParseJson } from "@countersign/call";
import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { type Environment, environmentOf, type OwnKey } from "./id/settings.ts";
import { signWithKey } from "./id/signing.ts";
import { listen, type Listening } from "./listen.ts";

interface BrokerOptions extends OwnKey {
  readonly environment?: Environment | undefined;
  /** What each gate must send as its bearer token. */
  readonly token: string;
  readonly host: string;
  readonly port: number;
  readonly signaturesPerMinute: number;
  /** Hears each outcome, and never a key, a token or a signature. */
  report?(outcome: string): void;
}

const MAX_BODY_BYTES = 16 * 1024;
/** World's nodes refuse a signature that lasts longer. */
const MAX_TTL_SECONDS = 1800;

const SignatureRequest = z.object({
  action: z.string().min(1).max(256).optional(),
  ttl: z.int().positive().default(300),
  environment: z.string().optional(),
});

/** Signs World ID requests for gates that must not hold the signing key. */
export async function startBroker(options: BrokerOptions): Promise<Listening> {
  // A bad key should stop the start, not the first approval.
  signWithKey(options, undefined, 1);
  const environment = environmentOf(options);
  const secondsToWait = rateLimit(options.signaturesPerMinute);
  const refuse = (
    c: Context,
    status: ContentfulStatusCode,
    code: string,
    message: string,
  ): Response => {
    options.report?.(`refused: ${code}`);
    return c.json({ code, message }, status);
  };

  const app = new Hono()
    .get("/healthz", (c) => c.json({ ok: true }))
    // Any path, so that a proxy may mount the broker wherever it likes.
    .post("*", async (c) => {
      if (!hasToken(c.req.header("authorization"), options.token)) {
        c.header("www-authenticate", "Bearer");
        return refuse(c, 401, "unauthorized", "Send the broker's token as a bearer token.");
      }
      const body = await readRequest(c.req.raw, MAX_BODY_BYTES);
      if (!body) return refuse(c, 413, "too_large", `Send at most ${MAX_BODY_BYTES} bytes.`);
      const parsed = SignatureRequest.safeParse(tryParseJson(new TextDecoder().decode(body)));
      if (!parsed.success) {
        const field = String(parsed.error.issues[0]?.path[0] ?? "The body");
        const message = `${field} is not valid. Send JSON with ttl in seconds, and an action of 1 to 256 characters or none.`;
        return refuse(c, 400, "invalid_request", message);
      }
      const { action, ttl, environment: asked = environment } = parsed.data;
      if (asked !== environment) {
        return refuse(c, 400, "wrong_environment", `This broker signs only for ${environment}.`);
      }
      const wait = secondsToWait();
      if (wait > 0) {
        c.header("retry-after", String(wait));
        const message = `This broker signs ${options.signaturesPerMinute} requests a minute (--rate).`;
        return refuse(c, 429, "rate_limited", message);
      }
      const { appId, context } = signWithKey(options, action, Math.min(ttl, MAX_TTL_SECONDS));
      options.report?.(action === undefined ? "signed for a session" : "signed for an action");
      return c.json({ app_id: appId, ...context, environment });
    })
    .notFound((c) => c.json({ code: "not_found", message: "POST a signing request here." }, 404));
  return listen(app, options.host, options.port);
}

function hasToken(authorization: string | undefined, token: string): boolean {
  const given = /^bearer +(.+)$/i.exec(authorization ?? "")?.[1];
  if (given === undefined) return false;
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"));
}

/** A sliding window. Only signatures count, so a caller without the token cannot use it up. */
function rateLimit(perMinute: number): () => number {
  const lapses: number[] = [];
  return () => {
    const now = performance.now();
    while ((lapses[0] ?? Infinity) <= now) lapses.shift();
    if (lapses.length >= perMinute) return Math.ceil(((lapses[0] ?? now) - now) / 1000);
    lapses.push(now + 60_000);
    return 0;
  };
}
