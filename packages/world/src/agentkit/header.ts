import { CountersignError, tryParseJson } from "@countersign/call";
import type { LocalAccount } from "viem/accounts";
import { getAddress, recoverMessageAddress } from "viem/utils";
import {
  CHALLENGE_LIFE_MS,
  isFor,
  SignedChallenge,
  textToSign,
  type ChallengeInfo,
} from "./challenge.ts";
import type { HumanLookup } from "./settings.ts";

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
