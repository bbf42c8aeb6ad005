// Every lifecycle rule, in the order that a call meets them: its ask, a person's answer, a proof,
// and then all that can end an approval or a grant from outside.
import type { AllowDecision } from "@countersign/call";
import type { Answer, ProofRequest, Refusal } from "./api.ts";
import {
  activeAttempt,
  activeAttempts,
  type AllowedEnding,
  type Approval,
  type Attempt,
  attemptsOf,
  type CountedYes,
  isHeld,
} from "./approval.ts";
import {
  type Cover,
  findCover,
  grantedBy,
  grantTrust,
  reachOf,
  waitingOnTrust,
  whyLapsed,
} from "./grants.ts";
import { isWithin, type Pause } from "./pauses.ts";
import { type Assessment, delegateOf, isStricter, satisfies } from "./policy.ts";
import type { Yes } from "./release.ts";
import {
  type AskCommand,
  type Command,
  type CommandOf,
  type EchoPass,
  type Session,
  SessionDraft,
  type SessionEvent,
  sessionKeyOf,
  type TransitionContext,
} from "./session.ts";
import { standingOf, takesAnyHuman } from "./standing.ts";
import {
  type Conclusion,
  conclusionOf,
  namesOf,
  refusalByPause,
  unenrolledNote,
  whyGranted,
} from "./verdict.ts";

/** How long a yes waits for the repeat of a parked call. */
const HOLD_MS = 120_000;
/** A host sends its second report of a call at once. */
const ECHO_MS = 60_000;
/** How long a denied call is refused, where no run says that the agent's turn is over. */
const DENIAL_MS = 60_000;
/** How long `pause_after_denials` lasts. */
const DENIAL_PAUSE_MS = 600_000;

export interface Step {
  readonly session: Session;
  readonly events: readonly SessionEvent[];
  /** For a person's yes whose approval was still open to it. */
  readonly answer: Answer | undefined;
}

/**
 * A pure function. What is overdue ends first, so no answer can land on an expired approval or use
 * an expired grant, however late a timer fires.
 */
export function transition(session: Session, command: Command, context: TransitionContext): Step {
  const draft = new SessionDraft(session, context.now);
  endLapsedTrust(draft, context);
  // What a dead gate left pending ended with it, however long ago that was.
  if (command.type !== "take-over") endLapsedApprovals(draft, context);
  const answer = dispatch(draft, command, context);
  // The command can leave trust lapsed too, as a proof does whose rule was edited meanwhile.
  endLapsedTrust(draft, context);
  const { approvals, grants, echoes, events } = draft;
  return { session: { approvals, grants, echoes }, events, answer };
}

function dispatch(
  draft: SessionDraft,
  command: Command,
  context: TransitionContext,
): Answer | undefined {
  switch (command.type) {
    case "ask":
      takeAsk(draft, command, context);
      break;
    case "deny":
      for (const id of command.ids) takeDeny(draft, id, command, context);
      break;
    case "allow":
    case "prove":
      return takeYes(draft, command, context);
    case "attempt-proved":
    case "attempt-failed":
      takeReport(draft, command, context);
      break;
    case "cancel":
      for (const approval of draft.approvals) {
        if (approval.id === (command.id ?? approval.id)) draft.cancel(approval, command.cause);
      }
      break;
    case "cancel-unclaimed":
      draft.cancel(command.approval, "host-disconnected");
      draft.echoes = draft.echoes.filter(({ id }) => id !== command.approval.id);
      break;
    case "end-prompt": {
      // Sub-agents side by side often make the same call, and each has a prompt of its own.
      const answered = draft.pending.find(
        ({ insisted, call }) =>
          insisted === "prompted" &&
          call.digest === command.digest &&
          call.requester === command.requester,
      );
      if (answered) draft.cancel(answered, "answered-at-host");
      break;
    }
    case "pause":
      for (const approval of draft.approvals) {
        if (isWithin(approval.call, command.scope)) draft.cancel(approval, "paused");
      }
      draft.echoes = [];
      break;
    case "end-run":
      for (const approval of draft.approvals) {
        if (runsOf(approval).includes(command.run)) draft.cancel(approval, "run-ended");
      }
      break;
    case "end-session":
      for (const approval of draft.approvals) draft.cancel(approval, "session-ended");
      for (const grant of draft.grants) {
        if (grant.project === undefined) draft.endGrant(grant, { kind: "session-ended" });
      }
      draft.echoes = [];
      break;
    case "revoke":
      revoke(draft, command);
      break;
    case "revoke-name":
      if (command.role === "host") revokeHost(draft, command.name);
      else revokeApprover(draft, command.name);
      break;
    case "reassess":
      for (const approval of draft.approvals) {
        reassess(draft, approval, command.assessments.get(approval.id));
      }
      break;
    case "take-over":
      takeOver(draft, command);
      break;
    case "set-back":
      setBack(draft, command);
      break;
    case "tick":
      break;
  }
  return undefined;
}

