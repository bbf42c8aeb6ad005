import type { ToolCall, Workspace } from "@countersign/call";
import { fragmentMasker } from "../masking/mask.ts";
import type { Reading } from "../read-call.ts";
import { type Effect, effectsOf, type Impact, isGrave, type Step } from "../step.ts";
import { type Action, actionsOf, BY_WEIGHT, type Verb, type WeighedAction } from "./action.ts";
import { leadsOut, placeOf } from "./places.ts";

export type { Action, Verb };

/** What a call does, for the top of its card. All of its text is masked, and short. */
export interface Summary {
  /** What the steps that caused the card do, gravest first. Never empty. */
  readonly actions: readonly (Action & {
    readonly moreObjects: number;
    /** The project's name, a folder outside it, or the command that leads to another machine. */
    readonly place?: string | undefined;
  })[];
  readonly moreActions: number;
  /** Of all of its steps, sorted. */
  readonly effects: readonly Effect[];
  /** Why some of it could not be read. */
  readonly unread?: string | undefined;
  /** The folder that the call starts in. */
  readonly folder?: string | undefined;

  /** For a long command: the steps that caused the card, in order. The gravest are kept. */
  readonly causes: readonly { readonly line: number; readonly text: string; readonly verb: Verb }[];
  readonly moreCauses: number;
}

const MAX = { actions: 3, objects: 3, objectLength: 120, causes: 5, causeLength: 200 };
/** A command that a phone shows in a few rows needs no excerpt. */
const SHORT_COMMAND = { length: 160, lines: 2 };

/** Among equals, unread text may be the worst, and these others say less than the commands beside them. */
const NUDGES: Partial<Record<Verb, number>> = {
  unread: -0.25,
  "as-root": 0.5,
  "set-variable": 0.5,
  kill: 0.25,
};

/** @param isCause Which impacts need a yes. With none, the summary is of all that does more than read. */
export function summarize(
  call: ToolCall & Workspace,
  reading: Reading,
  isCause?: (impact: Impact) => boolean,
): Summary {
  const mask = fragmentMasker(call.args, call);
  const [command, query] = [call.args["command"], call.args["query"]].map((value) =>
    typeof value === "string" ? value : undefined,
  );
  const context = { tool: call.tool, isKnownTool: reading.isKnownTool, command, query };
  const weighed = causesIn(reading.steps, isCause)
    .flatMap(({ step, impacts }) => {
      const place = placeOf(step, reading);
      const actions = actionsOf(step, impacts, { ...context, place });
      return actions.map((action) => ({ ...action, step, place: place.name }));
    })
    .toSorted((a, b) => rankOf(a) - rankOf(b));
  // `Runs x` or `as root` says nothing once another action has quoted that command.
  const firstToQuote = new Map(weighed.toReversed().map((action) => [action.objects[0], action]));
  const distinct = weighed.filter((action) => {
    const quoter = firstToQuote.get(action.step.text) ?? action;
    return (
      quoter === action || (action.verb !== "as-root" && action.objects[0] !== action.step.text)
    );
  });
  const alike = Map.groupBy(distinct, ({ verb, place }) => `${verb} ${place}`);
  const actions = [...alike.values()].slice(0, MAX.actions).flatMap(([first, ...rest]) => {
    if (!first) return [];
    const objects = [...new Set([first, ...rest].flatMap((action) => action.objects))].toSorted(
      (a, b) => Number(leadsOut(b)) - Number(leadsOut(a)),
    );
    return {
      verb: first.verb,
      objects: objects.slice(0, MAX.objects).map((text) => shortened(mask(text), MAX.objectLength)),
      moreObjects: Math.max(objects.length - MAX.objects, 0),
      place: first.place && shortened(mask(first.place), MAX.objectLength),
    };
  });

  const byStep = Map.groupBy(
    isLong(command, reading) ? weighed : [],
    ({ step }) => `${step.line} ${step.text}`,
  );
  const causes = [...byStep.values()].slice(0, MAX.causes).flatMap(([gravest]) =>
    gravest
      ? {
          line: gravest.step.line ?? 1,
          text: excerpt(mask(gravest.step.text)),
          verb: gravest.verb,
        }
      : [],
  );

  const { start } = reading;
  const folder =
    start === undefined || start === "." ? undefined : shortened(mask(start), MAX.causeLength);

  return {
    actions,
    moreActions: alike.size - actions.length,
    effects: effectsOf(reading.steps),
    unread: reading.steps.flatMap(({ unread }) => (unread === undefined ? [] : mask(unread)))[0],
    folder,

    causes: causes.toSorted((a, b) => a.line - b.line),
    moreCauses: byStep.size - causes.length,
  };
}

/** A grave step counts even where a rule skips it, and a read only where nothing else does. */
function causesIn(
  steps: readonly Step[],
  isCause: (impact: Impact) => boolean = () => true,
): { step: Step; impacts: readonly Impact[] }[] {
  const picked = (picks: (impact: Impact) => boolean): { step: Step; impacts: Impact[] }[] =>
    steps
      .map((step) => ({ step, impacts: step.impacts.filter(picks) }))
      .filter(({ impacts }) => impacts.length > 0);
  const doers = picked(
    (impact) => isGrave(impact.effect) || (isCause(impact) && impact.effect !== "read"),
  );
  if (doers.length > 0) return doers;
  const readers = picked(isCause);
  return readers.length > 0 ? readers : picked(() => true);
}

function rankOf({ weight, verb }: WeighedAction): number {
  return BY_WEIGHT.indexOf(weight) + (NUDGES[verb] ?? 0);
}

function isLong(command: string | undefined, { steps }: Reading): boolean {
  if (command === undefined || steps.length < 2 || steps[0]?.line === undefined) return false;
  return (
    command.length > SHORT_COMMAND.length || command.trim().split("\n").length > SHORT_COMMAND.lines
  );
}

/** A card numbers the lines, so several keep only their start: after a gap, each number is wrong. */
function excerpt(text: string): string {
  return text.length > MAX.causeLength && text.includes("\n")
    ? `${text.slice(0, MAX.causeLength - 1)}…`.toWellFormed()
    : shortened(text, MAX.causeLength);
}

/** Keeps both ends: a command is known by its start, and a path or a host by its end. */
function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length / 2)}…${text.slice(1 - length / 2)}`.toWellFormed();
}
