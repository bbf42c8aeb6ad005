import type { ApproverGate, KeyValueStore, Log } from "@countersign/gate";
import type { Adapter, Chat, Locale, Notice } from "@countersign/renderer-sdk";
import { IN_FLIGHT_WAIT_MS, within } from "@countersign/renderer-sdk/transport";
import QuickLRU from "quick-lru";
import { keyOf } from "../keys.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { Job, Lane } from "./queue.ts";
import { Reactions } from "./reactions.ts";
import { Refusals } from "./refusals.ts";
import { ChannelRenderer } from "./renderer.ts";
import { reply, type ReplyOptions } from "./replies.ts";

/** At least this many are kept, and at most twice as many. */
const MESSAGES_REMEMBERED = 10_000;

/** Each approver's identities: by name, then by adapter id. */
export type Approvers = Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;

export interface ChannelOptions {
  readonly gate: ApproverGate;
  /** Asked afresh each time, since the config reloads. */
  readonly approvers: () => Approvers;
  readonly keyValueStore: (name: string) => KeyValueStore;
  /** Without one, each channel speaks its own default. */
  readonly locale?: Locale | undefined;
  /** Whether a card gets a reminder once half of its time has gone. */
  readonly remind?: boolean | undefined;
  readonly log: Log;
}

/** These names are part of the stored keys. "sweeps" holds the `BulkCommandLog`. */
export type StorePurpose = "cards" | "challenges" | "sweeps" | "state";

/** A configured chat that takes no cards, and why. */
export interface ChatProblem {
  readonly id: string;
  readonly problem: string;
}

/** One adapter, with the queue of all that is to be sent through it. */
export class Channel {
  /** Replaced when its credentials are renewed, so read it afresh for each call. */
  adapter: Adapter;
  readonly gate: ApproverGate;
  readonly log: Log;
  readonly locale: Locale;
  readonly remind: boolean;
  readonly roster: Roster;
  readonly renderer: ChannelRenderer;
  readonly messages = new MessageIndex();
  readonly reactions = new Reactions(this);
  readonly #openStore: (name: string) => KeyValueStore;
  readonly #dispatcher: Dispatcher;
  readonly #refusals = new Refusals(this, (id) => this.#dispatcher.outboxes.get(id)?.wake());
  #stopped = false;

