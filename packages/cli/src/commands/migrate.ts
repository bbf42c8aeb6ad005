import { existsSync } from "node:fs";
import { CountersignError } from "@countersign/call";
import { databaseUrlOf, ledgerFileOf, moveLedger } from "@countersign/server/operator";
import type { Command } from "commander";
import { printJson } from "../stdio.ts";
import { setupOf } from "../flags.ts";

export function define(command: Command): void {
  command
    .option("--json", "print the number of rows moved, by table")
    .addHelpText("after", "\nStop the gate first, and set database_url to an empty database.")
    .action(async ({ json }: { json?: boolean }) => {
      const setup = await setupOf(command);
      const [file, url] = [ledgerFileOf(setup), databaseUrlOf(setup)];
      if (url === undefined) {
        throw new CountersignError(
          "BAD_CONFIG",
          "There is no database to move to. Set database_url in the config, or COUNTERSIGN_DATABASE_URL.",
        );
      }
      if (!existsSync(file)) {
        throw new CountersignError(
          "NO_LEDGER",
          `There is no ledger at ${file}. Name the gate's state folder with --state.`,
        );
      }
      const rows = await moveLedger(setup, url);
      if (json) return printJson({ from: file, rows });
      console.log(`Moved the ledger to PostgreSQL (history: ${rows["history"]}, tokens: ${rows["tokens"]}). Start the gate again.
${file} is no longer used. Keep it as a backup, or delete it.`);
    });
}
