import { type Approval, isHeld } from "@countersign/gate";
import type { ApprovalView, Chat, Message } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import type { Job, Lane, Refusal } from "../delivery/queue.ts";
import { type Fallback, nextFallback, showsWholeCall } from "../delivery/renderer.ts";
import { hashOf, keyOf } from "../keys.ts";
import { viewFor } from "../view.ts";

/** What is stored of a card that was sent. */
export interface SentCard {
  readonly approvalId: string;
  readonly chat: Chat;
  readonly messageId: string;
  /** A hash of what it shows. */
  readonly shown: string;
  readonly fallback: Fallback;
  /** Whether what did not fit on the card was sent to the chat. */
  readonly overflowSent: boolean;
  /** Whether the platform has confirmed all of the call: the card, and what goes before it. */
  readonly whole?: boolean | undefined;
  /** Whether it was adopted: we know the message only from a tap on it, and never resend it. */
  readonly stray?: boolean | undefined;
}

export interface CopyListener {
  /** `copy.sent` has changed. If it is now undefined, the chat no longer has the card. */
  sentChanged(copy: CardCopy, previous: SentCard | undefined): void;
  /** The platform takes this card in no form. */
  abandoned(copy: CardCopy): void;
}

/** A `shown` that matches no state, so the card is drawn again. */
const UNKNOWN = "";

/** Tells the copies of one approval apart: a chat has its own copy, and any adopted ones. */
export function copyKeyOf({
  chat,
  messageId,
  stray,
}: Pick<SentCard, "chat" | "messageId" | "stray">): string {
  return stray ? keyOf(chat.id, messageId) : chat.id;
}

/** A message to overwrite with the card. It relies on what the chat's own copy has sent before it. */
export function adoptedCard(
  approvalId: string,
  chat: Chat,
  messageId: string,
  primary: CardCopy | undefined,
): SentCard {
  const progress = primary?.sentSoFar() ?? { fallback: [], overflowSent: false };
  return { approvalId, chat, messageId, shown: UNKNOWN, stray: true, ...progress };
}

/** One approval's card in one chat. */
export class CardCopy implements Job {
  readonly chat: Chat;
  readonly host: string;
  /** Unique among the copies of its approval. */
  readonly copyKey: string;
  approval: Approval;
  sent: SentCard | undefined;
  /** False once the chat is no destination. A card that is already there is still kept up to date. */
  wanted: boolean;
  /** An approver tried to allow from this chat, so it gets the card though it is no destination. */
  requested = false;
  /** When an edit of ours first succeeded. Until then, an adopted message could say anything. */
  firstEditedAt: number | undefined;
  /** Whether all of the call fitted the channel when the card was last drawn. */
  fitted = true;
  readonly #channel: Channel;
  readonly #listener: CopyListener;
  #fallback: Fallback;
  #overflow: Message[] | "sent" | undefined;
  #editable: boolean;
  #abandoned = false;
  /** The platform took a piece of the call that it may never show. */
  #withheld = false;
  #resends = 0;
  /** A retry may be dropped as a duplicate, which leaves the first try's text in the chat. */
  #firstSendHash: string | undefined;

  constructor(
    channel: Channel,
    listener: CopyListener,
    approval: Approval,
    at: { readonly chat: Chat; readonly sent?: SentCard },
  ) {
    this.#channel = channel;
    this.#listener = listener;
    this.approval = approval;
    this.host = approval.call.host;
    this.chat = at.chat;
    this.sent = at.sent;
    this.copyKey = at.sent ? copyKeyOf(at.sent) : at.chat.id;
    this.wanted = !at.sent?.stray;
    this.#fallback = at.sent?.fallback ?? [];
    this.#overflow = at.sent?.overflowSent ? "sent" : undefined;
    this.#editable = channel.adapter.capabilities.edits;
  }

  get lane(): Lane {
    if (!this.sent) return "card";
    // Whoever is proving has their challenge, and the card's next state follows soon.
    const isPassing = this.sent.shown !== UNKNOWN && this.#view().state.kind === "proving";
    return isPassing ? "extra" : "update";
  }

  /** Whether the call could ever be read whole here, given what the platform has refused. */
  fitsWhole(): Promise<boolean> {
    return this.#channel.renderer.fitsWhole(this.#view(), this.#fallback);
  }

  isEditable(): boolean {
    return this.sent !== undefined && this.#editable;
  }

