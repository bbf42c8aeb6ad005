import { createHash, randomUUID } from "node:crypto";
import {
  type Attachment,
  ChannelError,
  type Message,
  type SendOptions,
} from "@countersign/renderer-sdk";
import { z } from "zod";
import { path } from "./api.ts";
import {
  type Content,
  editContent,
  type Media,
  messageContent,
  type Place,
  uploadOf,
} from "./content.ts";
import { isLasting, isNotFound, ofThisAlone } from "./errors.ts";
import type { ClientCrypto } from "./options.ts";
import { Reactions } from "./reactions.ts";
import type { Session, Source } from "./session.ts";

const Original = z.object({
  unsigned: z.object({ redacted_because: z.unknown().optional() }).optional(),
});

/** Puts messages into rooms, encrypted wherever the room is. */
export class Sender {
  readonly #session: Session;
  readonly #source: Source;
  readonly #reactions: Reactions;

  constructor(session: Session, source: Source) {
    this.#session = session;
    this.#source = source;
    this.#reactions = new Reactions(session);
  }

  async send(roomId: string, message: Message, options: SendOptions): Promise<string> {
    const media = message.attachment && (await this.#upload(roomId, message.attachment));
    const content = messageContent(message, media, this.#placeFor(roomId, options));
    const txnId = createHash("sha256").update(`${roomId} ${options.key}`).digest("base64url");
    const eventId = await this.#put(roomId, txnId, content);
    if (message.reactions.length > 0) {
      this.#reactions.offer(eventId, { roomId, emoji: message.reactions, untouched: true });
    }
    return eventId;
  }

  async edit(roomId: string, eventId: string, message: Message): Promise<void> {
    if (await this.#isGone(roomId, eventId)) {
      throw new ChannelError({ kind: "gone" }, `The message was removed from ${roomId}.`);
    }
    await this.#put(roomId, randomUUID(), editContent(eventId, message));
    this.#reactions.offer(eventId, { roomId, emoji: message.reactions, untouched: false });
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
      if (!isLasting(error)) throw error;
      return isNotFound(error);
    }
  }

  #placeFor(roomId: string, { answers, about }: SendOptions): Place | undefined {
    const command = answers === undefined ? undefined : this.#session.places.get(answers);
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
    const sealed = await (await this.#cryptoFor(roomId))?.encryptMedia(bytes);
    const url = await this.#session.api
      .call("upload a file", z.string(), (client) =>
        sealed
          ? client.uploadContent(sealed.buffer, "application/octet-stream")
          : client.uploadContent(bytes, mimetype, name),
      )
      .catch((error: unknown) => {
        throw ofThisAlone(error, "Check the homeserver's upload quota and allowed file types.");
      });
    return sealed ? { file: { ...sealed.file, url } } : { url };
  }

  async #cryptoFor(roomId: string): Promise<ClientCrypto | undefined> {
    return (await this.#session.rooms.isEncrypted(roomId)) ? this.#source.crypto() : undefined;
  }
}
