import { createHmac, hash, timingSafeEqual } from "node:crypto";
import { ChannelError, messageOf } from "@countersign/renderer-sdk";
import { backoffMs, pause } from "@countersign/renderer-sdk/transport";
import type { Update, WebhookInfo } from "grammy/types";
import type { Client } from "./client.ts";
import { ALLOWED_UPDATES, deliver, NOT_STORED, type Session } from "./inbox.ts";

/** The address that we last gave Telegram, which tells our webhook from another program's. */
const WEBHOOK_KEY = "webhook";
const RECHECK_MS = 60_000;

export const IN_USE_ELSEWHERE =
  "This Telegram bot is in use elsewhere: another program is reading its updates (409), and only " +
  "one can. Stop that program, or give the gate a bot of its own from @BotFather.";

/** Only the host is named: a webhook's path is often a secret. */
export function foreignWebhook(url: string): string {
  return (
    `This Telegram bot is in use elsewhere: its updates go to a webhook at ${URL.parse(url)?.host}. ` +
    "Give the gate a bot of its own from @BotFather, or remove that webhook with deleteWebhook."
  );
}

/** Telegram reports a delivery error long after it has passed, so it counts only with a backlog. */
export function deliveryProblem(info: WebhookInfo): string | undefined {
  if (!info.last_error_message || info.pending_update_count === 0) return undefined;
  return `Telegram cannot deliver to the webhook: ${info.last_error_message}. Check that its address reaches the gate over HTTPS.`;
}

export function webhookInfo(client: Client, signal?: AbortSignal): Promise<WebhookInfo> {
  return client.call("getWebhookInfo", undefined, { signal });
}

/** Derived, so there is nothing more to configure, and a standby gate arrives at the same one. */
export function webhookSecret(token: string): string {
  return createHmac("sha256", token).update("countersign telegram webhook").digest("base64url");
}

/** For going back to polling. Another program's webhook is left alone. */
export async function releaseOwnWebhook(session: Session): Promise<void> {
  const { client, port, signal } = session;
  await refuseForeign(session, await webhookInfo(client, signal));
  await client.call("deleteWebhook", {}, { signal });
  await port.state.set(WEBHOOK_KEY, undefined);
}

async function refuseForeign({ port }: Session, { url }: WebhookInfo): Promise<void> {
  if (url && url !== (await port.state.get(WEBHOOK_KEY))) {
    throw new ChannelError({ kind: "temporary" }, foreignWebhook(url));
  }
}

/** Registers the webhook and watches it. It stays after we stop, so that updates wait for us. */
export async function keepWebhook(session: Session, url: string, secret: string): Promise<void> {
  const { client, port, signal } = session;
  let registered = false;
  let failures = 0;

  while (!signal.aborted) {
    try {
      const info = await webhookInfo(client, signal);
      if (info.url !== url) await refuseForeign(session, info);
      const problem = registered && info.url === url ? deliveryProblem(info) : undefined;
      if (!registered || info.url !== url) {
        const payload = { url, secret_token: secret, allowed_updates: ALLOWED_UPDATES };
        await client.call("setWebhook", payload, { signal });
        await port.state.set(WEBHOOK_KEY, url);
      }
      [registered, failures] = [true, 0];
      port.health(problem ? { state: "down", problem } : { state: "up" });
      await pause(RECHECK_MS, signal);
    } catch (error) {
      port.health({ state: "down", problem: messageOf(error) });
      await pause(backoffMs(++failures, error), signal);
    }
  }
}

/** Telegram repeats an update until it gets a 2xx, so that is given only for a committed one. */
export async function answerWebhook(
  request: Request,
  secret: string,
  session: Session | undefined,
): Promise<Response> {
  if (request.method !== "POST")
    return new Response(null, { status: 405, headers: { allow: "POST" } });
  const given = request.headers.get("x-telegram-bot-api-secret-token") ?? "";
  if (!timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret, "buffer"))) {
    return new Response(null, { status: 401 });
  }

  const update = (await request.json().catch(() => null)) as Update | null;
  if (!update || !Number.isInteger(update.update_id)) return new Response(null, { status: 400 });
  const me = await session?.client.me(session.signal).catch(() => undefined);
  if (!session || !me) return new Response(null, { status: 503 });
  try {
    await deliver(session, update, me.username);
    session.port.health({ state: "up" });
    return new Response(null, { status: 200 });
  } catch {
    session.port.health({ state: "down", problem: NOT_STORED });
    return new Response(null, { status: 503 });
  }
}