  constructor(
    adapter: Adapter,
    { gate, approvers, keyValueStore, locale, remind, log }: ChannelOptions,
  ) {
    this.remind = remind ?? false;
    this.adapter = adapter;
    this.gate = gate;
    this.log = log;
    this.locale = locale ?? adapter.capabilities.defaultLocale;
    this.roster = new Roster(approvers, adapter.id);
    this.renderer = new ChannelRenderer(
      adapter.capabilities,
      this.locale,
      () => gate.now(),
      () => this.isShort(),
    );
    this.#openStore = keyValueStore;
    this.#dispatcher = new Dispatcher({
      channelId: adapter.id,
      rates: adapter.capabilities.rates,
      allowance: adapter.capabilities.allowance,
      log,
      onReach: (chatId, problem) => {
        if (problem === undefined) this.#refusals.clear(chatId);
        else if (this.#needsCards() && this.isConfigured(chatId)) {
          this.#refusals.note(chatId, problem);
        }
      },
    });
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  /** How many jobs wait, in all chats. */
  get queueDepth(): number {
    return [...this.#dispatcher.outboxes.values()].reduce((sum, { queue }) => sum + queue.size, 0);
  }

  keyValueStore(purpose: StorePurpose): KeyValueStore {
    return this.#openStore(`channel/${this.adapter.id}/${purpose}`);
  }

  isConfigured(chatId: string): boolean {
    return this.adapter.chats().some((chat) => chat.id === chatId);
  }

  /** Whether the platform's allowance is down to what approvals themselves need. */
  isShort(): boolean {
    return this.#dispatcher.isShort();
  }

  chatProblems(): ChatProblem[] {
    if (!this.#needsCards()) return [];
    return this.adapter.chats().flatMap(({ id }) => {
      const problem = this.#refusals.problemIn(id) ?? this.#dispatcher.outboxes.get(id)?.problem();
      return problem === undefined ? [] : [{ id, problem }];
    });
  }

  /** Call it whenever a job may have become due, or stopped being so. */
  offer(chat: Chat, job: Job): void {
    if (this.stopped) return;
    const outbox = this.#dispatcher.outboxOf(chat);
    // An approver has just got through to us, and should not wait out a back-off for the answer.
    if ((job.lane === "answer" || job.lane === "reply") && job.due()) outbox.retryNow();
    outbox.offer(job);
  }

  reply(chat: Chat, notices: readonly Notice[], options: ReplyOptions): void {
    reply(this, chat, notices, options);
  }

  waitingIn(chatId: string, lane: Lane): Job[] {
    return this.#dispatcher.outboxes.get(chatId)?.queue.jobsIn(lane) ?? [];
  }

  /** How many new cards wait for this chat, by host. */
  backlog(chatId: string): { host: string; count: number }[] {
    return this.#dispatcher.outboxes.get(chatId)?.queue.countByHost("card") ?? [];
  }

  /** Waits briefly for what is being sent to these chats, which a quick answer can outrun. */
  async awaitInFlight(chatIds: readonly string[]): Promise<void> {
    const steps = chatIds.flatMap((id) => this.#dispatcher.outboxes.get(id)?.inFlight ?? []);
    if (steps.length > 0) await within(IN_FLIGHT_WAIT_MS, Promise.all(steps));
  }

  /** The bot may be allowed to write there again. Only a message that arrives shows that it is. */
  wake(chatId: string): void {
    this.#dispatcher.outboxes.get(chatId)?.wake();
    this.#refusals.recheck(chatId);
  }

  /** Someone has written there. In a shared chat, that does not show that the bot may. */
  heardFrom(chat: Chat, senderId: string): void {
    const outbox = this.#dispatcher.outboxes.get(chat.id);
    if (chat.private) this.#refusals.clear(chat.id);
    if (this.roster.approverWith(senderId) === undefined) outbox?.wakeForStranger();
    else outbox?.wake();
  }

  /** Ends every back-off and every hold, though no wait that the platform asked for. */
  retryAll(): void {
    for (const outbox of this.#dispatcher.outboxes.values()) outbox.retryNow();
  }

  /** Nothing is sent until the adapter has started. */
  beginSending(): void {
    this.#dispatcher.release();
  }

  /** Begins no more calls, and waits briefly for those in flight: a lost reply can double a card. */
  async pauseSending(): Promise<void> {
    this.#dispatcher.hold();
    await this.awaitInFlight([...this.#dispatcher.outboxes.keys()]);
  }

  /** What chats refused before says nothing of a new connection, which may have new credentials. */
  reconnected(): void {
    this.#refusals.clearAll();
    this.retryAll();
  }

  flush(): Promise<void> {
    return this.#dispatcher.flush();
  }

  close(): void {
    this.#stopped = true;
    this.#refusals.clearAll();
    this.#dispatcher.close();
  }

  /** False where whoever opens the channel gets every card, whatever was sent to them before. */
  #needsCards(): boolean {
    return !this.adapter.capabilities.callsOnRequest;
  }
}

/** Who the approvers are on one channel. It keeps no copy, since the config reloads. */
class Roster {
  readonly #approvers: () => Approvers;
  readonly #channelId: string;

  constructor(approvers: () => Approvers, channelId: string) {
    this.#approvers = approvers;
    this.#channelId = channelId;
  }

  names(): string[] {
    return Object.keys(this.#approvers());
  }

  identitiesOf(approver: string): readonly string[] {
    return this.#approvers()[approver]?.[this.#channelId] ?? [];
  }

  approverWith(senderId: string): string | undefined {
    return this.names().find((name) => this.identitiesOf(name).includes(senderId));
  }
}

/** Which approval a message is about, so that a reply or a reaction needs no id. */
class MessageIndex {
  readonly #live = new Map<string, string>();
  readonly #past = new QuickLRU<string, string>({ maxSize: MESSAGES_REMEMBERED });
  readonly #lists = new QuickLRU<string, true>({ maxSize: MESSAGES_REMEMBERED });

  approvalOf(chatId: string, messageId: string): string | undefined {
    const key = keyOf(chatId, messageId);
    // `get` would refresh an old entry, which can evict a newer one early.
    return this.#live.get(key) ?? this.#past.peek(key);
  }

  isKnown(chatId: string, messageId: string): boolean {
    const isList = this.#lists.has(keyOf(chatId, messageId));
    return isList || this.approvalOf(chatId, messageId) !== undefined;
  }

  /** Marks a notice with buttons as ours, so that it is not taken for a copy of a card. */
  rememberList(chatId: string, messageId: string): void {
    this.#lists.set(keyOf(chatId, messageId), true);
  }

  /** Keeps a live card's entry, however many messages follow it. */
  pin(chatId: string, messageId: string, approvalId: string): void {
    this.#live.set(keyOf(chatId, messageId), approvalId);
  }

  /** Keeps the entry for a while, so that a late answer is told what happened. */
  remember(chatId: string, messageId: string, approvalId: string): void {
    const key = keyOf(chatId, messageId);
    this.#live.delete(key);
    this.#past.set(key, approvalId);
  }
}
