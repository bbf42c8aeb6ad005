import { messageOf } from "@countersign/call";
import type { Log, Shelf } from "@countersign/gate";
import PQueue from "p-queue";

/** Where messages went, kept so that the next gate can finish what this one began. */
export class Places<Place extends object> {
  readonly #shelf: Shelf;
  readonly #log: Log;
  /** One at a time, so that a removal never overtakes the write before it. */
  readonly #writes = new PQueue({ concurrency: 1 });

  constructor(shelf: Shelf, log: Log) {
    this.#shelf = shelf;
    this.#log = log;
  }

  async load(): Promise<Place[]> {
    return (await this.#shelf.entries()).map(([, value]) => JSON.parse(value) as Place);
  }

  /** A failure costs only the healing after a restart, so it does not hold up delivery. */
  save(key: string, place: Place | undefined): void {
    this.#writes
      .add(() => this.#shelf.set(key, place && JSON.stringify(place)))
      .catch((error: unknown) => {
        this.#log.warn({}, `Could not store where a message went: ${messageOf(error)}`);
      });
  }

  flush(): Promise<void> {
    return this.#writes.onIdle();
  }
}
