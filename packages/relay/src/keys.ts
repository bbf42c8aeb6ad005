import { hash } from "node:crypto";

type Part = string | number | boolean | undefined;

/** One map key from several ids, which may hold any character. */
export function keyOf(...parts: Part[]): string {
  return JSON.stringify(parts);
}

/** A short name for a value, safe in a URL, and the same after a restart. */
export function hashOf(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 32);
}
