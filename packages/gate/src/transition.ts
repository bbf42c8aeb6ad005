import type { Outcome } from "@countersign/call";
import type { Answer, ProofRequest, Refusal } from "./api.ts";
import { activeAttempt, type Approval, type Attempt, type CancelCause } from "./approval.ts";
import { Draft } from "./draft.ts";
import type { AskCommand, Circumstances, Command, Session, SessionEvent } from "./session.ts";

export interface Step {
  readonly session: Session;
  readonly events: readonly SessionEvent[];
  /** For a person's command whose approval was still pending. */
  readonly answer: Answer | undefined;
}

type CommandOf<Type> = Extract<Command, { type: Type }>;

/**
 * Every lifecycle rule, as one pure function. What is overdue ends first, whatever the command, so
 * no answer can land on an expired approval or use an expired grant, however late a timer fires.
 */
export function transition(session: Session, command: Command, world: Circumstances): Step {
  const draft = new Draft(session, world.now);
  endWhatLapsed(draft, world);
  const answer = apply(draft, command, world);
  return {
    session: { pending: draft.pending, grants: draft.grants },
    events: draft.events,
    answer,
  };
}

function endWhatLapsed(draft: Draft, world: Circumstances): void {
  const { now, policy } = world;
  for (const approval of draft.pending) {
    const prover = activeAttempt(approval)?.approver;
    if (approval.expiresAt <= now) {
      draft.end(approval, {
        state: "expired",
        at: now,
        undelivered: !world.delivered(approval.id),
      });
    } else if (prover !== undefined && !policy.approvers.includes(prover)) {
      draft.endAttempt(approval, { state: "failed", cause: `${prover} is no longer an approver.` });
    }
  }
  for (const grant of draft.grants) {
    if (grant.expiresAt <= now) {
      draft.endGrant(grant, { kind: "expired" });
    } else if (
      !policy.rules.holds(grant.scope.rule) ||
      !policy.approvers.includes(grant.approver)
    ) {
      draft.endGrant(grant, { kind: "config-changed" });
    }
  }
}

function apply(draft: Draft, command: Command, world: Circumstances): Answer | undefined {
  const cancel = (cause: CancelCause, approvals: readonly Approval[]): void => {
    for (const approval of approvals)
      draft.end(approval, { state: "cancelled", at: world.now, cause });
  };

  switch (command.type) {
    case "deny":
    case "allow":
    case "prove":
      return answerPerson(draft, command, world);
    case "ask":
      takeAsk(draft, command, world);
      break;
    case "attempt-proved":
    case "attempt-failed":
      takeReport(draft, command, world);
      break;
    case "cancel":
      cancel(
        command.cause,
        draft.pending.filter(({ id }) => id === (command.id ?? id)),
      );
      break;
    case "end-run":
      cancel(
        "run-ended",
        draft.pending.filter(({ call }) => call.run === command.run),
      );
      break;
    case "end-session":
      cancel("session-ended", draft.pending);
      for (const grant of draft.grants) draft.endGrant(grant, { kind: "session-ended" });
      break;
    case "end-grants":
      for (const grant of draft.grants) {
        if (command.id === undefined || command.id === grant.id)
          draft.endGrant(grant, command.cause);
      }
      break;
    case "tick":
      break;
  }
  return undefined;
}

function takeAsk(draft: Draft, command: AskCommand, world: Circumstances): void {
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
function awaitDelegate(draft: Draft, approval: Approval, world: Circumstances): void {
  const verifier = world.verifiers.delegate;
  if (approval.terms.requirement !== "delegate" || verifier === undefined) return;
  if (approval.attempts.length >= world.policy.limits.attempts) return;
  draft.startAttempt(approval, { verifier, decision: "allow-once", inputId: "", alsoReleases: [] });
}

function answerPerson(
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

function takeReport(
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
