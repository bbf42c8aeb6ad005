import {
  activeAttempt,
  activeAttempts,
  type Approval,
  type ApproverGate,
  attemptsOf,
  type Confirmation,
  confirmedBy,
  discreetSummaryOf,
  type Ending,
  type Grant,
  type HistoryEntry,
  type Standing,
  startOfArgs,
  type Terms,
  type TrustScope,
} from "@countersign/gate";
import type {
  ApprovalView,
  ListedApproval,
  ListedEntry,
  ListedGrant,
  Notice,
  Offer,
  TrustView,
  ViewState,
  YesView,
} from "@countersign/renderer-sdk";

/**
 * The gate's state of one approval, as the renderer reads it.
 * @param userIdOf An approver's id on the channel drawn for, so that the card can mention them.
 */
export function viewOf(
  approval: Approval,
  userIdOf: (approver: string) => string | undefined = () => undefined,
): ApprovalView {
  const { id, createdAt, expiresAt, call, summary, terms } = approval;
  const { practice, tool, args, digest, host, agent, session, project, requester, reason } = call;
  return {
    id,
    createdAt,
    expiresAt,
    practice,
    tool,
    args,
    summary,
    discreetSummary: discreetSummaryOf(approval),
    digest,
    host,
    agent,
    session,
    project,
    requester,
    reason,
    offers: offersOf(terms),
    proofs: terms.proofs,
    delegated: terms.requirement === "delegate",
    insisted: approval.insisted,
    pausable: true,
    approvers: terms.approvers?.map((name) => ({ name, userId: userIdOf(name) })),
    trust: terms.trust && trustOf(terms.trust),
    attempts: approval.attempts.length,
    state: approval.ending ? endedState(approval.ending) : pendingState(approval),
  };
}

/**
 * The same for one reader, or without one for a chat that all approvers may read. It offers only
 * the yeses that a reader could give.
 */
export function viewFor(
  approval: Approval,
  gate: ApproverGate,
  reader: string | undefined,
  userIdOf?: (approver: string) => string | undefined,
): ApprovalView {
  const view = viewOf(approval, userIdOf);
  const { ending, terms } = approval;
  if (ending) return view;
  if (terms.requirement === "delegate") {
    const isSpent = approval.attempts.length >= gate.maxAttempts;
    return { ...view, outOfAttempts: isSpent && !activeAttempt(approval, undefined) };
  }

  const standings = gate.standings(approval);
  const namesWith = (...bars: Standing["bar"][]): string[] =>
    [...standings].flatMap(([name, { bar }]) => (bars.includes(bar) ? name : []));
  const [needed, given] = [terms.confirmations ?? 1, confirmedBy(approval)];
  const readers = [...standings].flatMap(([name, each]) => ((reader ?? name) === name ? each : []));
  const bar = BARS.find((each) => readers.some((standing) => standing.bar === each));
  const proofs = terms.proofs?.filter((id) =>
    readers.some((standing) => !standing.bar && standing.proofs.includes(id)),
  );
  const isShort = given.length + namesWith(undefined, "too-many-attempts").length < needed;
  // One with no tries left may still be in their last.
  const waitingFor = [...standings.keys()].filter(
    (name) => namesWith(undefined, "not-enrolled").includes(name) || activeAttempt(approval, name),
  );
  const isLost =
    needed > 1 &&
    given.length + waitingFor.length < needed &&
    namesWith("too-many-attempts").length > 0;
  return {
    ...view,
    state: pendingState(approval, reader),
    offers: offersOf(terms, proofs),
    ...(needed > 1 && {
      quorum: { needed, given, waitingFor: isLost ? [] : waitingFor },
    }),
    ...(isLost || bar === "too-many-attempts" ? { outOfAttempts: true } : { barred: bar }),
    unenrolled: namesWith("not-enrolled").filter((name) => isShort || name === reader),
  };
}

/** A shared chat's card is drawn for whoever there is nearest to a yes. */
const BARS = [
  undefined,
  "too-many-attempts",
  "not-enrolled",
  "already-confirmed",
  "not-permitted",
] as const;

function trustOf({ minutes, sharedSession, per, shapes, project }: TrustScope): TrustView {
  return {
    minutes,
    sharedSession,
    per,
    shapes: shapes?.map(({ kind, text, folder }) => ({ kind, text, folder })),
    project,
  };
}

export function listedGrant(grant: Grant): ListedGrant {
  const { id, tool, host, agent, session, project, requester, approver, expiresAt } = grant;
  const { per, shapes } = trustOf(grant.scope);
  return { id, tool, host, agent, session, project, requester, approver, expiresAt, per, shapes };
}

