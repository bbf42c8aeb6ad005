import type { Attachment, Message } from "@countersign/renderer-sdk";
import type { InlineKeyboardMarkup } from "grammy/types";
import { blocksToText } from "./entities.ts";
import type { Place } from "./ids.ts";

const MAX_CAPTION_LENGTH = 1024;

interface BotRequest {
  readonly method: string;
  readonly payload: Readonly<Record<string, unknown>>;
}

export interface Destination extends Place {
  readonly replyTo?: number | undefined;
}

/** Turns an attachment into what stands in the payload: an upload, or the file inline. */
type Attach = (attachment: Attachment) => unknown;

/** The Bot API requests that would send these messages, with files inline and a `chat_id` of 0. */
export function telegramRequests(messages: readonly Message[]): unknown[] {
  return messages.flatMap((message) => sendRequests(message, { chat: 0 }, inline));
}

function inline(attachment: Attachment): unknown {
  return attachment.kind === "file"
    ? { filename: attachment.name, text: attachment.text }
    : { filename: attachment.name, base64: Buffer.from(attachment.png).toString("base64") };
}

/** One request, or two where the words are too many for a caption. */
export function sendRequests(message: Message, to: Destination, attach: Attach): BotRequest[] {
  const envelope = {
    chat_id: to.chat,
    ...(to.topic !== undefined && { message_thread_id: to.topic }),
    ...(to.replyTo !== undefined && {
      reply_parameters: { message_id: to.replyTo, allow_sending_without_reply: true },
    }),
    ...(!message.alerts && { disable_notification: true }),
    ...(message.subject?.kind === "challenge" && { protect_content: true }),
  };
  const words = wordsOf(message);
  const text = { method: "sendMessage", payload: { ...envelope, ...words } };
  if (!message.attachment) return [text];

  const [method, field] =
    message.attachment.kind === "image" ? ["sendPhoto", "photo"] : ["sendDocument", "document"];
  const file = { ...envelope, [field]: attach(message.attachment) };
  return "caption" in words
    ? [{ method, payload: { ...file, ...words } }]
    : [text, { method, payload: { ...file, disable_notification: true } }];
}

/** Leaving `reply_markup` out of an edit is what takes the buttons away. */
export function editRequest(message: Message, chat: number, number: number): BotRequest {
  const words = wordsOf(message);
  return {
    method: "caption" in words ? "editMessageCaption" : "editMessageText",
    payload: { chat_id: chat, message_id: number, ...words },
  };
}

function wordsOf(message: Message): Record<string, unknown> {
  const { text, entities } = blocksToText(message.blocks);
  const keyboard = message.buttons.length > 0 && { reply_markup: keyboardOf(message) };
  return message.attachment && text.length <= MAX_CAPTION_LENGTH
    ? { caption: text, caption_entities: entities, ...keyboard }
    : { text, entities, link_preview_options: { is_disabled: true }, ...keyboard };
}

function keyboardOf({ buttons }: Message): InlineKeyboardMarkup {
  return {
    inline_keyboard: buttons.map((row) =>
      row.map(({ label, data, style }) => ({ text: label, callback_data: data, style })),
    ),
  };
}
