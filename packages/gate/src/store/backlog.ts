// The rows that an older version wrote are missing from the index. The active gate adds them in the
// background, newest first. Until it is done, searches and counts read them from the history itself.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { HistoryEntry, HistoryFilter } from "../history.ts";
import type { Connection, Statement } from "./database.ts";
import { entryOf, HISTORY_ROW, type HistoryRow } from "./entries.ts";
import { addToIndex, indexed, OLD_PLACES } from "./history-index.ts";
import { READ_BATCH_ROWS, readHistory } from "./history.ts";

const WORK_MS = 5;
/** Leaves most of the time to the gate. */
const REST_MS = 10;

/** Every row from this `seq` on is indexed. With 0, all are. */
export async function indexedFrom(db: Connection): Promise<number> {
  const [row] = await db.query<{ below: number }>("SELECT below FROM history_backlog");
  return row?.below ?? 0;
}

/** Every entry that the history's own columns let through, with turns for other work in between. */
export async function* readBacklog(
  db: Connection,
  filter: HistoryFilter & { readonly before: number },
): AsyncGenerator<HistoryEntry> {
  if (filter.before <= 0) return;
  let turnStart = performance.now();
  for await (const entry of readHistory(db, { ...filter, limit: Infinity })) {
    if (filter.signal?.aborted) return;
    yield entry;
    if (performance.now() - turnStart < WORK_MS) continue;
    await nextTurn();
    turnStart = performance.now();
  }
}

export async function indexBacklog(db: Connection, signal: AbortSignal): Promise<void> {
  // An older gate may have gone on writing after a newer command migrated its ledger.
  const newest = "SELECT seq FROM history WHERE kind <> 'note' ORDER BY seq DESC LIMIT 1";
  const [missed] = await db.query(
    `SELECT seq FROM (${newest}) newest
      WHERE NOT EXISTS (SELECT 1 FROM history_index WHERE seq = newest.seq)
        AND seq >= (SELECT below FROM history_backlog)`,
  );
  if (missed) {
    await db.write([["UPDATE history_backlog SET below = (SELECT MAX(seq) + 1 FROM history)"]]);
  }
  while (!signal.aborted && (await indexBatch(db))) await sleep(REST_MS);
}

/** Resolves with whether any row may be left. */
async function indexBatch(db: Connection): Promise<boolean> {
  let below = await indexedFrom(db);
  if (below === 0) return false;
  // Time spent waiting for the database holds nobody up, so it is not counted.
  let workMs = 0;
  const statements: Statement[] = [];
  do {
    const rows = await db.query<HistoryRow>(
      `SELECT ${HISTORY_ROW} FROM history WHERE seq < ? ORDER BY seq DESC LIMIT ?`,
      below,
      READ_BATCH_ROWS,
    );
    if (rows.length === 0) below = 0;
    for (const row of rows) {
      const start = performance.now();
      statements.push(addToIndex(indexed(entryOf(row)), ["?", row.seq], `seq - ${OLD_PLACES}`));
      workMs += performance.now() - start;
      below = row.seq;
      if (workMs >= WORK_MS) break;
    }
  } while (below > 0 && workMs < WORK_MS);
  await db.write([...statements, ["UPDATE history_backlog SET below = ?", below]]);
  return below > 0;
}
