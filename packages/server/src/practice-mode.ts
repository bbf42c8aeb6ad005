import { existsSync } from "node:fs";
import { join } from "node:path";
import { CountersignError } from "@countersign/call";
import type { Setup } from "./setup.ts";
import { STATE_FILES } from "./state-folder.ts";
import { withStore } from "./store.ts";

/**
 * Whether a gate started on this setup practises. A lost config must not turn a real gate into one.
 * @throws {CountersignError} NO_CONFIG
 */
export async function isPractice(setup: Setup, asked: boolean): Promise<boolean> {
  if (asked || setup.file !== undefined) return asked;
  const marked = existsSync(join(setup.state, STATE_FILES.wasReal));
  if (!marked && !(await withStore(setup, (store) => store.wasReal()))) return true;
  throw new CountersignError(
    "NO_CONFIG",
    `There is no countersign.toml here, and a real gate has used ${setup.state}. Name its config with --config, or add --practice.`,
  );
}
