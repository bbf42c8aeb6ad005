import { setImmediate as nextTurn } from "node:timers/promises";
import type { HistoryEntry, HistoryFilter } from "../history.ts";
import type { Connection, Statement } from "./database.ts";
import { entryOf, HISTORY_ROW, type HistoryRow } from "./entries.ts";

// SQLite works on the thread that also takes a Deny. So history is read and pruned one segment of
// rows at a time, and whatever else is waiting runs in between.

/** Part of the schema: the index `history_time` is built on it. */
const SEGMENT_ROWS = 8192;
/** A row can be as large as an ask. */
export const READ_BATCH_ROWS = 10;
export const DEFAULT_LIMIT = 100;

type Span = Pick<HistoryFilter, "before" | "since" | "until">;

export async function* readHistory(
  db: Connection,
  filter: HistoryFilter,
): AsyncGenerator<HistoryEntry> {
  const conditions = exactConditions(filter);
  const where = ["seq >= ? AND seq < ?", ...conditions.map(([sql]) => sql)].join(" AND ");
  let left = filter.limit ?? DEFAULT_LIMIT;
  for await (const [from, end] of segments(db, filter)) {
    for (let to: number | undefined = end; to !== undefined && left > 0;) {
      const batch = filter.onlyPractice ? READ_BATCH_ROWS : Math.min(left, READ_BATCH_ROWS);
      const rows: HistoryRow[] = await db.query(
        `SELECT ${HISTORY_ROW} FROM history WHERE ${where} ORDER BY seq DESC LIMIT ?`,
        from,
        to,
        ...conditions.flatMap(([, ...values]) => values),
        batch,
      );
      for (const row of rows) {
        // Parsed one at a time: a call can take twenty times its size in memory.
        const entry = entryOf(row);
        if (left <= 0 || (filter.onlyPractice && !entry.practice)) continue;
        left -= 1;
        yield entry;
      }
      // A skipped row is never yielded, so pause here to let other work run.
      if (filter.onlyPractice) await nextTurn();
      to = rows[READ_BATCH_ROWS - 1]?.seq;
    }
    if (left <= 0) return;
  }
}

/** Those on columns that the history and its index both have. */
export function exactConditions(filter: HistoryFilter): Statement[] {
  return Object.entries({
    "at >= ?": filter.since && Math.ceil(filter.since),
    "at < ?": filter.until && Math.ceil(filter.until),
    "tool = ?": filter.tool,
    "agent = ?": filter.agent,
    "host = ?": filter.host,
    "outcome = ?": Array.isArray(filter.outcome) ? undefined : filter.outcome,
  }).flatMap(([sql, value]): Statement[] => (value === undefined ? [] : [[sql, value]]));
}

/**
 * The ranges of `seq` that hold an entry of that span, newest first. Each is looked up, since a
 * clock that was set back leaves times out of order.
 */
export async function* segments(
  db: Connection,
  span: Span,
): AsyncGenerator<[from: number, to: number]> {
  const { since = 0, until = Number.MAX_SAFE_INTEGER } = span;
  const isTimed = span.since !== undefined || span.until !== undefined;
  const [ends] = await db.query<{ oldest: number | null; newest: number | null }>(
    "SELECT (SELECT MIN(seq) FROM history) AS oldest, (SELECT MAX(seq) FROM history) AS newest",
  );
  if (!ends?.oldest || !ends.newest) return;

  async function isInSpan(segment: number): Promise<boolean> {
    const [first] = await db.query<{ at: number }>(
      `SELECT at FROM history WHERE seq / ${SEGMENT_ROWS} = ? AND at >= ? ORDER BY at LIMIT 1`,
      segment,
      Math.ceil(since),
    );
    return first !== undefined && first.at < until;
  }

  let to = Math.min(ends.newest + 1, Math.ceil(span.before ?? Infinity));
  while (to > ends.oldest) {
    const segment = Math.floor((to - 1) / SEGMENT_ROWS);
    const from = segment * SEGMENT_ROWS;
    if (!isTimed || (await isInSpan(segment))) yield [from, to];
    to = from;
    if (to > ends.oldest) await nextTurn();
  }
}
