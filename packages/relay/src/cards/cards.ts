import type { Approval } from "@countersign/gate";
import type { Chat } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { NoticeJob } from "../delivery/notice-job.ts";
import { Places } from "../delivery/places.ts";
import { hashOf, keyOf } from "../keys.ts";
import { viewOf } from "../view.ts";
import { Backlogs } from "./backlogs.ts";
import { CardCopy, type CardPlace, type CopyWatcher, slotOf, strayPlace } from "./copy.ts";
import { Reminders } from "./reminders.ts";

/** The second half of a double tap was aimed at what a message said before we rewrote it. */
const REREAD_MS = 2000;

type Arrival = "whole" | "too-long" | "not-arrived";
export type Authorship = "ours" | "card-rewritten" | "not-our-card";

/** Keeps the cards of one channel equal to the gate's state. */
export class Cards implements CopyWatcher {
  readonly reminders: Reminders;
  readonly #channel: Channel;
  readonly #backlogs: Backlogs;
  readonly #places: Places<CardPlace>;
  /** By approval, then by slot. An approval leaves once its last copy shows how it ended for good. */
  readonly #copies = new Map<string, Map<string, CardCopy>>();
  #configuredChats = "";

  constructor(channel: Channel) {
    this.#channel = channel;
    this.#places = new Places(channel, "cards");
    this.#backlogs = new Backlogs(channel);
    this.reminders = new Reminders(channel);
  }

  /** Takes over the cards that an earlier gate left. */
  async restore(): Promise<void> {
    for (const place of await this.#places.load()) {
      const { approvalId, chat, messageId } = place;
      const approval = await this.#channel.gate.find(approvalId);
      if (approval) {
        this.#channel.messages.pin(chat.id, messageId, approvalId);
        this.#offer(this.#add(approval, { chat, place }));
      } else if (!this.#channel.gate.practice) {
        // A practice gate sees no real approval, and leaves its card for the next real gate.
        this.#places.save(keyOf(approvalId, slotOf(place)), undefined);
      }
    }
  }

  /** Overwrites a message that has this card's buttons, and keeps it true from then on. */
  adopt(approval: Approval, chatId: string, messageId: string): void {
    const own = this.#copies.get(approval.id)?.get(chatId);
    const chat = own?.chat ?? this.#destinationsOf(approval).find(({ id }) => id === chatId);
    if (!chat) return;
    const place = strayPlace(approval.id, chat, messageId, own);
    const copy = this.#add(approval, { chat, place });
    this.moved(copy, undefined);
    this.#offer(copy);
  }

