import { randomBytes } from "node:crypto";
import { CountersignError } from "@countersign/call";
import type { AttemptHandle } from "@countersign/gate/verifier";
import { Hono } from "hono";
import { listen, type Listening } from "../listen.ts";
import { type Delegate, findDelegate, type HumanLookup, WORLD_CHAIN } from "./agentbook.ts";
import { requireHuman } from "./challenge.ts";
import { HumanPins, type PinMemory } from "./pins.ts";
import { ProtectedResource } from "./resource.ts";

/** Serves each delegation attempt's resource. It listens, on loopback, only while one is open. */
export class DelegationServer {
  readonly #delegates: readonly Delegate[];
  readonly #lookUpHuman: HumanLookup;
  readonly #pins: HumanPins;
  readonly #resources = new Map<string, ProtectedResource>();
  #listening: Promise<Listening> | undefined;
  #attempts = 0;

  constructor(delegates: readonly Delegate[], lookUpHuman: HumanLookup, memory?: PinMemory) {
    this.#delegates = delegates;
    this.#lookUpHuman = lookUpHuman;
    this.#pins = new HumanPins(memory);
  }

  /** Resolves once the attempt has ended. */
  async serve(attempt: AttemptHandle): Promise<void> {
    const path = `/approvals/${attempt.approvalId}/${randomBytes(12).toString("hex")}`;
    const listening = (this.#listening ??= listen(this.#routes(), "127.0.0.1", 0));
    this.#attempts += 1;
    try {
      const url = (await listening).origin + path;
      if (attempt.signal.aborted) return;
      const ended = new Promise((resolve) => attempt.signal.addEventListener("abort", resolve));
      const resource = new ProtectedResource({
        url,
        chainId: WORLD_CHAIN,
        statement: `Allow the call with digest ${attempt.digest}, approval ${attempt.approvalId}, once.`,
        admit: (wallet, nonce) => this.#admit(attempt, wallet, nonce),
      });
      this.#resources.set(path, resource);
      attempt.present({ kind: "wallet", resourceUrl: url });
      await ended;
    } finally {
      this.#resources.delete(path);
      this.#attempts -= 1;
      if (this.#attempts === 0) {
        this.#listening = undefined;
        await (await listening).close();
      }
    }
  }

  #routes(): Hono {
    return new Hono().all("*", async (c) => {
      const resource = this.#resources.get(c.req.path);
      if (resource) return resource.answer(c.req.raw);
      const error = "This resource was already used, or its approval has ended.";
      return c.json({ ok: false, code: "RESOURCE_GONE", error }, 404);
    });
  }

  async #admit(attempt: AttemptHandle, wallet: string, nonce: string): Promise<object> {
    // An unlisted signer leaves the attempt open, so no local process can use up its retries.
    const delegate = findDelegate(this.#delegates, wallet);
    if (!delegate) {
      throw new CountersignError(
        "WALLET_NOT_LISTED",
        "The signing wallet is not one of this gate's delegates. Sign with a listed wallet's key.",
      );
    }
    try {
      const humanId = await requireHuman(wallet, this.#lookUpHuman, attempt.signal);
      await this.#pins.admit(delegate, humanId);
    } catch (error) {
      if (attempt.signal.aborted) throw tooLate();
      if (error instanceof CountersignError) await attempt.failed(error.message);
      throw error;
    }
    const result = await attempt.proved({ kind: "delegate", spends: [`agentkit-nonce:${nonce}`] });
    if (result !== "allowed") throw tooLate();
    return { approvalId: attempt.approvalId, digest: attempt.digest };
  }
}

function tooLate(): CountersignError {
  return new CountersignError(
    "NOT_ALLOWED",
    "The signature is good, but the gate did not allow the call: its approval or this attempt has ended.",
  );
}
