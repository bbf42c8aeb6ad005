import { hash } from "node:crypto";
import { type Ask, canonicalJson, CountersignError } from "@countersign/call";
import {
  type Impact,
  isGrave,
  readCall,
  type Reading,
  type Shape,
  type Step,
} from "@countersign/effects";
import { compileStepMatcher, type Conditions, isStepRule, type StepMatcher } from "./match-step.ts";
import { type CallMatch, compileCallMatcher, type Match, maybe, YES } from "./match.ts";

export const RULE_ACTIONS = ["skip", "deny", "tap", "verify", "verify-once", "delegate"] as const;
export type RuleAction = (typeof RULE_ACTIONS)[number];

/** What a trusting yes covers, narrowest first. */
export const TRUST_KINDS = ["never", "similar", "tool"] as const;
export type TrustKind = (typeof TRUST_KINDS)[number];

/** What to do with a call. */
export interface Ruling {
  readonly action: RuleAction;
  /** Who may allow. Absent: any approver. */
  readonly approvers?: readonly string[] | undefined;
  /** How many different approvers must say yes. Absent: one. */
  readonly confirmations?: number | undefined;
  /** The names of the proofs that count. Absent: all that are set up. */
  readonly proof?: readonly string[] | undefined;
  readonly trust?: TrustKind | undefined;
  /** Trust is for the tool, within these arguments. */
  readonly trustPer?: readonly string[] | undefined;
}

export interface Rule extends Ruling, Conditions {}

export type RuleFunction = (ask: Ask & { readonly host: string }) => RuleAction | Ruling;

/** What the rules make of one effect of one step, or of a whole call. */
export interface Finding extends Ruling {
  readonly trust: TrustKind;
  /** As a person would name it: "rule 2", "otherwise". */
  readonly source: string;
  /** The hashes of the content of the rules that ask, joined by `+`. */
  readonly fingerprint: string;
  /** Why each earlier rule did not match. */
  readonly passedOver: readonly string[];
}

export interface JudgedStep {
  readonly step: Step;
  readonly findings: readonly (Finding & { readonly impact: Impact })[];
}

export interface Judgement extends Finding {
  readonly reading: Reading;
  readonly steps: readonly JudgedStep[];
  /** The shapes of the steps that need asking, each with its rule. Absent where trust cannot cover one. */
  readonly shapes: readonly { readonly shape: Shape; readonly rule: string }[] | undefined;
  /** The ask's project, unless that counts as absent. */
  readonly project: string | undefined;
}

export interface Rulebook {
  /** What `compileRules` made it of, for another thread to do the same. A function cannot go there. */
  readonly source?: RulesSource | undefined;
  judge(host: string, ask: Ask, reading?: Reading): Judgement;
  /** Whether each rule of this fingerprint is still in force. */
  holds(fingerprint: string): boolean;
}

export type RulesSource = readonly [
  rules: readonly Rule[],
  otherwise: RuleAction,
  trust: TrustKind | undefined,
  proof: readonly string[] | undefined,
];

/** A rule, with what it makes of the whole of one call. */
interface AppliedRule {
  readonly rule: Rule;
  readonly finding: Finding;
  readonly call: CallMatch;
  readonly matchStep: StepMatcher;
}

/** What the top of the config sets for every rule. */
type Defaults = Pick<Ruling, "trust" | "proof">;

const RULING_KEYS = ["action", "approvers", "confirmations", "proof", "trust", "trustPer"];

export const STRICTNESS: Readonly<Record<RuleAction, number>> = {
  skip: 0,
  delegate: 1,
  tap: 2,
  verify: 3,
  "verify-once": 4,
  deny: 5,
};

/**
 * @param trust For the rules that set none, and for `otherwise`. So is `proof`.
 * @throws {CountersignError} BAD_RULE
 */
export function compileRules(
  rules: readonly Rule[] | RuleFunction,
  otherwise: RuleAction = "verify",
  trust?: TrustKind,
  proof?: readonly string[],
): Rulebook {
  const top = { trust, proof };
  if (typeof rules === "function") return fromFunction(rules, top);
  const compiled = rules.map((rule, index) => {
    const source = `rule ${index + 1}`;
    const skips = rule.action === "skip";
    return {
      rule,
      finding: findingOf(
        rule,
        top,
        source,
        fingerprintOf({ ...rule, trust: rule.trust ?? trust, proof: proofOf(rule, top) }),
      ),
      matchCall: compileCallMatcher(rule, skips, source),
      matchStep: compileStepMatcher(rule, skips, source),
    };
  });
  const fallback = findingOf(
    { action: otherwise },
    top,
    "otherwise",
    fingerprintOf({ otherwise, trust, proof: proofOf({ action: otherwise }, top) }),
  );
  const fingerprints = new Set(
    [fallback, ...compiled.map(({ finding }) => finding)].map((each) => each.fingerprint),
  );
  return {
    holds: (fingerprint) => fingerprint.split("+").every((each) => fingerprints.has(each)),
    source: [rules, otherwise, trust, proof],
    judge(host, ask, reading = readCall(ask)) {
      const applied = compiled.map((each) => ({
        ...each,
        call: each.matchCall(host, ask, reading),
      }));
      return judgementOf(reading, (step) => {
        const matches = applied.map(({ call }) => call.ofStep(step));
        return (impact) =>
          judgeImpact(applied, fallback, (rule, at) =>
            matchOf(rule, matches[at], step, impact, reading),
          );
      });
    },
  };
}

