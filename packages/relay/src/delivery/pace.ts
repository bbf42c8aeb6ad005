import type { Rate } from "@countersign/renderer-sdk";
import PQueue from "p-queue";
import { type Lane, LANES } from "./job.ts";

/** Without it, a burst of cards could spend a minute's allowance and keep a QR code waiting. */
const RESERVED_SHARE = 1 / 4;

/** Hands out turns no faster than a declared rate, the most urgent lane first. */
export class Pace {
  readonly #all: PQueue | undefined;
  readonly #unreserved: PQueue | undefined;
  readonly #stopped: AbortSignal;

  constructor(rate: Rate | undefined, stopped: AbortSignal) {
    this.#stopped = stopped;
    if (!rate) return;
    const limitTo = (intervalCap: number): PQueue =>
      new PQueue({ intervalCap, interval: rate.perMs, strict: true });
    const reserved = Math.floor(rate.count * RESERVED_SHARE);
    this.#all = limitTo(rate.count);
    this.#unreserved = reserved > 0 ? limitTo(rate.count - reserved) : undefined;
  }

  /** Resolves when one call may be made, or when the channel has stopped. */
  turn(lane: Lane): Promise<void> {
    return this.#wait(this.#all, lane);
  }

  /** Resolves when a call that can wait may take a turn, and still leave the reserve. */
  spareTurn(lane: Lane): Promise<void> {
    return this.#wait(this.#unreserved, lane);
  }

  async #wait(queue: PQueue | undefined, lane: Lane): Promise<void> {
    const options = { priority: -LANES.indexOf(lane), signal: this.#stopped };
    await queue?.add(() => {}, options).catch(() => {});
  }
}
