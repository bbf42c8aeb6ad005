import { ALLOWING_OUTCOMES, BLOCKING_OUTCOMES } from "@countersign/call";
import { EFFECTS } from "@countersign/effects";
import type { Decided } from "@countersign/gate";
import { Counter, Gauge, Histogram, Registry } from "@prometheus-io/client";
import { droppedLogLines } from "./log.ts";

const OUTCOMES = [...ALLOWING_OUTCOMES, ...BLOCKING_OUTCOMES];
/** A rule decides in milliseconds, and a person in seconds or minutes. */
const DECISION_BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.5, 2, 5, 15, 30, 60, 120, 300, 900, 3600];
const DELAY_BUCKETS = [0.002, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
const DELAY_SAMPLE_MS = 100;

/** How things stand at one scrape. A gate that is not active has no calls and no channels. */
export interface Snapshot {
  readonly active: boolean;
  readonly storeFailing: boolean;
  readonly pending: number;
  readonly queueDepth: number;
  readonly channels: readonly { id: string; up: boolean; queueDepth: number }[];
}

/**
 * One gate's figures for Prometheus, in a registry of its own. A label's value is an outcome, an
 * effect or a channel's id, so no agent can put text in one, or add a series.
 */
export class Metrics implements Disposable {
  readonly #registry = new Registry();
  readonly #asks = new Counter({
    ...this.#named("asks_total", "Asks that have had their verdict."),
    labelNames: ["outcome"],
  });
  readonly #effects = new Counter({
    ...this.#named("ask_effects_total", "Asks that have had their verdict, once for each effect."),
    labelNames: ["outcome", "effect"],
  });
  readonly #decision = new Histogram({
    ...this.#named("decision_duration_seconds", "Time from an ask to its verdict."),
    labelNames: ["outcome"],
    buckets: DECISION_BUCKETS,
  });
  readonly #pending = new Gauge(this.#named("pending_calls", "Calls that wait for a person."));
  readonly #queueDepth = new Gauge(
    this.#named("queue_depth", "Asks and answers that wait for their turn in the gate."),
  );
  readonly #channelUp = new Gauge({
    ...this.#named("channel_up", "1 while a card would arrive on the channel."),
    labelNames: ["channel"],
  });
  readonly #channelQueueDepth = new Gauge({
    ...this.#named("channel_queue_depth", "Messages, edits and reactions that wait to be sent."),
    labelNames: ["channel"],
  });
  readonly #active = new Gauge(this.#named("active", "1 on the active gate, 0 on a standby."));
  readonly #storeFailing = new Gauge(
    this.#named("store_failing", "1 while the ledger cannot be read or written."),
  );
  readonly #droppedLines = new Counter(
    this.#named("log_lines_dropped_total", "Lines lost while the log could not be written."),
  );
  readonly #delay = new Histogram({
    ...this.#named("event_loop_delay_seconds", "How late a timer fires, ten times a second."),
    buckets: DELAY_BUCKETS,
  });
  #sampling: NodeJS.Timeout | undefined;

  constructor() {
    // `rate` misses the first event of a series that did not exist before it.
    for (const outcome of OUTCOMES) {
      this.#asks.inc({ outcome }, 0);
      this.#decision.zero({ outcome });
      for (const effect of EFFECTS) this.#effects.inc({ outcome, effect }, 0);
    }
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  count({ verdict: { outcome }, effects, seconds }: Decided): void {
    this.#asks.inc({ outcome });
    this.#decision.observe({ outcome }, seconds);
    for (const effect of effects) this.#effects.inc({ outcome, effect });
  }

  render(now: Snapshot): Promise<string> {
    // Only from the first scrape on, so that an idle gate which nobody watches is left to sleep.
    this.#sampling ??= this.#sampleDelay();
    this.#active.set(Number(now.active));
    this.#storeFailing.set(Number(now.storeFailing));
    this.#pending.set(now.pending);
    this.#queueDepth.set(now.queueDepth);
    this.#channelUp.reset();
    this.#channelQueueDepth.reset();
    for (const { id: channel, up, queueDepth } of now.channels) {
      this.#channelUp.set({ channel }, Number(up));
      this.#channelQueueDepth.set({ channel }, queueDepth);
    }
    this.#droppedLines.reset();
    this.#droppedLines.inc(droppedLogLines());
    return this.#registry.metrics();
  }

  [Symbol.dispose](): void {
    clearInterval(this.#sampling);
  }

  /** The library's own gauges are reset by each scrape, so with two scrapers one would miss a stall. */
  #sampleDelay(): NodeJS.Timeout {
    let last = performance.now();
    return setInterval(() => {
      const now = performance.now();
      this.#delay.observe(Math.max(now - last - DELAY_SAMPLE_MS, 0) / 1000);
      last = now;
    }, DELAY_SAMPLE_MS).unref();
  }

  #named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `countersign_${name}`, help, registers: [this.#registry] };
  }
}
