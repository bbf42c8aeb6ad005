import type { ApproverGate, Log, KeyValueStore } from "@countersign/gate";
import type { Adapter, Chat, Locale } from "@countersign/renderer-sdk";
import { IN_FLIGHT_WAIT_MS, within } from "@countersign/renderer-sdk/transport";
import { type Approvers, Roster } from "../roster.ts";
import { Drawing } from "./drawing.ts";
import type { Job } from "./job.ts";
import { MessageIndex } from "./message-index.ts";
import { Outbox } from "./outbox.ts";
import { Pace } from "./pace.ts";

export interface ChannelOptions {
  readonly gate: ApproverGate;
  /** Asked afresh each time, since the config reloads. */
  readonly approvers: () => Approvers;
  readonly keyValueStore: (name: string) => KeyValueStore;
  /** Without one, each channel speaks its own default. */
  readonly locale?: Locale | undefined;
  readonly log: Log;
}

export type StorePurpose = "cards" | "challenges" | "sweeps" | "state";

/** One adapter, with the outbox of each chat that has something waiting. */
export class Channel {
  readonly adapter: Adapter;
  readonly gate: ApproverGate;
  readonly log: Log;
  readonly locale: Locale;
  readonly roster: Roster;
  readonly draw: Drawing;
  readonly messages = new MessageIndex();
  readonly #openStore: (name: string) => KeyValueStore;
  readonly #outboxes = new Map<string, Outbox>();
  readonly #started = Promise.withResolvers<void>();
  readonly #stopping = new AbortController();
  readonly #overall: Pace;

  constructor(adapter: Adapter, { gate, approvers, keyValueStore, locale, log }: ChannelOptions) {
    this.adapter = adapter;
    this.gate = gate;
    this.log = log;
    this.locale = locale ?? adapter.capabilities.defaultLocale;
    this.roster = new Roster(approvers, adapter.id);
    this.draw = new Drawing(adapter.capabilities, this.locale, () => gate.now());
    this.#openStore = keyValueStore;
    this.#overall = new Pace(adapter.capabilities.rates.overall, this.#stopping.signal);
  }

  get stopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  keyValueStore(purpose: StorePurpose): KeyValueStore {
    return this.#openStore(`channel/${this.adapter.id}/${purpose}`);
  }

  isConfigured(chatId: string): boolean {
    return this.adapter.chats().some((chat) => chat.id === chatId);
  }

  /** Call it whenever a job may have become due, or stopped being so. */
  offer(chat: Chat, job: Job): void {
    if (this.stopped) return;
    const outbox = this.#outboxes.get(chat.id) ?? this.#open(chat);
    // A platform that takes no cards may still take an answer.
    if (job.lane === "answer" && job.due()) outbox.wake();
    outbox.offer(job);
  }

  /** How many new cards wait for this chat, by host. */
  backlog(chatId: string): { host: string; count: number }[] {
    return this.#outboxes.get(chatId)?.lanes.countByHost("card") ?? [];
  }

  /** Waits briefly for what is being sent to these chats, which a quick answer can outrun. */
  async awaitInFlight(chatIds: readonly string[]): Promise<void> {
    const steps = chatIds.flatMap((id) => this.#outboxes.get(id)?.inFlight ?? []);
    if (steps.length > 0) await within(IN_FLIGHT_WAIT_MS, Promise.all(steps));
  }

  wake(chatId: string): void {
    this.#outboxes.get(chatId)?.wake();
  }

  wakeAll(): void {
    for (const outbox of this.#outboxes.values()) outbox.wake();
  }

  /** Nothing is sent until the adapter has started. */
  beginSending(): void {
    this.#started.resolve();
  }

  async flush(): Promise<void> {
    await Promise.all([...this.#outboxes.values()].map((outbox) => outbox.flush()));
  }

  close(): void {
    this.#stopping.abort();
    for (const outbox of this.#outboxes.values()) outbox.close();
    this.#outboxes.clear();
    this.#started.resolve();
  }

  #open(chat: Chat): Outbox {
    const { privateChat, sharedChat } = this.adapter.capabilities.rates;
    const outbox: Outbox = new Outbox({
      rate: chat.private ? privateChat : sharedChat,
      overall: this.#overall,
      started: this.#started.promise,
      stopped: this.#stopping.signal,
      log: this.log,
      fields: { channel: this.adapter.id, chat: chat.id },
      retire: () => {
        if (this.#outboxes.get(chat.id) === outbox) this.#outboxes.delete(chat.id);
      },
    });
    this.#outboxes.set(chat.id, outbox);
    return outbox;
  }
}
