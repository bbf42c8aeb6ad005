import { formatDuration } from "@countersign/renderer-sdk";
import type { ApprovalJson } from "@countersign/server/operator";
import type { Command } from "commander";
import { ApproverApi } from "../approver-api.ts";
import { printJson, printTable, summaryOf } from "../stdio.ts";
import { stateDirOf } from "../flags.ts";

export function define(command: Command): void {
  command
    .option("--json", "print JSON, with the whole of each call")
    .action(async ({ json }: { json?: boolean }) => {
      const pending = await new ApproverApi(stateDirOf(command)).get<ApprovalJson[]>(
        "/v1/approvals",
      );
      if (json) return printJson(pending);
      const rows = pending.map((each) => [
        each.id,
        formatDuration(each.expiresAt - Date.now(), "en"),
        each.practice ? `${each.requirement} (practice)` : each.requirement,
        each.host,
        each.agent,
        summaryOf(each),
      ]);
      printTable(["ID", "LEFT", "NEEDS", "HOST", "AGENT", "CALL"], rows, "Nothing is waiting.");
    });
}
