// Delegates' wallets, and AgentBook: the contract that says which human registered a wallet.
import { CountersignError, isJsonObject } from "@countersign/call";
import { assertSafeUrl, postJson } from "../http.ts";

export const WORLD_CHAIN = "eip155:480";
export const ADDRESS = /^0x[0-9a-f]{40}$/i;

/** A wallet whose signature allows a `delegate` call. */
export interface Delegate {
  readonly wallet: string;
  /** Whose registration counts. Default: that of the first human seen for the wallet. */
  readonly humanId?: string | undefined;
}

/** Where to ask who registered a wallet. Each part defaults to that of the network. */
export interface AgentBookSettings {
  /** Default: World Chain. */
  readonly network?: string | undefined;
  readonly rpcUrl?: string | undefined;
  readonly contractAddress?: string | undefined;
}

/**
 * The human id that registered a wallet, or `undefined` when none did.
 * @throws {CountersignError} AGENTBOOK_OUTAGE
 */
export type HumanLookup = (wallet: string, signal?: AbortSignal) => Promise<bigint | undefined>;

export function findDelegate(delegates: readonly Delegate[], wallet: string): Delegate | undefined {
  return delegates.find((delegate) => delegate.wallet.toLowerCase() === wallet.toLowerCase());
}

export function formatHumanId(humanId: bigint): string {
  return `0x${humanId.toString(16)}`;
}

const DEPLOYMENTS = new Map(
  Object.entries({
    [WORLD_CHAIN]: {
      rpcUrl: "https://worldchain-mainnet.g.alchemy.com/public",
      contractAddress: "0xA23aB2712eA7BBa896930544C7d6636a96b944dA",
    },
    "eip155:8453": {
      rpcUrl: "https://mainnet.base.org",
      contractAddress: "0xE1D1D3526A6FAa37eb36bD10B933C1b77f4561a4",
    },
    "eip155:84532": {
      rpcUrl: "https://sepolia.base.org",
      contractAddress: "0xA23aB2712eA7BBa896930544C7d6636a96b944dA",
    },
  }),
);

/** The selector of `lookupHuman(address)`. */
const LOOKUP_HUMAN = "0x451a02f4";
const TIMEOUT_MS = 10_000;

/** Reads AgentBook on the chain that the settings name, never on one that a header picks. */
export function agentBook(settings: AgentBookSettings = {}): HumanLookup {
  assertSafeUrl("agentbook.rpc_url", settings.rpcUrl);
  const known = DEPLOYMENTS.get(settings.network ?? WORLD_CHAIN);
  const rpcUrl = settings.rpcUrl ?? known?.rpcUrl;
  const to = settings.contractAddress ?? known?.contractAddress;
  if (!rpcUrl || !to) {
    throw new CountersignError(
      "AGENTBOOK_UNKNOWN",
      `No AgentBook is known on ${settings.network}. Give its RPC URL and its contract address.`,
    );
  }
  return async (wallet, stop) => {
    const data = LOOKUP_HUMAN + wallet.slice(2).toLowerCase().padStart(64, "0");
    const call = { jsonrpc: "2.0", id: 1, method: "eth_call", params: [{ to, data }, "latest"] };
    const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stop ? [stop] : [])]);
    const { status, body } = await postJson(rpcUrl, call, { signal }).catch(() => {
      throw outage("its RPC service did not answer");
    });
    if (status !== 200) throw outage(`its RPC service answered HTTP ${status}`);
    const result = isJsonObject(body) ? body.result : undefined;
    if (result === "0x") throw outage("the RPC service's chain has no contract at its address");
    if (typeof result !== "string" || !/^0x[0-9a-f]{64}$/i.test(result)) {
      throw outage("its RPC service answered with an error");
    }
    return BigInt(result) || undefined;
  };
}

// The URL stays out of the message, because RPC URLs often hold an API key.
function outage(cause: string): CountersignError {
  return new CountersignError(
    "AGENTBOOK_OUTAGE",
    `AgentBook is unavailable: ${cause}. This outage says nothing about the wallet. Try again, or check the AgentBook RPC URL.`,
  );
}
