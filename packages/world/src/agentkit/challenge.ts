import { randomBytes } from "node:crypto";
import { z } from "zod";

export const HEADER_NAME = "agentkit";
/** AgentKit's own verifier refuses an older message. */
export const CHALLENGE_LIFE_MS = 300_000;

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
export const SignedChallenge = ChallengeInfo.extend({
  address: z.templateLiteral(["0x", z.string().regex(/^[0-9a-fA-F]{40}$/)]),
  chainId: ChainId,
  type: z.string(),
  signature: z.templateLiteral(["0x", z.string().regex(/^[0-9a-fA-F]+$/)]),
});
export type SignedChallenge = z.infer<typeof SignedChallenge>;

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
export function textToSign(info: ChallengeInfo, address: string, chainId: string): string {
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
