import type { Approval } from "@countersign/gate";
import type { Chat, Notice } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { NoticeJob } from "../delivery/notice-job.ts";
import { isOrigin, stillBlocking } from "../listing.ts";
import { keyOf } from "../keys.ts";
import { Recent } from "../recent.ts";

/** Approvals often end in bursts, and only what is left after the burst is worth a message. */
const SETTLE_MS = 500;
const LAPSE_MS = 60_000;
/** A backlog is at least this many cards, which would take at least this long to send. */
const BACKLOG = { cards: 5, ms: 10_000 };
const SUMMARY_EVERY_MS = 60_000;

interface Reminder {
  readonly job: NoticeJob;
  readonly timers: readonly NodeJS.Timeout[];
}

/** What a chat is told unasked, besides its cards. */
export class Reminders {
  readonly #channel: Channel;
  /** By chat and agent session. */
  readonly #stillBlocking = new Map<string, Reminder>();
  /** Each chat's latest summary. */
  readonly #summaries = new Recent<{ job: NoticeJob; at: number }>(1000);

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  /** Soon, tells the chat what still blocks the session of an approval that has ended. */
  settled(chat: Chat, approval: Approval): void {
    const channel = this.#channel;
    this.cancel(chat, approval);
    const visible = (other: Approval): boolean =>
      channel.isConfigured(chat.id) || isOrigin(other, channel.adapter.id, chat.id);
    const notices = (): Notice[] => stillBlocking(channel.gate, approval, visible);
    if (notices().length === 0) return;
    const job = new NoticeJob(channel, chat, { lane: "notice", notices });
    const timers = [
      setTimeout(() => channel.offer(chat, job), SETTLE_MS),
      setTimeout(() => this.cancel(chat, approval), LAPSE_MS),
    ];
    this.#stillBlocking.set(sessionKey(chat, approval), { job, timers });
  }

  /** For when a reply says the same. */
  cancel(chat: Chat, approval: Approval): void {
    const key = sessionKey(chat, approval);
    const reminder = this.#stillBlocking.get(key);
    if (!reminder) return;
    this.#stillBlocking.delete(key);
    for (const timer of reminder.timers) clearTimeout(timer);
    reminder.job.cancel();
    this.#channel.offer(chat, reminder.job);
  }

  /** Sends a summary ahead of the cards when they come faster than the chat takes them. */
  cardQueued(chat: Chat): void {
    const channel = this.#channel;
    const last = this.#summaries.get(chat.id);
    if (last && (last.job.due() || channel.gate.now() < last.at + SUMMARY_EVERY_MS)) return;
    if (this.#summary(chat).length === 0) return;
    const notices = (): Notice[] => {
      this.#summaries.set(chat.id, { job, at: channel.gate.now() });
      return this.#summary(chat);
    };
    const job = new NoticeJob(channel, chat, { lane: "notice", notices, waitsForChat: true });
    this.#summaries.set(chat.id, { job, at: channel.gate.now() });
    channel.offer(chat, job);
  }

  close(): void {
    for (const { timers } of this.#stillBlocking.values()) timers.forEach(clearTimeout);
  }

  #summary(chat: Chat): Notice[] {
    const rate = this.#channel.rateOf(chat) ?? this.#channel.adapter.capabilities.rates.overall;
    if (!rate) return [];
    const hosts = this.#channel.backlog(chat.id);
    const count = hosts.reduce((sum, host) => sum + host.count, 0);
    const slow = (count / rate.count) * rate.perMs >= BACKLOG.ms;
    return count >= BACKLOG.cards && slow ? [{ kind: "backlog", count, hosts }] : [];
  }
}

function sessionKey(chat: Chat, { call }: Approval): string {
  return keyOf(chat.id, call.host, call.session);
}
