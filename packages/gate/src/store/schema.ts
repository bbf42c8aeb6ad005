import { randomInt } from "node:crypto";
import { CountersignError } from "@countersign/call";
import { type CallRecord, callKeysOf } from "../approval.ts";
import type { Connection, Database, Statement } from "./database.ts";
import { demandOwnYes } from "./rows.ts";

type Migration = (types: Database["types"], db: Connection) => Statement[] | Promise<Statement[]>;

/** Entry n takes a store from version n to n + 1. A released entry never changes. */
export const MIGRATIONS: readonly Migration[] = [
  ({ serialKey }) => [
    [
      `CREATE TABLE gate (
         epoch BIGINT NOT NULL, serial BIGINT NOT NULL,
         committed_at BIGINT NOT NULL, was_real INTEGER NOT NULL)`,
    ],
    // Only version 1 reads the serial.
    ["INSERT INTO gate VALUES (0, ?, 0, 0)", randomInt(2 ** 39)],
    [
      `CREATE TABLE history (
         seq ${serialKey}, at BIGINT NOT NULL, kind TEXT NOT NULL, id TEXT,
         host TEXT, agent TEXT, tool TEXT, outcome TEXT, detail TEXT NOT NULL, call TEXT)`,
    ],
    ["CREATE UNIQUE INDEX history_id ON history (id) WHERE id IS NOT NULL"],
    ["CREATE INDEX history_outcome ON history (outcome, seq)"],
    ["CREATE INDEX history_host ON history (host, seq)"],
    ["CREATE INDEX history_agent ON history (agent, seq)"],
    ["CREATE INDEX history_tool ON history (tool, seq)"],
    ["CREATE INDEX history_time ON history ((seq / 8192), at)"],
    ["CREATE TABLE grants (id TEXT PRIMARY KEY, detail TEXT NOT NULL)"],
    [
      `CREATE TABLE ended_runs (
         host TEXT NOT NULL, run TEXT NOT NULL, at BIGINT NOT NULL, PRIMARY KEY (host, run))`,
    ],
    [
      `CREATE TABLE denials (
         host TEXT NOT NULL, run TEXT NOT NULL, digest TEXT NOT NULL,
         reason TEXT NOT NULL, at BIGINT NOT NULL, PRIMARY KEY (host, run, digest))`,
    ],
    ["CREATE TABLE spent (hash TEXT PRIMARY KEY)"],
    [
      `CREATE TABLE tokens (
         hash TEXT PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
         practice INTEGER NOT NULL, created_at BIGINT NOT NULL, expires_at BIGINT)`,
    ],
    [
      `CREATE TABLE verifier_memory (
         verifier TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (verifier, key))`,
    ],
    [
      `CREATE TABLE shelves (
         shelf TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (shelf, key))`,
    ],
  ],
  async (_types, db) => [
    [
      `CREATE TABLE session_denials (
         host TEXT NOT NULL, session TEXT NOT NULL, call_key TEXT NOT NULL,
         reason TEXT NOT NULL, at BIGINT NOT NULL, had_run INTEGER NOT NULL,
         PRIMARY KEY (host, session, call_key))`,
    ],
    // The approvals whose yes waits for a repeat, so that the next gate can cancel them.
    ["CREATE TABLE held (id TEXT PRIMARY KEY)"],
    // Any process may add a row, and the active gate removes it as it ends that name's trust.
    ["CREATE TABLE revocations (id TEXT PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL)"],
    ...(await Array.fromAsync(pastDenials(db))),
  ],
  () => [
    ["CREATE TABLE pauses (key TEXT PRIMARY KEY, ends_at BIGINT, detail TEXT NOT NULL)"],
    [
      `CREATE TABLE denial_streaks (
         host TEXT NOT NULL, session TEXT NOT NULL, streak BIGINT NOT NULL,
         PRIMARY KEY (host, session))`,
    ],
  ],
  // No older table changes, since an older gate may still be running when a command migrates.
  ({ serialKey }) => [
    [
      `CREATE TABLE token_labels (
         hash TEXT PRIMARY KEY REFERENCES tokens (hash) ON DELETE CASCADE, label TEXT NOT NULL)`,
    ],
    [
      `CREATE TABLE history_index (
         place ${serialKey}, seq BIGINT NOT NULL UNIQUE REFERENCES history (seq) ON DELETE CASCADE,
         at BIGINT NOT NULL, practice INTEGER NOT NULL, card INTEGER NOT NULL,
         effects INTEGER NOT NULL, outcome TEXT, agent TEXT, host TEXT, tool TEXT, words TEXT)`,
    ],
    // Rows of the history below this seq may be missing from the index. They are added later.
    ["CREATE TABLE history_backlog (below BIGINT NOT NULL)"],
    ["INSERT INTO history_backlog SELECT COALESCE(MAX(seq) + 1, 0) FROM history"],
  ],
  // The first gate of this version imports the history, since an older one may still be adding to it.
  ({ integerKey }) => [
    [
      `CREATE TABLE audit (
         seq ${integerKey}, id TEXT NOT NULL UNIQUE, hash TEXT NOT NULL, event TEXT NOT NULL)`,
    ],
  ],
  ({ integerKey }) => [
    // Each cost every commit a page. A filter scans `history_index` instead.
    ["DROP INDEX history_outcome"],
    ["DROP INDEX history_host"],
    ["DROP INDEX history_tool"],
    ["CREATE INDEX history_pending ON history (seq) WHERE outcome = 'pending'"],
    // SQLite writes a whole row anew to change any of it, which a Deny would wait for.
    [
      `CREATE TABLE long_calls (
         seq ${integerKey} REFERENCES history (seq) ON DELETE CASCADE, call TEXT NOT NULL)`,
    ],
  ],
];