export function listedEntry(entry: HistoryEntry): ListedEntry {
  if (entry.kind === "note") return { at: entry.at, note: entry.text };
  const { at, tool, args, agent, host, outcome, deniedBy, confirmations } = entry;
  const yeses = outcome === "expired" ? [] : confirmations;
  const by = deniedBy ? [deniedBy] : yeses.flatMap(({ approver }) => approver ?? []);
  return { at, tool, args, who: agent ?? host, outcome, by };
}

/** A notice of the pauses in force, if there are any. */
export function pausedNotice(gate: ApproverGate): Notice[] {
  const pauses = gate.pauses();
  return pauses.length > 0 ? [{ kind: "paused", pauses }] : [];
}

/** Only the first row offers each proof, so that a phone's card stays short. A challenge can switch. */
function offersOf({ requirement, decisions }: Terms, proofs: readonly string[] = []): Offer[] {
  if (requirement === "delegate") return [];
  const kind = requirement === "tap" ? "allow" : "verify";
  return decisions.flatMap((decision): Offer[] =>
    decision === "allow-once" && proofs.length > 1
      ? proofs.map((proof) => ({ kind, decision, proof }))
      : [{ kind, decision }],
  );
}

/** The reader's own attempt comes first, then the latest, and then any that is still under way. */
function pendingState(approval: Approval, reader?: string): ViewState {
  const { attempts, terms } = approval;
  const own = reader === undefined ? undefined : attemptsOf(approval, reader).at(-1);
  const attempt = [own, attempts.at(-1), ...activeAttempts(approval)].find(
    (each) => each?.state === "active" || each?.state === "failed",
  );
  const by = attempt?.approver;
  if (attempt?.state === "failed") {
    const isShared =
      terms.confirmations !== undefined || attempts.some((each) => each.approver !== by);
    const isOthers = reader === undefined ? isShared : by !== reader;
    return { kind: "failed", cause: attempt.cause, ...(isOthers && { by }) };
  }
  // A delegation's attempt is the gate's own doing: its card shows no one proving.
  if (!attempt || by === undefined) return { kind: "pending" };
  return { kind: "proving", by, decision: attempt.decision, verifier: attempt.verifier };
}

function yesOf(confirmation: Confirmation): YesView {
  const { kind: proof, approver: by } = confirmation;
  return confirmation.kind === "tap"
    ? { by, proof }
    : { by, proof, verifier: confirmation.verifier };
}

function endedState(ending: Ending): ViewState {
  switch (ending.state) {
    case "allowed": {
      const [first, ...others] = ending.confirmations.map(yesOf);
      const { heldUntil, releasedAt } = ending;
      const forProject = ending.outcome === "allow-always" && ending.trust === "project";
      const outcome = forProject ? "allow-project" : ending.outcome;
      const released = releasedAt === undefined ? undefined : "released";
      const release = heldUntil === undefined ? released : "held";
      return { kind: "allowed", outcome, ...first, others, release };
    }
    case "denied":
      return {
        kind: "denied",
        by: ending.by,
        reason: ending.reason,
        pausedSession: ending.pausedSession,
      };
    case "expired":
      return { kind: "expired" };
    case "cancelled": {
      const [yes] = ending.confirmations ?? [];
      return { kind: "cancelled", cause: ending.cause, unusedYes: yes && { by: yes.approver } };
    }
  }
}

/** More rows than any message holds. A list's `count` gives the full number. */
export const MAX_LISTED = 50;

/** Whether the ask came from this chat. */
export function isOrigin({ origin }: Approval, channelId: string, chatId: string): boolean {
  return origin?.channel === channelId && origin.chat === chatId;
}

export function listingOf(approvals: readonly Approval[]): {
  count: number;
  first: ListedApproval[];
} {
  const first = approvals.slice(0, MAX_LISTED).map(({ id, call, expiresAt }) => ({
    id,
    tool: call.tool,
    args: startOfArgs(call),
    who: call.agent ?? call.host,
    expiresAt,
  }));
  return { count: approvals.length, first };
}

/** A notice of what the ended approval's agent session still waits for, if there is anything. */
export function stillBlocking(
  gate: ApproverGate,
  ended: Approval,
  visible: (approval: Approval) => boolean,
): Notice[] {
  if (ended.call.session === undefined) return [];
  const others = gate.pending(ended).filter(visible);
  return others.length > 0 ? [{ kind: "still-blocking", ...listingOf(others) }] : [];
}

export function stateNotice(
  gate: ApproverGate,
  approval: Approval,
  reader: string | undefined,
  late = false,
): Notice {
  const view = viewFor(approval, gate, reader);
  const { id, state, offers, trust, proofs, outOfAttempts, quorum, barred, unenrolled } = view;
  const standing = { proofs, outOfAttempts, quorum, barred, unenrolled };
  return { kind: "state", id, tool: approval.call.tool, state, offers, trust, ...standing, late };
}
