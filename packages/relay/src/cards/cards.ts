import type { Approval } from "@countersign/gate";
import type { Chat } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { NoticeJob } from "../delivery/notice-job.ts";
import { PersistedMap } from "../delivery/persisted-map.ts";
import { hashOf, keyOf } from "../keys.ts";
import { viewOf } from "../view.ts";
import { adoptedCard, CardCopy, type CopyListener, type SentCard, copyKeyOf } from "./copy.ts";
import { BacklogSummaries, HalfTimeReminders, Reminders } from "./reminders.ts";

/** A tap this soon after we rewrite a message may be a double tap, aimed at what it said before. */
const REREAD_MS = 2000;

type Arrival = "whole" | "too-long" | "not-arrived";
export type Authorship = "ours" | "card-rewritten" | "not-our-card";

/** Keeps the cards of one channel equal to the gate's state. */
export class Cards implements CopyListener {
  readonly reminders: Reminders;
  readonly #channel: Channel;
  readonly #backlogs: BacklogSummaries;
  readonly #halfTime: HalfTimeReminders;
  readonly #stored: PersistedMap<SentCard>;
  /** By approval, then by slot. An approval leaves once its last copy shows how it ended for good. */
  readonly #copies = new Map<string, Map<string, CardCopy>>();
  #configuredChats = "";

