import type { Rate } from "@countersign/renderer-sdk";
import PQueue from "p-queue";
import { type Lane, LANES } from "./job.ts";

/** Hands out turns no faster than a declared rate, the most urgent lane first. */
export class Pace {
  readonly #queue: PQueue | undefined;
  readonly #stopped: AbortSignal;

  constructor(rate: Rate | undefined, stopped: AbortSignal) {
    this.#queue =
      rate && new PQueue({ intervalCap: rate.count, interval: rate.perMs, strict: true });
    this.#stopped = stopped;
  }

  /** Resolves when one call may be made, or when the channel has stopped. */
  async turn(lane: Lane): Promise<void> {
    await this.#queue
      ?.add(() => {}, { priority: -LANES.indexOf(lane), signal: this.#stopped })
      .catch(() => {});
  }
}
