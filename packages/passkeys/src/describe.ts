// The call as the gate holds it, for the page. Nothing here has passed through a chat.
import type { RunningGate } from "@countersign/gate/definition";
import type { AttemptHandle } from "@countersign/gate/verifier";
import { drawWithoutStalling, viewOf } from "@countersign/relay";
import { wording } from "@countersign/renderer-sdk";
import type { Sheet } from "./ceremony.ts";
import { WORDS } from "./wording.ts";

/** Nothing, once the approval has ended. */
export async function describeAttempt(
  { approvalId, decision, approver = "", alsoReleases = [] }: AttemptHandle,
  gate: RunningGate,
): Promise<Pick<Sheet, "heading" | "blocks" | "terms" | "button"> | undefined> {
  const { locale } = gate;
  const approval = gate.findPending(approvalId);
  if (!approval) return undefined;
  const words = WORDS[locale].approve;
  const { challenge } = wording(locale).cards;
  const blocks = await drawWithoutStalling("page", viewOf(approval), { decision, locale });
  for (const other of alsoReleases.flatMap((id) => gate.findPending(id) ?? [])) {
    blocks.push(
      { kind: "line", spans: [{ kind: "strong", text: challenge.alsoReleases }] },
      ...(await drawWithoutStalling("page", viewOf(other), { decision: "allow-once", locale })),
    );
  }
  return {
    heading: words.heading(approver),
    blocks,
    terms: [
      approval.terms.confirmations ? challenge.oneOfSeveral : challenge.allows[decision],
      words.toDeny,
    ],
    button: decision === "allow-once" ? words.button : words.trustButton,
  };
}
