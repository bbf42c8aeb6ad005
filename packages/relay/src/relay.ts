import { CountersignError, messageOf } from "@countersign/call";
import type { GateEvent } from "@countersign/gate";
import type { Adapter, AdapterPort, Health } from "@countersign/renderer-sdk";
import { backoffMs, within } from "@countersign/renderer-sdk/transport";
import PQueue from "p-queue";
import { Cards } from "./cards/cards.ts";
import { Challenges } from "./challenges/challenges.ts";
import { Channel, type ChannelOptions, type ChatProblem } from "./delivery/channel.ts";
import type { CommandOptions } from "./input/commands.ts";
import { Inbox } from "./input/inbox.ts";

const FLUSH_MS = 3000;
const NOT_CONNECTED: Health = { state: "down", problem: "Not connected yet." };

export interface RelayOptions extends ChannelOptions, Omit<CommandOptions, "health"> {
  readonly adapters: readonly Adapter[];
}

/** Up means that a card would arrive. `chats` is given where the adapter itself is connected. */
export type ChannelHealth = Health & { readonly chats?: readonly ChatProblem[] };

/** Keeps every chat's cards equal to the gate's state, and turns input into gate commands. */
export class Relay {
  readonly #channels: readonly ChannelRelay[];
  #stopped: Promise<unknown> | undefined;

