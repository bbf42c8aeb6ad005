import {
  type Attachment,
  ChannelError,
  type Message,
  type SendOptions,
} from "@countersign/renderer-sdk";
import QuickLRU from "quick-lru";
import { z } from "zod";
import { type Api, expectShape } from "./api.ts";
import { type ChatAddress, routeTo, toChat } from "./chats.ts";
import { refusedWith } from "./errors.ts";
import {
  formBody,
  hasLink,
  type Mentions,
  messageBody,
  postFor,
  unlink,
  uploadBody,
} from "./render.ts";
import { ReplyWindows, type Transmit } from "./reply-windows.ts";

/** Stands for the id of a message that QQ took without naming it. */
const UNNAMED = "unnamed:";
/** Stands for the id of a message that shows only if it passes QQ's review. */
const UNDER_REVIEW = `${UNNAMED}under-review:`;
const MAX_QUOTE_INDEXES = 5000;

const uploaded = z.object({ file_info: z.string().min(1) });
const sent = z.object({
  id: z.string().min(1),
  ext_info: z.object({ ref_idx: z.string() }).optional().catch(undefined),
});

/** Sends and recalls messages. Each is one try: the caller decides whether there is another. */
export class Sender {
  readonly windows = new ReplyWindows();
  readonly #api: Api;
  readonly #warn: (message: string) => void;
  /** A quotation names a message by an index of its own, not by its id. */
  readonly #idByQuoteIndex = new QuickLRU<string, string>({ maxSize: MAX_QUOTE_INDEXES });

  constructor(api: Api, warn: (message: string) => void) {
    this.#warn = warn;
    this.#api = api;
  }

  async send(
    address: ChatAddress,
    message: Message,
    options: SendOptions,
    mentions: Mentions,
  ): Promise<string> {
    const post = postFor(message, mentions);
    const { attachment } = message;
    const fileInfo = attachment && (await this.#upload(address, attachment));
    let { text } = post;

    const transmit: Transmit = async (fields) => {
      const json = { ...messageBody({ ...post, text }, address.scene, fileInfo), ...fields };
      const body = attachment && address.scene === "channel" ? formBody(json, attachment) : json;
      try {
        const answer = await this.#api.call("POST", `${routeTo(address)}/messages`, body);
        const { id, ext_info } = expectShape(sent, answer, "message id");
        if (ext_info) this.#idByQuoteIndex.set(ext_info.ref_idx, id);
        return id;
      } catch (error) {
        if (refusedWith(error, "under-review")) {
          // Sending it again would only put a second copy under review.
          this.#warn(
            `${error.message} It shows in ${toChat(address).id} only if it passes. Use the web chat meanwhile.`,
          );
          return UNDER_REVIEW + options.key;
        }
        // An address among a call's arguments was never meant as a link, and has to be shown.
        if (refusedWith(error, "link-refused") && !hasLink(message) && unlink(text) !== text) {
          text = unlink(text);
          return transmit(fields);
        }
        throw error;
      }
    };
    return (await this.windows.send(address, options, transmit)) ?? UNNAMED + options.key;
  }

  /** @throws {ChannelError} `rejected` if the message stays up, as it does after two minutes. */
  async remove(address: ChatAddress, messageId: string): Promise<void> {
    if (messageId.startsWith(UNNAMED)) {
      throw new ChannelError({ kind: "rejected" }, "QQ gave that message no id to recall it by.");
    }
    try {
      await this.#api.call(
        "DELETE",
        `${routeTo(address)}/messages/${encodeURIComponent(messageId)}`,
      );
    } catch (error) {
      // A chat that forbids a recall may still take messages.
      if (refusedWith(error, "unreachable"))
        throw new ChannelError({ kind: "rejected" }, error.message);
      if (!refusedWith(error, "gone")) throw error;
    }
  }

  isUnderReview(messageId: string): boolean {
    return messageId.startsWith(UNDER_REVIEW);
  }

  /** The id that `send` gave the message which an input names. */
  idOf(named: string): string {
    return this.#idByQuoteIndex.get(named) ?? named;
  }

  async #upload(address: ChatAddress, attachment: Attachment): Promise<string | undefined> {
    if (address.scene === "channel") {
      if (attachment.kind === "image") return undefined;
      throw new ChannelError({ kind: "rejected" }, "A QQ guild channel takes no files.");
    }
    const answer = await this.#api.call(
      "POST",
      `${routeTo(address)}/files`,
      uploadBody(attachment),
    );
    return expectShape(uploaded, answer, "file").file_info;
  }
}
