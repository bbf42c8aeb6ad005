import { formatDuration } from "@countersign/renderer-sdk";
import type { GrantJson } from "@countersign/server/operator";
import type { Command } from "commander";
import { ApproverApi } from "../approver-api.ts";
import { printJson, printTable, summaryOf } from "../stdio.ts";
import { stateDirOf } from "../flags.ts";

export function define(command: Command): void {
  command.option("--json", "print JSON").action(async ({ json }: { json?: boolean }) => {
    const grants = await new ApproverApi(stateDirOf(command)).get<GrantJson[]>("/v1/grants");
    if (json) return printJson(grants);
    const rows = grants.map((each) => [
      each.id,
      formatDuration(each.expiresAt - Date.now(), "en"),
      each.practice ? `${each.approver} (practice)` : each.approver,
      each.host,
      each.session,
      Object.keys(each.per).length > 0 ? summaryOf({ tool: each.tool, args: each.per }) : each.tool,
    ]);
    printTable(["ID", "LEFT", "BY", "HOST", "SESSION", "TOOL"], rows, "Nothing is trusted.");
  });
}
