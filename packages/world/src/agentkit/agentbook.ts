import { CountersignError, isJsonObject } from "@countersign/call";
import { assertSafeUrl, postJson } from "../http.ts";
import { WORLD_CHAIN, type AgentBookSettings, type HumanLookup } from "./settings.ts";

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
