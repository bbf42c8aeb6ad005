// A search scans the index, newest first, one slice at a time. Whatever else waits runs in between,
// since SQLite works on the thread that also takes a Deny.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { HistoryEntry, HistoryFilter } from "../history.ts";
import { indexedFrom, readBacklog } from "./backlog.ts";
import type { Database, Statement } from "./database.ts";
import { entryOf, HISTORY_ROW, type HistoryRow } from "./entries.ts";
import { effectBits, effectsOfEntry, isCard, OLD_PLACES } from "./history-index.ts";
import { DEFAULT_LIMIT, exactConditions, READ_BATCH_ROWS } from "./history.ts";
import { fold, searchableText, searchWords } from "./words.ts";

interface Search extends HistoryFilter {
  readonly words: readonly string[];
  /** The `seq` where the index ended as the search began. */
  readonly floor: number;
}

interface Candidate extends HistoryRow {
  readonly place: number;
  /** 1 where the index lacks its words. */
  readonly unsure: number;
}

/** Whether the history's own indexes cannot answer it. */
export function needsSearch(filter: HistoryFilter): boolean {
  const { text, effects, outcome, tool, host, order, onlyCards } = filter;
  const isFiltered = [effects, outcome, tool, host].some((each) => each !== undefined);
  return Boolean(isFiltered || text || order === "decided" || onlyCards);
}

export async function* searchHistory(
  db: Database,
  filter: HistoryFilter,
): AsyncGenerator<HistoryEntry> {
  const search = { ...filter, words: searchWords(filter.text ?? ""), floor: await indexedFrom(db) };
  let left = filter.limit ?? DEFAULT_LIMIT;
  for (const source of [searchIndex, searchBacklog]) {
    for await (const entry of source(db, search)) {
      yield entry;
      if (--left <= 0) return;
    }
  }
}

async function* searchIndex(db: Database, search: Search): AsyncGenerator<HistoryEntry> {
  const key = search.order === "decided" ? "place" : "seq";
  const conditions = conditionsOf(search);
  const select = `SELECT ${HISTORY_ROW}, place, unsure FROM (
      SELECT seq, place, CAST(words IS NULL AS INTEGER) AS unsure FROM history_index
      WHERE ${[`${key} >= ? AND ${key} < ?`, ...conditions.map(([sql]) => sql)].join(" AND ")}
      ORDER BY ${key} DESC LIMIT ${READ_BATCH_ROWS}
    ) found JOIN history ON history.seq = found.seq ORDER BY found.${key} DESC`;
  const values = conditions.flatMap(([, ...each]) => each);
  for await (const [from, end] of slices(db, search)) {
    for (let to: number | undefined = end; to !== undefined && !search.signal?.aborted;) {
      const rows: Candidate[] = await db.query(select, from, to, ...values);
      for (const row of rows) {
        const entry = entryOf(row);
        if (row.unsure) await nextTurn();
        if (row.unsure && !hasWords(entry, search.words)) continue;
        yield key === "place" ? { ...entry, position: row.place + OLD_PLACES } : entry;
      }
      to = rows[READ_BATCH_ROWS - 1]?.[key];
    }
  }
}

/** Finds what `searchIndex` will find once those rows are indexed, at the same positions. */
async function* searchBacklog(db: Database, search: Search): AsyncGenerator<HistoryEntry> {
  const { words, outcome, effects, order, onlyCards, floor, before = floor } = search;
  for await (const entry of readBacklog(db, { ...search, before: Math.min(before, floor) })) {
    const own = entry.kind === "ask" ? entry.outcome : undefined;
    if (Array.isArray(outcome) && !(own && outcome.includes(own))) continue;
    if ((onlyCards && !isCard(entry)) || !hasWords(entry, words)) continue;
    if (effects && !effectsOfEntry(entry).some((effect) => effects.includes(effect))) continue;
    if (order !== "decided") yield entry;
    else if (own !== "pending" && !(await wasDecidedSince(db, entry))) {
      yield { ...entry, position: entry.seq };
    }
  }
}

/** An old approval that has ended under this version has a place among the new. */
async function wasDecidedSince(db: Database, { seq }: HistoryEntry): Promise<boolean> {
  const sql = "SELECT 1 FROM history_index WHERE seq = ? AND place > 0";
  return (await db.query(sql, seq)).length > 0;
}

function conditionsOf(search: Search): Statement[] {
  const { words, outcome, effects, order, onlyCards, onlyPractice } = search;
  const conditions = exactConditions(search);
  if (Array.isArray(outcome)) {
    const outcomes = [...new Set(outcome)];
    conditions.push([`outcome IN (${outcomes.map(() => "?").join()})`, ...outcomes]);
  }
  if (effects) conditions.push(["effects & ? <> 0", effectBits(effects)]);
  if (order === "decided") conditions.push(["(outcome IS NULL OR outcome <> 'pending')"]);
  if (onlyCards) conditions.push(["card = 1"]);
  if (onlyPractice) conditions.push(["practice = 1"]);
  for (const word of words) {
    const pattern = `%${word.replaceAll(/[!%_]/g, "!$&")}%`;
    conditions.push(["(words IS NULL OR words LIKE ? ESCAPE '!')", pattern]);
  }
  return conditions;
}

function hasWords(entry: HistoryEntry, words: readonly string[]): boolean {
  if (words.length === 0) return true;
  const text = fold(searchableText(entry));
  return words.every((word) => text.includes(word));
}

/** Ranges of the order's key, newest first. */
async function* slices(db: Database, search: Search): AsyncGenerator<[from: number, to: number]> {
  const { order, before = Number.MAX_SAFE_INTEGER, signal } = search;
  const [key, shift] = order === "decided" ? ["place", OLD_PLACES] : ["seq", 0];
  const floor = search.floor - shift;
  for (let to = Math.ceil(before) - shift; !signal?.aborted; await nextTurn()) {
    const [next] = await db.query<{ top: number }>(
      `SELECT ${key} AS top FROM history_index WHERE ${key} < ? ORDER BY ${key} DESC LIMIT 1`,
      to,
    );
    if (!next || next.top < floor) return;
    to = Math.max(next.top + 1 - db.scanRows, floor);
    yield [to, next.top + 1];
  }
}
