import type { Chat, Notice } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { NoticeJob } from "../delivery/notice-job.ts";

/** A backlog is at least this many cards, still waiting this long after one of them came. */
const BACKLOG = { cards: 5, afterMs: 3000 };
const SUMMARY_EVERY_MS = 60_000;

/** Sends a summary ahead of the cards when they come faster than a chat takes them. */
export class Backlogs {
  readonly #channel: Channel;
  /** Chats that are about to be looked at, or have just had a summary. */
  readonly #watched = new Map<string, NodeJS.Timeout>();

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  cardQueued(chat: Chat): void {
    // Such a surface is our own: it takes every card the moment that someone opens it.
    if (this.#channel.adapter.capabilities.inlineReplies || this.#watched.has(chat.id)) return;
    this.#after(BACKLOG.afterMs, chat, () => this.#look(chat));
  }

  close(): void {
    for (const timer of this.#watched.values()) clearTimeout(timer);
  }

  #look(chat: Chat): void {
    if (this.#summary(chat).length === 0) return;
    const notices = (): Notice[] => {
      this.#rest(chat, job);
      return this.#summary(chat);
    };
    const job = new NoticeJob(this.#channel, chat, { lane: "notice", notices, waitsForChat: true });
    this.#channel.offer(chat, job);
    this.#rest(chat, job);
  }

  /** No second summary until a minute after this one has gone. */
  #rest(chat: Chat, job: NoticeJob): void {
    this.#after(SUMMARY_EVERY_MS, chat, () => job.due() && this.#rest(chat, job));
  }

  #after(ms: number, chat: Chat, then: () => void): void {
    clearTimeout(this.#watched.get(chat.id));
    const timer = setTimeout(() => {
      this.#watched.delete(chat.id);
      then();
    }, ms);
    this.#watched.set(chat.id, timer);
  }

  #summary(chat: Chat): Notice[] {
    const hosts = this.#channel.backlog(chat.id);
    const count = hosts.reduce((sum, host) => sum + host.count, 0);
    return count >= BACKLOG.cards ? [{ kind: "backlog", count, hosts }] : [];
  }
}
