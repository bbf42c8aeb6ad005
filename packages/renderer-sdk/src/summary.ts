// The top of a card: what the call does, in our own words.
import type { Summary, Verb } from "@countersign/effects";
import type { Locale } from "./capabilities.ts";
import type { CardSummary } from "./card.ts";
import { type Block, code, line, type Span, strong } from "./message.ts";
import { clip, cutToFit, reveal, revealLine } from "./text.ts";
import { wording, type Wording } from "./wording/index.ts";

type Words = Wording["summary"];

/** Stands out in a notification and in plain text too, where there is no colour. */
export const GRAVE_MARK = "⚠";
/** About two rows of a phone's notification. The first action is given whatever its length. */
const LINE_LENGTH = 80;
const MAX_LENGTH = { object: 48, place: 24, reason: 120 };
/** Where nothing sets it as code, such text still reads as a name and never as a sentence of ours. */
const PLAIN_NAME = /^[\w@%+=:./~^*…-]+$/;
/** A remote and a branch, as in `origin main`, go without quotes too. */
const PLAIN_REF = /^[\w@:./…-]+(?: [\w+:./…-]+)?$/;
const TAKES_REF: ReadonlySet<Verb> = new Set(["push", "force-push", "delete-remote", "pull"]);

export function drawSummary(summary: Summary, locale: Locale): CardSummary {
  const words = wording(locale).summary;
  const { effects, unread, causes, moreCauses } = summary;
  const grave = Object.entries(words.grave).flatMap(([effect, label]) =>
    effects.some((each) => each === effect) ? label : [],
  );
  return {
    line: [...(grave.length > 0 ? [strong(`${GRAVE_MARK} `)] : []), ...actionSpans(summary, words)],
    grave,
    unread: unread && words.unread(clip(revealLine(unread), MAX_LENGTH.reason)),
    causes: causes.map(({ line: number, verb, text }) => ({
      label: `${words.line(number)} · ${words.verbs[verb][1]}`,
      value: reveal(text),
    })),
    moreCauses: moreCauses > 0 ? words.moreCauses(moreCauses, unread !== undefined) : undefined,
  };
}

/** The first line with no markup, for a notification or a title. */
export function summaryText(summary: CardSummary): string {
  return summary.line.map(({ text }) => text).join("");
}

/** The grave effects, and whether all of the call was read. */
export function warningBlocks({ grave, unread }: CardSummary): Block[] {
  return [
    ...(grave.length > 0 ? [line(strong(`${GRAVE_MARK} ${grave.join(" · ")}`))] : []),
    ...(unread === undefined ? [] : [line(unread)]),
  ];
}

/** The steps that caused the card, each cut to that length. */
export function causeBlocks({ causes, moreCauses }: CardSummary, maxLength: number): Block[] {
  return [
    ...causes.flatMap(({ label, value }): Block[] => [
      line(strong(label)),
      { kind: "pre", text: clip(value, maxLength) },
    ]),
    ...(moreCauses === undefined ? [] : [line(moreCauses)]),
  ];
}

/** A place follows the actions that happen there. */
function actionSpans({ actions, moreActions, unread }: Summary, words: Words): Span[] {
  const spans: Span[] = [];
  let shown = 0;
  for (const action of actions) {
    const left = actions[shown - 1]?.place;
    const next = [
      ...(left === action.place ? [] : at(left)),
      ...phrase(action, shown === 0, words),
    ];
    if (shown > 0 && lengthOf([...spans, ...next]) > LINE_LENGTH) break;
    spans.push(...next);
    shown += 1;
  }
  const { place } = actions[shown - 1] ?? {};
  const saysUnread = actions.slice(0, shown).some(({ verb }) => verb === "unread");
  const more =
    unread !== undefined && !saysUnread
      ? words.alsoUnread
      : (shown < actions.length || moreActions > 0) && words.moreActions;
  // What is left out may happen anywhere, so the place comes before it.
  return [...spans, ...at(place), ...(more ? [strong(more)] : [])];
}

function at(place: string | undefined): Span[] {
  return place === undefined ? [] : [strong(" · "), theirs(place, MAX_LENGTH.place)];
}

function phrase(
  { verb, objects, moreObjects }: Summary["actions"][number],
  isFirst: boolean,
  words: Words,
): Span[] {
  const template = words.verbs[verb][objects.length > 0 ? 0 : 1];
  const [before = "", after = ""] = (
    isFirst ? template : words.and.action + words.later(template)
  ).split("{}");
  const named: Span[] = [];
  let count = 0;
  for (const object of objects) {
    const next = theirs(object, MAX_LENGTH.object, TAKES_REF.has(verb) ? PLAIN_REF : PLAIN_NAME);
    if (count > 0 && lengthOf([...named, next]) > MAX_LENGTH.object) break;
    named.push(...(count > 0 ? [strong(words.and.object)] : []), next);
    count += 1;
  }
  const left = objects.length - count + moreObjects;
  const end = (left > 0 ? words.moreObjects(left) : "") + after;
  return [strong(before), ...named, strong(end)].filter(({ text }) => text !== "");
}

/** The agent's text, with both of its ends: a command is known by its start, and a host by its end. */
function theirs(text: string, maxLength: number, plain: RegExp = PLAIN_NAME): Span {
  const whole = revealLine(text.replaceAll(/\s*\\?\n\s*/g, " ⏎ "));
  const start = cutToFit(whole, Math.floor(maxLength / 2));
  const end = whole.slice(cutToFit(whole, whole.length - start.length + 1).length);
  const shown = whole.length <= maxLength ? whole : `${start}…${clip(end, maxLength)}`;
  // Inside the quotes, nothing may seem to end them.
  return code(plain.test(shown) ? shown : `“${shown.replaceAll(/[“”„‟＂]/g, '"')}”`);
}

function lengthOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { text }) => sum + text.length, 0);
}