/** The first rule that matches decides. One that only might can make the answer stricter, never laxer. */
function judgeImpact(
  rules: readonly AppliedRule[],
  fallback: Finding,
  match: (rule: AppliedRule, index: number) => Match & { readonly asksOnly?: boolean },
): Finding {
  const candidates: Finding[] = [];
  const passedOver: string[] = [];
  for (const [index, rule] of rules.entries()) {
    const found = match(rule, index);
    if (found.kind !== "no") {
      const action = found.asksOnly && rule.finding.action === "deny" ? "tap" : rule.finding.action;
      candidates.push({ ...rule.finding, action, passedOver: [...passedOver] });
    }
    if (found.kind === "yes") break;
    passedOver.push(found.why);
  }
  if (passedOver.length === rules.length) candidates.push({ ...fallback, passedOver });
  const best = strictest(candidates);
  if (candidates.filter(({ action }) => action !== "skip").length < 2) return best;
  // Trust is given under a rule, and we cannot tell which of these is the step's.
  return {
    ...best,
    action: best.action === "verify" ? "verify-once" : best.action,
    trust: "never",
  };
}

function matchOf(
  { rule, call, matchStep }: AppliedRule,
  ofCall: Match | undefined,
  step: Step,
  impact: Impact,
  reading: Reading,
): Match & { readonly asksOnly?: boolean } {
  if (ofCall?.kind === "no") return ofCall;
  if (call.spellsOutLine && !isStepRule(rule)) return YES;
  const ofStep = matchStep(step, impact, reading);
  const isHidden =
    step.unread !== undefined && rule.action !== "skip" && (isStepRule(rule) || !ofCall);
  // Unread text may be anything, so it meets every rule that asks. It is not denied on a guess.
  if (isHidden)
    return {
      ...maybe(`${step.unread}, so it might match`),
      asksOnly: !ofCall || ofStep.kind === "no",
    };
  const mayBeGrave =
    step.isUnresolved &&
    impact.effect === "run" &&
    rule.action !== "skip" &&
    rule.effect?.some(isGrave);
  if (
    mayBeGrave &&
    ofStep.kind === "no" &&
    matchStep(step, { ...impact, effect: rule.effect?.[0] ?? "run" }, reading).kind !== "no"
  ) {
    return { ...maybe("it has a word that we cannot resolve, so it might match"), asksOnly: true };
  }
  return ofStep.kind === "yes" ? (ofCall ?? ofStep) : ofStep;
}

function judgementOf(
  reading: Reading,
  judge: (step: Step) => (impact: Impact) => Finding,
): Judgement {
  const steps = reading.steps.map((step) => {
    const judgeOne = judge(step);
    return { step, findings: step.impacts.map((impact) => ({ ...judgeOne(impact), impact })) };
  });
  const findings = steps.flatMap((each) => each.findings);
  const asking = findings.filter(({ action }) => action !== "skip");
  const shapes = new Map<string, { shape: Shape; rule: string }>();
  for (const {
    impact: { shape },
    fingerprint: rule,
  } of asking) {
    if (shape) shapes.set(`${rule} ${shape.identity}`, { shape, rule });
  }
  const isTrustable = asking.every(({ impact }) => impact.shape);
  return {
    ...strictest(findings),
    reading,
    steps,
    shapes: isTrustable ? [...shapes.values()] : undefined,
    project: reading.project,
  };
}

