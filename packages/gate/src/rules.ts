import { hash } from "node:crypto";
import { type Ask, canonicalJson, CountersignError } from "@countersign/call";
import { compileMatcher, type Conditions } from "./match.ts";

export const RULE_ACTIONS = ["skip", "deny", "tap", "verify", "verify-once", "delegate"] as const;
export type RuleAction = (typeof RULE_ACTIONS)[number];

/** What to do with a call. */
export interface Ruling {
  readonly action: RuleAction;
  /** Who may allow. Absent: any approver. */
  readonly approvers?: readonly string[] | undefined;
  /** Arguments that key a grant too. */
  readonly trustPer?: readonly string[] | undefined;
}

export interface Rule extends Ruling, Conditions {}

export type RuleFunction = (ask: Ask & { readonly host: string }) => RuleAction | Ruling;

export interface Judgement extends Ruling {
  /** As a person would name it: "rule 2", "otherwise". */
  readonly source: string;
  /** Hash of the rule's content. */
  readonly fingerprint: string;
  /** Why each earlier rule did not match. */
  readonly passedOver: readonly string[];
}

export interface Rulebook {
  judge(host: string, ask: Ask): Judgement;
  /** Whether a rule with this content is still in force. */
  holds(fingerprint: string): boolean;
}

const RULING_KEYS = ["action", "approvers", "trustPer"];

const STRICTNESS: Record<RuleAction, number> = {
  skip: 0,
  delegate: 1,
  tap: 2,
  verify: 3,
  "verify-once": 4,
  deny: 5,
};

/** @throws {CountersignError} BAD_RULE */
export function compileRules(
  rules: readonly Rule[] | RuleFunction,
  otherwise: RuleAction = "verify",
): Rulebook {
  if (typeof rules === "function") return fromFunction(rules);
  const compiled = rules.map((rule, index) => {
    const source = `rule ${index + 1}`;
    const ruling = judgement(rule, source, fingerprintOf(rule));
    return { ruling, match: compileMatcher(rule, rule.action === "skip", source) };
  });
  const fallback = judgement({ action: otherwise }, "otherwise", fingerprintOf({ otherwise }));
  const fingerprints = new Set(compiled.map(({ ruling }) => ruling.fingerprint));
  return {
    holds: (fingerprint) => fingerprints.has(fingerprint) || fingerprint === fallback.fingerprint,
    judge(host, ask) {
      // A rule that matches in part can make the answer stricter, but never laxer.
      const candidates: Judgement[] = [];
      const passedOver: string[] = [];
      for (const { ruling, match } of compiled) {
        const found = match(host, ask);
        if (found.kind !== "no") candidates.push({ ...ruling, passedOver: [...passedOver] });
        if (found.kind === "yes") return strictest(candidates);
        passedOver.push(found.why);
      }
      return strictest([...candidates, { ...fallback, passedOver }]);
    },
  };
}

/** The first of the strictest, narrowed so that the call gets round no other rule's terms. */
function strictest(candidates: readonly Judgement[]): Judgement {
  const best = candidates.reduce((first, next) =>
    STRICTNESS[next.action] > STRICTNESS[first.action] ? next : first,
  );
  const binding = candidates.filter(({ action }) => action !== "skip");
  if (binding.length < 2) return best;
  const [named, ...others] = binding.flatMap(({ approvers }) => (approvers ? [approvers] : []));
  return {
    ...best,
    // Trust is given under one rule, and must not cover a call that falls under two.
    action: best.action === "verify" ? "verify-once" : best.action,
    approvers: named?.filter((name) => others.every((names) => names.includes(name))),
  };
}

function fromFunction(decide: RuleFunction): Rulebook {
  const fingerprint = fingerprintOf(decide.toString());
  return {
    holds: (candidate) => candidate === fingerprint,
    judge(host, ask) {
      const answer = decide({ ...structuredClone(ask), host });
      const ruling = typeof answer === "string" ? { action: answer } : answer;
      const source = "the rules function";
      // A misspelt `trustPer` or `approvers` would widen the ruling silently.
      const unknown = Object.keys({ ...ruling }).find((key) => !RULING_KEYS.includes(key));
      if (unknown === undefined) return judgement({ ...ruling }, source, fingerprint);
      const message = `In ${source}, ${unknown} is not one of ${RULING_KEYS.join(", ")}.`;
      throw new CountersignError("BAD_RULE", message);
    },
  };
}

/** Checks what types cannot: plain JavaScript may pass anything. */
function judgement(ruling: Ruling, source: string, fingerprint: string): Judgement {
  const { action, approvers, trustPer } = ruling;
  if (!RULE_ACTIONS.includes(action)) {
    const message = `In ${source}, the action must be one of ${RULE_ACTIONS.join(", ")}.`;
    throw new CountersignError("BAD_RULE", message);
  }
  // A string has `includes` too, and would admit every part of a name.
  for (const [field, names] of Object.entries({ approvers, trustPer })) {
    if (names === undefined || Array.isArray(names)) continue;
    throw new CountersignError("BAD_RULE", `In ${source}, ${field} must be a list of names.`);
  }
  return { action, approvers, trustPer, source, fingerprint, passedOver: [] };
}

function fingerprintOf(content: unknown): string {
  return hash("sha256", canonicalJson(content));
}
