import { generateKeyPairSync, randomBytes } from "node:crypto";
import {
  chownSync,
  linkSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { CountersignError, messageOf } from "@countersign/call";
import type { PublicKey } from "@countersign/receipts";
import { ALGORITHM, keysIn, TYPES } from "@countersign/receipts/signed";
import {
  calculateJwkThumbprint,
  type CryptoKey,
  importJWK,
  type JWK,
  type JWTPayload,
  SignJWT,
} from "jose";

export interface Keys {
  /** The one that signs comes first. The others signed before it, and have no private half left. */
  readonly publicKeys: readonly [PublicKey & { kid: string }, ...PublicKey[]];
  readonly sign: (kind: keyof typeof TYPES, claims: JWTPayload) => Promise<string>;
}

/** The gate's signing key, as a JWK set in a file of its own. Whoever copies the ledger gets no key. */
export class KeyFile {
  readonly path: string;
  #read: { readonly version: string; readonly keys: Promise<Keys> } | undefined;

  constructor(path: string) {
    this.path = path;
  }

  get exists(): boolean {
    return statSync(this.path, { throwIfNoEntry: false }) !== undefined;
  }

  /**
   * As the file is now, so that a rotation by another process counts at once.
   * @throws {CountersignError} BAD_KEY
   */
  async keys(): Promise<Keys> {
    try {
      const { ino, ctimeMs, size } = statSync(this.path);
      const version = `${ino} ${ctimeMs} ${size}`;
      if (this.#read?.version !== version)
        this.#read = { version, keys: parse(readFileSync(this.path)) };
      return await this.#read.keys;
    } catch (error) {
      // Only the system's own words: a parser's would quote the key.
      const why = (error as NodeJS.ErrnoException).syscall
        ? messageOf(error)
        : "it is damaged, or has no private key";
      throw new CountersignError(
        "BAD_KEY",
        `The gate's key in ${this.path} cannot be read: ${why}. Restore it from a backup.`,
      );
    }
  }

  /** Makes the first key. Of two processes that race, one's file stands. */
  async createIfMissing(): Promise<void> {
    if (this.exists) return;
    await this.#save(this.path, [], (temporary) => {
      try {
        linkSync(temporary, this.path);
      } catch (error) {
        if (!this.exists) throw error;
      }
    });
  }

  /** Makes a new key, and keeps only the public half of the old one. */
  async rotate(): Promise<void> {
    const { publicKeys } = await this.keys();
    // A link stays a link, since other gates may read the file that it leads to.
    const file = realpathSync(this.path);
    const { uid, gid } = statSync(file);
    await this.#save(file, publicKeys, (temporary) => {
      // Under sudo, the new file must still be one that the gate can read.
      if (statSync(temporary).uid !== uid) chownSync(temporary, uid, gid);
      renameSync(temporary, file);
    });
  }

  async #save(
    file: string,
    older: readonly PublicKey[],
    publish: (temporary: string) => void,
  ): Promise<void> {
    const key = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" }) as JWK;
    const keys = [{ ...key, kid: await calculateJwkThumbprint(key) }, ...older];
    const temporary = `${file}.${randomBytes(6).toString("hex")}`;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, `${JSON.stringify({ keys }, undefined, 2)}\n`, {
      mode: 0o600,
      flush: true,
    });
    try {
      publish(temporary);
    } finally {
      rmSync(temporary, { force: true });
    }
  }
}

async function parse(bytes: Uint8Array): Promise<Keys> {
  const stored = keysIn(JSON.parse(new TextDecoder().decode(bytes))) as JWK[];
  if (!stored[0]?.d) throw new Error("No private key.");
  const privateKey = (await importJWK(stored[0], ALGORITHM)) as CryptoKey;
  const publicKeys = (await Promise.all(stored.map(publicHalf))) as unknown as Keys["publicKeys"];
  const [{ kid }] = publicKeys;
  return {
    publicKeys,
    sign: (kind, claims) =>
      new SignJWT(claims)
        .setIssuedAt()
        .setProtectedHeader({ alg: ALGORITHM, typ: TYPES[kind], kid })
        .sign(privateKey),
  };
}

/** In one spelling, with its thumbprint for a name. */
export async function publicHalf({
  x = "",
}: {
  readonly x?: string;
}): Promise<PublicKey & { kid: string }> {
  const key = { kty: "OKP", crv: "Ed25519", x };
  return { ...key, kid: await calculateJwkThumbprint(key) };
}
