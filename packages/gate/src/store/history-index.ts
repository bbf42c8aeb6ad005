// `history_index` has one narrow row for each of the history's, with all that a search or a count
// needs. Its `place` is the order of decisions. An entry is indexed in the commit that writes it.
import type { Effect } from "@countersign/effects";
import type { AskEntry, NoteEntry } from "../history.ts";
import { effectsOfStored } from "../stored-call.ts";
import { NEW_ENTRY } from "./audit-append.ts";
import type { SqlValue, Statement } from "./database.ts";
import type { StoredForm } from "./stored-form.ts";
import { indexedWords, searchableText, searchWords, textOfDecision } from "./words.ts";

/** An older ledger's row has the place `seq - OLD_PLACES`, below all that were decided since. */
export const OLD_PLACES = 2 ** 40;

/** What the index says of an entry, beside the columns that it copies. */
interface Indexed extends Pick<StoredForm, "effects" | "words"> {
  readonly practice: boolean;
  readonly card: boolean;
}

/** Part of the schema: a released bit never changes. */
const EFFECT_BITS: Readonly<Record<Effect, number>> = {
  read: 0,
  edit: 1,
  check: 2,
  fetch: 3,
  install: 4,
  run: 5,
  publish: 6,
  destroy: 7,
  system: 8,
  outside: 9,
  secret: 10,
  settings: 11,
};

export function effectBits(effects: readonly Effect[]): number {
  return effects.reduce((bits, effect) => bits | (1 << EFFECT_BITS[effect]), 0);
}

/**
 * Indexes a row of the history, unless it is indexed already.
 * @param seq Selects its `seq`.
 * @param place SQL for its place. Absent: the newest.
 */
export function addToIndex(entry: Indexed, [seq, ...values]: Statement, place?: string): Statement {
  const copied = "seq, at, outcome, agent, host, tool";
  return [
    `INSERT INTO history_index (practice, card, effects, words, ${copied}${place ? ", place" : ""})
     SELECT CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS TEXT),
            ${copied}${place ? `, ${place}` : ""}
     FROM history WHERE seq = (${seq}) ON CONFLICT DO NOTHING`,
    ...columnsOf(entry),
    ...values,
  ];
}

const INDEX_NEW_ENTRY = `INSERT INTO history_index
  (seq, practice, card, effects, words, at, host, agent, tool, outcome)
  VALUES ((${NEW_ENTRY[0]}), ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

/** Like `addToIndex`, in a fifth of the time, for the row that this commit has just added. */
export function indexNewEntry(entry: AskEntry, form: StoredForm, at: number): Statement {
  const { host, agent = null, tool, outcome } = entry;
  return [INDEX_NEW_ENTRY, ...columnsOf(indexed(entry, form)), at, host, agent, tool, outcome];
}

function columnsOf({ practice, card, effects, words }: Indexed): SqlValue[] {
  return [Number(practice), Number(card), effectBits(effects), words];
}

/** Gives a row the newest place, if its outcome has changed. */
export function updateIndex(entry: AskEntry, form: StoredForm, row: Statement): Statement[] {
  const [seq, ...values] = row;
  const stale = `DELETE FROM history_index WHERE seq = (${seq}) AND outcome <> ?`;
  return [[stale, ...values, entry.outcome], addToIndex(indexed(entry, form), row)];
}

/** With a `form`, the entry's own arguments are not read. */
export function indexed(entry: AskEntry | NoteEntry, form?: StoredForm): Indexed {
  const common = { practice: entry.practice, card: isCard(entry) };
  if (!form || entry.kind === "note") {
    return {
      ...common,
      effects: effectsOfEntry(entry),
      words: indexedWords(searchableText(entry)),
    };
  }
  const decision = searchWords(textOfDecision(entry));
  const words = form.words === null ? null : [form.words, ...decision].join(" ");
  return { ...common, effects: entry.summary?.effects ?? form.effects, words };
}

export function effectsOfEntry(entry: AskEntry | NoteEntry): readonly Effect[] {
  if (entry.kind === "note") return [];
  return (entry.summary ?? entry.cut)?.effects ?? effectsOfStored(entry);
}

/** Whether it was put to a person. */
export function isCard(entry: AskEntry | NoteEntry): boolean {
  return entry.kind === "ask" && entry.id !== undefined && entry.requirement !== "delegate";
}