// An ask

/** Answers an ask at once, joins it to the parked approval that it repeats, or opens its own. */
function takeAsk(draft: SessionDraft, command: AskCommand, context: TransitionContext): void {
  const { call, assessment, past, insisted } = command;
  const answer = (conclusion: Conclusion, yes?: Yes): void => {
    const answered = { askId: command.id, call, ...conclusion, grantId: yes?.grant, yes };
    draft.events.push({ type: "ask-answered", ...answered });
  };
  const refuse = (reason: string): void => answer({ outcome: "refused", reason });
  const echo = takeEcho(draft, command);

  const pause = context.pauseOver(call);
  if (pause && !pause.afterDenials) return answer(refusalByPause(pause));
  const refusal = refusalByPast(command, context.now);
  if (refusal !== undefined) return refuse(refusal);
  const parked = findParked(draft, command, context.now);
  // A card that no skip and no trust may answer is not got round by repeating its call.
  if (parked && (isHeld(parked) || parked.insisted))
    return joinParked(draft, parked, command, context);
  if (assessment.kind !== "ask-a-person") {
    if (parked) draft.cancel(parked, "rules-changed");
    return answer({ outcome: assessment.kind, reason: assessment.reason });
  }

  const { terms } = assessment;
  if (echo && satisfies(echo.terms, terms)) {
    const { id: approval, allowedAt, confirmations } = echo;
    const reason = `The same call was allowed by ${namesOf(confirmations)}.${unenrolledNote(confirmations)}`;
    return answer({ outcome: "skipped", reason }, { approval, allowedAt, confirmations });
  }
  // A no holds: a call that was denied in this session passes only on a yes of its own.
  const needsOwnYes = past.needsOwnYes || insisted !== undefined;
  const cover = needsOwnYes ? undefined : findCover(draft, terms, context);
  if (parked) return joinParked(draft, parked, command, context, cover);
  if (cover) {
    const { confirmations, grantId } = grantedBy(cover);
    const approvers = cover.map(({ approver }) => approver);
    const reason = whyGranted(approvers, reachOf(cover)) + unenrolledNote(confirmations);
    return answer({ outcome: "granted", reason }, { grant: grantId, confirmations });
  }

  if (pause) return answer(refusalByPause(pause));
  if (command.timeoutMs <= 0) {
    return answer(conclusionOf({ state: "expired", at: context.now, undelivered: false }));
  }
  const limit = limitReached(draft, command, context);
  if (limit) return refuse(`${limit} Repeat the call once some have been answered.`);
  const { id, callKey, bareKey, origin, parking, echoKey, promptKey } = command;
  const approval: Approval = {
    id,
    call,
    summary: assessment.summary,
    callKey,
    bareKey,
    terms,
    origin,
    parking,
    echoKey,
    promptKey,
    insisted,
    needsOwnYes,
    createdAt: context.now,
    expiresAt: context.now + command.timeoutMs,
    attempts: [],
  };
  draft.open(approval);
  startDelegation(draft, approval, context);
}

/**
 * The yes that answers this ask as a second report, which is spent whether or not it does. An
 * identical call that is not prompted is a new one, so the first one's prompt will never come.
 */
