import { messageOf } from "@countersign/call";
import type { KeyValueStore } from "@countersign/gate";
import { backoffMs } from "@countersign/renderer-sdk/transport";
import PQueue from "p-queue";
import type { Channel, StorePurpose } from "./channel.ts";

/** Records written to the store in the background, so the next gate can finish what this one began. */
export class PersistedMap<Value extends object> {
  readonly #channel: Channel;
  readonly #store: KeyValueStore;
  /** Writes go one at a time, so that a removal never overtakes the write before it. */
  readonly #writes = new PQueue({ concurrency: 1 });
  /** The latest value of each key that the store does not have yet. */
  readonly #unsaved = new Map<string, Value | undefined>();
  #retry: NodeJS.Timeout | undefined;
  #failedRounds = 0;

  constructor(channel: Channel, purpose: StorePurpose) {
    this.#channel = channel;
    this.#store = channel.keyValueStore(purpose);
  }

  async load(): Promise<Value[]> {
    return (await this.#store.entries()).map(([, json]) => JSON.parse(json) as Value);
  }

  /** Returns at once, and retries a failed write later. `undefined` removes the key. */
  save(key: string, value: Value | undefined): void {
    this.#unsaved.set(key, value);
    void this.#writes.add(() => this.#write(key));
  }

  /** Resolves once everything unsaved has had one more try. */
  flush(): Promise<void> {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    for (const key of this.#unsaved.keys()) void this.#writes.add(() => this.#write(key));
    return this.#writes.onIdle();
  }

  async #write(key: string): Promise<void> {
    if (!this.#unsaved.has(key) || this.#channel.stopped) return;
    const value = this.#unsaved.get(key);
    try {
      await this.#store.set(key, value && JSON.stringify(value));
      if (this.#unsaved.get(key) === value) this.#unsaved.delete(key);
      this.#failedRounds = 0;
    } catch (error) {
      if (this.#retry) return;
      this.#channel.log.warn({}, `Could not store where a message went: ${messageOf(error)}`);
      this.#retry = setTimeout(() => void this.flush(), backoffMs(++this.#failedRounds)).unref();
    }
  }
}
