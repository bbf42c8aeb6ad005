import { randomBytes, randomInt } from "node:crypto";

export type SessionId = `session_${string}`;

/** Whose proof is wanted. */
export type Purpose =
  | { readonly kind: "any-human"; readonly action: string }
  | { readonly kind: "new-session" }
  | { readonly kind: "same-session"; readonly sessionId: SessionId; readonly rpId: string };

/** World refuses a person's second proof of an action, so every attempt has its own. */
export function anyHuman(): Purpose {
  return { kind: "any-human", action: `countersign-${randomBytes(12).toString("hex")}` };
}

/** Shown both beside the QR and on the phone, so that the person can match the two. */
export function matchingCode(): string {
  return String(randomInt(1000, 10_000));
}

/** A name from outside, cut down so that it cannot pose as the rest of the phone's sentence. */
export function plainName(name: string): string {
  const plain = name.replaceAll(/[^\p{L}\p{N}_.:/-]/gu, "_");
  const characters = Array.from(plain);
  return characters.length > 48 ? `${characters.slice(0, 48).join("")}…` : plain;
}