function takeEcho(draft: SessionDraft, command: AskCommand): EchoPass | undefined {
  const { incomingEchoKey, promptKey, insisted, past } = command;
  const [ofPatch, ofPrompt] = [incomingEchoKey, promptKey].map((wanted) =>
    draft.echoes.find(({ key }) => key === wanted),
  );
  draft.echoes = draft.echoes.filter((other) => other !== ofPatch && other !== ofPrompt);
  if (insisted) return insisted === "prompted" ? ofPrompt : undefined;
  return past.needsOwnYes ? undefined : ofPatch;
}

function refusalByPast({ call, past }: AskCommand, now: number): string | undefined {
  if (past.runEnded) return "This run has ended. Do not repeat the call in it.";
  const denial = past.deniedInSession;
  const inAnotherRun = denial?.hadRun && call.run !== undefined;
  // A clock that has since been corrected may have dated it far ahead.
  const justDenied = denial && !inAnotherRun && Math.abs(now - denial.at) < DENIAL_MS;
  return past.deniedInRun ?? (justDenied ? denial.reason : undefined);
}

/** The parked approval that this ask repeats. Of several, one with a yes goes first. */
function findParked(draft: SessionDraft, command: AskCommand, now: number): Approval | undefined {
  const key = command.parking?.key;
  if (key === undefined) return undefined;
  // A repeat that will not wait at all parks the call early, as when its agent is interrupted.
  const parksEarly = command.insisted !== "retry" && (command.parking?.at ?? Infinity) <= now;
  const candidates = (): Approval[] =>
    draft.approvals.filter(
      ({ parking }) => parking?.key === key && (parksEarly || parking.at <= now),
    );
  // A rules function may judge the repeat otherwise, even with no reload.
  for (const approval of candidates()) reassess(draft, approval, command.assessment);
  const standing = candidates();
  return standing.find(isHeld) ?? standing[0];
}

/** The repeat spends a held yes, passes under `cover`, or else waits for the same card. */
function joinParked(
  draft: SessionDraft,
  parked: Approval,
  { parking, insisted }: AskCommand,
  { now }: TransitionContext,
  cover?: Cover,
): void {
  const approval = draft.replace({ ...parked, parking });
  draft.events.push({ type: "ask-joined", id: approval.id });
  // No agent waits for the retry of a parked call, so the yes stays for its real repeat.
  if (insisted === "retry") return;
  if (approval.ending?.state === "allowed") {
    const { heldUntil: _, ...ending } = approval.ending;
    release(draft, approval, { ...ending, releasedAt: now }, now);
  } else if (cover) {
    release(draft, approval, { state: "allowed", at: now, ...grantedBy(cover) }, now);
  }
}

