import { privateKeyToAddress } from "viem/accounts";
import { concat, numberToHex, recoverMessageAddress } from "viem/utils";
import type { ProofRequest } from "./request.ts";

/** Checks the relying party's signature as World's nodes do, sharing no code with the signer. */
export async function isSignedBy(key: `0x${string}`, request: ProofRequest): Promise<boolean> {
  const raw = concat([
    "0x01",
    request.nonce,
    numberToHex(request.created_at, { size: 8 }),
    numberToHex(request.expires_at, { size: 8 }),
    request.action ?? "0x",
  ]);
  const signer = await recoverMessageAddress({
    message: { raw },
    signature: request.signature,
  }).catch(() => undefined);
  return signer === privateKeyToAddress(key);
}
