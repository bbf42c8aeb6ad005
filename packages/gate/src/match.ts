// The conditions that are about a whole call. Those about one step are in `match-step.ts`.
import {
  type Ask,
  canonicalJson,
  CountersignError,
  type Json,
  leavesOf,
  messageOf,
} from "@countersign/call";
import type { Reading, Step } from "@countersign/effects";
import { RE2JS } from "re2js";

export interface CallConditions {
  /** Globs, of which one must match. */
  readonly tool?: readonly string[] | undefined;
  readonly host?: readonly string[] | undefined;
  readonly agent?: readonly string[] | undefined;
  /** For each argument, a regular expression that must match its whole value. */
  readonly args?: Readonly<Record<string, string>> | undefined;
}

export type Match =
  | { readonly kind: "yes" }
  /** `maybe`: the rule can make the answer stricter, and the later rules are read too. */
  | { readonly kind: "no" | "maybe"; readonly why: string };

export interface CallMatch {
  /** Why the rule is about no step of this call. */
  readonly mismatch?: string | undefined;
  /** Its `args.command` has no wildcard, and is this very line. */
  readonly spellsOutLine?: boolean;
  /** `undefined`: only `args.command` differs, which unread text may not really do. */
  readonly ofStep: (step: Step) => Match | undefined;
}

export type CallMatcher = (host: string, ask: Ask, reading: Reading) => CallMatch;

export const YES: Match = { kind: "yes" };
export const no = (why: string): Match => ({ kind: "no", why });
export const maybe = (why: string): Match => ({ kind: "maybe", why });

/** Text, escaped punctuation, groups, `|` and `?`. A bare dot is dealt with apart. */
const SPELT_OUT = /^(?:\\[^\w]|\\[nt]|\\Q.*?\\E|\(\?:|\((?!\?)|[^\\(*+[{])*$/s;

/**
 * @param skips Nobody sees what a `skip` rule lets through, so it takes only the strings it lists.
 * @throws {CountersignError} BAD_RULE
 */
export function compileCallMatcher(
  rule: CallConditions,
  skips: boolean,
  source: string,
): CallMatcher {
  const names = (["tool", "host", "agent"] as const).flatMap((field) => {
    const globs = rule[field];
    if (globs?.length === 0) {
      const message = `In ${source}, ${field} is an empty list. Give a name, or leave ${field} out.`;
      throw new CountersignError("BAD_RULE", message);
    }
    if (!globs) return [];
    const anyCase = skips ? undefined : compileGlobs(globs, RE2JS.CASE_INSENSITIVE);
    return [{ field, globs, pattern: compileGlobs(globs), anyCase }];
  });
  const args = new Map(
    Object.entries(rule.args ?? {}).map(([name, text]) => [name, compileArg(text, name, source)]),
  );
  const commandPattern = args.get("command");
  const literalLine = skips ? literalOf(rule.args?.["command"]) : undefined;
  const hasWildcard = Object.values(rule.args ?? {}).some(
    (text) => literalOf(text)?.pattern() !== text,
  );

  return (host, ask, reading) => {
    const mismatch = (why: string): CallMatch => ({ mismatch: why, ofStep: () => no(why) });
    let whole = YES;
    for (const { field, globs, pattern, anyCase } of names) {
      const name = (field === "host" ? host : ask[field]) ?? "";
      if (pattern.testExact(name)) continue;
      const wanted = globs.join(" or ");
      if (!anyCase?.testExact(name)) return mismatch(`${field} does not match ${wanted}`);
      whole = maybe(`${field} matches ${wanted} only in another letter case`);
    }
    // A shell line is also matched a command at a time.
    const { command } = ask.args;
    const line =
      commandPattern && reading.steps.some(({ sources }) => sources) && typeof command === "string"
        ? command
        : undefined;
    for (const [name, pattern] of args) {
      const value = Object.hasOwn(ask.args, name) ? ask.args[name] : undefined;
      if (value === undefined) return mismatch(`the call has no argument ${name}`);
      if (skips && typeof value !== "string") return mismatch(`args.${name} is not a string`);
      if (name === "command" && line !== undefined) continue;
      if (!spellings(value).some((text) => pattern.testExact(text)))
        return mismatch(differs(name, pattern));
      if (isContainer(value))
        whole = maybe(`args.${name} is a list or an object, and a stricter rule applies too`);
    }
    const extra = skips && rule.args ? unlistedArgument(ask, [...args.keys()], reading) : undefined;
    if (extra !== undefined) {
      return mismatch(
        `the call also has the argument ${extra}, which this skip rule does not list`,
      );
    }

    if (line !== undefined && literalLine?.testExact(line))
      return { spellsOutLine: true, ofStep: () => YES };
    const matchesLine = !skips && line !== undefined && commandPattern?.testExact(line);
    return {
      ofStep({ sources, unread, commands }) {
        if (skips && unread !== undefined && (hasWildcard || line !== undefined))
          return no(`${unread}, so only a rule that spells it out skips it`);
        if (!commandPattern || line === undefined || matchesLine) return whole;
        const matches = (text: string): boolean => commandPattern.testExact(text);
        const why = differs("command", commandPattern);
        if (skips) return (sources ?? [line]).every(matches) ? YES : no(why);
        const bare = commands.map(({ words }) => words.map(([word]) => word).join(" "));
        if ([...(sources ?? []), ...bare].some(matches))
          return maybe("args.command matches only one command of the line");
        return unread === undefined ? no(why) : undefined;
      },
    };
  };
}

function differs(name: string, pattern: RE2JS): string {
  return `args.${name} does not match ${pattern.pattern()} as a whole`;
}

function unlistedArgument(
  { args }: Ask,
  listed: readonly string[],
  { inertArgs }: Reading,
): string | undefined {
  // A rule that names the folder must not be got round by the other argument that does.
  const isInert = (name: string): boolean =>
    inertArgs.includes(name) && !(name === "workdir" && listed.includes("cwd"));
  return Object.keys(args).find((name) => !listed.includes(name) && !isInert(name));
}

/** The pattern with each dot taken as a dot, as in `./deploy.sh`. `undefined`: it has another wildcard. */
function literalOf(pattern: string | undefined): RE2JS | undefined {
  if (pattern === undefined || !SPELT_OUT.test(pattern)) return undefined;
  return RE2JS.compile(
    pattern.replaceAll(/\\Q.*?\\E|\\.|\./gs, (piece) => (piece === "." ? "\\." : piece)),
  );
}

function isContainer(value: Json): value is Extract<Json, object> {
  return typeof value === "object" && value !== null;
}

/** Each rule asks for them again, and a list may have half a million members. */
const knownSpellings = new WeakMap<object, readonly string[]>();

/** The texts that a value may amount to: `["rm", "-rf"]` is also `rm -rf`, `rm` and `-rf`. */
function spellings(value: Json): readonly string[] {
  if (!isContainer(value)) return [String(value)];
  let known = knownSpellings.get(value);
  if (!known) {
    const leaves = leavesOf(value).map(String);
    known = [canonicalJson(value), leaves.join(" "), ...new Set(leaves)];
    knownSpellings.set(value, known);
  }
  return known;
}

export function compileGlobs(globs: readonly string[], flags = 0): RE2JS {
  const wildcards: Record<string, string> = { "*": ".*", "?": "." };
  const choices = globs.map((glob) =>
    Array.from(glob, (character) => wildcards[character] ?? RE2JS.quote(character)).join(""),
  );
  return RE2JS.compile(choices.join("|"), RE2JS.DOTALL | flags);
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
