// AgentKit's challenge, and the signed header that answers it. This file loads viem.
import { randomBytes } from "node:crypto";
import { CountersignError, tryParseJson } from "@countersign/call";
import type { LocalAccount } from "viem/accounts";
import { getAddress, recoverMessageAddress } from "viem/utils";
import { z } from "zod";
import type { HumanLookup } from "./agentbook.ts";

export const HEADER_NAME = "agentkit";
/** AgentKit's own verifier refuses an older message. */
const CHALLENGE_LIFE_MS = 300_000;

// A line break in a field could forge the lines after it in the signed text.
const Line = z.string().regex(/^\P{Cc}*$/u);
const Time = z.iso.datetime({ offset: true });

/** What a wallet is asked to sign. */
export const ChallengeInfo = z.object({
  domain: Line,
  uri: Line,
  version: z.literal("1"),
  nonce: Line,
  issuedAt: Time,
  statement: Line.optional(),
  expirationTime: Time.optional(),
  notBefore: Time.optional(),
  requestId: Line.optional(),
  resources: z.array(Line).optional(),
});
export type ChallengeInfo = z.infer<typeof ChallengeInfo>;

export const ChainId = z.string().regex(/^eip155:[1-9]\d{0,14}$/);

/** The `agentkit` header, once decoded. */
const SignedChallenge = ChallengeInfo.extend({
  address: z.templateLiteral(["0x", z.string().regex(/^[0-9a-fA-F]{40}$/)]),
  chainId: ChainId,
  type: z.string(),
  signature: z.templateLiteral(["0x", z.string().regex(/^[0-9a-fA-F]+$/)]),
});
type SignedChallenge = z.infer<typeof SignedChallenge>;

export function newChallenge(resourceUrl: string, statement: string): ChallengeInfo {
  const now = Date.now();
  return {
    domain: new URL(resourceUrl).hostname,
    uri: resourceUrl,
    version: "1",
    nonce: randomBytes(16).toString("hex"),
    issuedAt: new Date(now).toISOString(),
    expirationTime: new Date(now + CHALLENGE_LIFE_MS).toISOString(),
    statement,
    resources: [resourceUrl],
  };
}

/** A challenge as AgentKit's x402 extension. Only a plain key's signature can be checked offline. */
export function asExtension(info: ChallengeInfo, chainId: string): object {
  return {
    info,
    supportedChains: [{ chainId, type: "eip191" }],
    schema: z.toJSONSchema(SignedChallenge, { io: "input" }),
  };
}

/** Whether the challenge is for this very resource. AgentKit's own check ignores the path. */
export function isFor(info: ChallengeInfo, resource: URL): boolean {
  const named = URL.parse(info.uri);
  return (
    named?.origin === resource.origin &&
    named.pathname === resource.pathname &&
    (named.search === "" || named.search === resource.search) &&
    [resource.hostname, resource.host].includes(info.domain)
  );
}

/**
 * The EIP-4361 text that is signed. viem's `createSiweMessage` takes times as dates and respells
 * them, which would break the signature on a challenge from a server that omits milliseconds.
 */
function textToSign(info: ChallengeInfo, address: string, chainId: string): string {
  const optional = (label: string, value: string | undefined): string[] =>
    value ? [`${label}${value}`] : [];
  return [
    `${info.domain} wants you to sign in with your Ethereum account:`,
    address,
    "",
    ...optional("", info.statement),
    "",
    `URI: ${info.uri}`,
    `Version: ${info.version}`,
    `Chain ID: ${chainId.replace("eip155:", "")}`,
    `Nonce: ${info.nonce}`,
    `Issued At: ${info.issuedAt}`,
    ...optional("Expiration Time: ", info.expirationTime),
    ...optional("Not Before: ", info.notBefore),
    ...optional("Request ID: ", info.requestId),
    ...(info.resources ? ["Resources:", ...info.resources.map((uri) => `- ${uri}`)] : []),
  ].join("\n");
}

export async function signChallenge(
  info: ChallengeInfo,
  chainId: string,
  wallet: LocalAccount,
): Promise<string> {
  const { address } = wallet;
  const signature = await wallet.signMessage({ message: textToSign(info, address, chainId) });
  const signed: SignedChallenge = { ...info, address, chainId, type: "eip191", signature };
  return Buffer.from(JSON.stringify(signed)).toString("base64");
}

/** Decodes only: nothing in the result is to be believed yet. */
export function decodeHeader(header: string): SignedChallenge {
  const parsed = SignedChallenge.safeParse(tryParseJson(Buffer.from(header, "base64").toString()));
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path[0];
  throw new CountersignError(
    "INVALID_HEADER",
    `The agentkit header ${field ? `has no valid ${String(field)}` : "is not base64 JSON"}. Sign the resource's challenge with an Ethereum key.`,
  );
}

/**
 * Returns the wallet that signed `challenge` for this resource. The signer is recovered offline,
 * since an RPC service that judged signatures could lie.
 * @param challenge What the resource issued, where that is known; otherwise the header's own copy.
 * @throws {CountersignError} INVALID_MESSAGE, INVALID_SIGNATURE
 */
export async function verifySigner(
  signed: SignedChallenge,
  challenge: ChallengeInfo,
  expected: { readonly resourceUrl: string; readonly chainId: string },
): Promise<string> {
  const problem = findProblem(signed, challenge, expected);
  if (problem) {
    throw new CountersignError(
      "INVALID_MESSAGE",
      `The header ${problem}. Fetch a new challenge from the resource, and sign that.`,
    );
  }
  const wallet = getAddress(signed.address);
  const message = textToSign(challenge, wallet, expected.chainId);
  const { signature } = signed;
  const signer = await recoverMessageAddress({ message, signature }).catch(() => undefined);
  if (signer === wallet) return wallet;
  throw new CountersignError(
    "INVALID_SIGNATURE",
    "The signature is not that wallet's, for this challenge. Sign the challenge unchanged, with the wallet's own key; a contract wallet cannot sign here.",
  );
}

/** @throws {CountersignError} NOT_HUMAN_BACKED, AGENTBOOK_OUTAGE */
export async function requireHuman(
  wallet: string,
  lookUpHuman: HumanLookup,
  signal?: AbortSignal,
): Promise<bigint> {
  const humanId = await lookUpHuman(wallet, signal);
  if (humanId !== undefined) return humanId;
  throw new CountersignError(
    "NOT_HUMAN_BACKED",
    "No human has registered the signing wallet in AgentBook. Register it with `agentkit register`.",
  );
}

function findProblem(
  signed: SignedChallenge,
  { issuedAt, expirationTime, notBefore }: ChallengeInfo,
  expected: { readonly resourceUrl: string; readonly chainId: string },
): string | undefined {
  const now = Date.now();
  if (!isFor(signed, new URL(expected.resourceUrl))) return "was signed for another resource";
  if (signed.chainId !== expected.chainId) return `is for another chain than ${expected.chainId}`;
  if (Date.parse(issuedAt) > now || Date.parse(notBefore ?? issuedAt) > now) {
    return "is not valid yet";
  }
  const stated = expirationTime === undefined ? Infinity : Date.parse(expirationTime);
  if (now >= Math.min(stated, Date.parse(issuedAt) + CHALLENGE_LIFE_MS)) return "has expired";
  return undefined;
}
