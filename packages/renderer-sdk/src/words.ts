import type { AllowDecision } from "@countersign/call";

/** Ours, and OpenClaw's own spellings. */
export const DECISION_WORDS: ReadonlyMap<string, AllowDecision | "deny"> = new Map([
  ["allow-once", "allow-once"],
  ["allowonce", "allow-once"],
  ["allow", "allow-once"],
  ["once", "allow-once"],
  ["allow-always", "allow-always"],
  ["allowalways", "allow-always"],
  ["always", "allow-always"],
  ["deny", "deny"],
  ["reject", "deny"],
  ["block", "deny"],
]);

/** A word as the grammar knows it, whatever a phone's keyboard did to its case, width or dashes. */
export function keyword(word: string): string {
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/\p{Cf}/gu, "")
    .replaceAll(/[\p{Pd}\u2212_]+/gu, "-")
    .replace(/[.,。:]$/, "");
}
