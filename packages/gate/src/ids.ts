/** Crockford's base 32: no i, l, o or u, so an id is easy to read out and type. */
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const LENGTH = 8;
/** Odd, so that multiplying by it permutes the ids; large, so that neighbours share no letters. */
const STRIDE = 0x9e3779b97fn;

/** The id of a store's nth approval. No two serials below 2^40 share one. */
export function approvalId(serial: number): string {
  const value = BigInt.asUintN(5 * LENGTH, BigInt(serial) * STRIDE);
  const digits = value.toString(32).padStart(LENGTH, "0");
  return digits.replace(/./g, (digit) => ALPHABET.charAt(Number.parseInt(digit, 32)));
}
