import type { Api } from "grammy";
import type { Update, User } from "grammy/types";
import { acknowledge, deliver, type Session } from "./inbox.ts";

type Middleware = (
  context: { readonly update: Update; readonly me: { readonly username: string } },
  next: () => Promise<void>,
) => Promise<void>;

/** A grammY `Bot`, whatever its context and plugins. */
export interface GrammyBot {
  readonly api: Api;
  use(middleware: Middleware): unknown;
}

/** Takes what is ours from someone else's bot, and passes everything else on untouched. */
export function middleware(running: () => Session | undefined): Middleware {
  return async ({ update, me }, next) => {
    const session = running();
    if (!session) return next();
    const ours = await deliver(session, update, me.username).catch(() => {
      askToRepeat(session, update);
      return true;
    });
    return ours ? undefined : next();
  };
}

/** The bot's own loop confirms every update, stored or not, so only the person can send it again. */
function askToRepeat(session: Session, { callback_query: query, message }: Update): void {
  if (query) acknowledge(session, query, { status: "failed", toast: pleaseRepeat(query.from) });
  if (!message) return;
  const payload = {
    chat_id: message.chat.id,
    message_thread_id: message.is_topic_message ? message.message_thread_id : undefined,
    reply_parameters: { message_id: message.message_id, allow_sending_without_reply: true },
    text: pleaseRepeat(message.from),
  };
  session.client.call("sendMessage", payload, { signal: session.signal }).catch(() => {});
}

function pleaseRepeat(person: User | undefined): string {
  return person?.language_code?.startsWith("zh")
    ? "未能保存，请重试。"
    : "That could not be saved. Please try again.";
}
