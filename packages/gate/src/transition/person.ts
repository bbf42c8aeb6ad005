import type { Answer, ProofRequest, Refusal } from "../api.ts";
import { activeAttempt, type Approval, type Attempt } from "../approval.ts";
import type { Circumstances, CommandOf } from "../session.ts";
import type { Draft } from "./draft.ts";

/** A Deny, a tap or a request for a proof. Has no answer where the approval is not pending. */
export function answerPerson(
  draft: Draft,
  command: CommandOf<"deny" | "allow" | "prove">,
  world: Circumstances,
): Answer | undefined {
  const approval = draft.find(command.id);
  if (!approval) return undefined;
  const { approver } = command;
  const { requirement, decisions, approvers } = approval.terms;
  const refuse = (why: Refusal): Answer => ({ kind: "refused", approval, why });

  if (!world.policy.approvers.includes(approver)) return refuse("not-permitted");
  if (command.type === "deny") {
    const ending = {
      state: "denied",
      at: world.now,
      by: approver,
      reason: command.reason,
    } as const;
    return { kind: "settled", approval: draft.end(approval, ending) };
  }
  if (approvers && !approvers.includes(approver)) return refuse("not-permitted");

  if (command.type === "allow") {
    if (requirement !== "tap") return refuse("needs-proof");
    if (!decisions.includes(command.decision)) return refuse("decision-not-offered");
    const confirmations = [{ kind: "tap", approver }] as const;
    const ending = {
      state: "allowed",
      at: world.now,
      outcome: command.decision,
      confirmations,
    } as const;
    return { kind: "settled", approval: draft.end(approval, ending) };
  }

  const verifier = world.verifiers.person;
  if (requirement === "tap" || requirement === "delegate" || verifier === undefined) {
    return refuse("takes-no-proof");
  }
  if (!decisions.includes(command.decision)) return refuse("decision-not-offered");
  const meaning = meaningOf(command, approval);
  if (meaning === "stale") return refuse("stale");
  if (meaning !== "new") return { kind: "reused", approval, attempt: meaning };
  if (approval.attempts.length >= world.policy.limits.attempts) return refuse("too-many-attempts");

  const { decision, inputId } = command;
  const alsoReleases = decision === "allow-always" ? sameTrust(draft, approval) : [];
  const started = draft.startAttempt(approval, {
    verifier,
    approver,
    decision,
    inputId,
    alsoReleases,
  });
  return { kind: "started", ...started };
}

/** Whether an input asks for a new attempt, repeats the active one, or belongs to the past. */
function meaningOf(request: ProofRequest, approval: Approval): Attempt | "new" | "stale" {
  const { trigger } = request;
  const active = activeAttempt(approval);
  const same =
    active?.approver === request.approver && active.decision === request.decision
      ? active
      : undefined;

  const redelivered = approval.attempts.find(({ inputId }) => inputId === request.inputId);
  if (redelivered) return redelivered === same ? same : "stale";
  switch (trigger.kind) {
    case "typed":
      return "new";
    case "reaction":
      return same ?? "new";
    case "button":
      if (trigger.drawnAfter === approval.attempts.length) return "new";
      return same?.number === trigger.drawnAfter + 1 ? same : "stale";
  }
}

function sameTrust(draft: Draft, { id, terms }: Approval): string[] {
  return draft.pending
    .filter((other) => other.id !== id && other.terms.trust?.key === terms.trust?.key)
    .map((other) => other.id);
}
