import type { Log } from "@countersign/gate";
import type { Capabilities, Chat } from "@countersign/renderer-sdk";
import { Outbox } from "./outbox.ts";
import { isDispensable, type Job, type Lane, LANES } from "./queue.ts";
import { AllowanceMeter, RateWindow } from "./rates.ts";

interface DispatcherOptions extends Pick<Capabilities, "rates" | "allowance"> {
  readonly channelId: string;
  readonly log: Log;
  /** The chat has refused the bot for this reason or, without one, has taken a message. */
  readonly onReach: (chatId: string, problem: string | undefined) => void;
}

/**
 * The one queue that every call to a platform goes through. Each chat has an outbox and at most one
 * call in flight, so a dead chat delays no other. What chats share goes to the most urgent job.
 */
export class Dispatcher {
  /** The chat that was served longest ago comes first. */
  readonly outboxes = new Map<string, Outbox>();
  readonly #options: DispatcherOptions;
  readonly #overall: RateWindow;
  readonly #allowance: AllowanceMeter;
  #state: "held" | "sending" | "closed" = "held";
  #immediate: NodeJS.Immediate | undefined;
  #timer: NodeJS.Timeout | undefined;
  #flushed: PromiseWithResolvers<void> | undefined;

  constructor(options: DispatcherOptions) {
    this.#options = options;
    this.#overall = new RateWindow(options.rates.overall);
    this.#allowance = new AllowanceMeter(options.allowance);
  }

  /** Whether the platform's allowance is down to what approvals themselves need. */
  isShort(): boolean {
    return this.#allowance.isShort(performance.now());
  }

  outboxOf(chat: Chat): Outbox {
    const { channelId, rates, allowance, log, onReach } = this.#options;
    const outbox: Outbox =
      this.outboxes.get(chat.id) ??
      new Outbox({
        chatId: chat.id,
        rate: chat.private ? rates.privateChat : rates.sharedChat,
        expectsWaits: allowance !== undefined,
        log,
        fields: { channel: channelId, chat: chat.id },
        onChange: () => this.#schedule(),
        onReach: (problem) => onReach(chat.id, problem),
        onIdle: () => this.outboxes.delete(chat.id),
      });
    this.outboxes.set(chat.id, outbox);
    return outbox;
  }

  /** Begins no call until `release`. A dispatcher starts out so. */
  hold(): void {
    if (this.#state === "sending") this.#state = "held";
  }

  release(): void {
    if (this.#state === "held") this.#state = "sending";
    this.#schedule();
  }

  /** Resolves when nothing is left that is needed, and could be sent without someone acting. */
  flush(): Promise<void> {
    if (this.#state === "closed") return Promise.resolve();
    this.#schedule();
    return (this.#flushed ??= Promise.withResolvers()).promise;
  }

  close(): void {
    this.#state = "closed";
    clearImmediate(this.#immediate);
    clearTimeout(this.#timer);
    for (const outbox of this.outboxes.values()) outbox.close();
    this.outboxes.clear();
    this.#flushed?.resolve();
  }

  /** Never runs at once: an adapter that answers without waiting would keep input from being read. */
  #schedule(): void {
    if (this.#state !== "closed") this.#immediate ??= setImmediate(() => this.#run());
  }

  #run(): void {
    this.#immediate = undefined;
    clearTimeout(this.#timer);
    const now = performance.now();
    const free = (): Outbox[] =>
      this.#state === "sending" ? [...this.outboxes.values()].filter((each) => !each.inFlight) : [];

    const turns = free().flatMap((outbox) => {
      const job = this.#nextIn(outbox, now);
      return job ? [{ outbox, rank: LANES.indexOf(job.lane) }] : [];
    });
    for (const { outbox } of turns.toSorted((a, b) => a.rank - b.rank)) {
      // A more urgent job may just have taken the last of a shared rate.
      const job = this.#nextIn(outbox, now);
      if (job) this.#start(outbox, job, now);
    }

    const waiting = free()
      .flatMap((outbox) =>
        outbox.candidates(false).map(({ lane }) => ({ lane, at: this.#opensAt(outbox, lane) })),
      )
      .filter(({ at }) => at < Infinity);
    if (waiting.length > 0) {
      const nextAt = Math.min(...waiting.map(({ at }) => at));
      this.#timer = setTimeout(() => this.#schedule(), Math.max(Math.ceil(nextAt - now), 0));
    }
    const isBusy = [...this.outboxes.values()].some(({ inFlight }) => inFlight !== undefined);
    if (isBusy || waiting.some(({ lane }) => !isDispensable(lane))) return;
    this.#flushed?.resolve();
    this.#flushed = undefined;
  }

  #nextIn(outbox: Outbox, now: number): Job | undefined {
    return outbox
      .candidates(this.#allowance.isShort(now))
      .find(({ lane }) => this.#opensAt(outbox, lane) <= now);
  }

  #opensAt(outbox: Outbox, lane: Lane): number {
    const leavesOne = lane === "card" && outbox.queue.hasOnlyBacklogs();
    return Math.max(
      ...[outbox, this.#overall, this.#allowance].map((limit) => limit.opensAt(lane, leavesOne)),
    );
  }

  #start(outbox: Outbox, job: Job, now: number): void {
    this.outboxes.delete(outbox.chatId);
    this.outboxes.set(outbox.chatId, outbox);
    this.#overall.record(job.lane, now);
    outbox.start(job, now, this.#allowance.begin());
  }
}
