// Deletes what is due in small commits, and lets whatever else is waiting run in between.
import { setImmediate as nextTurn } from "node:timers/promises";
import { append, LOCK_LOG } from "./audit-append.ts";
import type { Connection, Statement } from "./database.ts";
import { segments } from "./history.ts";

/** SQLite overwrites what it deletes, so a commit takes as long as its rows are large. */
const BATCH = { rows: 100, bytes: 256 * 1024 };

export interface Due {
  readonly history?: DueHistory | undefined;
  /** Runs that ended before this time are forgotten. */
  readonly runsBefore?: number | undefined;
  /** No run can have ended later than this, so one that says so gets this time. */
  readonly latest?: number | undefined;
}

interface DueHistory {
  readonly before: number;
  /** The entries after this `seq` stay, though their times are older: a wrong clock gave them those. */
  readonly keepAfter?: number | undefined;
  /** The entries up to this `seq` were written before that time, whatever times they have. */
  readonly through?: number | undefined;
}

export async function prune(db: Connection, due: Due, signal?: AbortSignal): Promise<void> {
  if (due.history) await pruneHistory(db, due.history, signal);
  await pruneRuns(db, due, signal);
}

async function pruneHistory(db: Connection, due: DueHistory, signal?: AbortSignal): Promise<void> {
  const { keepAfter = Infinity, through } = due;
  const before = Math.floor(due.before);
  // Each event has one id, so it goes in with the first rows that are deleted, and only then.
  const byTime = append({ type: "pruned", at: Date.now(), before });
  for await (const segment of segments(db, { until: before, before: keepAfter + 1 })) {
    await deleteEntries(db, segment, before, byTime, signal);
  }
  if (through === undefined) return;
  const byPlace = append({ type: "pruned", at: Date.now(), before, through });
  await deleteEntries(db, [0, through + 1], Number.MAX_SAFE_INTEGER, byPlace, signal);
}

async function deleteEntries(
  db: Connection,
  [start, end]: readonly [from: number, to: number],
  before: number,
  event: Statement,
  signal: AbortSignal | undefined,
): Promise<void> {
  const isDue = `seq >= ? AND seq < ? AND at < ?
    AND (id IS NULL OR (outcome <> 'pending' AND id NOT IN (SELECT id FROM grants)))`;
  const next = `SELECT seq, COALESCE(
      (SELECT octet_length(call) FROM long_calls WHERE seq = history.seq), octet_length(call), 0
    ) AS bytes FROM history WHERE ${isDue} ORDER BY seq LIMIT ${BATCH.rows}`;
  for (let from = start; !signal?.aborted; await nextTurn()) {
    const rows = await db.query<{ seq: number; bytes: number }>(next, from, end, before);
    let bytes = 0;
    const last = rows.find((row) => (bytes += row.bytes) >= BATCH.bytes) ?? rows.at(-1);
    if (!last) return;
    const removal: Statement = [`DELETE FROM history WHERE ${isDue}`, from, last.seq + 1, before];
    await db.write([LOCK_LOG, event], removal);
    from = last.seq + 1;
  }
}

/** An ended run refuses every call, so its denials decide nothing, and go with the history. */
async function pruneRuns(db: Connection, due: Due, signal?: AbortSignal): Promise<void> {
  type Run = { host: string; run: string; at: number; denied_at: number | null };
  const { history, runsBefore = -Infinity, latest = Infinity } = due;
  const next = `SELECT host, run, at,
      (SELECT MAX(at) FROM denials WHERE host = ended_runs.host AND run = ended_runs.run) AS denied_at
    FROM ended_runs WHERE (host, run) > (?, ?) ORDER BY host, run LIMIT ${BATCH.rows}`;
  const ofRun = "WHERE host = ? AND run = ?";

  function changesTo({ host, run, at, denied_at }: Run): Statement[] {
    const denials: Statement = [`DELETE FROM denials ${ofRun}`, host, run];
    if (at < runsBefore) return [denials, [`DELETE FROM ended_runs ${ofRun}`, host, run]];
    if (at > latest)
      return [[`UPDATE ended_runs SET at = ? ${ofRun}`, Math.ceil(latest), host, run]];
    return denied_at !== null && history && denied_at < history.before ? [denials] : [];
  }

  for (let after = { host: "", run: "" }; !signal?.aborted; await nextTurn()) {
    const runs = await db.query<Run>(next, after.host, after.run);
    const changes = runs.flatMap(changesTo);
    if (changes.length > 0) await db.write(changes);
    const last = runs[BATCH.rows - 1];
    if (!last) return;
    after = last;
  }
}
