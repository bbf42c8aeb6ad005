import { createHash } from "node:crypto";
import { CountersignError, messageOf } from "@countersign/call";
import type { Finding } from "@countersign/call/setup";
import type { VerifierMemory } from "@countersign/gate/verifier";
import { type Delegate, formatHumanId, type HumanLookup } from "./agentbook.ts";

export type PinReader = Pick<VerifierMemory, "get">;
export type PinMemory = Pick<VerifierMemory, "get" | "change">;

/**
 * Any verified human can register any wallet over its last entry. So each wallet is pinned to one
 * human: the listed one, or else the first that was seen. Both are stored only as hashes.
 */
export class HumanPins {
  readonly #memory: PinMemory;
  #last: Promise<unknown> = Promise.resolve();

  constructor(memory: PinMemory = inProcessMemory()) {
    this.#memory = memory;
  }

  /** @throws {CountersignError} WRONG_HUMAN, STORE_UNAVAILABLE */
  admit(delegate: Delegate, humanId: bigint): Promise<void> {
    // Checks run one at a time, or two humans could each be the first.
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
    const pin = await comparePin(this.#memory, wallet, humanId).catch(storeUnavailable);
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
      .catch(storeUnavailable);
  }
}

/** Whether the wallet is pinned to nobody yet, to this human, or to another. */
async function comparePin(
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

function storeUnavailable(): never {
  throw new CountersignError(
    "STORE_UNAVAILABLE",
    "The wallet's pinned human could not be read or stored. Check the gate's store, and sign again.",
  );
}

function inProcessMemory(): PinMemory {
  const pins = new Map<string, string | undefined>();
  return { get: async (key) => pins.get(key), change: async (key, pin) => void pins.set(key, pin) };
}

/** Says, for each listed wallet, whether its signature would be accepted now, and how safely. */
export function checkDelegates(
  delegates: readonly Delegate[],
  lookUpHuman: HumanLookup,
  pins: PinReader | undefined,
): Promise<Finding[]> {
  return Promise.all(
    delegates.map(async (delegate) => ({
      name: `Delegate ${delegate.wallet}`,
      ...(await checkDelegate(delegate, lookUpHuman, pins).catch((error) =>
        failed(messageOf(error)),
      )),
    })),
  );
}

async function checkDelegate(
  { wallet, humanId: listed }: Delegate,
  lookUpHuman: HumanLookup,
  pins: PinReader | undefined,
): Promise<Omit<Finding, "name">> {
  const humanId = await lookUpHuman(wallet);
  if (humanId === undefined) {
    return failed("No human has registered it in AgentBook. Run `agentkit register`.");
  }
  const found = formatHumanId(humanId);
  const fix = "Someone may have registered over it: run `agentkit register`.";
  if (listed !== undefined) {
    return BigInt(listed) === humanId
      ? { state: "ok", detail: "Registered by the listed human." }
      : failed(`AgentBook names another human, ${found}, than human_id. ${fix}`);
  }
  const accept = `Add the human_id if that registration is yours: human_id = "${found}".`;
  switch (pins ? await comparePin(pins, wallet, humanId) : "none") {
    case "same":
      return { state: "ok", detail: `Registered by the human that it is pinned to, ${found}.` };
    case "other":
      return failed(`AgentBook names another human than the one it is pinned to. ${fix} ${accept}`);
    case "none": {
      const detail = `Its first signature pins it to whoever has registered it by then. ${accept}`;
      return { state: "warning", detail };
    }
  }
}

function failed(detail: string): Omit<Finding, "name"> {
  return { state: "failed", detail };
}
