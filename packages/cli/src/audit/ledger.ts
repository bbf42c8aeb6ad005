import { type Checkpoint, verifyLedger } from "@countersign/audit";
import { CountersignError, messageOf } from "@countersign/call";
import type { Store } from "@countersign/gate";
import { keyFileOf, openNotary, type Setup } from "@countersign/server/operator";
import { pluralize } from "../pluralize.ts";

export function keyMissing(setup: Setup): string {
  return `The gate's key is not in ${keyFileOf(setup).path}: it is lost, or on another machine.`;
}

/**
 * Checks the ledger's log and history, against the gate's own last checkpoint and any others.
 * Resolves with just what was checked.
 * @throws {CountersignError} AUDIT_FAILED, BAD_KEY
 */
export async function checkLedger(
  setup: Setup,
  store: Store,
  others: readonly Checkpoint[] = [],
  onProgress?: (events: number) => void,
): Promise<{ readonly summary: string; readonly isSigned: boolean }> {
  const hasKey = keyFileOf(setup).exists || setup.config.audit_key_file !== undefined;
  const notary = hasKey ? await openNotary(setup, store) : undefined;
  const own = await notary?.kept();
  if (!own && !(await store.audit.hasStarted())) {
    const summary =
      "Not checked: the log begins at the gate's next start, with the history so far.";
    return { summary, isSigned: false };
  }
  const kept = [...(own ? [own] : []), ...others];
  const report = await verifyLedger(store.audit, kept, onProgress).catch(async (error: unknown) => {
    if (!own || (await store.audit.holds(own))) throw error;
    throw new CountersignError("AUDIT_FAILED", `${messageOf(error)} ${notary?.wayOn}`);
  });
  const { events, entries, pruned, prunedBefore, imported } = report;
  const signed = kept.reduce((most, { seq }) => Math.max(most, seq), 0);
  const summary = [
    `The chain of ${pluralize(events, "event")} is unbroken, and the history's ${pluralize(entries, "row")} ${entries === 1 ? "matches" : "match"} it.`,
    imported > 0 &&
      `What was imported from an older version (${pluralize(imported, "row")}) is only as true as it was then.`,
    prunedBefore !== undefined &&
      `The log says that history_days has dropped ${pruned} more, from before ${new Date(prunedBefore).toJSON()}.`,
    !hasKey && (await store.audit.keyIds()).length > 0 && keyMissing(setup),
    signed > 0
      ? `A signed checkpoint covers events 1 to ${signed}.`
      : "No signed checkpoint is here, so a log that was rewritten whole would pass too. A running gate signs one.",
  ];
  return { summary: summary.filter(Boolean).join(" "), isSigned: signed > 0 };
}
