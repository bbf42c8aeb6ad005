import QuickLRU from "quick-lru";
import { type ChatAddress, type Scene, toChat } from "./chats.ts";
import { refusedWith } from "./errors.ts";
import type { ReplyTo } from "./inbox.ts";

const WINDOW_MS: Record<Scene, number> = {
  user: 60 * 60_000,
  group: 5 * 60_000,
  channel: 5 * 60_000,
};
const MAX_WINDOWS_PER_CHAT = 5;

/** Sends one message with these extra fields, and resolves with its id if QQ gave one. */
export type Transmit = (fields: object) => Promise<string | undefined>;

interface ReplyWindow {
  readonly inputId: string | undefined;
  readonly replyTo: ReplyTo;
  closesAt: number;
  lastSeq: number;
  /** The `msg_seq` of each send that QQ may have taken, by the send's key. */
  readonly seqs: Map<string, number>;
}

/**
 * QQ takes a message either unprompted ("proactive"), which people can switch off, or as one of a
 * few replies to something recent. This remembers what can be replied to, and picks a way. It does
 * not count replies: QQ's budgets have changed before, and it says when one is spent.
 */
export class ReplyWindows {
  readonly #byChat = new QuickLRU<string, ReplyWindow[]>({ maxSize: 1000 });

  open(address: ChatAddress, replyTo: ReplyTo, inputId?: string): void {
    const others = this.#openIn(address);
    if (inputId !== undefined && others.some((window) => window.inputId === inputId)) return;
    const closesAt = Date.now() + WINDOW_MS[address.scene];
    const window = { inputId, replyTo, closesAt, lastSeq: 0, seqs: new Map<string, number>() };
    this.#byChat.set(toChat(address).id, [window, ...others].slice(0, MAX_WINDOWS_PER_CHAT));
  }

  isOpen(address: ChatAddress): boolean {
    return this.#openIn(address).length > 0;
  }

  /** Sends in the first way that QQ takes. At most one of them delivers anything. */
  async send(
    address: ChatAddress,
    { key, answers }: { readonly key: string; readonly answers?: string | undefined },
    transmit: Transmit,
  ): Promise<string | undefined> {
    const open = this.#openIn(address);
    const preferred = new Set([
      ...open.filter((window) => window.seqs.has(key)),
      ...open.filter((window) => answers !== undefined && window.inputId === answers),
      // A guild channel takes only 20 proactive messages a day.
      ...(address.scene === "channel" ? open : []),
    ]);
    const early = await replyInAny(preferred, key, transmit);
    if (early) return early.id;
    try {
      return await transmit({});
    } catch (error) {
      if (!refusedWith(error, "unreachable", "rate-limited")) throw error;
      const late = await replyInAny(new Set(open).difference(preferred), key, transmit);
      if (late) return late.id;
      throw error;
    }
  }

  #openIn(address: ChatAddress): ReplyWindow[] {
    return (
      this.#byChat.get(toChat(address).id)?.filter(({ closesAt }) => Date.now() < closesAt) ?? []
    );
  }
}

async function replyInAny(
  windows: Iterable<ReplyWindow>,
  key: string,
  transmit: Transmit,
): Promise<{ id: string | undefined } | undefined> {
  for (const window of windows) {
    const { replyTo, seqs } = window;
    const repeat = seqs.has(key);
    const seq = seqs.get(key) ?? ++window.lastSeq;
    seqs.set(key, seq);
    try {
      // Beside `event_id`, a `msg_seq` is reported to make the message proactive.
      return { id: await transmit("msg_id" in replyTo ? { ...replyTo, msg_seq: seq } : replyTo) };
    } catch (error) {
      // A duplicate is this very message only if it was tried before, under a number of its own.
      const ownNumber = "msg_id" in replyTo || seqs.size === 1;
      if (refusedWith(error, "duplicate") && repeat && ownNumber) return { id: undefined };
      if (!refusedWith(error, "duplicate", "window-closed")) throw error;
      window.closesAt = 0;
    }
  }
  return undefined;
}
