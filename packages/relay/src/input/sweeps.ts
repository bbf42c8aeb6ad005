import type { Intent } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import { Places } from "../delivery/places.ts";

const REMEMBERED = 200;

/** Any other command names its target, so doing it twice changes nothing. */
export function isSweep({ kind }: Intent): boolean {
  return kind === "deny-all" || kind === "revoke-all";
}

/** The inputs that denied or revoked everything, stored so that a replay spares what is newer. */
export class Sweeps {
  readonly #channel: Channel;
  readonly #stored: Places<{ readonly inputId: string; readonly at: number }>;
  /** Oldest first. */
  readonly #done = new Set<string>();

  constructor(channel: Channel) {
    this.#channel = channel;
    this.#stored = new Places(channel, "sweeps");
  }

  async restore(): Promise<void> {
    const sweeps = await this.#stored.load();
    for (const { inputId } of sweeps.toSorted((a, b) => a.at - b.at)) this.#done.add(inputId);
  }

  has(inputId: string): boolean {
    return this.#done.has(inputId);
  }

  /** Call it after the sweep: a crash in between may repeat a revocation, but never lose one. */
  add(inputId: string): Promise<void> {
    this.#done.add(inputId);
    this.#stored.save(inputId, { inputId, at: this.#channel.gate.now() });
    for (const oldest of [...this.#done].slice(0, -REMEMBERED)) {
      this.#done.delete(oldest);
      this.#stored.save(oldest, undefined);
    }
    return this.flush();
  }

  flush(): Promise<void> {
    return this.#stored.flush();
  }
}
