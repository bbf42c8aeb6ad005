import { CountersignError } from "@countersign/call";
import { type Finding, warning } from "@countersign/call/setup";
import { isWithin, type Pause } from "@countersign/gate";
import { reveal } from "@countersign/renderer-sdk";
import type { ApprovalJson } from "@countersign/server/operator";
import type { Command } from "commander";
import { ownContext } from "./command-context.ts";
import { approvalId } from "./flags.ts";

/** A pause, as a line of `program status`. */
export function pauseFinding({ id, by, afterDenials }: Pause, program: string): Finding {
  const whose = id === undefined ? "all agents" : `the agent of approval ${id}`;
  const who = afterDenials ? "Denials in a row" : by;
  return warning("Pause", `${who} paused ${whose}. \`${program} resume\` ends that.`);
}

/** `pause` and `resume`, which differ only in what must be true afterwards. */
export function definePausing(
  command: Command,
  verb: "pause" | "resume",
  context = ownContext(command),
): void {
  command
    .argument("[id]", "an approval, for its session alone", approvalId, "all")
    .action(async (id: string) => {
      const api = await context.api();
      const call = id === "all" ? undefined : await api.get<ApprovalJson>(`/v1/approvals/${id}`);
      const replies = await api.say(`/agentkit ${verb} ${id}`);
      const said = reveal(replies.map(({ text }) => text).join("\n"));

      // Replies are for people. The status comes from what the gate recorded.
      const pauses = await api.get<Pause[]>("/v1/pauses");
      const worked =
        verb === "pause"
          ? pauses.some((pause) => !pause.afterDenials && isWithin(call ?? {}, pause))
          : !pauses.some((pause) => !call || isWithin(call, pause));
      if (!worked)
        throw new CountersignError(verb === "pause" ? "NOT_PAUSED" : "NOT_RESUMED", said);
      console.log(said);
    });
}
