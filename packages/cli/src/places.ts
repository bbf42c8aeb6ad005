import { resolve } from "node:path";
import { defaultStateDir } from "@countersign/client";
import type { Setup } from "@countersign/server/operator";
import type { Command } from "commander";

type Places = { config?: string; state?: string };

export function stateOf(command: Command): string {
  return resolve(command.optsWithGlobals<Places>().state ?? defaultStateDir());
}

/** @throws {CountersignError} BAD_CONFIG */
export async function setupOf(command: Command): Promise<Setup> {
  const { loadSetup } = await import("@countersign/server/operator");
  return loadSetup({ config: command.optsWithGlobals<Places>().config, state: stateOf(command) });
}
