import { type Adapter, ChannelError } from "@countersign/renderer-sdk";
import { reportingChanges } from "@countersign/renderer-sdk/transport";
import { TELEGRAM_CAPABILITIES } from "./capabilities.ts";
import { Chats, configuredPlaces } from "./chats.ts";
import { apiFor, Client, type Credentials } from "./client.ts";
import { isPrivate, parsePlace, placeId } from "./ids.ts";
import type { Session } from "./inbox.ts";
import { publishMenu } from "./menu.ts";
import { type GrammyBot, middleware } from "./middleware.ts";
import { Outbox } from "./outbox.ts";
import { poll } from "./polling.ts";
import { answerWebhook, keepWebhook, webhookSecret } from "./webhook.ts";

interface CommonOptions {
  /** Where cards go: user ids, group ids, or `"CHAT:topic:TOPIC"` for a forum topic. */
  readonly chats?: readonly (string | number)[] | undefined;
  /** Names this bot in storage and in approvers' identities. By default, `telegram`. */
  readonly id?: string | undefined;
  /** How long one call to Telegram may take. By default, 20 seconds. */
  readonly timeoutMs?: number | undefined;
}

/** A bot that the adapter has to itself: it receives the updates and sets the command menu. */
export interface OwnBotOptions extends CommonOptions, Credentials {
  /** The public HTTPS address at which you serve `adapter.fetch`. Without it, the adapter polls. */
  readonly webhookUrl?: string | undefined;
}

/** A bot that you run. Its menu, its `/start` and every update that is not ours stay yours. */
interface SharedBotOptions extends CommonOptions {
  readonly bot: GrammyBot;
}

export type TelegramOptions = OwnBotOptions | SharedBotOptions;

export interface TelegramAdapter extends Required<Omit<Adapter, "isWithheld">> {
  /** Serves the webhook. Without `webhookUrl` it answers 404. */
  fetch(request: Request): Promise<Response>;
}

/**
 * The Telegram channel, from a token or from a grammY bot. With a bot, call this before you add
 * handlers that take every message or tap, and before `bot.start()`.
 *
 * ```ts
 * createTelegram({ token: process.env.TELEGRAM_BOT_TOKEN, chats: [1234567] });
 * createTelegram({ bot });
 * ```
 * @throws {CountersignError} TELEGRAM_TOKEN_MALFORMED, TELEGRAM_CHAT_MALFORMED
 */
export function createTelegram(options: TelegramOptions): TelegramAdapter {
  const ownsBot = !("bot" in options);
  const api = ownsBot ? apiFor(options) : options.bot.api;
  const webhookUrl = ownsBot ? options.webhookUrl : undefined;
  const secret = webhookSecret(api.token);
  const client = new Client(api, options.timeoutMs);
  const chats = new Chats(configuredPlaces(options.chats));

  let running: { session: Session; stopper: AbortController; ended: Promise<unknown> } | undefined;
  const outbox = new Outbox(client, chats, () => running?.session.signal);
  if (!ownsBot) options.bot.use(middleware(() => running?.session));

  async function listen(session: Session): Promise<unknown> {
    if (!ownsBot) return session.port.health({ state: "up" });
    return Promise.all([
      webhookUrl === undefined ? poll(session) : keepWebhook(session, webhookUrl, secret),
      publishMenu(client, session.signal),
    ]);
  }

  return {
    id: options.id ?? "telegram",
    capabilities: TELEGRAM_CAPABILITIES,
    chats: () => chats.list(),

    async start(port) {
      await chats.load(port.state);
      if (running) return;
      const stopper = new AbortController();
      const { signal } = stopper;
      const session = { client, chats, port: reportingChanges(port, signal), signal, ownsBot };
      running = { session, stopper, ended: listen(session) };
    },

    async stop() {
      const stopping = running;
      running = undefined;
      stopping?.stopper.abort();
      await stopping?.ended;
    },

    send: (chatId, message, sendOptions) => outbox.send(chatId, message, sendOptions),
    edit: (chatId, messageId, message) => outbox.edit(chatId, messageId, message),
    remove: (chatId, messageId) => outbox.remove(chatId, messageId),

    // Whether the bot may write there shows only on sending.
    async privateChat(userId) {
      const place = parsePlace(userId);
      if (place && isPrivate(place)) return placeId({ chat: place.chat });
      throw new ChannelError(
        { kind: "unreachable" },
        `${JSON.stringify(userId)} is not a Telegram user id.`,
      );
    },

    async fetch(request) {
      if (webhookUrl === undefined) return new Response(null, { status: 404 });
      return answerWebhook(request, secret, running?.session);
    },
  };
}
