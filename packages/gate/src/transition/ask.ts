import type { Outcome } from "@countersign/call";
import type { Approval } from "../approval.ts";
import type { AskCommand, Circumstances } from "../session.ts";
import type { Draft } from "./draft.ts";

/** Answers an ask at once, or opens its approval. */
export function takeAsk(draft: Draft, command: AskCommand, world: Circumstances): void {
  const { id, call, assessment, origin, run } = command;
  const answer = (outcome: Outcome, reason: string, grant?: { grantId: string }): void => {
    draft.events.push({ type: "ask-answered", call, outcome, reason, ...grant });
  };

  if (run.ended) return answer("refused", "This run has ended. Do not repeat the call in it.");
  if (run.denial !== undefined) return answer("refused", run.denial);
  if (assessment.kind !== "ask-a-person") return answer(assessment.kind, assessment.reason);

  const { terms } = assessment;
  const grant = draft.grants.find(({ scope }) => scope.key === terms.trust?.key);
  if (grant) {
    const reason = `Allowed: ${grant.approver} trusts this tool for the session.`;
    return answer("granted", reason, { grantId: grant.id });
  }
  const limit = limitReached(draft, command, world);
  if (limit) return answer("refused", `${limit} Repeat the call once some have been answered.`);

  const expiresAt = world.now + command.timeoutMs;
  const approval = { id, call, terms, origin, createdAt: world.now, expiresAt, attempts: [] };
  draft.open(approval);
  awaitDelegate(draft, approval, world);
}

function limitReached(
  draft: Draft,
  { hostLoad }: AskCommand,
  world: Circumstances,
): string | undefined {
  const { pendingPerSession, pendingPerHost, pendingBytesPerHost } = world.policy.limits;
  if (draft.pending.length >= pendingPerSession) {
    return `This session already has ${pendingPerSession} pending approvals (limits.pending_per_session).`;
  }
  if (hostLoad.count > pendingPerHost) {
    return `This host already has ${pendingPerHost} pending approvals (limits.pending_per_host).`;
  }
  if (hostLoad.bytes > pendingBytesPerHost) {
    return `This host's pending approvals would pass ${pendingBytesPerHost} bytes (limits.pending_bytes_per_host).`;
  }
  return undefined;
}

/** No person starts a delegation, so one is kept open for as long as attempts remain. */
export function awaitDelegate(draft: Draft, approval: Approval, world: Circumstances): void {
  const verifier = world.verifiers.delegate;
  if (approval.terms.requirement !== "delegate" || verifier === undefined) return;
  if (approval.attempts.length >= world.policy.limits.attempts) return;
  draft.startAttempt(approval, { verifier, decision: "allow-once", inputId: "", alsoReleases: [] });
}
