import type { ChallengeView, Chat, Message } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import type { PersistedMap } from "../delivery/persisted-map.ts";
import type { Job, Refusal } from "../delivery/queue.ts";
import { type Fallback, nextFallback } from "../delivery/renderer.ts";
import { hashOf, keyOf } from "../keys.ts";

export type DeliveryResult =
  | { readonly kind: "delivered" | "refused" }
  | { readonly kind: "unreachable"; readonly openLink: string | undefined };

/** One attempt's QR and link, on their way to one chat. */
export class ChallengeCopy implements Job {
  readonly lane = "answer";
  readonly chat: Chat;
  /** Spends one message of the reply budget of the input that asked for it. */
  takeReplyToId: (() => string | undefined) | undefined;
  readonly #channel: Channel;
  readonly #takedown: Takedown;
  #result = Promise.withResolvers<DeliveryResult>();
  /** Dropped when the attempt ends: from then on nothing more can be presented. */
  #view: ChallengeView | undefined;
  #unsent: Message[] | undefined;
  #replyTo: { readonly inputId: string | undefined } | undefined;
  #fallback: Fallback = [];
  #imageSent = false;

  constructor(channel: Channel, chat: Chat, view: ChallengeView, takedown: Takedown) {
    this.#channel = channel;
    this.chat = chat;
    this.#view = view;
    this.#takedown = takedown;
  }

  /** How the current try goes. A copy for an unreachable chat still goes when that wakes. */
  get result(): Promise<DeliveryResult> {
    return this.#result.promise;
  }

  due(): boolean {
    return this.#view !== undefined && this.#unsent?.length !== 0;
  }

  end(): void {
    this.#view = this.#unsent = undefined;
    this.#result.resolve({ kind: "refused" });
    this.#channel.offer(this.chat, this);
    this.#takedown.begin();
  }

  async step(): Promise<void> {
    const view = this.#view;
    if (!view) return;
    const unsent = (this.#unsent ??= this.#fit(view));
    const [message] = unsent;
    if (message) {
      this.#replyTo ??= { inputId: this.takeReplyToId?.() };
      const step = [view.attempt, this.#fallback, unsent.length];
      const messageId = await this.#channel.adapter.send(this.chat.id, message, {
        key: hashOf("challenge", view.approvalId, this.chat.id, ...step),
        answers: this.#replyTo.inputId,
      });
      this.#replyTo = undefined;
      if (hasImage(message)) this.#imageSent = true;
      this.#channel.messages.remember(this.chat.id, messageId, view.approvalId);
      this.#takedown.add(messageId);
      unsent.shift();
    }
    if (unsent.length === 0) this.#result.resolve({ kind: "delivered" });
  }

  refused(refusal: Refusal): void {
    const fallback = nextFallback(this.#fallback, refusal, this.#unsent?.[0]);
    this.#unsent = fallback ? undefined : [];
    if (fallback) this.#fallback = fallback;
    else this.#result.resolve({ kind: this.#imageSent ? "delivered" : "refused" });
  }

  unreachable(openLink: string | undefined): void {
    this.#replyTo = undefined;
    this.#result.resolve({ kind: "unreachable", openLink });
    this.#result = Promise.withResolvers();
  }

  #fit(view: ChallengeView): Message[] {
    const messages = this.#channel.renderer.challenge(view, this.#fallback);
    // The QR may have gone before its link was refused.
    return this.#imageSent ? messages.filter((message) => !hasImage(message)) : messages;
  }
}

function hasImage({ attachment }: Message): boolean {
  return attachment?.kind === "image";
}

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
