import { backUpLedger, keyFileOf } from "@countersign/server/operator";
import type { Command } from "commander";
import { setupOf } from "../flags.ts";

export function define(command: Command): void {
  command
    .argument("<file>", "a new file, which only you will be able to read")
    .addHelpText(
      "after",
      "\nSafe while the gate runs. To restore, stop the gate, and copy the file over ledger.sqlite in its state folder.",
    )
    .action(async (file: string) => {
      const setup = await setupOf(command);
      await backUpLedger(setup, file);
      console.log(`Copied the ledger to ${file}. It holds the history and the channels' keys, so keep it private.
Your config, its secrets and ${keyFileOf(setup).path} are not in it.`);
    });
}
