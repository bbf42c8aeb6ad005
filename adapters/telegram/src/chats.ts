// The ids of chats and messages, ours and Telegram's.
import { type ChannelState, type Chat, CountersignError } from "@countersign/renderer-sdk";

/** A chat, or one topic in it. */
export interface ChatAddress {
  readonly chat: number;
  readonly topic?: number | undefined;
}

const GENERAL_TOPIC = 1;

/** Reads `CHAT`, `CHAT:TOPIC` or `CHAT:topic:TOPIC`, which is how OpenClaw writes it. */
export function parseChatId(id: string | number): ChatAddress | undefined {
  const match = /^(-?[1-9]\d{0,15})(?::(?:topic:)?([1-9]\d{0,9}))?$/i.exec(String(id).trim());
  if (!match) return undefined;
  // Telegram refuses General's own id: a message with no topic goes there.
  const topic = Number(match[2] ?? GENERAL_TOPIC);
  return { chat: Number(match[1]), topic: topic === GENERAL_TOPIC ? undefined : topic };
}

export function formatChatId({ chat, topic }: ChatAddress): string {
  return topic === undefined ? String(chat) : `${chat}:topic:${topic}`;
}

/** A private chat has the id of its person; groups and channels count down from zero. */
export function isPrivate({ chat }: ChatAddress): boolean {
  return chat > 0;
}

/**
 * Telegram numbers messages chat by chat, and starts again when a group becomes a supergroup, so
 * our id holds the chat too. A caption too long for its attachment makes two messages under one id.
 */
export function messageId(chat: number, ...numbers: number[]): string {
  return [chat, ...numbers].join("/");
}

/** The Telegram messages that an id stands for in this chat: none, if it is another chat's. */
export function messageNumbers(id: string | undefined, chat: number): number[] {
  const [owner, ...numbers] = id?.split("/").map(Number) ?? [];
  return owner === chat ? numbers : [];
}

const MIGRATIONS_KEY = "migrations";

export function parseConfiguredChats(chats: readonly (string | number)[] = []): ChatAddress[] {
  return chats.map((id) => {
    const address = parseChatId(id);
    if (address) return address;
    throw new CountersignError(
      "TELEGRAM_CHAT_MALFORMED",
      `${JSON.stringify(id)} is not a Telegram chat id. Use a number, or "CHAT:topic:TOPIC" ` +
        "for a forum topic. Send /whoami to the bot in that chat to get it.",
    );
  });
}

/**
 * The configured chats. A group gets a new id when it becomes a supergroup; outside the adapter it
 * keeps the old one, so neither the config nor anything stored has to change.
 */
export class Chats {
  readonly #configured: readonly ChatAddress[];
  /** From a group's id to its supergroup's. */
  #migrations = new Map<number, number>();
  #state: ChannelState | undefined;

  constructor(configured: readonly ChatAddress[]) {
    this.#configured = configured;
  }

  async load(state: ChannelState): Promise<void> {
    const stored = JSON.parse((await state.get(MIGRATIONS_KEY)) ?? "[]") as [number, number][];
    this.#migrations = new Map([...stored, ...this.#migrations]);
    this.#state = state;
  }

  /** A chat that is listed twice, or under both of its ids, appears once. */
  list(): Chat[] {
    const chats = this.#configured.map((address) => this.toChat(address));
    return [...new Map(chats.map((chat) => [chat.id, chat])).values()];
  }

  /** The chat as the rest of the program knows it. */
  toChat(address: ChatAddress): Chat {
    const now = this.currentAddress(address).chat;
    const before = [...this.#migrations].find(([, supergroup]) => supergroup === now)?.[0] ?? now;
    const chat = this.#includes(now) ? now : before;
    return { id: formatChatId({ chat, topic: address.topic }), private: isPrivate(address) };
  }

  /** The chat as Telegram knows it now. */
  currentAddress(address: ChatAddress): ChatAddress {
    return { ...address, chat: this.#migrations.get(address.chat) ?? address.chat };
  }

  /** The ids of this chat and of its configured topics. */
  idsWithTopics(chat: number): string[] {
    const topics = this.#configured.filter((address) => this.currentAddress(address).chat === chat);
    return [...new Set([{ chat }, ...topics].map((address) => this.toChat(address).id))];
  }

  /** Anyone can add the bot to a group, so only a configured group's migration is stored. */
  async noticeMigration(from: number, to: number): Promise<void> {
    if (this.#includes(from)) await this.migrate(from, to);
  }

  async migrate(from: number, to: number): Promise<void> {
    this.#migrations.set(from, to);
    // If this is not stored, Telegram says it again on the first send after a restart.
    await this.#state?.set(MIGRATIONS_KEY, JSON.stringify([...this.#migrations])).catch(() => {});
  }

  #includes(chat: number): boolean {
    return this.#configured.some((address) => address.chat === chat);
  }
}
