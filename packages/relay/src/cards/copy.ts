import { type Approval, isHeld } from "@countersign/gate";
import type { ApprovalView, Chat, Message } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { offersAll } from "../delivery/drawing.ts";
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
  /** Whether the platform has confirmed all of the call: the card, and what goes before it. */
  readonly whole?: boolean | undefined;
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
const UNKNOWN = "";

export function slotOf({
  chat,
  messageId,
  stray,
}: Pick<CardPlace, "chat" | "messageId" | "stray">): string {
  return stray ? keyOf(chat.id, messageId) : chat.id;
}

/** A message to overwrite with the card. It relies on what the chat's own copy has sent before it. */
export function strayPlace(
  approvalId: string,
  chat: Chat,
  messageId: string,
  own: CardCopy | undefined,
): CardPlace {
  const sent = own?.sentSoFar() ?? { fallback: [], overflowSent: false };
  return { approvalId, chat, messageId, shown: UNKNOWN, stray: true, ...sent };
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
  /** An approver tried to allow from this chat, so it gets the card though it is no destination. */
  requested = false;
  /** When an edit of ours first succeeded. Until then, a stray could say anything. */
  firstEditedAt: number | undefined;
  readonly #channel: Channel;
  readonly #watcher: CopyWatcher;
  #fallback: Fallback;
  #overflow: Message[] | "sent" | undefined;
  #editable: boolean;
  #abandoned = false;
  /** The platform took a piece of the call that it may never show. */
  #withheld = false;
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

  /** Whether the call could ever be read whole here, given what the platform has refused. */
  fitsWhole(): boolean {
    return this.#channel.draw.fitsWhole(this.#view(), this.#fallback);
  }

  isEditable(): boolean {
    return this.place !== undefined && this.#editable;
  }

  sentSoFar(): Pick<CardPlace, "fallback" | "overflowSent"> {
    return { fallback: this.#fallback, overflowSent: this.#overflow === "sent" && !this.#withheld };
  }

  /** Lets go of the message that it has, if any, so that all of the call is sent anew. */
  startOver(): void {
    const { place } = this;
    if (!place) return;
    this.place = this.#overflow = this.#firstTry = undefined;
    this.#withheld = false;
    this.#resends += 1;
    this.#watcher.moved(this, place);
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
    const whole = offersAll(card, view) && !this.#withheld;
    if (!this.place) return this.#send(card, this.#hash(view), whole);
    const { place } = this;
    await this.#channel.adapter.edit?.(this.chat.id, place.messageId, card);
    this.firstEditedAt ??= this.#channel.gate.now();
    this.#moveTo(place.messageId, this.#hash(view), whole);
  }

  refused(refusal: Refusal): void {
    const { place } = this;
    const [part] = Array.isArray(this.#overflow) ? this.#overflow : [];
    const fallback = nextFallback(this.#fallback, refusal, part);
    const wasEditing = place && this.#editable && !part;
    if (this.#overflow !== "sent") this.#overflow = undefined;
    if (wasEditing && refusal === "gone") {
      this.startOver();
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
    if (part) await this.#sendPiece(part, key);
    unsent.shift();
    if (unsent.length === 0) this.#overflow = "sent";
  }

  async #send(card: Message, shown: string, whole: boolean): Promise<void> {
    this.#firstTry ??= shown;
    const id = await this.#sendPiece(card, this.#key("card"));
    this.#moveTo(id, this.#firstTry === shown ? shown : UNKNOWN, whole && !this.#withheld);
  }

  async #sendPiece(message: Message, key: string): Promise<string> {
    const { adapter } = this.#channel;
    const id = await adapter.send(this.chat.id, message, { key });
    if (adapter.isWithheld?.(id)) this.#withheld = true;
    return id;
  }

  async #announce({ messageId }: CardPlace, view: ApprovalView): Promise<void> {
    const { adapter, draw, messages } = this.#channel;
    const shown = this.#hash(view);
    const options = { key: this.#key("update", shown), about: messageId };
    const sent = await adapter.send(this.chat.id, draw.update(view, this.#fallback), options);
    messages.remember(this.chat.id, sent, view.id);
    this.#moveTo(messageId, shown);
  }

  #moveTo(messageId: string, shown: string, whole = this.place?.whole): void {
    const from = this.place;
    this.place = {
      approvalId: this.approval.id,
      chat: this.chat,
      messageId,
      shown,
      fallback: this.#fallback,
      overflowSent: this.#overflow === "sent",
      whole,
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
