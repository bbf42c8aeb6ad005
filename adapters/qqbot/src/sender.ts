import {
  type Attachment,
  ChannelError,
  type Message,
  type SendOptions,
} from "@countersign/renderer-sdk";
import QuickLRU from "quick-lru";
import { z } from "zod";
import type { Api } from "./api.ts";
import { isRefused } from "./faults.ts";
import { expectShape } from "./http.ts";
import { type Mentions, unlink } from "./markdown.ts";
import { chatAt, type Place, routeTo } from "./place.ts";
import { formBody, hasLink, messageBody, postFor, uploadBody } from "./requests.ts";
import { ReplyWindows, type Transmit } from "./windows.ts";

/** Stands for the id of a message that QQ took without naming it. */
const UNNAMED = "unnamed:";
/** The same, where it shows only if it passes QQ's review. */
const UNDER_REVIEW = `${UNNAMED}under-review:`;
const REMEMBERED = 5000;

const uploaded = z.object({ file_info: z.string().min(1) });
const sent = z.object({
  id: z.string().min(1),
  ext_info: z.object({ ref_idx: z.string() }).optional().catch(undefined),
});

/** Puts messages into chats and takes them out. */
export class Sender {
  readonly windows = new ReplyWindows();
  readonly #api: Api;
  readonly #warn: (message: string) => void;
  /** A quotation names a message by an index of its own, not by its id. */
  readonly #idByQuoteIndex = new QuickLRU<string, string>({ maxSize: REMEMBERED });

  constructor(api: Api, warn: (message: string) => void) {
    this.#warn = warn;
    this.#api = api;
  }

  async send(
    place: Place,
    message: Message,
    options: SendOptions,
    mentions: Mentions,
  ): Promise<string> {
    const post = postFor(message, mentions);
    const { attachment } = message;
    const fileInfo = attachment && (await this.#upload(place, attachment));
    let { text } = post;

    const transmit: Transmit = async (fields) => {
      const json = { ...messageBody({ ...post, text }, place.scene, fileInfo), ...fields };
      const body = attachment && place.scene === "channel" ? formBody(json, attachment) : json;
      try {
        const answer = await this.#api.call("POST", `${routeTo(place)}/messages`, body);
        const { id, ext_info } = expectShape(sent, answer, "message id");
        if (ext_info) this.#idByQuoteIndex.set(ext_info.ref_idx, id);
        return id;
      } catch (error) {
        if (isRefused(error, "under-review")) {
          // Sending it again would only put a second copy under review.
          this.#warn(
            `${error.message} It shows in ${chatAt(place).id} only if it passes. Use the web chat meanwhile.`,
          );
          return UNDER_REVIEW + options.key;
        }
        // An address among a call's arguments was never meant as a link, and has to be shown.
        if (isRefused(error, "link-refused") && !hasLink(message) && unlink(text) !== text) {
          text = unlink(text);
          return transmit(fields);
        }
        throw error;
      }
    };
    return (await this.windows.send(place, options, transmit)) ?? UNNAMED + options.key;
  }

  /** @throws {ChannelError} `rejected` where it stays up, as after two minutes: the caller says so. */
  async remove(place: Place, messageId: string): Promise<void> {
    if (messageId.startsWith(UNNAMED)) {
      throw new ChannelError({ kind: "rejected" }, "QQ gave that message no id to recall it by.");
    }
    try {
      await this.#api.call("DELETE", `${routeTo(place)}/messages/${encodeURIComponent(messageId)}`);
    } catch (error) {
      // A chat that forbids a recall may still take messages.
      if (isRefused(error, "unreachable"))
        throw new ChannelError({ kind: "rejected" }, error.message);
      if (!isRefused(error, "gone")) throw error;
    }
  }

  isUnderReview(messageId: string): boolean {
    return messageId.startsWith(UNDER_REVIEW);
  }

  /** The id that `send` gave the message which an input names. */
  idOf(named: string): string {
    return this.#idByQuoteIndex.get(named) ?? named;
  }

  async #upload(place: Place, attachment: Attachment): Promise<string | undefined> {
    if (place.scene === "channel") {
      if (attachment.kind === "image") return undefined;
      throw new ChannelError({ kind: "rejected" }, "A QQ guild channel takes no files.");
    }
    const answer = await this.#api.call("POST", `${routeTo(place)}/files`, uploadBody(attachment));
    return expectShape(uploaded, answer, "file").file_info;
  }
}
