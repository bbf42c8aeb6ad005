import { randomUUID } from "node:crypto";
import { messageOf } from "@countersign/call";
import {
  type Adapter,
  type AdapterPort,
  type Capabilities,
  ChannelError,
  type ChannelFault,
  type Message,
  parseCommand,
  plainText,
  type Receipt,
} from "@countersign/renderer-sdk";
import { within } from "@countersign/renderer-sdk/transport";
import QuickLRU from "quick-lru";
import type {
  ChatCommand,
  CommandReply,
  MessageContext,
  OpenClawConfig,
  Outbound,
  TelegramTap,
} from "../api.ts";
import { type Address, addressOf, chatAt, type MessageSource } from "./address.ts";
import { CAUTIOUS, toMarkdown } from "./markdown.ts";

const SEND_LIMIT_MS = 60_000;

/** What the chats need of the running OpenClaw. */
export interface Channels {
  /** Runs the work in the service's name, whichever run or command led to it. */
  asService<Result>(this: void, work: () => Result): Result;
  config(this: void): OpenClawConfig;
  /** Rejects where that channel is not running. */
  outbound(channel: string): Promise<Outbound>;
  /** Edits or deletes. Not through the gateway's `message.action`, which takes no config of ours. */
  act(request: {
    readonly channel: string;
    readonly [field: string]: unknown;
  }): Promise<{ ok?: boolean }>;
}

/** Writes to one kind of channel. */
export interface Sender {
  /** The adapter's id. */
  readonly id: string;
  readonly capabilities: Capabilities;
  /** Whether OpenClaw lets a command go without a reply there. */
  readonly mayStaySilent: boolean;
  send(address: Address, message: Message, key: string): Promise<string>;
  edit?(this: void, address: Address, messageId: string, message: Message): Promise<void>;
  remove?(this: void, address: Address, messageId: string): Promise<void>;
}

export const COMMANDS = { prefix: "/", approveIsTaken: true } as const;

export interface TypedCommand extends MessageSource {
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
    source: MessageSource,
    input: Pick<Parameters<AdapterPort["receive"]>[0], "id" | "content">,
  ): Promise<Receipt> {
    if (!port) throw new Error("The gate is not running.");
    if (!source.senderId)
      return { status: "forbidden", toast: "This channel does not say who wrote." };
    const senderId = `${source.channel}:${source.senderId}`;
    accounts.set(senderId, source.account);
    return port.receive({ ...input, senderId, chat: chatAt(source) });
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
    async command({ id = randomUUID(), text: typed, replyTo: messageId, ...source }) {
      const receipt = receive(source, { id, content: { kind: "text", text: typed, messageId } });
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

/** `/agentkit …`, which OpenClaw routes to us. It does not say what the command replied to. */
export function routedCommand(command: ChatCommand): TypedCommand {
  const { channel, accountId: account = "default", senderId, from = "", args = "" } = command;
  return { channel, account, conversation: from, senderId, text: `/agentkit ${args}`.trim() };
}

/**
 * A command of ours that OpenClaw would hand to the agent as a prompt, such as `!agentkit …`,
 * which people type where their chat app keeps `/` for itself.
 */
export function unroutedCommand(text: string, context: MessageContext): TypedCommand | undefined {
  const { channelId: channel, accountId: account = "default", conversationId, senderId } = context;
  if (!channel || !conversationId) return undefined;
  if (text.trimStart().startsWith("/") || !parseCommand(text)) return undefined;
  const source = { channel, account, conversation: conversationId, senderId };
  return { ...source, text, id: context.messageId, replyTo: context.replyToId };
}

export function defaultAccount({ channels }: OpenClawConfig, channel: string): string {
  const { defaultAccount: chosen, accounts = {} } = channels?.[channel] ?? {};
  return chosen ?? ("default" in accounts ? undefined : Object.keys(accounts)[0]) ?? "default";
}

/** One try, within a time limit, that fails only as a `ChannelError`. */
async function tryOnce<Result>(chatId: string, work: () => Promise<Result>): Promise<Result> {
  try {
    const done = await within(
      SEND_LIMIT_MS,
      work().then((result) => ({ result })),
    );
    if (!done) throw new Error("Timed out.");
    return done.result;
  } catch (error) {
    throw channelError(error, addressOf(chatId).channel);
  }
}

// OpenClaw passes on each platform's own error, often as text alone. The words are never repeated,
// since they can hold the bot's token.
const FAULTS: readonly (readonly [RegExp, ChannelFault, string])[] = [
  [/message to (edit|delete) not found/i, { kind: "gone" }, "no longer has that message"],
  [/\b403\b|forbidden|chat not found/i, { kind: "unreachable" }, "may not write to that chat"],
  [/wrong http url/i, { kind: "link-refused" }, "refused the link"],
  [/button|reply markup/i, { kind: "markup-refused" }, "refused the buttons"],
  [/\b400\b|bad request|is disabled/i, { kind: "rejected" }, "refused the message"],
];

export function channelError(error: unknown, channel: string): ChannelError {
  if (error instanceof ChannelError) return error;
  const text = messageOf(error);
  const seconds = Number(/retry after (\d+)/i.exec(text)?.[1]);
  if (seconds > 0) {
    const fault = { kind: "rate-limited", retryAfterMs: seconds * 1000 } as const;
    return new ChannelError(fault, `OpenClaw's ${channel} channel is sending too fast.`);
  }
  const [, fault = { kind: "temporary" } as const, what = "failed to send; see OpenClaw's log"] =
    FAULTS.find(([pattern]) => pattern.test(text)) ?? [];
  return new ChannelError(fault, `OpenClaw's ${channel} channel ${what}.`);
}
