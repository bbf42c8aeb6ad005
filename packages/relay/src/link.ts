import { CountersignError, messageOf } from "@countersign/call";
import type { GateEvent } from "@countersign/gate";
import type { Adapter, AdapterPort, Health } from "@countersign/renderer-sdk";
import { within } from "@countersign/renderer-sdk/transport";
import { Cards } from "./cards/cards.ts";
import { Challenges } from "./challenges/challenges.ts";
import { Channel, type ChannelOptions } from "./delivery/channel.ts";
import type { CommandOptions } from "./input/commands.ts";
import { Inbox } from "./input/inbox.ts";

const FLUSH_MS = 3000;

/** Joins one adapter to the gate. Links share nothing, so a dead channel delays no other. */
export class Link {
  readonly id: string;
  health: Health = { state: "down", problem: "Not connected yet." };
  readonly #channel: Channel;
  readonly #cards: Cards;
  readonly #challenges: Challenges;
  readonly #inbox: Inbox;
  #unsubscribe: (() => void) | undefined;
  #stopping = false;

  constructor(adapter: Adapter, options: ChannelOptions & CommandOptions) {
    const { health, simulateScan } = options;
    this.id = adapter.id;
    const channel = (this.#channel = new Channel(adapter, options));
    const cards = (this.#cards = new Cards(channel));
    const challenges = (this.#challenges = new Challenges(channel, cards));
    this.#inbox = new Inbox({ channel, cards, challenges, health, simulateScan });
  }

  async start(): Promise<void> {
    const { gate, adapter } = this.#channel;
    // Until the stored cards are known, following an event could send one of them a second time.
    const early: GateEvent[] = [];
    const stopCollecting = gate.subscribe((event) => early.push(event));
    await Promise.all(this.#keepers().map((keeper) => keeper.restore())).finally(stopCollecting);
    this.#unsubscribe = gate.subscribe((event) => this.#follow(event));
    for (const event of early) this.#follow(event);
    this.#cards.showAllPending();
    try {
      await adapter.start(this.#port());
    } catch (error) {
      // It would hear no answer, so it gets no cards.
      this.#channel.close();
      return this.#report({ state: "down", problem: messageOf(error) });
    }
    this.#cards.noticeNewChats();
    this.#channel.beginSending();
  }

  refresh(): void {
    this.#cards.showAllPending();
    this.#channel.wakeAll();
  }

  async stop(): Promise<void> {
    const channel = this.#channel;
    this.#stopping = true;
    this.#unsubscribe?.();
    this.#challenges.endAll();
    channel.wakeAll();
    // What is left stays in the store, and the next start finishes it.
    const stored = (): Promise<unknown> =>
      Promise.all(this.#keepers().map((keeper) => keeper.flush()));
    await within(FLUSH_MS, channel.flush().then(stored));
    channel.close();
    this.#cards.close();
    await channel.adapter.stop().catch((error: unknown) => {
      channel.log.warn(
        { channel: this.id },
        `The channel did not stop cleanly: ${messageOf(error)}`,
      );
    });
  }

  /** The parts that keep something in the store. */
  #keepers(): { restore(): Promise<void>; flush(): Promise<void> }[] {
    return [this.#cards, this.#challenges, this.#inbox.sweeps];
  }

  #follow(event: GateEvent): void {
    if (!("approval" in event)) return;
    try {
      if (event.type === "challenge-presented") {
        return this.#challenges.presented(event.approval, event.attempt, event.challenge);
      }
      this.#challenges.follow(event.approval);
      this.#cards.show(event.approval);
      this.#cards.noticeNewChats();
    } catch (error) {
      this.#channel.log.error({ channel: this.id }, `A card went stale: ${messageOf(error)}`);
    }
  }

  #port(): AdapterPort {
    const state = this.#channel.keyValueStore("state");
    const wake = (chatId: string): void => {
      this.#cards.noticeNewChats();
      this.#channel.wake(chatId);
    };
    return {
      receive: async (input) => {
        if (this.#stopping) {
          throw new CountersignError(
            "RELAY_STOPPED",
            "The gate is stopping. Send that again later.",
          );
        }
        const receipt = await this.#inbox.receive(input);
        // Only now, so that the answer is in line before the cards that were held.
        wake(input.chat.id);
        return receipt;
      },
      wake: (chatId) => {
        wake(chatId);
        this.#challenges.carryOn();
      },
      health: (health) => this.#report(health),
      state: { get: (key) => state.get(key), set: (key, value) => state.set(key, value) },
    };
  }

  #report(health: Health): void {
    const before = this.health;
    this.health = health;
    const { log } = this.#channel;
    if (health.state === "down") {
      const repeated = before.state === "down" && before.problem === health.problem;
      if (!repeated) log.warn({ channel: this.id }, health.problem);
    } else if (before.state === "down") {
      log.info({ channel: this.id }, "The channel is connected.");
      this.#cards.noticeNewChats();
      this.#channel.wakeAll();
    }
  }
}
