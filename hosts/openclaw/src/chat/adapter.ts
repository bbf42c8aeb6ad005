import { randomUUID } from "node:crypto";
import {
  type Adapter,
  type AdapterPort,
  ChannelError,
  plainText,
  type Receipt,
} from "@countersign/renderer-sdk";
import QuickLRU from "quick-lru";
import type { CommandReply, OpenClawConfig, TelegramTap } from "../api.ts";
import { addressOf, chatAt, type Place } from "./address.ts";
import { channelError } from "./faults.ts";
import { CAUTIOUS, toMarkdown } from "./markdown.ts";
import type { Channels, Sender } from "./sender.ts";

const SEND_LIMIT_MS = 60_000;

export interface TypedCommand extends Place {
  readonly text: string;
  readonly id?: string | undefined;
  readonly replyTo?: string | undefined;
}

export interface ChatAdapter extends Adapter {
  /** Resolves with what OpenClaw should reply. */
  command(command: TypedCommand): Promise<CommandReply>;
  tap(tap: TelegramTap): Promise<void>;
}

/** Cards through OpenClaw's own bot. It has no chats of its own: each card names its origin. */
export function createChatAdapter(sender: Sender, { config, asService }: Channels): ChatAdapter {
  const { edit, remove } = sender;
  /** The bot account that each person last used. */
  const accounts = new QuickLRU<string, string>({ maxSize: 1000 });
  /** What OpenClaw says in reply to a command, so that we do not say the same again. */
  const replies = new QuickLRU<string, Promise<string | undefined>>({ maxSize: 100 });
  let port: AdapterPort | undefined;

  const once = <Result>(chatId: string, work: () => Promise<Result>): Promise<Result> =>
    asService(() => tryOnce(chatId, work));

  async function receive(
    place: Place,
    input: Pick<Parameters<AdapterPort["receive"]>[0], "id" | "content">,
  ): Promise<Receipt> {
    if (!port) throw new Error("The gate is not running.");
    if (!place.senderId)
      return { status: "forbidden", toast: "This channel does not say who wrote." };
    const senderId = `${place.channel}:${place.senderId}`;
    accounts.set(senderId, place.account);
    return port.receive({ ...input, senderId, chat: chatAt(place) });
  }

  return {
    id: sender.id,
    capabilities: sender.capabilities,
    chats: () => [],
    async start(given) {
      port = given;
      port.health({ state: "up" });
    },
    async stop() {
      port = undefined;
    },

    async send(chatId, message, { key, answers = "" }) {
      if ((await replies.get(answers)) === plainText(message)) return answers;
      return once(chatId, () => sender.send(addressOf(chatId), message, key));
    },
    ...(edit && {
      edit: (chatId, id, message) => once(chatId, () => edit(addressOf(chatId), id, message)),
    }),
    ...(remove && { remove: (chatId, id) => once(chatId, () => remove(addressOf(chatId), id)) }),

    async privateChat(userId) {
      const [channel = "", ...rest] = userId.split(":");
      const senderId = rest.join(":");
      if (!senderId || !config().channels?.[channel]) {
        throw new ChannelError({ kind: "unreachable" }, "OpenClaw has no channel for that id.");
      }
      const account = accounts.get(userId) ?? defaultAccount(config(), channel);
      return chatAt({ channel, account, conversation: senderId, senderId }).id;
    },

    // OpenClaw drops redeliveries itself, and gives its own commands no id.
    async command({ id = randomUUID(), text: typed, replyTo: messageId, ...place }) {
      const receipt = receive(place, { id, content: { kind: "text", text: typed, messageId } });
      const said = receipt.then(({ toast }) => toast).catch(() => undefined);
      if (!sender.mayStaySilent) replies.set(id, said);
      const toast = await said;
      if (toast === undefined) return { text: "The gate did not take that. Send it again." };
      const text = toMarkdown(
        { blocks: [{ kind: "line", spans: [{ kind: "text", text: toast }] }] },
        CAUTIOUS,
      );
      return { text, suppressReply: sender.mayStaySilent };
    },

    async tap({
      accountId: account,
      conversationId: conversation,
      senderId,
      callbackId,
      callback,
    }) {
      const content = {
        kind: "button",
        data: callback.data,
        messageId: String(callback.messageId),
      } as const;
      await receive(
        { channel: "telegram", account, conversation, senderId },
        { id: callbackId, content },
      );
    },
  };
}

export function defaultAccount({ channels }: OpenClawConfig, channel: string): string {
  const { defaultAccount: chosen, accounts = {} } = channels?.[channel] ?? {};
  return chosen ?? ("default" in accounts ? undefined : Object.keys(accounts)[0]) ?? "default";
}

/** One try, within a time limit, that fails only as a `ChannelError`. */
async function tryOnce<Result>(chatId: string, work: () => Promise<Result>): Promise<Result> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error("Timed out.")), SEND_LIMIT_MS).unref();
  try {
    return await Promise.race([work(), late.promise]);
  } catch (error) {
    throw channelError(error, addressOf(chatId).channel);
  } finally {
    clearTimeout(timer);
  }
}
