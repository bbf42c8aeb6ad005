import { type ChannelState, type Chat, CountersignError } from "@countersign/renderer-sdk";
import { isPrivate, parsePlace, type Place, placeId } from "./ids.ts";

const MIGRATIONS_KEY = "migrations";

export function configuredPlaces(chats: readonly (string | number)[] = []): Place[] {
  return chats.map((id) => {
    const place = parsePlace(id);
    if (place) return place;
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
  readonly #configured: readonly Place[];
  /** From a group's id to its supergroup's. */
  #migrations = new Map<number, number>();
  #state: ChannelState | undefined;

  constructor(configured: readonly Place[]) {
    this.#configured = configured;
  }

  async load(state: ChannelState): Promise<void> {
    const stored = JSON.parse((await state.get(MIGRATIONS_KEY)) ?? "[]") as [number, number][];
    this.#migrations = new Map([...stored, ...this.#migrations]);
    this.#state = state;
  }

  /** A chat that is listed twice, or under both of its ids, appears once. */
  list(): Chat[] {
    const chats = this.#configured.map((place) => this.named(place));
    return [...new Map(chats.map((chat) => [chat.id, chat])).values()];
  }

  /** The chat as the rest of the program knows it. */
  named(place: Place): Chat {
    const now = this.locate(place).chat;
    const before = [...this.#migrations].find(([, supergroup]) => supergroup === now)?.[0] ?? now;
    const chat = this.#includes(now) ? now : before;
    return { id: placeId({ chat, topic: place.topic }), private: isPrivate(place) };
  }

  /** The chat as Telegram knows it now. */
  locate(place: Place): Place {
    return { ...place, chat: this.#migrations.get(place.chat) ?? place.chat };
  }

  /** This chat, and its configured topics. */
  within(chat: number): string[] {
    const topics = this.#configured.filter((place) => this.locate(place).chat === chat);
    return [...new Set([{ chat }, ...topics].map((place) => this.named(place).id))];
  }

  /** Anyone can add the bot to a group, so news of other groups is not kept. */
  async noticeMigration(from: number, to: number): Promise<void> {
    if (this.#includes(from)) await this.migrate(from, to);
  }

  async migrate(from: number, to: number): Promise<void> {
    this.#migrations.set(from, to);
    // If this is not stored, Telegram says it again on the first send after a restart.
    await this.#state?.set(MIGRATIONS_KEY, JSON.stringify([...this.#migrations])).catch(() => {});
  }

  #includes(chat: number): boolean {
    return this.#configured.some((place) => place.chat === chat);
  }
}
