import { CountersignError } from "@countersign/call";
import type { RpContext } from "@worldcoin/idkit-core";
import { signRequest } from "@worldcoin/idkit-core/signing";
import type { OwnKey } from "./settings.ts";

/** The relying party's leave to ask for one proof. */
export interface SignedRequest {
  readonly appId: string;
  readonly context: RpContext;
}

/** Without an action, the signature is for a session. */
export function signWithKey(
  key: OwnKey,
  action: string | undefined,
  ttlSeconds: number,
): SignedRequest {
  try {
    const { nonce, sig, createdAt, expiresAt } = signRequest({
      signingKeyHex: key.signingKey,
      ttl: ttlSeconds,
      ...(action !== undefined && { action }),
    });
    return {
      appId: key.appId,
      context: {
        rp_id: key.rpId,
        nonce,
        created_at: createdAt,
        expires_at: expiresAt,
        signature: sig,
      },
    };
  } catch {
    throw new CountersignError(
      "SIGNING_KEY_INVALID",
      "The World signing key is not a valid key. Set WORLD_SIGNING_KEY to the 64 hex digits from the World Developer Portal.",
    );
  }
}
