import { hash } from "node:crypto";
import { type Ask, canonicalJson, CountersignError, messageOf } from "@countersign/call";
import { RE2JS } from "re2js";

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

export interface Rule extends Ruling {
  /** Globs, of which one must match. */
  readonly tool?: readonly string[] | undefined;
  readonly host?: readonly string[] | undefined;
  readonly agent?: readonly string[] | undefined;
  /** For each argument, a regular expression that must match its whole value. */
  readonly args?: Readonly<Record<string, string>> | undefined;
}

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

/** These say where and why, not what; a `skip` rule need not list them. */
const INCIDENTAL_ARGS = new Set(["cwd", "description"]);

/** @throws {CountersignError} BAD_RULE */
export function compileRules(
  rules: readonly Rule[] | RuleFunction,
  otherwise: RuleAction = "verify",
): Rulebook {
  if (typeof rules === "function") return fromFunction(rules);
  const compiled = rules.map((rule, index) => compile(rule, `rule ${index + 1}`));
  const fallback = judgement({ action: otherwise }, "otherwise", { otherwise });
  const fingerprints = new Set(compiled.map((rule) => rule.judgement.fingerprint));
  return {
    holds: (fingerprint) => fingerprints.has(fingerprint) || fingerprint === fallback.fingerprint,
    judge(host, ask) {
      const passedOver: string[] = [];
      for (const rule of compiled) {
        const mismatch = rule.mismatch(host, ask);
        if (mismatch === undefined) return { ...rule.judgement, passedOver };
        passedOver.push(mismatch);
      }
      return { ...fallback, passedOver };
    },
  };
}

function fromFunction(decide: RuleFunction): Rulebook {
  const fingerprint = hash("sha256", decide.toString());
  return {
    holds: (candidate) => candidate === fingerprint,
    judge(host, ask) {
      const answer: RuleAction | Ruling | undefined = decide({ ...structuredClone(ask), host });
      const ruling = typeof answer === "string" ? { action: answer } : answer;
      if (!ruling || !RULE_ACTIONS.includes(ruling.action)) {
        throw new CountersignError(
          "BAD_RULE",
          `The rules function must return one of ${RULE_ACTIONS.join(", ")}.`,
        );
      }
      return { ...judgement(ruling, "the rules function", null), fingerprint };
    },
  };
}

function judgement(ruling: Ruling, source: string, content: unknown): Judgement {
  const { action, approvers, trustPer } = ruling;
  const fingerprint = hash("sha256", canonicalJson(content));
  return { action, approvers, trustPer, source, fingerprint, passedOver: [] };
}

interface CompiledRule {
  readonly judgement: Judgement;
  mismatch(host: string, ask: Ask): string | undefined;
}

function compile(rule: Rule, source: string): CompiledRule {
  const names = (["tool", "host", "agent"] as const).flatMap((field) => {
    const globs = rule[field];
    return globs ? [{ field, globs, pattern: compileGlobs(globs) }] : [];
  });
  const args = new Map(
    Object.entries(rule.args ?? {}).map(([name, text]) => [name, compileArg(text, name, source)]),
  );
  // A value of another type must neither slip through a skip rule nor dodge a stricter one.
  const guards = rule.action !== "skip";

  return {
    judgement: judgement(rule, source, rule),
    mismatch(host, ask) {
      for (const { field, globs, pattern } of names) {
        if (!pattern.testExact((field === "host" ? host : ask[field]) ?? "")) {
          return `${field} does not match ${globs.join(" or ")}`;
        }
      }
      for (const [name, pattern] of args) {
        const value = Object.hasOwn(ask.args, name) ? ask.args[name] : undefined;
        if (value === undefined) return `the call has no argument ${name}`;
        if (typeof value !== "string" && !guards) return `args.${name} is not a string`;
        if (!spellings(value).some((text) => pattern.testExact(text))) {
          return `args.${name} does not match ${pattern.pattern()} as a whole`;
        }
      }
      if (guards || args.size === 0) return undefined;
      const extra = Object.keys(ask.args).find(
        (key) => !args.has(key) && !INCIDENTAL_ARGS.has(key),
      );
      return extra === undefined
        ? undefined
        : `the call also has the argument ${extra}, which this skip rule does not list`;
    },
  };
}

/** The texts that a value may amount to: `["rm", "-rf"]` is also `rm -rf`, `rm` and `-rf`. */
function spellings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [canonicalJson(value)];
  const leaves = leavesOf(value);
  return [canonicalJson(value), leaves.join(" "), ...leaves];
}

function leavesOf(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.values(value).flatMap(leavesOf);
}

function compileGlobs(globs: readonly string[]): RE2JS {
  const wildcards: Record<string, string> = { "*": ".*", "?": "." };
  const choices = globs.map((glob) =>
    Array.from(glob, (character) => wildcards[character] ?? RE2JS.quote(character)).join(""),
  );
  return RE2JS.compile(choices.join("|"), RE2JS.DOTALL);
}

function compileArg(text: string, name: string, source: string): RE2JS {
  try {
    return RE2JS.compile(text, RE2JS.DOTALL);
  } catch (error) {
    throw new CountersignError(
      "BAD_RULE",
      `In ${source}, args.${name} is not a valid pattern (${messageOf(error)}). ` +
        "Use RE2 syntax, which has no look-around and no back-references.",
    );
  }
}
