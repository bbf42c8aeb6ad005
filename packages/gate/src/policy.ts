import type { AllowDecision, Ask } from "@countersign/call";
import { type Reading, summarize, type Summary } from "@countersign/effects";
import type { CallRecord, Requirement, Terms } from "./approval.ts";
import type { Judgement, Rulebook } from "./rules.ts";
import { mayAllow } from "./standing.ts";
import { offersMoreTrust, trustingDecisions, trustTerms } from "./trust-offer.ts";
import type { Verifier } from "./verifier.ts";

/** All of the config that the gate obeys. It can be replaced while approvals are pending. */
export interface Policy {
  readonly rules: Rulebook;
  readonly approvers: readonly string[];
  readonly timeoutSeconds: number;
  readonly trustMinutes: number;
  readonly projectTrustDays: number;
  /** After this many denials in a row, a session raises no card for a while. */
  readonly pauseAfterDenials?: number | undefined;
  readonly limits: Limits;
  /** A hash of all of this, for the audit log. */
  readonly digest?: string | undefined;
}

export interface Limits {
  readonly askBytes: number;
  readonly askDepth: number;
  /** Of all the request bodies that are arriving or wait their turn. At least `askBytes`. */
  readonly uploadBytes: number;
  /** What one host's asks may add to the ledger in a day. */
  readonly dailyBytesPerHost: number;
  readonly pendingPerSession: number;
  readonly pendingPerHost: number;
  readonly pendingBytesPerHost: number;
  readonly attempts: number;
  readonly waitSeconds: number;
}

const MEBIBYTE = 1024 * 1024;

export const DEFAULT_LIMITS: Limits = {
  askBytes: MEBIBYTE,
  askDepth: 64,
  uploadBytes: 64 * MEBIBYTE,
  dailyBytesPerHost: 1024 * MEBIBYTE,
  pendingPerSession: 50,
  pendingPerHost: 1000,
  pendingBytesPerHost: 64 * MEBIBYTE,
  attempts: 20,
  waitSeconds: 24 * 60 * 60,
};

/** The gate's verifiers, by the names that `proof` uses, the preferred first. */
export type Verifiers = Readonly<Record<string, Omit<Verifier, "verify">>>;

/** The id of the verifier that proves `delegate` rules. */
export function delegateOf(verifiers: Verifiers): string | undefined {
  return Object.values(verifiers).find(({ delegates }) => delegates)?.id;
}

/** What the policy makes of an ask, before the session's state is looked at. */
export type Assessment =
  | { readonly kind: "skipped" | "denied"; readonly reason: string }
  | { readonly kind: "refused"; readonly reason: string; readonly obstacle?: Obstacle }
  | { readonly kind: "ask-a-person"; readonly terms: Terms; readonly summary: Summary };

/** Why nobody could allow a call. `problem` says it as a clause, for people. */
export interface Obstacle {
  readonly code:
    | "no-delegate"
    | "no-common-approver"
    | "no-approver"
    | "too-few-approvers"
    | "no-common-proof"
    | "no-proof"
    | "no-decision";
  readonly problem: string;
}

export function assess(
  ask: Ask,
  call: CallRecord,
  policy: Policy,
  verifiers: Verifiers,
  reading?: Reading,
): Assessment {
  if (call.practice && ask.practice !== true) {
    return refused(
      "This gate is in practice mode, where proofs are simulated, so it takes only asks marked " +
        'as practice (--practice, or "practice": true).',
    );
  }
  const judgement = insisting(ask, policy.rules.judge(call.host, ask, reading));
  const { action, source, approvers, confirmations } = judgement;
  if (action === "skip") return { kind: "skipped", reason: `No approval is needed (${source}).` };
  if (action === "deny") {
    return {
      kind: "denied",
      reason: `The gate's rules deny this call (${source}). Do not repeat it.`,
    };
  }

  const proofs = action.startsWith("verify") ? proofsOf(judgement, verifiers) : undefined;
  const obstacle = obstacleTo(judgement, proofs, policy, verifiers);
  if (obstacle) return obstacle;

  const offered: AllowDecision[] = ["allow-once", ...trustingDecisions(ask, judgement)];
  const decisions = offered.filter((decision) => ask.decisions?.includes(decision) ?? true);
  if (decisions.length === 0) {
    const problem = `the ask's decisions rule out ${offered.join(" and ")}`;
    return unanswerable("no-decision", problem, source);
  }
  const trust = trustTerms(ask, call, judgement, decisions, policy);
  const terms = { requirement: action, decisions, approvers, confirmations, proofs, ...trust };
  const findings = judgement.steps.flatMap((step) => step.findings);
  const causes = new Set(findings.flatMap((each) => (each.action === "skip" ? [] : each.impact)));
  return {
    kind: "ask-a-person",
    terms,
    summary: summarize(ask, judgement.reading, (impact) => causes.size === 0 || causes.has(impact)),
  };
}

