import type { Command } from "commander";
import { examine } from "../doctor/examine.ts";
import { isWell, printFindings, tally } from "../doctor/print.ts";
import { printJson } from "../output.ts";

export function define(command: Command): void {
  command
    .option("--json", "print {ok, findings: [{name, state, detail}]}")
    .addHelpText(
      "after",
      "\nReads the config and the store, and asks the gate how it is. Exits with 1 if a\ncheck fails; a warning does not count.",
    )
    .action(async ({ json }: { json?: boolean }) => {
      const { findings } = await examine(command, false);
      const ok = isWell(findings);
      process.exitCode = ok ? 0 : 1;
      if (json) return printJson({ ok, findings });
      printFindings(findings);
      console.log(`\n${tally(findings)} \`countersign doctor\` also tries each login and hook.`);
    });
}
