import { type Ask, CountersignError, isJsonObject } from "@countersign/call";
import type { Command } from "commander";
import { readJsonInput, toJson } from "../stdio.ts";
import { stateDirOf } from "../flags.ts";
import { askAndWait, BLOCKED_STATUS } from "../ask-and-wait.ts";

const EXAMPLE = `echo '{"tool":"deploy","args":{"to":"production"}}' | countersign ask`;

export function define(command: Command): void {
  command
    .option("--practice", "accept a verdict from a practice gate")
    .option("--json", "print JSON, as it does anyway")
    .action(async ({ practice }: { practice?: boolean }) => {
      const given = await readJsonInput(undefined, EXAMPLE);
      if (!isJsonObject(given))
        throw new CountersignError("BAD_ASK", `An ask is one JSON object. Try: ${EXAMPLE}`);
      // The gate checks each field, and its refusal names the one at fault.
      const call = { ...given, ...(practice && { practice }) } as unknown as Ask;
      const verdict = await askAndWait(call, stateDirOf(command));
      process.exitCode = verdict.allowed ? 0 : BLOCKED_STATUS;
      console.log(toJson(verdict));
    });
}
