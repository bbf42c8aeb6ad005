import type { ChallengeView, Chat, Message } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import type { Job, Refusal } from "../delivery/queue.ts";
import { type Fallback, nextFallback } from "../delivery/renderer.ts";
import { hashOf } from "../keys.ts";
import type { Takedown } from "./takedown.ts";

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
