import { messageOf } from "@countersign/renderer-sdk";
import type { OwnBotOptions } from "./adapter.ts";
import { Api, createGrammyApi } from "./api.ts";
import { type ChatAddress, parseConfiguredChats } from "./chats.ts";
import { deliveryProblem, foreignWebhookProblem, webhookInfo } from "./connection.ts";
import { TelegramError } from "./errors.ts";
import { howToReach } from "./sender.ts";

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
    const api = new Api(createGrammyApi(options), options.timeoutMs);
    const addresses = parseConfiguredChats(options.chats);
    const { id, username } = await api.me();
    const findings = await Promise.all([
      checkWebhook(api, options.webhookUrl).catch(messageOf),
      ...addresses.map((address) => checkChat(api, address, username)),
    ]);
    return { bot: { id, username }, problems: findings.filter((found) => found !== undefined) };
  } catch (error) {
    return { problems: [messageOf(error)] };
  }
}

async function checkWebhook(api: Api, ours: string | undefined): Promise<string | undefined> {
  const info = await webhookInfo(api);
  if (!info.url) return undefined;
  return info.url === ours ? deliveryProblem(info) : foreignWebhookProblem(info.url);
}

/** "Typing…" is the one thing that needs the right to write and leaves nothing behind. */
async function checkChat(
  api: Api,
  address: ChatAddress,
  username: string,
): Promise<string | undefined> {
  try {
    const payload = { chat_id: address.chat, message_thread_id: address.topic, action: "typing" };
    await api.call("sendChatAction", payload);
    return undefined;
  } catch (error) {
    if (!(error instanceof TelegramError)) throw error;
    if (error.migratedTo !== undefined && error.migratedTo !== address.chat) {
      return checkChat(api, { ...address, chat: error.migratedTo }, username);
    }
    const fix = error.fault.kind === "unreachable" ? ` ${howToReach(address, username)}` : "";
    return error.message + fix;
  }
}
