import { createHash } from "node:crypto";
import { CountersignError } from "@countersign/call";
import type { VerifierMemory } from "@countersign/gate/verifier";
import type { Delegate } from "./settings.ts";

export type PinReader = Pick<VerifierMemory, "get">;
export type PinMemory = Pick<VerifierMemory, "get" | "change">;

/**
 * Any verified human can register any wallet over its last entry. So each wallet is pinned to one
 * human: the listed one, or else the first that was seen. Both are stored only as hashes.
 */
export class HumanPins {
  readonly #memory: PinMemory;
  #last: Promise<unknown> = Promise.resolve();

  constructor(memory: PinMemory = inProcess()) {
    this.#memory = memory;
  }

  /** @throws {CountersignError} WRONG_HUMAN, STORE_UNAVAILABLE */
  admit(delegate: Delegate, humanId: bigint): Promise<void> {
    // One at a time, or two humans could each be the first.
    const turn = this.#last.then(() => this.#admit(delegate, humanId));
    this.#last = turn.catch(() => {});
    return turn;
  }

  async #admit({ wallet, humanId: listed }: Delegate, humanId: bigint): Promise<void> {
    if (listed !== undefined && BigInt(listed) !== humanId) {
      throw new CountersignError(
        "WRONG_HUMAN",
        "AgentBook names another human for the signing wallet than its listed human_id. Someone may have registered over it: register it again.",
      );
    }
    const pin = await comparePin(this.#memory, wallet, humanId).catch(unavailable);
    if (pin === "same") return;
    if (pin === "other" && listed === undefined) {
      throw new CountersignError(
        "WRONG_HUMAN",
        "AgentBook names another human for the signing wallet than the one it is pinned to. Someone may have registered over it: register it again. To accept the new human, list the human_id that `agentkit status` prints, and restart the gate.",
      );
    }
    const human = listed === undefined ? "the first human seen for it" : "its listed human";
    await this.#memory
      .change(keyOf(wallet), pinOf(wallet, humanId), `A delegate's wallet was pinned to ${human}`)
      .catch(unavailable);
  }
}

/** Whether the wallet is pinned to nobody yet, to this human, or to another. */
export async function comparePin(
  memory: PinReader,
  wallet: string,
  humanId: bigint,
): Promise<"none" | "same" | "other"> {
  const stored = await memory.get(keyOf(wallet));
  if (stored === undefined) return "none";
  return stored === pinOf(wallet, humanId) ? "same" : "other";
}

function keyOf(wallet: string): string {
  return `pin:${hash(wallet)}`;
}

function pinOf(wallet: string, humanId: bigint): string {
  return hash(`${wallet}:${humanId}`);
}

function hash(text: string): string {
  return createHash("sha256").update(text.toLowerCase()).digest("hex");
}

function unavailable(): never {
  throw new CountersignError(
    "STORE_UNAVAILABLE",
    "The wallet's pinned human could not be read or stored. Check the gate's store, and sign again.",
  );
}

function inProcess(): PinMemory {
  const pins = new Map<string, string | undefined>();
  return { get: async (key) => pins.get(key), change: async (key, pin) => void pins.set(key, pin) };
}
