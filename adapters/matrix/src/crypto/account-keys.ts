// The bot's keys as the homeserver holds them. `checkMatrix` reads them, so this loads no WASM.
import { createDecipheriv, createHmac, hkdfSync } from "node:crypto";
import { z } from "zod";
import { type Account, type Api, path } from "../api.ts";
import { isNotFound, unreachable } from "../errors.ts";

const Keys = z.object({
  keys: z.record(z.string(), z.string()),
  signatures: z.record(z.string(), z.record(z.string(), z.string())).default({}),
});
const ByUser = z.record(z.string(), Keys).default({});
const KeysReply = z.object({
  device_keys: z.record(z.string(), ByUser).default({}),
  master_keys: ByUser,
  self_signing_keys: ByUser,
});

interface PublishedKeys {
  readonly deviceKey: string | undefined;
  readonly hasCrossSigning: boolean;
  readonly deviceIsSigned: boolean;
}

/** What the homeserver shows others of the bot's own keys. */
export async function publishedKeys(api: Api, account: Account): Promise<PublishedKeys> {
  const { userId, deviceId = "" } = account;
  const reply = await api.request("look up the bot's encryption keys", KeysReply, {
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

const BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

const EncryptedSecret = z.object({ iv: z.string(), ciphertext: z.string(), mac: z.string() });
const Secret = z.object({ encrypted: z.record(z.string(), EncryptedSecret) });

/** Private keys, in base64. */
export type SigningKeys = readonly [master: string, selfSigning: string, userSigning: string];

/** Reads the account's cross-signing keys from its secret storage (m.secret_storage.v1). */
export async function recoverSigningKeys(
  api: Api,
  userId: string,
  recoveryKey: string,
): Promise<SigningKeys> {
  const key = decodeRecoveryKey(recoveryKey);
  const read = async (name: string): Promise<string> => {
    const stored = await api
      .request("read the bot's secret storage", Secret, {
        method: "GET",
        path: path`/v3/user/${userId}/account_data/${name}`,
      })
      .catch((error: unknown) => {
        if (isNotFound(error)) return { encrypted: {} };
        throw error;
      });
    const opened = Object.values(stored.encrypted).map((encrypted) =>
      decryptSecret(encrypted, key, name),
    );
    const secret = opened.find((each) => each !== undefined);
    if (secret !== undefined) return secret;
    throw unreachable(
      `MATRIX_RECOVERY_KEY does not open the secret storage of ${userId}. ` +
        "Use that account's current recovery key.",
    );
  };
  return [
    await read("m.cross_signing.master"),
    await read("m.cross_signing.self_signing"),
    await read("m.cross_signing.user_signing"),
  ];
}

/** Base58 of 0x8B 0x01, the key, and a parity byte. Clients show it in groups of four. */
function decodeRecoveryKey(typed: string): Buffer {
  const digits = Array.from(typed.replace(/\s/g, ""), (digit) => BASE58.indexOf(digit));
  const number = digits.reduce((sum, digit) => sum * 58n + BigInt(digit), 0n);
  const bytes = Buffer.from(number.toString(16), "hex");
  const parity = bytes.reduce((sum, byte) => sum ^ byte, 0);
  if (digits.includes(-1) || bytes.length !== 35 || bytes.readUInt16BE() !== 0x8b01 || parity) {
    throw unreachable(
      "MATRIX_RECOVERY_KEY is mistyped. A recovery key has 48 letters and digits, and starts with Es.",
    );
  }
  return bytes.subarray(2, 34);
}

function decryptSecret(
  encrypted: z.output<typeof EncryptedSecret>,
  key: Buffer,
  name: string,
): string | undefined {
  const keys = Buffer.from(hkdfSync("sha256", key, Buffer.alloc(32), name, 64));
  const ciphertext = Buffer.from(encrypted.ciphertext, "base64");
  const mac = createHmac("sha256", keys.subarray(32)).update(ciphertext).digest();
  if (!mac.equals(Buffer.from(encrypted.mac, "base64"))) return undefined;
  const iv = Buffer.from(encrypted.iv, "base64");
  return createDecipheriv("aes-256-ctr", keys.subarray(0, 32), iv).update(ciphertext).toString();
}
