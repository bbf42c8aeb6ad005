import { createDecipheriv, createHmac, hkdfSync } from "node:crypto";
import { z } from "zod";
import { type Api, path } from "../api.ts";
import { isNotFound, unreachable } from "../errors.ts";

const BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

const Sealed = z.object({ iv: z.string(), ciphertext: z.string(), mac: z.string() });
const Secret = z.object({ encrypted: z.record(z.string(), Sealed) });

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
    const opened = Object.values(stored.encrypted).map((sealed) => unseal(sealed, key, name));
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

function unseal(sealed: z.output<typeof Sealed>, key: Buffer, name: string): string | undefined {
  const keys = Buffer.from(hkdfSync("sha256", key, Buffer.alloc(32), name, 64));
  const ciphertext = Buffer.from(sealed.ciphertext, "base64");
  const mac = createHmac("sha256", keys.subarray(32)).update(ciphertext).digest();
  if (!mac.equals(Buffer.from(sealed.mac, "base64"))) return undefined;
  const iv = Buffer.from(sealed.iv, "base64");
  return createDecipheriv("aes-256-ctr", keys.subarray(0, 32), iv).update(ciphertext).toString();
}
