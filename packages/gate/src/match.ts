import { type Ask, canonicalJson, CountersignError, messageOf } from "@countersign/call";
import { RE2JS } from "re2js";

/** Which calls a rule is about. */
export interface Conditions {
  /** Globs, of which one must match. */
  readonly tool?: readonly string[] | undefined;
  readonly host?: readonly string[] | undefined;
  readonly agent?: readonly string[] | undefined;
  /** For each argument, a regular expression that must match its whole value. */
  readonly args?: Readonly<Record<string, string>> | undefined;
}

export type Match =
  | { readonly kind: "yes" }
  /** `in-part`: some reading of a list or an object matches, which says nothing of the rest. */
  | { readonly kind: "no" | "in-part"; readonly why: string };

export type Matcher = (host: string, ask: Ask) => Match;

/** These say where and why, not what; a `skip` rule need not list them. */
const INCIDENTAL_ARGS = new Set(["cwd", "description"]);

const no = (why: string): Match => ({ kind: "no", why });

/**
 * @param skips Nobody sees what a `skip` rule lets through, so it takes only the strings it lists.
 * @throws {CountersignError} BAD_RULE
 */
export function compileMatcher(rule: Conditions, skips: boolean, source: string): Matcher {
  const names = (["tool", "host", "agent"] as const).flatMap((field) => {
    const globs = rule[field];
    if (globs?.length === 0) {
      const message = `In ${source}, ${field} is an empty list. Give a name, or leave ${field} out.`;
      throw new CountersignError("BAD_RULE", message);
    }
    return globs ? [{ field, globs, pattern: compileGlobs(globs) }] : [];
  });
  const args = new Map(
    Object.entries(rule.args ?? {}).map(([name, text]) => [name, compileArg(text, name, source)]),
  );

  return (host, ask) => {
    for (const { field, globs, pattern } of names) {
      if (!pattern.testExact((field === "host" ? host : ask[field]) ?? "")) {
        return no(`${field} does not match ${globs.join(" or ")}`);
      }
    }
    let match: Match = { kind: "yes" };
    for (const [name, pattern] of args) {
      if (!Object.hasOwn(ask.args, name)) return no(`the call has no argument ${name}`);
      const value = ask.args[name];
      if (skips && typeof value !== "string") return no(`args.${name} is not a string`);
      if (!spellings(value).some((text) => pattern.testExact(text))) {
        return no(`args.${name} does not match ${pattern.pattern()} as a whole`);
      }
      if (isContainer(value)) {
        const why = `args.${name} is a list or an object, and a stricter rule applies too`;
        match = { kind: "in-part", why };
      }
    }
    if (!skips || !rule.args) return match;
    const extra = Object.keys(ask.args).find((key) => !args.has(key) && !INCIDENTAL_ARGS.has(key));
    return extra === undefined
      ? match
      : no(`the call also has the argument ${extra}, which this skip rule does not list`);
  };
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** The texts that a value may amount to: `["rm", "-rf"]` is also `rm -rf`, `rm` and `-rf`. */
function spellings(value: unknown): string[] {
  const leaves = leavesOf(value);
  return isContainer(value) ? [canonicalJson(value), leaves.join(" "), ...leaves] : leaves;
}

function leavesOf(value: unknown): string[] {
  return isContainer(value) ? Object.values(value).flatMap(leavesOf) : [String(value)];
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
