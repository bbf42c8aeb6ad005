import { CountersignError } from "@countersign/call";

/** One request's share of the memory for bodies. */
export interface Upload extends Disposable {
  /** @throws {CountersignError} GATE_BUSY */
  readonly growTo: (bytes: number) => void;
}

/** Counts the asks' bodies that are arriving, or waiting for their turn. */
export class Uploads {
  readonly #byHost = new Map<string, number>();
  #total = 0;

  begin(host: string, limit: number): Upload {
    let held = 0;
    const hold = (bytes: number): void => {
      const ofHost = (this.#byHost.get(host) ?? 0) + bytes - held;
      if (ofHost > 0) this.#byHost.set(host, ofHost);
      else this.#byHost.delete(host);
      this.#total += bytes - held;
      held = bytes;
    };
    return {
      growTo: (bytes) => {
        if (bytes <= held) return;
        const hostsOthers = (this.#byHost.get(host) ?? 0) - held;
        const freeAfter = limit - (this.#total - held + bytes);
        // A host's earlier uploads may take no more than stays free, which leaves room for the rest.
        if (freeAfter < hostsOthers) throw tooMany(limit);
        hold(bytes);
      },
      [Symbol.dispose]: () => hold(0),
    };
  }
}

function tooMany(limit: number): CountersignError {
  return new CountersignError(
    "GATE_BUSY",
    `Too many large asks are arriving at once. Hosts share ${limit} bytes for them (limits.upload_bytes), ` +
      "and one host gets half at most. Send fewer at a time, and repeat this call.",
  );
}
