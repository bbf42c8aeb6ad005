import type { Command } from "commander";
import type { CommandContext } from "./command-context.ts";
import { define as audit } from "./commands/audit.ts";
import { define as enroll } from "./commands/enroll.ts";
import { define as explain } from "./commands/explain.ts";
import { define as history } from "./commands/history.ts";
import { define as replay } from "./commands/replay.ts";
import { definePausing } from "./pausing.ts";

export { agentkitGate } from "./agentkit-gate.ts";
export { GateApi, givenApproverToken } from "./approver-api.ts";
export { pauseFinding } from "./pausing.ts";

/** Adds our commands to the command line of a host that has a gate inside. */
export function attachGateCommands(parent: Command, context: CommandContext): void {
  const add = (name: string, summary: string): Command => parent.command(name).description(summary);
  enroll(add("enroll", "bind an approver to their own passkey or World ID"), context);
  audit(add("audit", "export and verify the audit log"), context);
  history(add("history", "list past calls and their outcomes"), context);
  explain(add("explain", "show which rule decides a call, and why"), context);
  replay(add("replay", "count the cards that past calls would raise"), context);
  definePausing(add("pause", "block every call, of all agents or one session"), "pause", context);
  definePausing(add("resume", "end a pause"), "resume", context);
}
