import type { Json } from "@countersign/call";

/** Small asks count for just their size: their number has a limit of its own. */
const UNCOUNTED_BYTES = 4096;
const BYTES_PER_VALUE = 32;
/** One of these makes its whole string take two bytes a character. */
const WIDE = /[\u0100-\uffff]/;
/** A card spells each of these out. */
const UNSEEN = /[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]--[ \t\n]]/gv;
const BYTES_PER_UNSEEN = 12;

/**
 * What a pending ask counts for against its host's limit: its size, or more where wide text, tiny
 * values or unseen characters take several times that in memory.
 */
export function weightOf(bytes: number, shown: Json): number {
  return Math.max(bytes, overheadOf(shown) - UNCOUNTED_BYTES);
}

function overheadOf(value: Json): number {
  if (typeof value === "string") {
    const wide = WIDE.test(value) ? 2 * value.length : 0;
    return BYTES_PER_VALUE + wide + BYTES_PER_UNSEEN * (value.match(UNSEEN)?.length ?? 0);
  }
  const members: Json[] = typeof value === "object" && value !== null ? Object.values(value) : [];
  return members.reduce((sum: number, member) => sum + overheadOf(member), BYTES_PER_VALUE);
}
