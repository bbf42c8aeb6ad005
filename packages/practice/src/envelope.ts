import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { z } from "zod";

const TAG_BYTES = 16;

/** What the bridge carries and cannot read: AES-256-GCM, with the tag after the text. */
export const Envelope = z.object({ iv: z.string(), payload: z.string() });
export type Envelope = z.infer<typeof Envelope>;

export function seal(key: Uint8Array, message: unknown): Envelope {
  const iv = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", key, iv);
  const parts = [cipher.update(JSON.stringify(message)), cipher.final(), cipher.getAuthTag()];
  return { iv: iv.toString("base64"), payload: Buffer.concat(parts).toString("base64") };
}

/** Throws unless the key is the one that sealed it. */
export function unseal(key: Uint8Array, envelope: Envelope): unknown {
  const payload = Buffer.from(envelope.payload, "base64");
  const decipher = createDecipheriv("aes-256-gcm", key, Buffer.from(envelope.iv, "base64"));
  decipher.setAuthTag(payload.subarray(-TAG_BYTES));
  const text = Buffer.concat([decipher.update(payload.subarray(0, -TAG_BYTES)), decipher.final()]);
  return JSON.parse(text.toString());
}
