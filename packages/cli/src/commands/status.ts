import type { Command } from "commander";
import { runChecks } from "../doctor/run-checks.ts";
import { nothingFailed, printFindings, summarize } from "../doctor/findings.ts";
import { printJson } from "../stdio.ts";

export function define(command: Command): void {
  command
    .option("--json", "print {ok, findings: [{name, state, detail}]}")
    .addHelpText(
      "after",
      "\nReads the config and the store, and asks the gate how it is. Exits with 1 if a\ncheck fails; a warning does not count.",
    )
    .action(async ({ json }: { json?: boolean }) => {
      const { findings } = await runChecks(command, false);
      const ok = nothingFailed(findings);
      process.exitCode = ok ? 0 : 1;
      if (json) return printJson({ ok, findings });
      printFindings(findings);
      console.log(
        `\n${summarize(findings)} \`countersign doctor\` also tries each login and hook.`,
      );
    });
}
