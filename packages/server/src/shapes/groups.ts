// Sorts the steps that ask into groups, each of which one skip rule would quiet.
import type { Ask } from "@countersign/call";
import {
  type Effect,
  isGrave,
  MASK,
  type Mask,
  recordMasker,
  type Shape,
  type Step,
} from "@countersign/effects";
import { type JudgedStep, withMasks } from "@countersign/gate";
import { revealLine, type Wording } from "@countersign/renderer-sdk";
import { slipInCommand, slipInName, slipInPattern } from "../config/rule-slips.ts";

/** A skip rule's conditions, under the config's names. */
export interface Conditions {
  readonly effect: readonly Effect[];
  readonly tool?: readonly string[];
  readonly command?: readonly string[];
  readonly args?: Readonly<Record<string, string>>;
}

export type NoRule = keyof Wording["history"]["whyNoRule"];

export interface Group {
  /** `grave`, `unread` and `once` are the steps that have no shape. */
  readonly kind: Shape["kind"] | "grave" | "unread" | "once";
  /** Masked. */
  readonly text: string;
  readonly effects: readonly Effect[];
  readonly skip?: Conditions;
  /** Why a shape has no `skip`. */
  readonly noRule?: NoRule;
}

/** Nobody would read a longer rule before pasting it. */
const MAX_RULE_TEXT = 200;
/** The name of a tool that only looks things up, after any prefix of its server. */
const READING_TOOL =
  /(?:^|__|^web_?)(?:search|read|get|list|find|fetch|lookup|describe|show)(?:(?!__).)*$/i;
const PLAIN_WORD = /^[\p{L}\p{N}_@%+:,./-]+$/u;

/** The groups of one step's effects that ask. */
export function groupsOf({ step, findings }: JudgedStep, ask: Ask): Group[] {
  const impacts = findings.filter(({ action }) => action !== "skip").map(({ impact }) => impact);
  if (impacts.length === 0) return [];
  const masker = recordMasker(ask.args);
  const mask: Mask = (text) => withMasks(masker(text));
  const effectsIn = (some: typeof impacts): Effect[] =>
    [...new Set(some.map(({ effect }) => effect))].toSorted();

  const shapeless = (kind: Group["kind"], effects: Effect[]): Group[] => [
    { kind, text: mask(nameOf(step, ask)), effects },
  ];
  const grave = effectsIn(step.impacts.filter(({ effect }) => isGrave(effect)));
  if (grave.length > 0) return shapeless("grave", grave);
  if (step.unread !== undefined) return shapeless("unread", effectsIn(impacts));
  if (impacts.some(({ shape }) => !shape)) return shapeless("once", effectsIn(impacts));

  const byShape = Map.groupBy(impacts, ({ shape }) => shape?.identity);
  return [...byShape.values()].flatMap((same) => {
    const [shape, effects] = [same[0]?.shape, effectsIn(same)];
    if (!shape) return [];
    const group: Group = { kind: shape.kind, text: mask(shape.text), effects };
    const noRule = whyNoRule(shape, step, ask, mask);
    if (noRule !== undefined) return { ...group, noRule };
    return { ...group, skip: { effect: effects, ...narrowingOf(shape, effects, step, ask) } };
  });
}

/** The program and its subcommand, a redirection as it is written, or else the tool. */
function nameOf({ commands, sources, text }: Step, { tool }: Ask): string {
  const [program, second = ""] = commands.at(-1)?.words.map(([word]) => word) ?? [];
  if (program === undefined) return sources ? text : tool;
  return /^-{0,2}[a-z][a-z-]*$/.test(second) ? `${program} ${second}` : program;
}

/** The conditions, besides the effects, that hold a skip to this shape. */
function narrowingOf(
  { kind, text }: Shape,
  effects: readonly Effect[],
  step: Step,
  { tool, args }: Ask,
): Omit<Conditions, "effect"> {
  if (kind === "edit" || kind === "check") return {};
  const { sources } = step;
  if (!sources) {
    if (kind !== "fetch" || typeof args["url"] !== "string") return { tool: [tool] };
    const site = `${URL.parse(args["url"])?.protocol ?? "https:"}//${text}`;
    return { tool: [tool], args: { url: `${quote(site)}(/.*)?` } };
  }
  const command = kind === "command" && !effects.includes("install") && leadingWords(step, text);
  if (command) return { command: [command] };
  const patterns = sources.map((source) =>
    kind === "fetch" ? withAnyPath(source, text) : quote(source),
  );
  return { ...(kind === "call" && { tool: [tool] }), args: { command: patterns.join("|") } };
}

/** `command` also matches with more words after these, so they must already say what runs. */
function leadingWords({ altered }: Step, text: string): string | undefined {
  const words = text.split(" ");
  const saysWhatRuns = words.length > 1 && !words.at(-1)?.startsWith("-");
  return saysWhatRuns &&
    !altered &&
    !slipInCommand(text) &&
    words.every((word) => PLAIN_WORD.test(word))
    ? text
    : undefined;
}

/** The same command, on any address at that host. */
function withAnyPath(source: string, host: string): string {
  const address = new RegExp(`(?<=//${quote(host)}/)[^\\s"']*`);
  return source
    .split(address)
    .map(quote)
    .join(String.raw`\S*`);
}

/** A rule cannot be masked or escaped and still match, so such text gets none. */
function whyNoRule(shape: Shape, { sources }: Step, { tool }: Ask, mask: Mask): NoRule | undefined {
  if (shape.kind === "edit" || shape.kind === "check") return undefined;
  const text = [...new Set([tool, shape.text, ...(sources ?? [])])];
  // The history's calls were masked when they were stored.
  if (text.some((each) => mask(each).includes(MASK))) return "secret";
  if (text.some((each) => revealLine(each) !== each || slipInPattern(each))) return "hidden";
  if (text.some((each) => each.length > MAX_RULE_TEXT)) return "long";
  if (/[*?]/.test(tool) || slipInName(tool)) return "wildcard";
  // A skip of `pay` would pass any sum to anyone.
  const isWholeTool = shape.kind === "call" && !sources;
  return isWholeTool && !READING_TOOL.test(tool) ? "anyArguments" : undefined;
}

function quote(text: string): string {
  return text.replaceAll(/[\\.+*?()|[\]{}^$]/g, "\\$&");
}
