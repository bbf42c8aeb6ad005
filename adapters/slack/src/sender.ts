import { randomUUID } from "node:crypto";
import {
  type Attachment,
  type Message,
  type PlatformClock,
  type Receipt,
  type SendOptions,
} from "@countersign/renderer-sdk";
import QuickLRU from "quick-lru";
import { z } from "zod";
import type { Api } from "./api.ts";
import { howToReach } from "./check.ts";
import type { Origin } from "./envelopes.ts";
import { failedAs, SlackError } from "./errors.ts";
import { type Place, share, upload } from "./files.ts";
import { formatMessageId, parseMessageId, type Posted, timeOf, toChat } from "./ids.ts";
import { type Content, contentOf, INERT, plainContentOf, UNPARSED } from "./render.ts";

const ORIGINS_REMEMBERED = 1000;
const FILES_REMEMBERED = 1000;

const posted = z.object({ ts: z.string() });

interface Asked extends Origin {
  /** Whether the input changed nothing, as when it was a stranger's or came too late. */
  readonly wasRefused: Promise<boolean>;
}

/** Sends, edits and deletes. Each is one try: the caller decides whether there is another. */
export class Sender {
  readonly #api: Api;
  readonly #clock: PlatformClock;
  readonly #origins = new QuickLRU<string, Asked>({ maxSize: ORIGINS_REMEMBERED });
  /** The id that `send` gave a file with its caption, by the id of either of those two messages. */
  readonly #sentWithFile = new QuickLRU<string, string>({ maxSize: 2 * FILES_REMEMBERED });

  constructor(api: Api, clock: PlatformClock) {
    this.#api = api;
    this.#clock = clock;
  }

  /** Notes where an input came from, so that what answers it goes there. */
  expectAnswers(inputId: string, origin: Origin, receipt: Promise<Receipt>): void {
    const wasRefused = receipt.then(
      ({ status }) => status !== "done",
      () => true,
    );
    this.#origins.set(inputId, { ...origin, wasRefused });
  }

  /** The id that `send` gave the message at the head of a thread. */
  idOf(messageId: string): string {
    return this.#sentWithFile.get(messageId) ?? messageId;
  }

