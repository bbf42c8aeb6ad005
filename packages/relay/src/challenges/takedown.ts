import type { Chat } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import type { PersistedMap } from "../delivery/persisted-map.ts";
import type { Job, Refusal } from "../delivery/queue.ts";
import { hashOf, keyOf } from "../keys.ts";

/** What is stored of a challenge that was sent: where it is, never what it says. */
export interface SentChallenge {
  readonly approvalId: string;
  readonly attempt: number;
  readonly chat: Chat;
  readonly messageIds: readonly string[];
}

/** Removes a challenge's messages once its attempt has ended, or else says that it is void. */
export class Takedown implements Job {
  readonly lane = "update";
  readonly #channel: Channel;
  readonly #stored: PersistedMap<SentChallenge>;
  #sent: SentChallenge;
  #begun = false;
  #removable: boolean;

  constructor(channel: Channel, stored: PersistedMap<SentChallenge>, sent: SentChallenge) {
    this.#channel = channel;
    this.#stored = stored;
    this.#sent = sent;
    this.#removable = channel.adapter.remove !== undefined || channel.adapter.capabilities.edits;
  }

  /** A message may arrive after the attempt has ended, and then goes at once. */
  add(messageId: string): void {
    this.#store([...this.#sent.messageIds, messageId]);
    if (this.#begun) this.begin();
  }

  begin(): void {
    this.#begun = true;
    this.#channel.offer(this.#sent.chat, this);
  }

  due(): boolean {
    return this.#begun && this.#sent.messageIds.length > 0;
  }

  async step(): Promise<void> {
    const { adapter, renderer } = this.#channel;
    const { approvalId, attempt, chat, messageIds } = this.#sent;
    const [messageId] = messageIds;
    const [closed] = renderer.notices([{ kind: "challenge-closed", id: approvalId }], ["markup"]);
    if (messageId === undefined || !closed) return this.#store([]);
    if (!this.#removable) {
      const key = hashOf("challenge-closed", approvalId, attempt, chat.id);
      await adapter.send(chat.id, closed, { key, about: messageId });
      return this.#store([]);
    }
    if (adapter.remove) await adapter.remove(chat.id, messageId);
    else await adapter.edit?.(chat.id, messageId, closed);
    this.#store(this.#sent.messageIds.slice(1));
  }

  refused(refusal: Refusal): void {
    if (!this.#removable) this.#store([]);
    else if (refusal === "gone") this.#store(this.#sent.messageIds.slice(1));
    else this.#removable = false;
  }

  #store(messageIds: readonly string[]): void {
    const { approvalId, attempt, chat } = this.#sent;
    this.#sent = { approvalId, attempt, chat, messageIds };
    const key = keyOf(approvalId, attempt, chat.id);
    this.#stored.save(key, messageIds.length > 0 ? this.#sent : undefined);
  }
}
