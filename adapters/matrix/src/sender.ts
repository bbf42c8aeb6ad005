import { createHash, randomUUID } from "node:crypto";
import {
  type Attachment,
  ChannelError,
  type Message,
  messageOf,
  type SendOptions,
} from "@countersign/renderer-sdk";
import { pause } from "@countersign/renderer-sdk/transport";
import { z } from "zod";
import type { ClientCrypto } from "./adapter.ts";
import { path, RoomEvents } from "./api.ts";
import type { Receiver, Session } from "./connection.ts";
import { asRejected, isNotFound, isPermanent, MatrixError } from "./errors.ts";
import {
  type Content,
  editContent,
  type Media,
  messageContent,
  reactionContent,
  type ReplyTarget,
  uploadOf,
} from "./render.ts";

const Original = z.object({
  unsigned: z.object({ redacted_because: z.unknown().optional() }).optional(),
});

/** Sends and edits messages, encrypted wherever the room is. */
export class Sender {
  readonly #session: Session;
  readonly #receiver: Receiver;
  readonly #reactions: Reactions;

  constructor(session: Session, receiver: Receiver) {
    this.#session = session;
    this.#receiver = receiver;
    this.#reactions = new Reactions(session);
  }

  async send(roomId: string, message: Message, options: SendOptions): Promise<string> {
    const media = message.attachment && (await this.#upload(roomId, message.attachment));
    const content = messageContent(message, media, this.#replyTargetFor(roomId, options));
    const txnId = createHash("sha256").update(`${roomId} ${options.key}`).digest("base64url");
    const eventId = await this.#put(roomId, txnId, content);
    if (message.reactions.length > 0) {
      this.#reactions.offer(eventId, { roomId, emoji: message.reactions, isNew: true });
    }
    return eventId;
  }

  async edit(roomId: string, eventId: string, message: Message): Promise<void> {
    if (await this.#isGone(roomId, eventId)) {
      throw new ChannelError({ kind: "gone" }, `The message was removed from ${roomId}.`);
    }
    await this.#put(roomId, randomUUID(), editContent(eventId, message));
    this.#reactions.offer(eventId, { roomId, emoji: message.reactions, isNew: false });
  }

  /** A homeserver takes an edit of a removed message, but no client shows it. */
  async #isGone(roomId: string, eventId: string): Promise<boolean> {
    try {
      const { unsigned } = await this.#session.api.request(
        `read a message in ${roomId}`,
        Original,
        {
          method: "GET",
          path: path`/v3/rooms/${roomId}/event/${eventId}`,
        },
      );
      return unsigned?.redacted_because !== undefined;
    } catch (error) {
      if (!isPermanent(error)) throw error;
      return isNotFound(error);
    }
  }

  #replyTargetFor(roomId: string, { answers, about }: SendOptions): ReplyTarget | undefined {
    const command = answers === undefined ? undefined : this.#session.replyTargets.get(answers);
    if (command?.roomId === roomId) return command;
    return about === undefined ? undefined : { eventId: about };
  }

  async #put(roomId: string, txnId: string, content: Content): Promise<string> {
    const { api } = this.#session;
    const crypto = await this.#cryptoFor(roomId);
    if (!crypto) return api.sendEvent(roomId, "m.room.message", txnId, content);
    const encrypted = await crypto.encryptRoomEvent(roomId, "m.room.message", content);
    return api.sendEvent(roomId, "m.room.encrypted", txnId, encrypted);
  }

  async #upload(roomId: string, attachment: Attachment): Promise<Media> {
    const { name, mimetype, bytes } = uploadOf(attachment);
    const encrypted = await (await this.#cryptoFor(roomId))?.encryptMedia(bytes);
    const url = await this.#session.api
      .call("upload a file", z.string(), (client) =>
        encrypted
          ? client.uploadContent(encrypted.buffer, "application/octet-stream")
          : client.uploadContent(bytes, mimetype, name),
      )
      .catch((error: unknown) => {
        throw asRejected(error, "Check the homeserver's upload quota and allowed file types.");
      });
    return encrypted ? { file: { ...encrypted.file, url } } : { url };
  }

  async #cryptoFor(roomId: string): Promise<ClientCrypto | undefined> {
    return (await this.#session.rooms.isEncrypted(roomId)) ? this.#receiver.crypto() : undefined;
  }
}

const MAX_WAITING = 100;

const RelationsPage = z.object({ chunk: RoomEvents, next_batch: z.string().nullish() });
const Annotation = z.object({ key: z.string() });

interface DesiredReactions {
  readonly roomId: string;
  readonly emoji: readonly string[];
  /** The message is new, so it has none of our reactions yet. */
  isNew: boolean;
}

/**
 * Keeps the bot's reactions under each message equal to the choices that it offers. They are only
 * a convenience, and count against the same rate limit as cards, so no send waits for them and
 * they give way when the homeserver is busy.
 */
class Reactions {
  readonly #session: Session;
  readonly #pending = new Map<string, DesiredReactions>();
  #draining = false;

  constructor(session: Session) {
    this.#session = session;
  }

  offer(eventId: string, desired: DesiredReactions): void {
    this.#pending.set(eventId, desired);
    const [oldest] = this.#pending.keys();
    if (this.#pending.size > MAX_WAITING && oldest) this.#pending.delete(oldest);
    if (!this.#draining) void this.#drain();
  }

  async #drain(): Promise<void> {
    const { signal, warn } = this.#session;
    this.#draining = true;
    while (!signal.aborted) {
      // Offering a choice matters more than tidying one away.
      const entries = [...this.#pending];
      const next = entries.find(([, desired]) => desired.emoji.length > 0) ?? entries[0];
      if (!next) break;
      const [eventId, desired] = next;
      try {
        await this.#reconcile(eventId, desired);
      } catch (error) {
        if (error instanceof ChannelError && error.fault.kind === "rate-limited") {
          // Longer than we were told, so that a waiting card or challenge gets the next turn.
          await pause(error.fault.retryAfterMs + 500, signal);
          continue;
        }
        if (!signal.aborted) warn(`A card's reactions were not updated. ${messageOf(error)}`);
      }
      if (this.#pending.get(eventId) === desired) this.#pending.delete(eventId);
    }
    this.#draining = false;
  }

  async #reconcile(eventId: string, desired: DesiredReactions): Promise<void> {
    const { api } = this.#session;
    const { roomId, emoji, isNew } = desired;
    desired.isNew = false;
    const ours = isNew ? new Map<string, string>() : await this.#ownReactions(roomId, eventId);
    for (const [key, reactionId] of ours) {
      if (!emoji.includes(key)) await api.redact(roomId, reactionId);
    }
    for (const key of emoji.filter((each) => !ours.has(each))) {
      if (this.#pending.get(eventId) !== desired) return;
      await api
        .sendEvent(roomId, "m.reaction", randomUUID(), reactionContent(eventId, key))
        .catch((error: unknown) => {
          if (!(error instanceof MatrixError && error.errcode === "M_DUPLICATE_ANNOTATION"))
            throw error;
        });
    }
  }

  /** The ids of the bot's reactions, by emoji. The homeserver remembers them across our restarts. */
  async #ownReactions(roomId: string, eventId: string): Promise<Map<string, string>> {
    const { api, account } = this.#session;
    const ours = new Map<string, string>();
    for (let from: string | undefined; ;) {
      const page = await api.request(`list reactions in ${roomId}`, RelationsPage, {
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
