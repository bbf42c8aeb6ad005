import { z } from "zod";
import { type Account, type Api, path } from "../api.ts";

const Keys = z.object({
  keys: z.record(z.string(), z.string()),
  signatures: z.record(z.string(), z.record(z.string(), z.string())).default({}),
});
const ByUser = z.record(z.string(), Keys).default({});
const Reply = z.object({
  device_keys: z.record(z.string(), ByUser).default({}),
  master_keys: ByUser,
  self_signing_keys: ByUser,
});

export interface PublishedKeys {
  readonly deviceKey: string | undefined;
  readonly hasCrossSigning: boolean;
  readonly deviceIsSigned: boolean;
}

/** What the homeserver shows others of the bot's own keys. It needs no crypto library. */
export async function publishedKeys(api: Api, account: Account): Promise<PublishedKeys> {
  const { userId, deviceId = "" } = account;
  const reply = await api.request("look up the bot's encryption keys", Reply, {
    method: "POST",
    path: path`/v3/keys/query`,
    body: { device_keys: { [userId]: [] } },
  });
  const device = reply.device_keys[userId]?.[deviceId];
  const signers = Object.keys(reply.self_signing_keys[userId]?.keys ?? {});
  return {
    deviceKey: device?.keys[`ed25519:${deviceId}`],
    hasCrossSigning: userId in reply.master_keys,
    deviceIsSigned: signers.some((signer) => device?.signatures[userId]?.[signer] !== undefined),
  };
}

export const UNSIGNED_DEVICE =
  "The bot's account has cross-signing keys that this gate does not hold, so clients may mark or " +
  "hide its encrypted cards. Set MATRIX_RECOVERY_KEY to the account's recovery key.";
