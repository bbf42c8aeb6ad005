import type { AdapterPort, Receipt } from "@countersign/renderer-sdk";
import type { CallbackQuery, Message, Update } from "grammy/types";
import type { Chats } from "./chats.ts";
import type { Client } from "./client.ts";
import { type Listener, messageToInput, tapToInput } from "./input.ts";

/** Edits and channel posts decide nothing, so they are not even asked for. */
export const ALLOWED_UPDATES = ["message", "callback_query", "my_chat_member"] as const;

export const NOT_STORED =
  "An update from Telegram could not be stored, and waits. Check the gate's storage.";

/** One run of the adapter, from `start` to `stop`. */
export interface Session {
  readonly client: Client;
  readonly chats: Chats;
  readonly port: AdapterPort;
  readonly signal: AbortSignal;
  /** False in someone else's bot, where what we ignore is theirs to answer. */
  readonly ownsBot: boolean;
}

/**
 * Hands one update to the port, and says whether it was ours. Resolves once it is committed.
 * @throws When it could not be stored.
 */
export async function deliver(
  session: Session,
  update: Update,
  username: string,
): Promise<boolean> {
  const listener = { username, chats: session.chats, shortcuts: session.ownsBot };
  if (update.callback_query) return deliverTap(session, update.callback_query, listener);
  if (update.message) return deliverMessage(session, update.message, listener);
  if (update.my_chat_member) {
    const { chat, new_chat_member: member } = update.my_chat_member;
    if (member.status !== "left" && member.status !== "kicked") wake(session, chat.id);
  }
  return false;
}

async function deliverTap(
  session: Session,
  query: CallbackQuery,
  listener: Listener,
): Promise<boolean> {
  const input = tapToInput(query, listener);
  const receipt: Receipt = input ? await session.port.receive(input) : { status: "ignored" };
  const ours = receipt.status !== "ignored";
  if (ours || session.ownsBot) acknowledge(session, query, receipt);
  return ours;
}

async function deliverMessage(
  session: Session,
  message: Message,
  listener: Listener,
): Promise<boolean> {
  const { chat, migrate_to_chat_id: to, migrate_from_chat_id: from } = message;
  if (to !== undefined) await session.chats.noticeMigration(chat.id, to);
  if (from !== undefined) await session.chats.noticeMigration(from, chat.id);
  if (chat.type === "private" || message.forum_topic_reopened) wake(session, chat.id);

  const input = messageToInput(message, listener);
  return input !== undefined && (await session.port.receive(input)).status !== "ignored";
}

function wake({ chats, port }: Session, chat: number): void {
  for (const id of chats.within(chat)) port.wake(id);
}

/**
 * Stops the button's spinner. The next update does not wait for this, and a failure changes
 * nothing: the decision stands, and the card will show it.
 */
export function acknowledge(
  { client, signal }: Session,
  query: CallbackQuery,
  receipt: Receipt,
): void {
  const payload = {
    callback_query_id: query.id,
    text: receipt.toast,
    // A toast fades. When a tap did nothing, the person must not miss that.
    show_alert: receipt.toast !== undefined && receipt.status !== "done",
  };
  client.call("answerCallbackQuery", payload, { signal }).catch(() => {});
}