  send(chatId: string, message: Message, { answers }: SendOptions): Promise<string> {
    return this.#inChat(chatId, async () => {
      const isDirect = toChat(chatId).private;
      const channel = isDirect ? await this.#api.directChannel(chatId) : chatId;
      const asked = answers === undefined ? undefined : this.#origins.get(answers);
      const isHere = asked?.channel === channel;
      // An ephemeral message cannot be edited or taken down, as a card and a challenge must be.
      const mayVanish = asked && !message.subject && !message.attachment && !(isDirect && isHere);
      if (mayVanish && (asked.responseUrl !== undefined || (await asked.wasRefused))) {
        return this.#whisper(asked, message);
      }
      const to = { channel, thread_ts: isHere ? asked.thread : undefined };
      const { attachment } = message;
      return formatMessageId(
        await (attachment ? this.#postWithFile(message, attachment, to) : this.#post(message, to)),
      );
    });
  }

  edit(chatId: string, id: string, message: Message): Promise<void> {
    return this.#inChat(chatId, async () => {
      const { channel, ts } = parseMessageId(id) ?? {};
      if (!ts) throw new SlackError({ kind: "gone" }, "The message is not in Slack any more.");
      await withPlainFallback(message, (content) =>
        this.#api.call("chat.update", { channel, ts, ...content, ...UNPARSED }),
      );
    });
  }

  async remove(id: string): Promise<void> {
    const sent = parseMessageId(id);
    if (sent) await this.#delete(sent);
  }

  privateChat(userId: string): Promise<string> {
    return this.#inChat(userId, async () => {
      if (!toChat(userId).private) {
        const message = `${JSON.stringify(userId)} is not a Slack member ID.`;
        throw new SlackError({ kind: "unreachable" }, message);
      }
      await this.#api.openDirect(userId);
      return userId;
    });
  }

  async #post(message: Message, to: Place): Promise<Posted> {
    const { ts } = await withPlainFallback(message, (content) =>
      this.#api.get(posted, "chat.postMessage", { ...to, ...content, ...INERT }),
    );
    this.#clock.observe(timeOf(ts));
    return { channel: to.channel, ts };
  }

  /** The caption is a message of its own, since a file's comment cannot turn previews off. */
  async #postWithFile(message: Message, attachment: Attachment, to: Place): Promise<Posted> {
    const file = await upload(this.#api, attachment).catch(notTheChatsFault);
    const sent = { ...(await this.#post(message, to)), file };
    try {
      const fileTs = await share(this.#api, file, to).catch(notTheChatsFault);
      // A yes counts once the call has arrived. Nothing rests on a QR code, whose link follows.
      if (fileTs === undefined && attachment.kind === "file") {
        throw new SlackError({ kind: "rejected" }, "Slack took a file, and did not show it.");
      }
      const whole = { ...sent, fileTs };
      for (const ts of [sent.ts, fileTs ?? sent.ts]) {
        this.#sentWithFile.set(
          formatMessageId({ channel: to.channel, ts }),
          formatMessageId(whole),
        );
      }
      return whole;
    } catch (error) {
      // The caller never learns the id of a half-sent message, so it must be deleted here.
      await this.#delete(sent).catch(() => {});
      throw error;
    }
  }

  /** Shows an answer to the one who asked. Nobody else saw a slash command or a tap. */
  async #whisper(
    { channel, user, thread, responseUrl }: Origin,
    message: Message,
  ): Promise<string> {
    const content = { ...contentOf(message), ...INERT };
    if (responseUrl === undefined) {
      const payload = { channel, user, thread_ts: thread, ...content };
      await this.#api.call("chat.postEphemeral", payload);
    } else {
      const body = JSON.stringify({ response_type: "ephemeral", ...content });
      await this.#api.post("a slash command's answer", responseUrl, "application/json", body);
    }
    return `ephemeral:${randomUUID()}`;
  }

  /** Deletes all that it can. A deleted file leaves a note in its message, so that goes too. */
  async #delete({ channel, ts, file, fileTs }: Posted): Promise<void> {
    const calls = [
      ...(file === undefined ? [] : [["files.delete", { file }] as const]),
      ...[fileTs, ts].flatMap((each) =>
        each === undefined ? [] : [["chat.delete", { channel, ts: each }] as const],
      ),
    ];
    const failures: unknown[] = [];
    for (const [method, payload] of calls) {
      await this.#api.call(method, payload).catch((error: unknown) => failures.push(error));
    }
    const failure = failures.find((error) => !failedAs(error, "gone"));
    if (failure !== undefined) notTheChatsFault(failure);
  }

  async #inChat<Result>(chatId: string, act: () => Promise<Result>): Promise<Result> {
    try {
      return await act();
    } catch (error) {
      if (!failedAs(error, "unreachable") || error.reason === undefined) throw error;
      const message = `${error.message} ${await howToReach(this.#api, chatId, error.reason)}`;
      throw new SlackError(error.fault, message, error.reason);
    }
  }
}

/** A chat that forbids files or deleting may still take messages. */
function notTheChatsFault(error: unknown): never {
  if (!failedAs(error, "unreachable")) throw error;
  throw new SlackError({ kind: "rejected" }, error.message, error.reason);
}

/** The relay can drop refused buttons, but only we make rich text, so the next step is ours. */
async function withPlainFallback<Result>(
  message: Message,
  act: (content: Content) => Promise<Result>,
): Promise<Result> {
  try {
    return await act(contentOf(message));
  } catch (error) {
    if (!failedAs(error, "markup-refused") || message.buttons.length > 0) throw error;
    return act(plainContentOf(message));
  }
}
