import { createHmac, hash } from "node:crypto";

/** What a real proof commits to. Its values are numbers, so hex and decimal spellings agree. */
interface Statement {
  readonly rpId: string;
  readonly environment: string;
  readonly nonce: bigint;
  /** The action's hash, or the session's commitment. */
  readonly subject: bigint;
  readonly signalHash: bigint;
  readonly schema: number;
  readonly expiresAtMin: number;
  readonly nullifier: bigint;
}

/**
 * Stands in for the zero-knowledge proof: five words that only the holder of `secret` can make, and
 * that change with any part of the statement. The portal verifies by making them again.
 */
export function proofWords(secret: Uint8Array, statement: Statement): bigint[] {
  const { rpId, environment, nonce, subject, signalHash, schema, expiresAtMin, nullifier } =
    statement;
  const text = [rpId, environment, nonce, subject, signalHash, schema, expiresAtMin, nullifier];
  return [0, 1, 2, 3, 4].map((word) =>
    toField(createHmac("sha256", secret).update(`${word},${text.join()}`).digest("hex")),
  );
}

/** A value that only this person has in this context. It depends on no secret, so it outlasts a restart. */
export function personalValue(person: string, ...context: string[]): bigint {
  return toField(hash("sha256", JSON.stringify([person, ...context])));
}

export function hex(field: bigint): string {
  return field.toString(16).padStart(64, "0");
}

function toField(digest: string): bigint {
  return BigInt(`0x${digest}`) >> 8n;
}
