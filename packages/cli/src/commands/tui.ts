import { runTui } from "@countersign/tui";
import { qrForTerminal } from "@countersign/world/qr";
import type { Command } from "commander";
import { ApproverApi } from "../approver-api.ts";
import { stateOf } from "../places.ts";

export function define(command: Command): void {
  command.action(() => runTui(new ApproverApi(stateOf(command)), qrForTerminal));
}