function limitReached(
  draft: SessionDraft,
  { hostLoad }: AskCommand,
  { policy }: TransitionContext,
): string | undefined {
  const { pendingPerSession, pendingPerHost, pendingBytesPerHost } = policy.limits;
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

/** No person starts a delegation, so the gate keeps one open for as long as attempts remain. */
function startDelegation(
  draft: SessionDraft,
  approval: Approval,
  { verifiers, policy }: TransitionContext,
): void {
  const verifier = delegateOf(verifiers);
  if (approval.terms.requirement !== "delegate" || verifier === undefined) return;
  if (approval.attempts.length >= policy.limits.attempts) return;
  draft.startAttempt(approval, { verifier, decision: "allow-once", inputId: "", alsoReleases: [] });
}

// A person's answer

/** Any approver may deny, even a yes that is held. The identical calls that wait end too. */
function takeDeny(
  draft: SessionDraft,
  id: string,
  command: CommandOf<"deny">,
  context: TransitionContext,
): void {
  const { approver, reason } = command;
  const approval = draft.find(id);
  if (!approval || !context.policy.approvers.includes(approver)) return;
  const ending = { state: "denied", at: context.now, by: approver, reason } as const;
  const twins = draft.approvals.filter(
    (other) => other !== approval && other.callKey === approval.callKey,
  );
  const pausedSession = countDenial(draft, approval, command, context);
  draft.end(approval, { ...ending, ...(pausedSession && { pausedSession }) });
  for (const twin of twins) draft.end(twin, ending);
  for (const other of draft.pending) {
    if (other.bareKey === approval.bareKey) draft.replace({ ...other, needsOwnYes: true });
  }
}

/** Pauses a session whose agent goes on asking after each no. Returns whether it did. */
function countDenial(
  draft: SessionDraft,
  approval: Approval,
  { approver: by, streaks }: CommandOf<"deny">,
  context: TransitionContext,
): boolean {
  const { now: at, policy } = context;
  const { id, call } = approval;
  const { host, session, agent, practice } = call;
  if (!policy.pauseAfterDenials || session === undefined || context.pauseOver(call)) return false;
  // One command may deny several of the session's calls.
  if (draft.events.some(({ type }) => type === "paused")) return false;
  const counted = draft.events.findLast((event) => event.type === "streak-counted");
  const count = (counted?.streak ?? streaks.get(sessionKeyOf(approval)) ?? 0) + 1;
  const pauses = count >= policy.pauseAfterDenials;
  draft.events.push({ type: "streak-counted", host, session, streak: pauses ? 0 : count });
  if (!pauses) return false;
  const afterDenials = { count, until: at + DENIAL_PAUSE_MS };
  const pause: Pause = { host, session, by, at, practice, id, agent, afterDenials };
  draft.events.push({ type: "paused", pause });
  return true;
}

/** A tap is a yes, and a request for a proof starts that approver's attempt. */
function takeYes(
  draft: SessionDraft,
  command: CommandOf<"allow" | "prove">,
  context: TransitionContext,
): Answer | undefined {
  const approval = draft.find(command.id);
  if (!approval || approval.ending) return undefined;
  const { approver, decision } = command;
  const { terms } = approval;
  const refuse = (why: Refusal): Answer => ({ kind: "refused", approval, why });

  const { bar, proofs } = standingOf(approval, approver, context);
  if (bar === "not-permitted" || bar === "already-confirmed") return refuse(bar);
  if (command.type === "allow") {
    if (terms.requirement !== "tap") return refuse("needs-proof");
    if (!terms.decisions.includes(decision)) return refuse("decision-not-offered");
    const others = waitingOnTrust(draft, approval, { decision, approver, byTap: true }, context);
    const tap = { confirmation: { kind: "tap", approver } } as const;
    const after = confirm(draft, approval, { decision }, tap, others, context);
    return { kind: after.ending ? "settled" : "counted", approval: after };
  }

  if (!terms.proofs) return refuse("takes-no-proof");
  if (bar === "not-enrolled") return refuse(bar);
  const verifier = command.proof ?? defaultProof(approval, approver, proofs);
  if (verifier === undefined || !proofs.includes(verifier) || !terms.decisions.includes(decision)) {
    return refuse("decision-not-offered");
  }
  const meant = attemptMeantBy(command, approval);
  if (meant === "stale") return refuse("stale");
  if (meant !== "new") return { kind: "reused", approval, attempt: meant };
  if (bar) return refuse(bar);

  const yes = { decision, approver, byTap: false, verifier };
  const alsoReleases = waitingOnTrust(draft, approval, yes, context).map(({ id }) => id);
  const start = { verifier, approver, decision, inputId: command.inputId, alsoReleases };
  return { kind: "started", ...draft.startAttempt(approval, start) };
}

/** The first, unless it has just failed: one that cannot even begin shows no button for the other. */
function defaultProof(
  approval: Approval,
  approver: string,
  proofs: readonly string[],
): string | undefined {
  const last = attemptsOf(approval, approver).at(-1);
  return proofs.find((id) => last?.state !== "failed" || id !== last.verifier) ?? proofs[0];
}

/** Whether an input asks for a new attempt, repeats its approver's active one, or belongs to the past. */
function attemptMeantBy(request: ProofRequest, approval: Approval): Attempt | "new" | "stale" {
  const { approver, decision, proof, trigger } = request;
  const active = activeAttempt(approval, approver);
  const isSame = active?.decision === decision && active.verifier === (proof ?? active.verifier);
  const same = isSame ? active : undefined;

  const redelivered = approval.attempts.find(({ inputId }) => inputId === request.inputId);
  if (redelivered) return redelivered === same ? same : "stale";
  switch (trigger.kind) {
    case "typed":
      return "new";
    case "reaction":
      return same ?? "new";
    case "button": {
      // Several approvers share a card's buttons, so what the others began since does not count.
      const { drawnAfter } = trigger;
      const since = attemptsOf(approval, approver).filter(({ number }) => number > drawnAfter);
      const isCurrent =
        drawnAfter <= approval.attempts.length && since.every((each) => each === same);
      return isCurrent ? (same ?? "new") : "stale";
    }
  }
}

// A proof

/** A verifier's result. It counts only for an attempt that is active. */
function takeReport(
  draft: SessionDraft,
  report: CommandOf<"attempt-proved" | "attempt-failed">,
  context: TransitionContext,
): void {
  const approval = draft.find(report.id);
  const attempt =
    approval && activeAttempts(approval).find(({ number }) => number === report.attempt);
  if (!approval || !attempt) return;
  const { verifier, approver, decision, alsoReleases } = attempt;
  const fail = (cause: string): void => {
    const failed = draft.endAttempt(approval, approver, { state: "failed", cause });
    if (!("final" in report)) startDelegation(draft, failed, context);
  };

  if (report.type === "attempt-failed") return fail(report.cause);
  const { kind, credential, evidence, hashes, spentBefore } = report;
  if (spentBefore) return fail("That proof was used before.");
  if (kind === "any-human" && !takesAnyHuman(approval, approver ?? "", context)) {
    return fail("That proof could be anyone's, and only an enrolled one counts for this call.");
  }
  if (credential !== undefined && approval.yeses?.some((yes) => yes.credential === credential)) {
    return fail("That credential has answered for another approver, and counts only once.");
  }

  draft.events.push({ type: "proof-spent", hashes });
  const listed = draft.pending.filter(({ id }) => alsoReleases.includes(id));
  const yes = {
    confirmation: { kind, verifier, approver, ...(evidence && { evidence }) },
    credential,
  };
  confirm(draft, approval, { decision, proved: attempt }, yes, listed, context);
}

// A yes

/**
 * Counts the yes, and allows the call once that is enough. A trusting yes also creates its grant,
 * and allows those `others` that it covers.
 */
function confirm(
  draft: SessionDraft,
  approval: Approval,
  { decision, proved }: { readonly decision: AllowDecision; readonly proved?: Attempt },
  given: CountedYes,
  others: readonly Approval[],
  context: TransitionContext,
): Approval {
  const { now } = context;
  const confirmations = [...(approval.yeses ?? []), given].map((each) => each.confirmation);
  if (confirmations.length < (approval.terms.confirmations ?? 1)) {
    return draft.countYes(approval, given);
  }
  const grant = grantTrust(draft, approval, decision, given.confirmation, context);
  const yes: Allowing = grant
    ? { outcome: "allow-always", confirmations, grantId: grant.id, trust: reachOf([grant]) }
    : { outcome: "allow-once", confirmations };
  const allowed = allow(draft, approval, yes, now, proved);
  for (const other of others) {
    const cover = other.needsOwnYes ? undefined : findCover(draft, other.terms, context);
    if (cover) allow(draft, other, grantedBy(cover), now);
  }
  return allowed;
}

type Allowing = Pick<AllowedEnding, "outcome" | "confirmations" | "grantId" | "trust">;

/** Releases the call, or holds the yes where the agent has been told to repeat the call. */
function allow(
  draft: SessionDraft,
  approval: Approval,
  yes: Allowing,
  now: number,
  proved?: Attempt,
): Approval {
  const ending = { state: "allowed", at: now, ...yes } as const;
  return approval.parking && approval.parking.at <= now
    ? draft.end(approval, { ...ending, heldUntil: now + HOLD_MS }, proved)
    : release(draft, approval, ending, now, proved);
}

function release(
  draft: SessionDraft,
  approval: Approval,
  ending: AllowedEnding,
  now: number,
  proved?: Attempt,
): Approval {
  const { id, call, terms, echoKey, promptKey, insisted } = approval;
  const { outcome, confirmations, at: allowedAt } = ending;
  // A yes to a prompt has answered it, and a wallet is no person.
  const answersPrompt = insisted !== "prompted" && terms.requirement !== "delegate";
  // Only a yes on the call's own card has an echo: under trust, nobody has read the call.
  const keys = outcome === "granted" ? [] : [echoKey, answersPrompt ? promptKey : undefined];
  const echo = { id, host: call.host, terms, confirmations, allowedAt, expiresAt: now + ECHO_MS };
  const echoes = keys.flatMap((key) => (key === undefined ? [] : { ...echo, key }));
  draft.echoes = [...draft.echoes, ...echoes];
  return draft.end(approval, ending, proved);
}

// Endings from outside

/** The run that asked, and the run of its latest repeat. */
export function runsOf({ call, parking }: Approval): string[] {
  return [...new Set([call.run, parking?.run])].filter((run) => run !== undefined);
}

function revoke(draft: SessionDraft, { ids, by }: CommandOf<"revoke">): void {
  const isNamed = (id: string | undefined): boolean => ids?.some((each) => each === id) ?? true;
  // A ledger of version 1 can hold two grants for one tool.
  const tools = draft.grants
    .filter(({ id, scope }) => isNamed(id) && !scope.shapes)
    .map(({ scope }) => scope.key);
  for (const grant of draft.grants) {
    if (isNamed(grant.id) || tools.includes(grant.scope.key)) {
      draft.endGrant(grant, { kind: "revoked", by });
    }
  }
  for (const approval of draft.approvals) {
    if (!isHeld(approval) || !isNamed(approval.id)) continue;
    const { call, callKey } = approval;
    if (ids) draft.events.push({ type: "yes-taken-back", call, callKey });
    draft.cancel(approval, "revoked");
  }
  dropUnspentYeses(draft, (id, { grantId }) => isNamed(id) || isNamed(grantId));
}

function revokeHost(draft: SessionDraft, host: string): void {
  for (const approval of draft.approvals) {
    if (approval.call.host === host) draft.cancel(approval, "revoked");
  }
  for (const grant of draft.grants) {
    if (grant.host === host) draft.endGrant(grant, { kind: "credential-changed" });
  }
  draft.echoes = draft.echoes.filter((echo) => echo.host !== host);
}

function revokeApprover(draft: SessionDraft, name: string): void {
  for (const approval of draft.approvals) {
    const cause = `${name}'s enrolment changed during the proof, or their tokens were revoked. Try again.`;
    draft.endAttempt(approval, name, { state: "failed", cause });
  }
  for (const grant of draft.grants) {
    if (grant.approver === name) draft.endGrant(grant, { kind: "credential-changed" });
  }
  dropUnspentYeses(draft, (_id, yes) =>
    yes.confirmations.some(({ approver }) => approver === name),
  );
  for (const approval of draft.pending) draft.events.push({ type: "standings-changed", approval });
}

type UnspentYes = Pick<AllowedEnding, "confirmations"> & Partial<AllowedEnding>;

/**
 * Ends the echoes, the held yeses and the counted ones that match. One held under trust lasts while
 * it is covered.
 */
function dropUnspentYeses(
  draft: SessionDraft,
  matches: (id: string, yes: UnspentYes) => boolean,
): void {
  for (const approval of draft.approvals) {
    const { id, ending } = approval;
    const isOwnYes = ending?.state === "allowed" && ending.outcome !== "granted";
    if (isOwnYes && matches(id, ending)) draft.cancel(approval, "revoked");
    if (!ending) draft.dropYeses(approval, (yes) => matches(id, { confirmations: [yes] }));
  }
  draft.echoes = draft.echoes.filter(({ id, confirmations }) => !matches(id, { confirmations }));
}

/** Cancels an approval whose card asks for less than the rules now do. */
function reassess(draft: SessionDraft, approval: Approval, current: Assessment | undefined): void {
  const { terms, ending } = approval;
  if (!current || isStricter(current, terms)) return draft.cancel(approval, "rules-changed");
  if (current.kind !== "ask-a-person" || current.terms.trust?.key === terms.trust?.key) return;
  // The call falls under another rule now, so trust under the old one no longer covers it.
  const restsOnTrust = ending?.state === "allowed" && ending.outcome === "granted";
  if (restsOnTrust) draft.cancel(approval, "rules-changed");
  else draft.replace({ ...approval, needsOwnYes: true });
}

function takeOver(draft: SessionDraft, { practice, clockSetBack }: CommandOf<"take-over">): void {
  for (const approval of draft.approvals) draft.cancel(approval, "gateway-restart");
  for (const grant of draft.grants) {
    // A clock that was set back hides a grant's age, and a simulated proof must not release a real call.
    if (clockSetBack || grant.practice !== practice) {
      draft.endGrant(grant, { kind: "config-changed" });
    }
  }
}

function setBack(draft: SessionDraft, { byMs }: CommandOf<"set-back">): void {
  const moved = <Item extends { createdAt: number; expiresAt: number }>(item: Item): Item => ({
    ...item,
    createdAt: item.createdAt - byMs,
    expiresAt: item.expiresAt - byMs,
  });
  for (const { parking, ending, ...rest } of draft.approvals) {
    const held = ending?.state === "allowed" ? ending : undefined;
    const approval = draft.replace({
      ...moved(rest),
      parking: parking && { ...parking, at: parking.at - byMs },
      ending: held && { ...held, at: held.at - byMs, heldUntil: (held.heldUntil ?? 0) - byMs },
    });
    draft.events.push({ type: "standings-changed", approval });
  }
  draft.echoes = draft.echoes.map((echo) => ({
    ...echo,
    allowedAt: echo.allowedAt - byMs,
    expiresAt: echo.expiresAt - byMs,
  }));
  draft.grants = draft.grants.map(moved);
  const { grants } = draft;
  if (grants.length > 0) draft.events.push({ type: "clock-set-back", byMs, grants, pauses: [] });
}

function endLapsedApprovals(draft: SessionDraft, context: TransitionContext): void {
  const { now, policy } = context;
  for (const approval of draft.approvals) {
    const isOverdue = deadlineOf(approval) <= now;
    if (isOverdue && isHeld(approval)) {
      draft.cancel(approval, "not-repeated");
    } else if (isOverdue) {
      const undelivered = !context.delivered(approval.id);
      draft.end(approval, { state: "expired", at: now, undelivered });
    } else {
      let current = approval;
      for (const { approver } of activeAttempts(approval)) {
        if (approver === undefined || policy.approvers.includes(approver)) continue;
        const cause = `${approver} is no longer an approver.`;
        current = draft.endAttempt(current, approver, { state: "failed", cause });
      }
    }
  }
}

/** Ends the grants and the unspent yeses whose time, rule, approver or grant is gone. */
function endLapsedTrust(draft: SessionDraft, context: TransitionContext): void {
  const { now, policy } = context;
  for (const grant of draft.grants) {
    const cause = whyLapsed(grant, context);
    if (cause) draft.endGrant(grant, cause);
  }
  draft.echoes = draft.echoes.filter(({ expiresAt }) => expiresAt > now);
  dropUnspentYeses(draft, (_id, { confirmations }) =>
    confirmations.some(
      ({ approver }) => approver !== undefined && !policy.approvers.includes(approver),
    ),
  );
  for (const approval of draft.approvals) {
    const { terms, ending } = approval;
    if (ending?.state !== "allowed" || ending.outcome !== "granted") continue;
    const cover = findCover(draft, terms, context);
    if (cover) draft.replace({ ...approval, ending: { ...ending, ...grantedBy(cover) } });
    else draft.cancel(approval, "revoked");
  }
}

/** When a pending approval expires, or a held yes lapses. */
export function deadlineOf({ expiresAt, ending }: Approval): number {
  return (ending?.state === "allowed" ? ending.heldUntil : undefined) ?? expiresAt;
}
