import { randomBytes } from "node:crypto";

/** Crockford's base 32: no i, l, o or u, so an id is easy to read out and type. */
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const LENGTH = 8;

/** Random, so that an agent cannot guess an id and draw a card of its own for it. */
export function approvalId(): string {
  return Array.from(randomBytes(LENGTH), (byte) => ALPHABET.charAt(byte % 32)).join("");
}