  sentSoFar(): Pick<SentCard, "fallback" | "overflowSent"> {
    return { fallback: this.#fallback, overflowSent: this.#overflow === "sent" && !this.#withheld };
  }

  /** Forgets the message that was sent, if any, so that all of the call is sent anew. */
  startOver(): void {
    const { sent } = this;
    if (!sent) return;
    this.sent = this.#overflow = this.#firstSendHash = undefined;
    this.#withheld = false;
    this.#resends += 1;
    this.#listener.sentChanged(this, sent);
  }

  /** Whether it will never change again. The card of a held yes has yet to say what came of it. */
  isFinished(): boolean {
    return this.approval.ending !== undefined && !isHeld(this.approval) && !this.due();
  }

  due(): boolean {
    if (!this.sent) return this.wanted && !this.approval.ending && !this.#abandoned;
    const view = this.#view();
    if (this.sent.shown === this.#hash(view)) return false;
    // A new message for each passing state would bury the card.
    return this.#editable || view.state.kind !== "proving";
  }

  async step(): Promise<void | "no-call"> {
    if (Array.isArray(this.#overflow) && !this.approval.ending) {
      return this.#sendOverflow(this.#overflow);
    }
    const view = this.#view();
    if (this.sent && !this.#editable) return this.#sendFollowUp(this.sent, view);
    const { overflow, card } = await this.#channel.renderer.card(view, this.#fallback);
    const lacksButtons = view.outOfAttempts || view.barred;
    this.fitted = lacksButtons ? await this.fitsWhole() : showsWholeCall(card, view);
    // A long call takes a while to draw, and may have been answered meanwhile.
    if (!this.due()) return "no-call";
    // Nobody may be offered a yes to something that they cannot read whole.
    if (overflow.length > 0 && this.#overflow !== "sent" && !this.approval.ending) {
      this.#overflow = overflow;
      return this.#sendOverflow(this.#overflow);
    }
    const whole = this.fitted && !this.#withheld;
    if (!this.sent) return this.#send(card, this.#hash(view), whole);
    const { sent } = this;
    await this.#channel.adapter.edit?.(this.chat.id, sent.messageId, card);
    this.#channel.reactions.follow(this.chat, sent.messageId, card.reactions, "edited");
    this.firstEditedAt ??= performance.now();
    this.#recordSent(sent.messageId, this.#hash(view), whole);
  }

  refused(refusal: Refusal): void {
    const { sent } = this;
    const [part] = Array.isArray(this.#overflow) ? this.#overflow : [];
    const fallback = nextFallback(this.#fallback, refusal, part);
    const wasEditing = sent && this.#editable && !part;
    if (this.#overflow !== "sent") this.#overflow = undefined;
    if (wasEditing && refusal === "gone") {
      this.startOver();
    } else if (wasEditing && (refusal === "rejected" || !fallback)) {
      this.#editable = false;
    } else if (fallback) {
      this.#fallback = fallback;
    } else if (sent) {
      // This state goes unannounced; the next may fare better.
      this.#editable = false;
      this.#recordSent(sent.messageId, this.#hash(this.#view()));
    } else {
      this.#abandoned = true;
      this.#listener.abandoned(this);
    }
  }

  async #sendOverflow(unsent: Message[]): Promise<void> {
    const [part] = unsent;
    const key = this.#key("overflow", unsent.length);
    if (part) {
      const id = await this.#sendPiece(part, key);
      this.#channel.messages.remember(this.chat.id, id, this.approval.id);
    }
    unsent.shift();
    if (unsent.length === 0) this.#overflow = "sent";
  }

  async #send(card: Message, shown: string, whole: boolean): Promise<void> {
    this.#firstSendHash ??= shown;
    const id = await this.#sendPiece(card, this.#key("card"));
    this.#channel.reactions.follow(this.chat, id, card.reactions, "sent");
    this.#recordSent(id, this.#firstSendHash === shown ? shown : UNKNOWN, whole && !this.#withheld);
  }

  async #sendPiece(message: Message, key: string): Promise<string> {
    const { adapter } = this.#channel;
    const id = await adapter.send(this.chat.id, message, { key });
    if (adapter.isWithheld?.(id)) this.#withheld = true;
    return id;
  }

  async #sendFollowUp({ messageId }: SentCard, view: ApprovalView): Promise<void> {
    const { adapter, renderer, messages } = this.#channel;
    const shown = this.#hash(view);
    const options = { key: this.#key("update", shown), about: messageId };
    const followUpId = await adapter.send(
      this.chat.id,
      await renderer.update(view, this.#fallback),
      options,
    );
    messages.remember(this.chat.id, followUpId, view.id);
    this.#recordSent(messageId, shown);
  }

  #recordSent(messageId: string, shown: string, whole = this.sent?.whole): void {
    const previous = this.sent;
    this.sent = {
      approvalId: this.approval.id,
      chat: this.chat,
      messageId,
      shown,
      fallback: this.#fallback,
      overflowSent: this.#overflow === "sent",
      whole,
      stray: previous?.stray,
    };
    this.#listener.sentChanged(this, previous);
  }

  #view(): ApprovalView {
    const { gate, roster } = this.#channel;
    const { id, userId = id, private: isPrivate } = this.chat;
    const reader = isPrivate ? roster.approverWith(userId) : undefined;
    return viewFor(this.approval, gate, reader, (name) => roster.identitiesOf(name)[0]);
  }

  /** Hashes all that can change on a card but its countdown. The digest stands for the arguments. */
  #hash(view: ApprovalView): string {
    const { digest, state, attempts, approvers, offers, quorum } = view;
    const standing = [view.outOfAttempts, view.barred, view.unenrolled, quorum];
    return hashOf(digest, state, attempts, approvers, offers, standing, this.#channel.locale);
  }

  #key(...step: (string | number)[]): string {
    return hashOf(this.approval.id, this.copyKey, this.#resends, this.#fallback, ...step);
  }
}
