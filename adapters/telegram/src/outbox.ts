import {
  type Attachment,
  ChannelError,
  type Message,
  type SendOptions,
} from "@countersign/renderer-sdk";
import { InputFile } from "grammy";
import type { Chats } from "./chats.ts";
import { type Client, nonsense } from "./client.ts";
import { ENTITIES_REFUSED, refusedWith, TelegramError } from "./faults.ts";
import { isPrivate, messageId, messageNumbers, parsePlace, type Place } from "./ids.ts";
import { type Destination, editRequest, sendRequests } from "./requests.ts";
import { plainerForms } from "./unformatted.ts";

/** Sends, edits and deletes. Each is one try: the caller decides whether there is another. */
export class Outbox {
  readonly #client: Client;
  readonly #chats: Chats;
  readonly #signal: () => AbortSignal | undefined;

  constructor(client: Client, chats: Chats, signal: () => AbortSignal | undefined) {
    this.#client = client;
    this.#chats = chats;
    this.#signal = signal;
  }

  send(chatId: string, message: Message, { answers, about }: SendOptions): Promise<string> {
    return this.#at(chatId, (place) => {
      // In a private chat it is plain what an answer is to.
      const followsUp = about ?? (isPrivate(place) ? undefined : answers);
      const [replyTo] = messageNumbers(followsUp, place.chat);
      return orUnformatted(message, (form) => this.#post(form, { ...place, replyTo }));
    });
  }

  edit(chatId: string, id: string, message: Message): Promise<void> {
    return this.#at(chatId, async ({ chat }) => {
      const [number] = messageNumbers(id, chat);
      if (number === undefined) {
        throw new ChannelError(
          { kind: "gone" },
          "The message is not in this Telegram chat any more.",
        );
      }
      await orUnformatted(message, (form) => {
        const { method, payload } = editRequest(form, chat, number);
        return this.#call(method, payload);
      }).catch((error: unknown) => {
        if (!refusedWith(error, /message is not modified/)) throw error;
      });
    });
  }

  remove(chatId: string, id: string): Promise<void> {
    return this.#at(chatId, ({ chat }) => this.#delete(chat, messageNumbers(id, chat)));
  }

  async #post(message: Message, to: Destination): Promise<string> {
    const sent: number[] = [];
    try {
      for (const { method, payload } of sendRequests(message, to, upload)) {
        const result = await this.#call<{ message_id?: unknown } | null>(method, payload);
        if (typeof result?.message_id !== "number") throw nonsense(method);
        sent.push(result.message_id);
      }
    } catch (error) {
      // Nobody else learns the id of a first half, so nobody else could take it down.
      await this.#delete(to.chat, sent).catch(() => {});
      throw error;
    }
    return messageId(to.chat, ...sent);
  }

  async #delete(chat: number, numbers: readonly number[]): Promise<void> {
    for (const number of numbers) {
      await this.#call("deleteMessage", { chat_id: chat, message_id: number }).catch(
        (error: unknown) => {
          if (!(error instanceof TelegramError)) throw error;
          // A chat that forbids deleting may still take messages.
          if (error.fault.kind === "unreachable")
            throw new ChannelError({ kind: "rejected" }, error.message);
          if (error.fault.kind !== "gone") throw error;
        },
      );
    }
  }

  /** Acts on a chat where it is now, following it if it turns out to have become a supergroup. */
  async #at<Result>(chatId: string, act: (place: Place) => Promise<Result>): Promise<Result> {
    const named = parsePlace(chatId);
    if (!named) {
      throw new ChannelError(
        { kind: "rejected" },
        `${JSON.stringify(chatId)} is not a Telegram chat id.`,
      );
    }
    try {
      return await act(this.#chats.locate(named));
    } catch (error) {
      if (!(error instanceof TelegramError)) throw error;
      if (error.migratedTo !== undefined) {
        await this.#chats.migrate(named.chat, error.migratedTo);
        return act(this.#chats.locate(named));
      }
      throw error.fault.kind === "unreachable" ? await this.#unreachable(named, error) : error;
    }
  }

  async #unreachable(place: Place, error: TelegramError): Promise<ChannelError> {
    const me = await this.#client.me(this.#signal()).catch(() => undefined);
    const openLink = me && isPrivate(place) ? startLink(me.username) : undefined;
    const message = `${error.message} ${howToReach(place, me?.username)}`;
    return new ChannelError({ kind: "unreachable", openLink }, message);
  }

  #call<Result>(method: string, payload: object): Promise<Result> {
    return this.#client.call(method, payload, { signal: this.#signal() });
  }
}

/** The caller can take buttons off a message, but not entities: those are made here. */
async function orUnformatted<Result>(
  message: Message,
  act: (form: Message) => Promise<Result>,
): Promise<Result> {
  let form = message;
  for (const plainer of plainerForms(message)) {
    try {
      return await act(form);
    } catch (error) {
      const refused = refusedWith(error, ENTITIES_REFUSED) && error.fault.kind === "markup-refused";
      if (!refused) throw error;
      form = plainer;
    }
  }
  return act(form);
}

/** With a payload, the app offers Start even to someone who has used the bot before. */
function startLink(username: string): string {
  return `https://t.me/${username}?start=approvals`;
}

export function howToReach(place: Place, username: string | undefined): string {
  const bot = username === undefined ? "the bot" : `@${username}`;
  return isPrivate(place)
    ? `User ${place.chat} must open ${bot} and press Start.`
    : `Check that ${bot} is in chat ${place.chat} and may post there.`;
}

function upload(attachment: Attachment): InputFile {
  const bytes = attachment.kind === "file" ? Buffer.from(attachment.text) : attachment.png;
  // grammY writes the name into a header as it is, unquoted.
  return new InputFile(bytes, attachment.name.replaceAll(/[^\w.-]/g, "_"));
}
