import type { Input } from "@countersign/renderer-sdk";
import type { CallbackQuery, Message } from "grammy/types";
import type { Chats } from "./chats.ts";
import { messageId, type Place } from "./ids.ts";
import { expandShortcut } from "./menu.ts";

export interface Listener {
  readonly username: string;
  readonly chats: Chats;
  /** Whether `/start` and the menu's words are ours. In someone else's bot they are theirs. */
  readonly shortcuts: boolean;
}

/** Whoever posts as a group or a channel. They share one user id, which must never be an approver's. */
const ANONYMOUS = { senderId: "anonymous", forgeable: true } as const;

export function tapToInput(query: CallbackQuery, { chats }: Listener): Input | undefined {
  const { id, from, message, data } = query;
  // A tap with no message came from an inline result, and we send none.
  if (!message || data === undefined) return undefined;
  return {
    id: `tap:${id}`,
    chat: chats.named(placeOf(message)),
    senderId: String(from.id),
    content: { kind: "button", data, messageId: messageId(message.chat.id, message.message_id) },
  };
}

export function messageToInput(message: Message, listener: Listener): Input | undefined {
  const { from, chat, sender_chat, reply_to_message: repliedTo } = message;
  if (!from || (from.is_bot && !sender_chat)) return undefined;
  if (message.forward_origin || message.is_automatic_forward || message.via_bot) return undefined;

  const own = addressedText(unquotedText(message), listener.username);
  if (!own?.text) return undefined;
  // In a group, a bare /status or /help may well be meant for another bot.
  const isShortcut = listener.shortcuts && (chat.type === "private" || own.namesUs);
  // In a topic, a message that replies to nothing arrives as a reply to the topic's creation.
  const isReply = repliedTo && !repliedTo.forum_topic_created;
  return {
    id: messageId(chat.id, message.message_id),
    chat: listener.chats.named(placeOf(message)),
    ...(sender_chat ? ANONYMOUS : { senderId: String(from.id) }),
    content: {
      kind: "text",
      text: (isShortcut ? expandShortcut(own.text) : undefined) ?? own.text,
      messageId: isReply ? messageId(chat.id, repliedTo.message_id) : undefined,
    },
  };
}

/** Outside a forum, `message_thread_id` only marks a chain of replies. */
function placeOf(message: Pick<Message, "chat" | "is_topic_message" | "message_thread_id">): Place {
  const topic = message.is_topic_message ? message.message_thread_id : undefined;
  return { chat: message.chat.id, topic };
}

function unquotedText({ text = "", entities = [] }: Message): string {
  return entities
    .filter(({ type }) => type === "blockquote" || type === "expandable_blockquote")
    .toSorted((a, b) => b.offset - a.offset)
    .reduce((rest, { offset, length }) => rest.slice(0, offset) + rest.slice(offset + length), text)
    .trim();
}

/** Takes our name out of `/approve@bot …` or `@bot /approve …`. Another bot's command gives nothing. */
function addressedText(
  text: string,
  username: string,
): { readonly text: string; readonly namesUs: boolean } | undefined {
  const isUs = (name = ""): boolean =>
    name.normalize("NFKC").toLowerCase() === username.toLowerCase();

  const mention = /^[@＠](\S+)\s+/.exec(text);
  const mentionsUs = mention !== null && isUs(mention[1]);
  const rest = mentionsUs ? text.slice(mention[0].length) : text;

  const suffixed = /^([/!／！][^\s@＠]+)[@＠](\S+)/.exec(rest);
  if (!suffixed) return { text: rest, namesUs: mentionsUs };
  if (!isUs(suffixed[2])) return undefined;
  return { text: `${suffixed[1]}${rest.slice(suffixed[0].length)}`, namesUs: true };
}
