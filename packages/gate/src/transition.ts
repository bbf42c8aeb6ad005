import type { Answer } from "./api.ts";
import { activeAttempt, type Approval, type CancelCause } from "./approval.ts";
import type { Circumstances, Command, Session, SessionEvent } from "./session.ts";
import { takeAsk } from "./transition/ask.ts";
import { Draft } from "./transition/draft.ts";
import { answerPerson } from "./transition/person.ts";
import { takeReport } from "./transition/report.ts";

export interface Step {
  readonly session: Session;
  readonly events: readonly SessionEvent[];
  /** For a person's command whose approval was still pending. */
  readonly answer: Answer | undefined;
}

/**
 * Every lifecycle rule, as one pure function. What is overdue ends first, so no answer can land on
 * an expired approval or use an expired grant, however late a timer fires.
 */
export function transition(session: Session, command: Command, world: Circumstances): Step {
  const draft = new Draft(session, world.now);
  // What a dead gate left pending ended with it, however long ago that was.
  if (command.type !== "take-over") endLapsedApprovals(draft, world);
  endLapsedGrants(draft, world);
  const answer = apply(draft, command, world);
  // A proof can create trust under a rule that was edited while its card was open.
  endLapsedGrants(draft, world);
  return {
    session: { pending: draft.pending, grants: draft.grants },
    events: draft.events,
    answer,
  };
}

function endLapsedApprovals(draft: Draft, world: Circumstances): void {
  const { now, policy } = world;
  for (const approval of draft.pending) {
    const prover = activeAttempt(approval)?.approver;
    if (approval.expiresAt <= now) {
      const undelivered = !world.delivered(approval.id);
      draft.end(approval, { state: "expired", at: now, undelivered });
    } else if (prover !== undefined && !policy.approvers.includes(prover)) {
      draft.endAttempt(approval, { state: "failed", cause: `${prover} is no longer an approver.` });
    }
  }
}

function endLapsedGrants(draft: Draft, { now, policy }: Circumstances): void {
  for (const grant of draft.grants) {
    const stands =
      policy.rules.holds(grant.scope.rule) && policy.approvers.includes(grant.approver);
    if (grant.expiresAt <= now) draft.endGrant(grant, { kind: "expired" });
    else if (!stands) draft.endGrant(grant, { kind: "config-changed" });
  }
}

function apply(draft: Draft, command: Command, world: Circumstances): Answer | undefined {
  const cancel = (cause: CancelCause, only?: (approval: Approval) => boolean): void => {
    for (const approval of only ? draft.pending.filter(only) : draft.pending) {
      draft.end(approval, { state: "cancelled", at: world.now, cause });
    }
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
      cancel(command.cause, ({ id }) => id === (command.id ?? id));
      break;
    case "take-over":
      cancel("gateway-restart");
      // A grant's age is unknown once the clock has been set back, and practice is a world apart.
      for (const grant of draft.grants) {
        if (command.clockSetBack || grant.practice !== command.practice) {
          draft.endGrant(grant, { kind: "config-changed" });
        }
      }
      break;
    case "end-run":
      cancel("run-ended", ({ call }) => call.run === command.run);
      break;
    case "end-session":
      cancel("session-ended");
      for (const grant of draft.grants) draft.endGrant(grant, { kind: "session-ended" });
      break;
    case "end-grants":
      for (const grant of draft.grants) {
        if (grant.id === (command.id ?? grant.id)) draft.endGrant(grant, command.cause);
      }
      break;
    case "tick":
      break;
  }
  return undefined;
}