/** Version 1 kept a Deny only for its run. The history still knows its session. */
async function* pastDenials(db: Connection): AsyncGenerator<Statement> {
  // One at a time, since a row can be as large as an ask.
  const next = `SELECT seq, call FROM history
    WHERE outcome = 'denied' AND kind = 'approval' AND seq > ? ORDER BY seq LIMIT 1`;
  for (let after = 0; ;) {
    const [row] = await db.query<{ seq: number; call: string }>(next, after);
    if (!row) return;
    const call = JSON.parse(row.call) as CallRecord;
    // Where a secret was masked, only the digest still matches the call.
    yield* demandOwnYes(call, [call.digest, callKeysOf(call, call.digest).bareKey]);
    after = row.seq;
  }
}

/**
 * Brings the store to this version's schema, each step in one transaction.
 * @throws {CountersignError} STORE_TOO_NEW
 */
export async function migrate(db: Database, migrations = MIGRATIONS): Promise<void> {
  const create: Statement = [
    "CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY)",
  ];
  // On PostgreSQL, IF NOT EXISTS still fails for the loser of a race to create the table.
  if (!(await db.hasTable("schema_versions"))) {
    await db.write([create]).catch(() => db.write([create]));
  }
  const found = await knownVersion(db, migrations.length);
  for (const [index, migration] of migrations.entries()) {
    if (index < found) continue;
    // The guard changes no row where another process has just made the same step.
    const claim = "INSERT INTO schema_versions VALUES (?) ON CONFLICT DO NOTHING";
    await db.write(await migration(db.types, db), [claim, index + 1], { slow: true });
  }
}

/** @throws {CountersignError} STORE_TOO_NEW */
export async function knownVersion(db: Connection, newest = MIGRATIONS.length): Promise<number> {
  const [row] = await db.query<{ version: number | null }>(
    "SELECT MAX(version) AS version FROM schema_versions",
  );
  const found = row?.version ?? 0;
  if (found <= newest) return found;
  throw new CountersignError(
    "STORE_TOO_NEW",
    `The store has schema version ${found}, and this Countersign knows only up to ` +
      `${newest}. Upgrade Countersign, or restore a backup made by this version.`,
  );
}
