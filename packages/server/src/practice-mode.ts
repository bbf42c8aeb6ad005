import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CountersignError } from "@countersign/call";
import type { Setup } from "./setup.ts";
import { withStore } from "./store.ts";

/** Says that the folder has been real, even where the ledger is in PostgreSQL. */
const REAL_MARK = "has-been-real";

export function markReal({ state }: Setup): void {
  const mark = join(state, REAL_MARK);
  if (!existsSync(mark)) writeFileSync(mark, "");
}

/**
 * Whether a gate started on this setup practises. A lost config must not turn a real gate into one.
 * @throws {CountersignError} NO_CONFIG
 */
export async function isPractice(setup: Setup, asked: boolean): Promise<boolean> {
  if (asked || setup.file !== undefined) return asked;
  const marked = existsSync(join(setup.state, REAL_MARK));
  if (!marked && !(await withStore(setup, (store) => store.wasReal()))) return true;
  throw new CountersignError(
    "NO_CONFIG",
    `There is no countersign.toml here, and a real gate has used ${setup.state}. Name its config with --config, or add --practice.`,
  );
}