  constructor(channel: Channel) {
    this.#channel = channel;
    this.#stored = new PersistedMap(channel, "cards");
    this.#backlogs = new BacklogSummaries(channel);
    this.reminders = new Reminders(channel);
    this.#halfTime = new HalfTimeReminders(channel, (id) =>
      [...(this.#copies.get(id)?.values() ?? [])]
        .filter(({ chat, copyKey, sent }) => sent && copyKey === chat.id)
        .map(({ chat }) => chat),
    );
  }

  /** Takes over the cards that an earlier gate left. */
  async restore(): Promise<void> {
    for (const sent of await this.#stored.load()) {
      const { approvalId, chat, messageId } = sent;
      const approval = await this.#channel.gate.find(approvalId);
      if (approval) {
        this.#channel.messages.pin(chat.id, messageId, approvalId);
        this.#offer(this.#add(approval, { chat, sent }));
      } else if (!this.#channel.gate.practice) {
        // A practice gate sees no real approval, and leaves its card for the next real gate.
        this.#stored.save(keyOf(approvalId, copyKeyOf(sent)), undefined);
      }
    }
  }

  /** Overwrites a message that has this card's buttons, and keeps it up to date from then on. */
  adopt(approval: Approval, chatId: string, messageId: string): void {
    const primary = this.#copies.get(approval.id)?.get(chatId);
    const chat = primary?.chat ?? this.#destinationsOf(approval).find(({ id }) => id === chatId);
    if (!chat) return;
    const sent = adoptedCard(approval.id, chat, messageId, primary);
    const copy = this.#add(approval, { chat, sent });
    this.sentChanged(copy, undefined);
    this.#offer(copy);
  }

  /** Brings every copy of one card to this state, and sends it wherever it is still missing. */
  show(approval: Approval): void {
    this.#halfTime.follow(approval);
    const wanted = approval.ending ? [] : this.#destinationsOf(approval);
    for (const chat of wanted) {
      if (!this.#copies.get(approval.id)?.has(chat.id)) this.#add(approval, { chat });
    }
    for (const copy of this.#copies.get(approval.id)?.values() ?? []) {
      const justEnded = approval.ending && !copy.approval.ending;
      copy.approval = approval;
      copy.wanted = copy.requested || wanted.some((chat) => chat.id === copy.copyKey);
      this.#offer(copy);
      if (justEnded && copy.sent) this.reminders.settled(copy.chat, approval);
      if (copy.due() && !copy.sent) this.#backlogs.cardQueued(copy.chat);
    }
  }

  isShownIn(chatId: string, approvalId: string): boolean {
    return this.#copies.get(approvalId)?.get(chatId)?.sent !== undefined;
  }

  /** Whether someone who writes in this chat can have read the whole call on this channel. */
  async arrivalFor(approval: Approval, chat: Chat): Promise<Arrival> {
    const { adapter, renderer } = this.#channel;
    // Another private chat may be someone else's.
    const readable = (): CardCopy[] =>
      [...(this.#copies.get(approval.id)?.values() ?? [])].filter(
        (copy) => copy.chat.id === chat.id || !copy.chat.private,
      );
    const arrived = (): boolean => readable().some(({ sent }) => sent?.whole);
    if (arrived()) return "whole";

    const copies = readable();
    const fits = await Promise.all(
      copies.length > 0
        ? copies.map((copy) => copy.fitsWhole())
        : [renderer.fitsWhole(viewOf(approval), [])],
    );
    if (!fits.includes(true)) return "too-long";
    if (adapter.capabilities.callsOnRequest) return "whole";
    await this.#channel.awaitInFlight(copies.map((copy) => copy.chat.id));
    return arrived() ? "whole" : "not-arrived";
  }

  /** Whether we wrote what that message says of this approval. */
  authorshipOf(approvalId: string, chat: Chat, messageId: string): Authorship {
    const { messages } = this.#channel;
    const copies = this.#copies.get(approvalId);
    if (copies?.get(chat.id)?.sent?.messageId === messageId) return "ours";
    const adopted = copies?.get(copyKeyOf({ chat, messageId, stray: true }));
    if (!adopted) {
      return messages.approvalOf(chat.id, messageId) === approvalId ? "ours" : "not-our-card";
    }
    if (performance.now() >= (adopted.firstEditedAt ?? Infinity) + REREAD_MS) return "ours";
    return adopted.isEditable() ? "card-rewritten" : "not-our-card";
  }

  /**
   * Gives this chat a card that can be answered, unless it has one or one is on its way.
   * @param resend Sends a new card even if the chat has one.
   */
  request(asked: Approval, chat: Chat, resend: boolean): void {
    const approval = this.#channel.gate.findPending(asked.id);
    if (!approval) return;
    const copy = this.#copies.get(approval.id)?.get(chat.id) ?? this.#add(approval, { chat });
    copy.requested = copy.wanted = true;
    if (resend || (!copy.sent?.whole && copy.fitted)) copy.startOver();
    this.#offer(copy);
  }

  showAllPending(): void {
    this.#configuredChats = hashOf(this.#channel.adapter.chats());
    for (const approval of this.#channel.gate.pending()) this.show(approval);
  }

  /** An adapter may learn of a chat late, as when it resolves a room's alias. */
  showInNewChats(): void {
    if (this.#configuredChats !== hashOf(this.#channel.adapter.chats())) this.showAllPending();
  }

  flush(): Promise<void> {
    return this.#stored.flush();
  }

  close(): void {
    this.reminders.close();
    this.#backlogs.close();
    this.#halfTime.close();
  }

  sentChanged(copy: CardCopy, previous: SentCard | undefined): void {
    const { approval, chat, sent } = copy;
    const { gate, messages } = this.#channel;
    if (previous && !sent) messages.remember(chat.id, previous.messageId, approval.id);
    if (sent && !previous) {
      messages.pin(chat.id, sent.messageId, approval.id);
      gate.markDelivered(approval.id);
    }
    if (copy.isFinished()) return this.#forget(copy, previous !== undefined);
    this.#stored.save(keyOf(approval.id, copy.copyKey), sent);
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

  #add(approval: Approval, at: { chat: Chat; sent?: SentCard }): CardCopy {
    const copy = new CardCopy(this.#channel, this, approval, at);
    const copies = this.#copies.get(approval.id) ?? new Map<string, CardCopy>();
    this.#copies.set(approval.id, copies.set(copy.copyKey, copy));
    return copy;
  }

  #offer(copy: CardCopy): void {
    this.#channel.offer(copy.chat, copy);
    if (copy.isFinished()) this.#forget(copy, copy.sent !== undefined);
  }

  /** A card still on its way is safe to forget: `sentChanged` stores it, and its outbox closes it. */
  #forget({ approval, chat, sent, copyKey }: CardCopy, isStored: boolean): void {
    const copies = this.#copies.get(approval.id);
    copies?.delete(copyKey);
    if (copies?.size === 0) this.#copies.delete(approval.id);
    if (sent) this.#channel.messages.remember(chat.id, sent.messageId, approval.id);
    if (isStored) this.#stored.save(keyOf(approval.id, copyKey), undefined);
  }
}
