import { activeAttempt } from "../approval.ts";
import type { Circumstances, CommandOf } from "../session.ts";
import { awaitDelegate } from "./ask.ts";
import type { Draft } from "./draft.ts";

/** A verifier's result. It counts only for the attempt that is active. */
export function takeReport(
  draft: Draft,
  report: CommandOf<"attempt-proved" | "attempt-failed">,
  world: Circumstances,
): void {
  const approval = draft.find(report.id);
  const attempt = approval && activeAttempt(approval);
  if (!approval || attempt?.number !== report.attempt) return;

  if (report.type === "attempt-failed" || report.spentBefore) {
    const cause = report.type === "attempt-failed" ? report.cause : "That proof was used before.";
    const failed = draft.endAttempt(approval, { state: "failed", cause });
    if (!("final" in report)) awaitDelegate(draft, failed, world);
    return;
  }

  const { approver, decision, verifier } = attempt;
  const confirmations = [{ kind: report.kind, verifier, approver }];
  const allowed = { state: "allowed", at: world.now, confirmations } as const;
  const { id, call, terms } = approval;
  const { host, agent, session, requester, tool, practice } = call;
  draft.events.push({ type: "proof-spent", hashes: report.hashes });

  if (
    decision === "allow-once" ||
    !terms.trust ||
    session === undefined ||
    approver === undefined
  ) {
    draft.end(approval, { ...allowed, outcome: "allow-once" }, "proved");
    return;
  }
  draft.createGrant({
    id,
    host,
    agent,
    session,
    requester,
    tool,
    practice,
    approver,
    scope: terms.trust,
    createdAt: world.now,
    expiresAt: world.now + Math.round(terms.trust.minutes * 60_000),
  });
  draft.end(approval, { ...allowed, outcome: "allow-always", grantId: id }, "proved");
  for (const other of draft.pending) {
    if (attempt.alsoReleases.includes(other.id)) {
      draft.end(other, { ...allowed, outcome: "granted", grantId: id });
    }
  }
}