  private constructor(options: RelayOptions) {
    const health = (): Record<string, Health> => this.health();
    this.#channels = options.adapters.map(
      (adapter) => new ChannelRelay(adapter, { ...options, health }),
    );
  }

  /**
   * Starts the adapters, and closes whatever an earlier gate left in their chats. It waits for no
   * platform: an adapter that cannot start shows as down in `health()`, and is tried again.
   * @throws {CountersignError} DUPLICATE_CHANNEL
   */
  static async start(options: RelayOptions): Promise<Relay> {
    const ids = options.adapters.map(({ id }) => id);
    const twice = ids.find((id, index) => ids.indexOf(id) !== index);
    if (twice !== undefined) {
      const message = `Two adapters have the id "${twice}". Give each its own.`;
      throw new CountersignError("DUPLICATE_CHANNEL", message);
    }
    const relay = new Relay(options);
    const starts = await Promise.allSettled(relay.#channels.map((channel) => channel.start()));
    const failure = starts.find((start) => start.status === "rejected");
    if (!failure) return relay;
    await relay.stop();
    throw failure.reason;
  }

  health(): Record<string, ChannelHealth> {
    return Object.fromEntries(this.#channels.map((channel) => [channel.id, channel.health()]));
  }

  /** How many messages, edits and reactions wait to be sent, by channel. */
  queueDepths(): Record<string, number> {
    return Object.fromEntries(this.#channels.map((channel) => [channel.id, channel.queueDepth]));
  }

  /**
   * Puts an adapter that has not been started in the place of the one with its id, as when a token
   * was renewed. Approvals, cards and challenges carry on. It waits for no platform.
   * @throws {RangeError} if no adapter has that id.
   */
  async replace(adapter: Adapter): Promise<void> {
    const channel = this.#channels.find(({ id }) => id === adapter.id);
    if (!channel) throw new RangeError(`There is no channel "${adapter.id}" to replace.`);
    await channel.replace(adapter);
  }

  /** Call it after the approvers or an adapter's chats have changed. */
  refresh(): void {
    for (const channel of this.#channels) channel.refresh();
  }

  /**
   * Call it once the gate has cancelled what was pending, and before its store closes. Closing
   * edits get about three seconds.
   */
  async stop(): Promise<void> {
    await (this.#stopped ??= Promise.all(this.#channels.map((channel) => channel.stop())));
  }
}

/** The relay for one adapter. Channels share nothing, so a dead one delays no other. */
class ChannelRelay {
  readonly id: string;
  readonly #channel: Channel;
  readonly #cards: Cards;
  readonly #challenges: Challenges;
  readonly #inbox: Inbox;
  /** Adapters start and stop one at a time, so that two never read one bot's input. */
  readonly #lifecycle = new PQueue({ concurrency: 1 });
  #connection = NOT_CONNECTED;
  #startRetry: NodeJS.Timeout | undefined;
  #unsubscribe: (() => void) | undefined;
  #stopping = false;

  constructor(adapter: Adapter, options: ChannelOptions & CommandOptions) {
    const { health, history, simulateScan } = options;
    this.id = adapter.id;
    const channel = (this.#channel = new Channel(adapter, options));
    const cards = (this.#cards = new Cards(channel));
    const challenges = (this.#challenges = new Challenges(channel, cards));
    this.#inbox = new Inbox({ channel, cards, challenges, health, history, simulateScan });
  }

  get queueDepth(): number {
    return this.#channel.queueDepth;
  }

  async start(): Promise<void> {
    const { gate, adapter } = this.#channel;
    // Until the stored cards are known, following an event could send one of them a second time.
    const early: GateEvent[] = [];
    const stopCollecting = gate.subscribe((event) => early.push(event));
    await Promise.all(this.#persisted().map((part) => part.restore())).finally(stopCollecting);
    this.#unsubscribe = gate.subscribe((event) => this.#onGateEvent(event));
    for (const event of early) this.#onGateEvent(event);
    this.#cards.showAllPending();
    await this.#lifecycle.add(() => this.#startAdapter(adapter));
  }

  health(): ChannelHealth {
    const chats = this.#connection.state === "up" ? this.#channel.chatProblems() : [];
    if (chats.length === 0) return this.#connection;
    const problem = chats.map((chat) => `Chat ${chat.id} gets no cards. ${chat.problem}`).join(" ");
    return { state: "down", problem, chats };
  }

  replace(adapter: Adapter): Promise<void> {
    const channel = this.#channel;
    return this.#lifecycle.add(async () => {
      if (this.#stopping) return;
      clearTimeout(this.#startRetry);
      await channel.pauseSending();
      await this.#stopAdapter();
      channel.adapter = adapter;
      this.#connection = NOT_CONNECTED;
      await this.#startAdapter(adapter);
    });
  }

  refresh(): void {
    this.#cards.showAllPending();
    this.#channel.retryAll();
  }

  async stop(): Promise<void> {
    const channel = this.#channel;
    this.#stopping = true;
    this.#unsubscribe?.();
    this.#challenges.endAll();
    channel.retryAll();
    // What is left stays in the store, and the next start finishes it.
    const stored = (): Promise<unknown> =>
      Promise.all(this.#persisted().map((part) => part.flush()));
    const sent = this.#lifecycle.onIdle().then(() => channel.flush());
    await within(FLUSH_MS, sent.then(stored));
    clearTimeout(this.#startRetry);
    channel.close();
    this.#cards.close();
    await this.#stopAdapter();
  }

  /** Until it has started, an adapter would report no answers, so it is sent no cards. */
  async #startAdapter(adapter: Adapter, failures = 0): Promise<void> {
    if (this.#channel.stopped || adapter !== this.#channel.adapter) return;
    try {
      await adapter.start(this.#portFor(adapter));
    } catch (error) {
      // It may have got half way.
      await this.#stopAdapter();
      this.#setConnection({ state: "down", problem: messageOf(error) });
      if (this.#stopping) return;
      const retry = (): Promise<void> => this.#startAdapter(adapter, failures + 1);
      const waitMs = backoffMs(failures + 1, error);
      this.#startRetry = setTimeout(() => void this.#lifecycle.add(retry), waitMs);
      return;
    }
    this.#cards.showInNewChats();
    this.#channel.beginSending();
  }

  async #stopAdapter(): Promise<void> {
    const { adapter, log } = this.#channel;
    try {
      await adapter.stop();
    } catch (error) {
      log.warn({ channel: this.id }, `The channel did not stop cleanly: ${messageOf(error)}`);
    }
  }

  /** The parts that keep something in the store. */
  #persisted(): { restore(): Promise<void>; flush(): Promise<void> }[] {
    return [this.#cards, this.#challenges, this.#inbox.bulkCommands];
  }

  #onGateEvent(event: GateEvent): void {
    if (!("approval" in event)) return;
    try {
      if (event.type === "challenge-presented") {
        return this.#challenges.onChallengeReady(event.approval, event.attempt, event.challenge);
      }
      this.#challenges.takeDownIfEnded(event.approval);
      this.#cards.show(event.approval);
      this.#cards.showInNewChats();
    } catch (error) {
      this.#channel.log.error({ channel: this.id }, `A card went stale: ${messageOf(error)}`);
    }
  }

  #portFor(adapter: Adapter): AdapterPort {
    const state = this.#channel.keyValueStore("state");
    return {
      receive: async (input) => {
        if (this.#stopping) {
          throw new CountersignError(
            "RELAY_STOPPED",
            "The gate is stopping. Send that again later.",
          );
        }
        const receipt = await this.#inbox.receive(input);
        // Wake the chat only now, so that the reply is queued before the cards that were held.
        this.#cards.showInNewChats();
        this.#channel.heardFrom(input.chat, input.senderId);
        return receipt;
      },
      wake: (chatId) => {
        this.#cards.showInNewChats();
        this.#channel.wake(chatId);
        this.#challenges.resume();
      },
      health: (health) => {
        if (adapter === this.#channel.adapter) this.#setConnection(health);
      },
      queuesReactions: true,
      state: { get: (key) => state.get(key), set: (key, value) => state.set(key, value) },
    };
  }

  #setConnection(health: Health): void {
    const before = this.#connection;
    this.#connection = health;
    const { log } = this.#channel;
    if (health.state === "down") {
      const repeated = before.state === "down" && before.problem === health.problem;
      if (!repeated) log.warn({ channel: this.id }, health.problem);
    } else if (before.state === "down") {
      log.info({ channel: this.id }, "The channel is connected.");
      this.#cards.showInNewChats();
      this.#channel.reconnected();
    }
  }
}
