import type { Approval } from "@countersign/gate";
import type { Chat, Notice } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { NoticeJob } from "../delivery/notice-job.ts";
import { isOrigin, stillBlocking } from "../listing.ts";
import { keyOf } from "../keys.ts";

/** Approvals often end in bursts, and only what is left after the burst is worth a message. */
const SETTLE_MS = 500;
const LAPSE_MS = 60_000;

interface Reminder {
  readonly job: NoticeJob;
  readonly timers: readonly NodeJS.Timeout[];
}

/** Tells a chat what an agent still waits for, after one of its approvals has ended. */
export class Reminders {
  readonly #channel: Channel;
  /** By chat and agent session. */
  readonly #stillBlocking = new Map<string, Reminder>();

  constructor(channel: Channel) {
    this.#channel = channel;
  }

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

  close(): void {
    for (const { timers } of this.#stillBlocking.values()) timers.forEach(clearTimeout);
  }
}

function sessionKey(chat: Chat, { call }: Approval): string {
  return keyOf(chat.id, call.host, call.session);
}
