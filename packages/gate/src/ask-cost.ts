// What a waiting ask costs in memory, for `pending_bytes_per_host`.
import type { Json } from "@countersign/call";
import type { CallRecord, Terms } from "./approval.ts";

/** Small asks count for just their size: their number has a limit of its own. */
const UNCOUNTED_BYTES = 4096;
const BYTES_PER_VALUE = 32;
/** One of these makes its whole string take two bytes a character. */
const WIDE = /[\u0100-\uffff]/;
/** A card spells each of these out. */
const INVISIBLE = /[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]--[ \t\n]]/gv;
const BYTES_PER_INVISIBLE = 12;

/** The ask's size, or more where wide text, tiny values or invisible characters take more in memory. */
export function bytesWhileWaiting(askBytes: number, call: CallRecord, { trust }: Terms): number {
  const shapes = trust?.shapes?.map(({ key, text, folder = "" }) => [key, text, folder]) ?? [];
  const kept = [call.args, call.reason ?? "", call.links ?? null, shapes];
  return Math.max(askBytes, overheadOf(kept) - UNCOUNTED_BYTES);
}

function overheadOf(value: Json): number {
  if (typeof value === "string") {
    const wide = WIDE.test(value) ? 2 * value.length : 0;
    return BYTES_PER_VALUE + wide + BYTES_PER_INVISIBLE * (value.match(INVISIBLE)?.length ?? 0);
  }
  const members: Json[] = typeof value === "object" && value !== null ? Object.values(value) : [];
  return members.reduce((sum: number, member) => sum + overheadOf(member), BYTES_PER_VALUE);
}