function proofsOf({ proof }: Judgement, verifiers: Verifiers): string[] {
  const ids = (proof ?? Object.keys(verifiers)).flatMap((name) => {
    const verifier = Object.hasOwn(verifiers, name) ? verifiers[name] : undefined;
    return verifier && !verifier.delegates ? verifier.id : [];
  });
  return [...new Set(ids)];
}

function obstacleTo(
  { action, source, approvers, proof, confirmations = 1 }: Judgement,
  proofs: readonly string[] | undefined,
  policy: Policy,
  verifiers: Verifiers,
): Assessment | undefined {
  if (action === "delegate") {
    if (delegateOf(verifiers) !== undefined) return undefined;
    return unanswerable("no-delegate", "no delegate is listed", source);
  }
  const inCommon = (what: "approver" | "proof"): Assessment =>
    unanswerable(
      `no-common-${what}`,
      `the rules that it falls under have no ${what} in common`,
      "`countersign explain` names them",
    );
  if (approvers?.length === 0) return inCommon("approver");
  const able = mayAllow(policy.approvers, approvers).length;
  if (able === 0) return unanswerable("no-approver", "none of its approvers is configured", source);
  if (able < confirmations) {
    const problem = `it takes ${confirmations} approvers, and only ${able} may allow it`;
    return unanswerable("too-few-approvers", problem, source);
  }
  if (proofs?.length !== 0) return undefined;
  if (proof?.length === 0) return inCommon("proof");
  const missing = proof ? `${proof.join(" or ")} is not` : "none is";
  return unanswerable("no-proof", `it needs a proof, and ${missing} set up`, source);
}

/**
 * A host that prompts may be asking to leave its sandbox, which no rule was written for. A retry may
 * follow a Deny that was lost with the gate.
 */
function insisting({ prompted, retryOf }: Ask, judgement: Judgement): Judgement {
  const { action } = judgement;
  if (prompted) {
    const needsNobody = action === "skip" || action === "delegate";
    return { ...judgement, action: needsNobody ? "tap" : action, trust: "never" };
  }
  return retryOf && action === "skip" ? { ...judgement, action: "tap" } : judgement;
}

function refused(why: string): Extract<Assessment, { kind: "refused" }> {
  return { kind: "refused", reason: `${why} Do not repeat the call until that is changed.` };
}

function unanswerable(code: Obstacle["code"], problem: string, source: string): Assessment {
  const refusal = refused(`Nobody could allow it: ${problem} (${source}).`);
  return { ...refusal, obstacle: { code, problem } };
}

/** The yeses that are enough for each requirement. */
const MET_BY: Record<Requirement, readonly Requirement[]> = {
  tap: ["tap", "verify", "verify-once"],
  verify: ["verify", "verify-once"],
  "verify-once": ["verify", "verify-once"],
  delegate: ["delegate"],
};

/** Whether every yes that the `given` terms take is also one that the `needed` terms take. */
export function satisfies(given: Terms, needed: Terms): boolean {
  const isAmong = (key: "approvers" | "proofs"): boolean =>
    !needed[key] || given[key]?.every((name) => needed[key]?.includes(name)) === true;
  return (
    MET_BY[needed.requirement].includes(given.requirement) &&
    (given.confirmations ?? 1) >= (needed.confirmations ?? 1) &&
    isAmong("approvers") &&
    isAmong("proofs")
  );
}

/** Whether the rules now demand more of a yes, or let it cover less, than a card's terms say. */
export function isStricter(current: Assessment, shown: Terms): boolean {
  if (current.kind !== "ask-a-person") return current.kind !== "skipped";
  if (!satisfies(shown, current.terms)) return true;
  // A card that takes a proof is still the stricter one, once a tap would do.
  const wasLoosened = current.terms.requirement === "tap" && shown.requirement !== "tap";
  return !wasLoosened && offersMoreTrust(shown, current.terms);
}
