import { CountersignError } from "@countersign/call";
import type { Adapter, Health } from "@countersign/renderer-sdk";
import type { ChannelOptions } from "./delivery/channel.ts";
import type { CommandOptions } from "./input/commands.ts";
import { Link } from "./link.ts";

export interface RelayOptions extends ChannelOptions, Pick<CommandOptions, "simulateScan"> {
  readonly adapters: readonly Adapter[];
}

/** Keeps every chat's cards equal to the gate's state, and turns input into gate commands. */
export class Relay {
  readonly #links: readonly Link[];
  #stopped: Promise<unknown> | undefined;

  private constructor(options: RelayOptions) {
    const health = (): Record<string, Health> => this.health();
    this.#links = options.adapters.map((adapter) => new Link(adapter, { ...options, health }));
  }

  /**
   * Starts the adapters, and closes whatever an earlier gate left in their chats. It waits for no
   * platform: an adapter that cannot start shows as down in `health()`.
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
    const starts = await Promise.allSettled(relay.#links.map((link) => link.start()));
    const failure = starts.find((start) => start.status === "rejected");
    if (!failure) return relay;
    await relay.stop();
    throw failure.reason;
  }

  health(): Record<string, Health> {
    return Object.fromEntries(this.#links.map(({ id, health }) => [id, health]));
  }

  /** Call it after the approvers or an adapter's chats have changed. */
  refresh(): void {
    for (const link of this.#links) link.refresh();
  }

  /**
   * Call it once the gate has cancelled what was pending, and before its store closes. Closing
   * edits get about three seconds.
   */
  async stop(): Promise<void> {
    await (this.#stopped ??= Promise.all(this.#links.map((link) => link.stop())));
  }
}
