import { messageOf } from "@countersign/renderer-sdk";
import type { OwnBotOptions } from "./adapter.ts";
import { configuredPlaces } from "./chats.ts";
import { apiFor, Client } from "./client.ts";
import { TelegramError } from "./faults.ts";
import type { Place } from "./ids.ts";
import { howToReach } from "./outbox.ts";
import { deliveryProblem, foreignWebhook, webhookInfo } from "./webhook.ts";

export interface TelegramCheck {
  /** Present once Telegram has accepted the token. */
  readonly bot?: { readonly id: number; readonly username: string } | undefined;
  /** What would keep a card or an answer from arriving, each with its fix. Empty when all is well. */
  readonly problems: readonly string[];
}

/**
 * Says who the bot is and whether it can reach its chats. It never rejects, posts nothing and reads
 * no updates, so it is safe beside a running gate; for the same reason it cannot see a rival poller.
 */
export async function checkTelegram(options: OwnBotOptions): Promise<TelegramCheck> {
  try {
    const client = new Client(apiFor(options), options.timeoutMs);
    const places = configuredPlaces(options.chats);
    const { id, username } = await client.me();
    const findings = await Promise.all([
      checkWebhook(client, options.webhookUrl).catch(messageOf),
      ...places.map((place) => checkChat(client, place, username)),
    ]);
    return { bot: { id, username }, problems: findings.filter((found) => found !== undefined) };
  } catch (error) {
    return { problems: [messageOf(error)] };
  }
}

async function checkWebhook(client: Client, ours: string | undefined): Promise<string | undefined> {
  const info = await webhookInfo(client);
  if (!info.url) return undefined;
  return info.url === ours ? deliveryProblem(info) : foreignWebhook(info.url);
}

/** "Typing…" is the one thing that needs the right to write and leaves nothing behind. */
async function checkChat(
  client: Client,
  place: Place,
  username: string,
): Promise<string | undefined> {
  try {
    const payload = { chat_id: place.chat, message_thread_id: place.topic, action: "typing" };
    await client.call("sendChatAction", payload);
    return undefined;
  } catch (error) {
    if (!(error instanceof TelegramError)) throw error;
    if (error.migratedTo !== undefined && error.migratedTo !== place.chat) {
      return checkChat(client, { ...place, chat: error.migratedTo }, username);
    }
    const fix = error.fault.kind === "unreachable" ? ` ${howToReach(place, username)}` : "";
    return error.message + fix;
  }
}
