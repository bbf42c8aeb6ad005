import { type Approval, isHeld } from "@countersign/gate";
import type { ApprovalView, Chat, Message } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { type Fallback, nextFallback } from "../delivery/fallback.ts";
import type { Job, Lane, Refusal } from "../delivery/job.ts";
import { hashOf, keyOf } from "../keys.ts";
import { viewOf } from "../view.ts";

/** What is stored of a card that was sent. */
export interface CardPlace {
  readonly approvalId: string;
  readonly chat: Chat;
  readonly messageId: string;
  /** A hash of what it shows. */
  readonly shown: string;
  readonly fallback: Fallback;
  /** Whether what did not fit on the card was sent to the chat. */
  readonly overflowSent: boolean;
  /** A copy beside the chat's own, known only from a tap on it. It is kept true, but never resent. */
  readonly stray?: boolean | undefined;
}

export interface CopyWatcher {
  /** With no place, the chat no longer has the card. */
  moved(copy: CardCopy, from: CardPlace | undefined): void;
  /** The platform takes this card in no form. */
  abandoned(copy: CardCopy): void;
}

/** Matches no state, so the card is drawn again. */
export const UNKNOWN = "";

export function slotOf({ chat, messageId, stray }: CardPlace): string {
  return stray ? keyOf(chat.id, messageId) : chat.id;
}

/** One approval's card in one chat. */
export class CardCopy implements Job {
  readonly chat: Chat;
  readonly host: string;
  /** Unique among the copies of its approval. */
  readonly slot: string;
  approval: Approval;
  place: CardPlace | undefined;
  /** False once the chat is no destination. A card that is already there is still kept true. */
  wanted: boolean;
  readonly #channel: Channel;
  readonly #watcher: CopyWatcher;
  #fallback: Fallback;
  #overflow: Message[] | "sent" | undefined;
  #editable: boolean;
  #abandoned = false;
  #resends = 0;
  /** What the first try of the card showed: a platform that drops duplicates keeps that one. */
  #firstTry: string | undefined;

  constructor(
    channel: Channel,
    watcher: CopyWatcher,
    approval: Approval,
    at: { readonly chat: Chat; readonly place?: CardPlace },
  ) {
    this.#channel = channel;
    this.#watcher = watcher;
    this.approval = approval;
    this.host = approval.call.host;
    this.chat = at.chat;
    this.place = at.place;
    this.slot = at.place ? slotOf(at.place) : at.chat.id;
    this.wanted = !at.place?.stray;
    this.#fallback = at.place?.fallback ?? [];
    this.#overflow = at.place?.overflowSent ? "sent" : undefined;
    this.#editable = channel.adapter.capabilities.edits;
  }

  get lane(): Lane {
    return this.place ? "update" : "card";
  }

  /** Whether the call can be read whole here, given what the platform has refused. */
  showsWhole(): boolean {
    return !this.#abandoned && this.#channel.draw.showsWhole(this.#view(), this.#fallback);
  }

  /** Whether it will never change again. The card of a held yes has yet to say what came of it. */
  isFinished(): boolean {
    return this.approval.ending !== undefined && !isHeld(this.approval) && !this.due();
  }

  due(): boolean {
    if (!this.place) return this.wanted && !this.approval.ending && !this.#abandoned;
    const view = this.#view();
    if (this.place.shown === this.#hash(view)) return false;
    // A new message for each passing state would bury the card.
    return this.#editable || (view.state.kind !== "pending" && view.state.kind !== "proving");
  }

  async step(): Promise<void> {
    if (Array.isArray(this.#overflow) && !this.approval.ending) {
      return this.#sendOverflow(this.#overflow);
    }
    const view = this.#view();
    if (this.place && !this.#editable) return this.#announce(this.place, view);
    const { overflow, card } = this.#channel.draw.card(view, this.#fallback);
    // Nobody may be offered a yes to something that they cannot read whole.
    if (overflow.length > 0 && this.#overflow !== "sent" && !this.approval.ending) {
      this.#overflow = overflow;
      return this.#sendOverflow(this.#overflow);
    }
    if (!this.place) return this.#send(card, this.#hash(view));
    const { place } = this;
    await this.#channel.adapter.edit?.(this.chat.id, place.messageId, card);
    this.#moveTo(place.messageId, this.#hash(view));
  }

  refused(refusal: Refusal): void {
    const { place } = this;
    const [part] = Array.isArray(this.#overflow) ? this.#overflow : [];
    const fallback = nextFallback(this.#fallback, refusal, part);
    const wasEditing = place && this.#editable && !part;
    if (this.#overflow !== "sent") this.#overflow = undefined;
    if (wasEditing && refusal === "gone") {
      this.place = this.#overflow = this.#firstTry = undefined;
      this.#resends += 1;
      this.#watcher.moved(this, place);
    } else if (wasEditing && (refusal === "rejected" || !fallback)) {
      this.#editable = false;
    } else if (fallback) {
      this.#fallback = fallback;
    } else if (place) {
      // This state goes unannounced; the next may fare better.
      this.#editable = false;
      this.#moveTo(place.messageId, this.#hash(this.#view()));
    } else {
      this.#abandoned = true;
      this.#watcher.abandoned(this);
    }
  }

  async #sendOverflow(unsent: Message[]): Promise<void> {
    const [part] = unsent;
    const key = this.#key("overflow", unsent.length);
    if (part) await this.#channel.adapter.send(this.chat.id, part, { key });
    unsent.shift();
    if (unsent.length === 0) this.#overflow = "sent";
  }

  async #send(card: Message, shown: string): Promise<void> {
    this.#firstTry ??= shown;
    const id = await this.#channel.adapter.send(this.chat.id, card, { key: this.#key("card") });
    this.#moveTo(id, this.#firstTry === shown ? shown : UNKNOWN);
  }

  async #announce({ messageId }: CardPlace, view: ApprovalView): Promise<void> {
    const { adapter, draw, messages } = this.#channel;
    const shown = this.#hash(view);
    const options = { key: this.#key("update", shown), about: messageId };
    const sent = await adapter.send(this.chat.id, draw.update(view, this.#fallback), options);
    messages.remember(this.chat.id, sent, view.id);
    this.#moveTo(messageId, shown);
  }

  #moveTo(messageId: string, shown: string): void {
    const from = this.place;
    this.place = {
      approvalId: this.approval.id,
      chat: this.chat,
      messageId,
      shown,
      fallback: this.#fallback,
      overflowSent: this.#overflow === "sent",
      stray: from?.stray,
    };
    this.#watcher.moved(this, from);
  }

  #view(): ApprovalView {
    return viewOf(this.approval, (name) => this.#channel.roster.identitiesOf(name)[0]);
  }

  /** Of all that can change on a card but its countdown. The digest stands for the arguments. */
  #hash({ digest, state, attempts, approvers }: ApprovalView): string {
    return hashOf(digest, state, attempts, approvers, this.#channel.locale);
  }

  #key(...step: (string | number)[]): string {
    return hashOf(this.approval.id, this.slot, this.#resends, this.#fallback, ...step);
  }
}
