import { randomUUID } from "node:crypto";
import { ChannelError, messageOf } from "@countersign/renderer-sdk";
import { pause } from "@countersign/renderer-sdk/transport";
import { z } from "zod";
import { path } from "./api.ts";
import { reactionContent } from "./content.ts";
import { Refusal } from "./errors.ts";
import { RoomEvents } from "./events.ts";
import type { Session } from "./session.ts";

const MAX_WAITING = 100;

const Page = z.object({ chunk: RoomEvents, next_batch: z.string().nullish() });
const Annotation = z.object({ key: z.string() });

interface Wish {
  readonly roomId: string;
  readonly emoji: readonly string[];
  /** The message is new, so it has none of our reactions yet. */
  untouched: boolean;
}

/**
 * Keeps the bot's reactions under each message equal to the choices that it offers. They are only
 * a convenience, and count against the same rate limit as cards, so no send waits for them and
 * they give way when the homeserver is busy.
 */
export class Reactions {
  readonly #session: Session;
  readonly #wishes = new Map<string, Wish>();
  #working = false;

  constructor(session: Session) {
    this.#session = session;
  }

  offer(eventId: string, wish: Wish): void {
    this.#wishes.set(eventId, wish);
    const [oldest] = this.#wishes.keys();
    if (this.#wishes.size > MAX_WAITING && oldest) this.#wishes.delete(oldest);
    if (!this.#working) void this.#work();
  }

  async #work(): Promise<void> {
    const { signal, warn } = this.#session;
    this.#working = true;
    while (!signal.aborted) {
      // Offering a choice matters more than tidying one away.
      const wishes = [...this.#wishes];
      const next = wishes.find(([, wish]) => wish.emoji.length > 0) ?? wishes[0];
      if (!next) break;
      const [eventId, wish] = next;
      try {
        await this.#grant(eventId, wish);
      } catch (error) {
        if (error instanceof ChannelError && error.fault.kind === "rate-limited") {
          // Longer than we were told, so that a waiting card or challenge gets the next turn.
          await pause(error.fault.retryAfterMs + 500, signal);
          continue;
        }
        if (!signal.aborted) warn(`A card's reactions were not updated. ${messageOf(error)}`);
      }
      if (this.#wishes.get(eventId) === wish) this.#wishes.delete(eventId);
    }
    this.#working = false;
  }

  async #grant(eventId: string, wish: Wish): Promise<void> {
    const { api } = this.#session;
    const { roomId, emoji, untouched } = wish;
    wish.untouched = false;
    const ours = untouched ? new Map<string, string>() : await this.#ours(roomId, eventId);
    for (const [key, reactionId] of ours) {
      if (!emoji.includes(key)) await api.redact(roomId, reactionId);
    }
    for (const key of emoji.filter((each) => !ours.has(each))) {
      if (this.#wishes.get(eventId) !== wish) return;
      await api
        .sendEvent(roomId, "m.reaction", randomUUID(), reactionContent(eventId, key))
        .catch((error: unknown) => {
          if (!(error instanceof Refusal && error.errcode === "M_DUPLICATE_ANNOTATION"))
            throw error;
        });
    }
  }

  /** The ids of the bot's reactions, by emoji. The homeserver remembers them across our restarts. */
  async #ours(roomId: string, eventId: string): Promise<Map<string, string>> {
    const { api, account } = this.#session;
    const ours = new Map<string, string>();
    for (let from: string | undefined; ;) {
      const page = await api.request(`list reactions in ${roomId}`, Page, {
        method: "GET",
        path: path`/v1/rooms/${roomId}/relations/${eventId}/m.annotation`,
        query: { limit: "50", ...(from && { from }) },
      });
      for (const { sender, content, event_id: id } of page.chunk) {
        const key = Annotation.safeParse(content["m.relates_to"]).data?.key;
        if (sender === account.userId && key !== undefined) ours.set(key, id);
      }
      if (!page.next_batch || page.next_batch === from) return ours;
      from = page.next_batch;
    }
  }
}
