import { CountersignError, isLoopback } from "@countersign/call";
import {
  ADDRESS,
  agentBook,
  formatHumanId,
  type HumanLookup,
  WORLD_CHAIN,
} from "../agentkit/agentbook.ts";
import { ChainId, decodeHeader, requireHuman, verifySigner } from "../agentkit/challenge.ts";
import { startTrialServer } from "../agentkit/resource.ts";
import { isSafeUrl } from "../http.ts";
import type { AgentkitSetup, Report } from "./host.ts";
import { badOption, readFileOption, readUrl } from "./input.ts";

interface AgentBookOptions {
  readonly agentbookRpcUrl?: string;
  readonly agentbookContractAddress?: string;
  readonly localTrustVerifiedSigner?: boolean;
}

interface ServerOptions extends AgentBookOptions {
  readonly host: string;
  readonly port?: string;
  readonly resourcePath: string;
  readonly network: string;
  readonly statement: string;
}

const OUTCOMES: Readonly<Record<string, string>> = {
  INVALID_HEADER: "invalid-header",
  INVALID_MESSAGE: "invalid-message",
  INVALID_SIGNATURE: "invalid-signature",
  NOT_HUMAN_BACKED: "not-human-backed",
  AGENTBOOK_OUTAGE: "agent-book-error",
};

const NOT_ASKED = "AgentBook is not asked, so this shows nothing about a human.";

export async function verifyHeader(
  setup: AgentkitSetup,
  options: AgentBookOptions & { resource: string; header?: string; headerFile?: string },
): Promise<Report> {
  const resourceUrl = readUrl("--resource", options.resource).href;
  const header =
    options.headerFile === undefined
      ? options.header?.trim()
      : await readFileOption("--header-file", options.headerFile);
  if (!header) throw badOption("--header or --header-file", "is needed. Give the base64 header.");
  const { mode, lookUpHuman } = chooseAgentBook(setup, options, WORLD_CHAIN);
  try {
    const signed = decodeHeader(header.replace(/^agentkit:/i, ""));
    const address = await verifySigner(signed, signed, { resourceUrl, chainId: signed.chainId });
    const humanId = formatHumanId(await requireHuman(address, lookUpHuman));
    const asked = mode === "agentbook";
    return {
      ok: true,
      json: { outcome: "verified", resourceUrl, mode, address, ...(asked && { humanId }) },
      lines: [
        `verified: ${address} signed it for this resource.`,
        asked ? `AgentBook names its human as ${humanId}.` : NOT_ASKED,
        "Only the resource that issued its nonce can tell whether it was used before.",
      ],
    };
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    const outcome = OUTCOMES[error.code];
    const json = { outcome, resourceUrl, mode, error: error.message };
    return { ok: false, json, lines: [`${outcome}: ${error.message}`] };
  }
}

/** Reports once it listens. The server then keeps the process alive until it is interrupted. */
export async function verifierServer(
  setup: AgentkitSetup,
  options: ServerOptions,
): Promise<Report> {
  const { host, port = "0", network, statement } = options;
  if (!isLoopback(host)) throw badOption("--host", "must be loopback, as 127.0.0.1 is.");
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535) {
    throw badOption("--port", "must be a number from 0 to 65535.");
  }
  if (!ChainId.safeParse(network).success)
    throw badOption("--network", `must be like ${WORLD_CHAIN}.`);
  if (/\p{Cc}/u.test(statement)) throw badOption("--statement", "must be one line.");

  const book = chooseAgentBook(setup, options, network);
  const { origin, resourceUrl } = await startTrialServer({
    ...options,
    ...book,
    port: Number(port),
  });
  return {
    ok: true,
    json: { origin, protectedResourceUrl: resourceUrl, network, mode: book.mode },
    lines: [
      `Protecting ${resourceUrl} on ${network}. Stop with Ctrl-C.`,
      ...(book.mode === "agentbook" ? [] : [NOT_ASKED]),
      `Try it with: agentkit verifier-request --server ${origin}`,
    ],
  };
}

function chooseAgentBook(
  setup: AgentkitSetup,
  options: AgentBookOptions,
  network: string,
): { mode: "agentbook" | "local-trust-verified-signer"; lookUpHuman: HumanLookup } {
  if (options.localTrustVerifiedSigner) {
    return { mode: "local-trust-verified-signer", lookUpHuman: async (wallet) => BigInt(wallet) };
  }
  const configured = network === WORLD_CHAIN ? setup.agentBook : undefined;
  const rpcUrl = options.agentbookRpcUrl ?? configured?.rpcUrl;
  const contractAddress = options.agentbookContractAddress ?? configured?.contractAddress;
  if (rpcUrl !== undefined && !isSafeUrl(rpcUrl)) {
    throw badOption("--agentbook-rpc-url", "must be HTTPS, or HTTP on loopback.");
  }
  if (contractAddress !== undefined && !ADDRESS.test(contractAddress)) {
    throw badOption("--agentbook-contract-address", "must be 0x and 40 hex digits.");
  }
  return { mode: "agentbook", lookUpHuman: agentBook({ network, rpcUrl, contractAddress }) };
}