  /** Brings every copy of one card to this state, and sends it wherever it is still missing. */
  show(approval: Approval): void {
    const wanted = approval.ending ? [] : this.#destinationsOf(approval);
    for (const chat of wanted) {
      if (!this.#copies.get(approval.id)?.has(chat.id)) this.#add(approval, { chat });
    }
    for (const copy of this.#copies.get(approval.id)?.values() ?? []) {
      const justEnded = approval.ending && !copy.approval.ending;
      copy.approval = approval;
      copy.wanted = copy.requested || wanted.some((chat) => chat.id === copy.slot);
      this.#offer(copy);
      if (justEnded && copy.place) this.reminders.settled(copy.chat, approval);
      if (copy.due() && !copy.place) this.#backlogs.cardQueued(copy.chat);
    }
  }

  isShownIn(chatId: string, approvalId: string): boolean {
    return this.#copies.get(approvalId)?.get(chatId)?.place !== undefined;
  }

  /** Whether someone who writes in this chat can have read the whole call on this channel. */
  async arrivalFor(approval: Approval, chat: Chat): Promise<Arrival> {
    const { adapter, draw } = this.#channel;
    // Seen from one private chat, any other is somebody else's.
    const readable = (): CardCopy[] =>
      [...(this.#copies.get(approval.id)?.values() ?? [])].filter(
        (copy) => copy.chat.id === chat.id || !(copy.chat.private && chat.private),
      );
    const arrived = (): boolean => readable().some(({ place }) => place?.whole);
    if (arrived()) return "whole";

    const copies = readable();
    const fits =
      copies.length > 0
        ? copies.some((copy) => copy.fitsWhole())
        : draw.fitsWhole(viewOf(approval), []);
    if (!fits) return "too-long";
    if (adapter.capabilities.callsOnRequest) return "whole";
    await this.#channel.awaitInFlight(copies.map((copy) => copy.chat.id));
    return arrived() ? "whole" : "not-arrived";
  }

  /** Whether we wrote what that message says of this approval. */
  authorshipOf(approvalId: string, chat: Chat, messageId: string): Authorship {
    const { gate, messages } = this.#channel;
    const copies = this.#copies.get(approvalId);
    if (copies?.get(chat.id)?.place?.messageId === messageId) return "ours";
    const stray = copies?.get(slotOf({ chat, messageId, stray: true }));
    if (!stray) {
      return messages.approvalOf(chat.id, messageId) === approvalId ? "ours" : "not-our-card";
    }
    if (gate.now() >= (stray.firstEditedAt ?? Infinity) + REREAD_MS) return "ours";
    return stray.isEditable() ? "card-rewritten" : "not-our-card";
  }

  /**
   * Gives this chat a card that can be answered, unless it has one or one is on its way.
   * @param anew Sends another even so.
   */
  request(asked: Approval, chat: Chat, anew: boolean): void {
    const approval = this.#channel.gate.pending(asked).find(({ id }) => id === asked.id);
    if (!approval) return;
    const copy = this.#copies.get(approval.id)?.get(chat.id) ?? this.#add(approval, { chat });
    copy.requested = copy.wanted = true;
    if (anew || (!copy.place?.whole && copy.fitsWhole())) copy.startOver();
    this.#offer(copy);
  }

  showAllPending(): void {
    this.#configuredChats = hashOf(this.#channel.adapter.chats());
    for (const approval of this.#channel.gate.pending()) this.show(approval);
  }

  /** An adapter may learn of a chat late, as when it resolves a room's alias. */
  noticeNewChats(): void {
    if (this.#configuredChats !== hashOf(this.#channel.adapter.chats())) this.showAllPending();
  }

  flush(): Promise<void> {
    return this.#places.flush();
  }

  close(): void {
    this.reminders.close();
    this.#backlogs.close();
  }

  moved(copy: CardCopy, from: CardPlace | undefined): void {
    const { approval, chat, place } = copy;
    const { gate, messages } = this.#channel;
    if (from && !place) messages.remember(chat.id, from.messageId, approval.id);
    if (place && !from) {
      messages.pin(chat.id, place.messageId, approval.id);
      gate.markDelivered(approval.id);
    }
    if (copy.isFinished()) return this.#forget(copy, from !== undefined);
    this.#places.save(keyOf(approval.id, copy.slot), place);
  }

  abandoned({ approval, chat }: CardCopy): void {
    const fields = { channel: this.#channel.adapter.id, chat: chat.id, approval: approval.id };
    this.#channel.log.error(fields, "The platform refused a card, even as plain text.");
    if (approval.ending) return;
    const notices = [{ kind: "card-refused", id: approval.id }] as const;
    const job = new NoticeJob(this.#channel, chat, { lane: "notice", notices: () => notices });
    this.#channel.offer(chat, job);
  }

  #destinationsOf({ origin }: Approval): readonly Chat[] {
    const { adapter } = this.#channel;
    const chats = adapter.chats();
    if (origin?.channel !== adapter.id || chats.some(({ id }) => id === origin.chat)) return chats;
    return [...chats, { id: origin.chat, private: false }];
  }

  #add(approval: Approval, at: { chat: Chat; place?: CardPlace }): CardCopy {
    const copy = new CardCopy(this.#channel, this, approval, at);
    const copies = this.#copies.get(approval.id) ?? new Map<string, CardCopy>();
    this.#copies.set(approval.id, copies.set(copy.slot, copy));
    return copy;
  }

  #offer(copy: CardCopy): void {
    this.#channel.offer(copy.chat, copy);
    if (copy.isFinished()) this.#forget(copy, copy.place !== undefined);
  }

  /** A card still on its way is safe to forget: `moved` stores it, and its outbox closes it. */
  #forget({ approval, chat, place, slot }: CardCopy, stored: boolean): void {
    const copies = this.#copies.get(approval.id);
    copies?.delete(slot);
    if (copies?.size === 0) this.#copies.delete(approval.id);
    if (place) this.#channel.messages.remember(chat.id, place.messageId, approval.id);
    if (stored) this.#places.save(keyOf(approval.id, slot), undefined);
  }
}