/** The first of the strictest, narrowed so that the call gets round no other rule's terms. */
function strictest(findings: readonly Finding[]): Finding {
  const best = findings.reduce((first, next) =>
    STRICTNESS[next.action] > STRICTNESS[first.action] ? next : first,
  );
  const asking = findings.filter(({ action }) => action !== "skip");
  const binding = asking.length > 0 ? asking : [best];
  const inCommon = (key: "approvers" | "proof"): string[] | undefined => {
    const [first, ...others] = binding.map((each) => each[key]).filter((names) => !!names);
    return first?.filter((name) => others.every((names) => names.includes(name)));
  };
  const most = binding.reduce((max, each) => Math.max(max, each.confirmations ?? 1), 1);
  const trustPer = [...new Set(binding.flatMap((each) => each.trustPer ?? []))];
  return {
    action: best.action,
    source: best.source,
    passedOver: best.passedOver,
    approvers: inCommon("approvers"),
    confirmations: most > 1 ? most : undefined,
    proof: inCommon("proof"),
    trust: TRUST_KINDS.find((kind) => binding.some(({ trust }) => trust === kind)) ?? "never",
    trustPer: binding.some((each) => each.trustPer) ? trustPer : undefined,
    fingerprint: [...new Set(binding.flatMap((each) => each.fingerprint.split("+")))]
      .toSorted()
      .join("+"),
  };
}

function fromFunction(decide: RuleFunction, top: Defaults): Rulebook {
  const fingerprint = fingerprintOf([decide, top.trust, top.proof].join(""));
  return {
    holds: (candidate) => candidate === fingerprint,
    judge(host, ask, reading = readCall(ask)) {
      const answer = decide({ ...structuredClone(ask), host });
      const ruling = typeof answer === "string" ? { action: answer } : answer;
      const source = "the rules function";
      // A misspelt `trustPer` or `approvers` would widen the ruling silently.
      const unknown = Object.keys({ ...ruling }).find((key) => !RULING_KEYS.includes(key));
      if (unknown !== undefined) {
        const message = `In ${source}, ${unknown} is not one of ${RULING_KEYS.join(", ")}.`;
        throw new CountersignError("BAD_RULE", message);
      }
      const finding = findingOf({ ...ruling }, top, source, fingerprint);
      return judgementOf(reading, () => () => finding);
    },
  };
}

/** Checks what types cannot: plain JavaScript may pass anything. */
function findingOf(ruling: Ruling, top: Defaults, source: string, fingerprint: string): Finding {
  const { action, approvers, confirmations, trustPer } = ruling;
  const refuse = (problem: string): never => {
    throw new CountersignError("BAD_RULE", `In ${source}, ${problem}.`);
  };
  if (!RULE_ACTIONS.includes(action))
    refuse(`the action must be one of ${RULE_ACTIONS.join(", ")}`);
  if (!TRUST_KINDS.includes(ruling.trust ?? top.trust ?? "never"))
    refuse(`trust must be one of ${TRUST_KINDS.join(", ")}`);
  // A string has `includes` too, and would admit every part of a name.
  for (const [field, names] of Object.entries({ approvers, proof: ruling.proof, trustPer })) {
    if (names !== undefined && !Array.isArray(names)) refuse(`${field} must be a list of names`);
  }
  const problem = problemWithRuling(ruling);
  if (problem) refuse(`${problem.key} ${problem.text}`);
  const terms = { proof: proofOf(ruling, top), trust: trustOf(ruling, top.trust), trustPer };
  return { action, approvers, confirmations, ...terms, source, fingerprint, passedOver: [] };
}

/** A demand that its action would ignore. Whoever wrote it believes that it protects them. */
export function problemWithRuling({
  action,
  confirmations = 1,
  proof,
}: Ruling): { key: keyof Ruling; text: string } | undefined {
  if (!Number.isInteger(confirmations) || confirmations < 1) {
    return { key: "confirmations", text: "must be a whole number, 1 or more" };
  }
  if (confirmations > 1 && (action === "skip" || action === "delegate")) {
    return { key: "confirmations", text: `means nothing with "${action}", which asks no person` };
  }
  if (proof && action !== "deny" && !action.startsWith("verify")) {
    return { key: "proof", text: `means nothing with "${action}". Use "verify" to take a proof` };
  }
  return undefined;
}

function proofOf({ action, proof }: Ruling, top: Defaults): readonly string[] | undefined {
  return action.startsWith("verify") ? (proof ?? top.proof) : undefined;
}

/** A proof offers trust unless told not to, and a tap only where told to. */
function trustOf(ruling: Ruling, top: TrustKind | undefined): TrustKind {
  const { action, trust, trustPer, confirmations = 1 } = ruling;
  const isOffered =
    action === "verify" || (action === "tap" && (trust ?? top ?? "never") !== "never");
  if (!isOffered || confirmations > 1) return "never";
  return trust ?? (trustPer?.length ? "tool" : (top ?? "similar"));
}

function fingerprintOf(content: unknown): string {
  return hash("sha256", canonicalJson(content));
}
