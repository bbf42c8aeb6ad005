import { CountersignError } from "@countersign/call";
import type { KeyValueStore } from "../api.ts";
import type { Approval, CallKeys, CallRecord, Grant } from "../approval.ts";
import type { Pause } from "../pauses.ts";
import type { PastDecisions, Revocation, SessionEvent } from "../session.ts";
import type { Enrolments } from "../standing.ts";
import type { Connection, Lock, Statement } from "./database.ts";
import { approvalOf, HISTORY_ROW, type HistoryRow } from "./entries.ts";
import type { Quota } from "./quota.ts";
import { shortKeys, statementsFor } from "./rows.ts";
import { readEnrolments } from "./verifier-store.ts";

const DENIAL = "SELECT reason FROM denials WHERE host = ? AND run = ? AND digest = ?";
/** SQLite writes no page for a value that stays as it is, so most commits in a burst save one. */
const COMMIT_TIME_STEP_MS = 250;

/** A commit of nothing tells whether an ask's could succeed, so it meets the same locks and rights. */
const PROBE = ["history", "history_index", "audit"].map((table): Statement => [
  `DELETE FROM ${table} WHERE 1 = 0`,
]);

/** What the previous gate left. */
interface LiveState {
  /** Pending, or with a held yes. */
  readonly approvals: Approval[];
  readonly grants: Grant[];
  readonly pauses: Pause[];
  readonly committedAt: number;
}

/** Some that denials began may have ended since. */
export async function readPauses(db: Connection): Promise<Pause[]> {
  const rows = await db.query<{ detail: string }>("SELECT detail FROM pauses");
  return rows.map(({ detail }) => JSON.parse(detail) as Pause);
}

/** The store as the one active gate holds it. Every write checks that no other has taken over. */
export class Ledger {
  /** Aborts once this gate no longer holds the store. Nothing can be committed after that. */
  readonly lost: AbortSignal;
  readonly quota: Quota;
  readonly #db: Connection;
  readonly #epoch: number;
  readonly #lock: Lock;
  readonly #released = new AbortController();

  constructor(db: Connection, epoch: number, lock: Lock, quota: Quota) {
    this.quota = quota;
    this.lost = AbortSignal.any([this.#released.signal, ...(lock.lost ? [lock.lost] : [])]);
    this.#db = db;
    this.#epoch = epoch;
    this.#lock = lock;
  }

  /** Lets another gate take over. */
  release(): void {
    this.#lock.release?.();
    this.#released.abort();
  }

  async liveState(): Promise<LiveState> {
    const approvals = await this.#db.query<HistoryRow>(
      `SELECT ${HISTORY_ROW} FROM history WHERE seq IN (
         SELECT seq FROM history WHERE outcome = 'pending'
         UNION SELECT seq FROM history WHERE id IN (SELECT id FROM held)) ORDER BY seq`,
    );
    const grants = await this.#db.query<{ detail: string }>("SELECT detail FROM grants");
    const [gate] = await this.#db.query<{ committed_at: number }>("SELECT committed_at FROM gate");
    return {
      approvals: approvals.map(approvalOf),
      grants: grants.map(({ detail }) => ({ confirmations: [], ...JSON.parse(detail) }) as Grant),
      pauses: await readPauses(this.#db),
      committedAt: gate?.committed_at ?? 0,
    };
  }

  /** @throws {CountersignError} GATE_REPLACED, a `StoreBusy`, or whatever the database throws. */
  async commit(events: readonly SessionEvent[], now: number): Promise<void> {
    const writes = events.map((event) => ({ event, statements: statementsFor(event, now) }));
    await this.#write(
      [
        ...writes.flatMap(({ statements }) => statements),
        ...this.quota.takeUnsaved(),
        ...(events.length === 0 ? PROBE : []),
      ],
      [
        "UPDATE gate SET committed_at = ? WHERE epoch = ?",
        now - (now % COMMIT_TIME_STEP_MS),
        this.#epoch,
      ],
    );
    for (const { event, statements } of writes) this.quota.charge(event, statements, now);
  }

  async find(id: string): Promise<Approval | undefined> {
    const [row] = await this.#db.query<HistoryRow>(
      `SELECT ${HISTORY_ROW} FROM history WHERE id = ?`,
      id,
    );
    return row && approvalOf(row);
  }

  async pastDecisions(call: CallRecord, { callKey, bareKey }: CallKeys): Promise<PastDecisions> {
    const { host, run, session, digest } = call;
    const [ofRun] =
      run === undefined
        ? []
        : await this.#db.query<{ ended_at: number | null; denial: string | null }>(
            // Version 1 kept a denial under the call's digest.
            `SELECT (SELECT at FROM ended_runs WHERE host = ? AND run = ?) AS ended_at,
                    COALESCE((${DENIAL}), (${DENIAL})) AS denial`,
            ...shortKeys(host, run),
            ...shortKeys(host, run),
            callKey,
            ...shortKeys(host, run),
            digest,
          );
    const inSession =
      session === undefined
        ? []
        : await this.#db.query<{ call_key: string; reason: string; at: number; had_run: number }>(
            `SELECT call_key, reason, at, had_run FROM session_denials
              WHERE host = ? AND session = ? AND call_key IN (?, ?, ?)`,
            ...shortKeys(host, session),
            callKey,
            bareKey,
            digest,
          );
    const ofSession = inSession.find((row) => row.call_key === callKey);
    return {
      runEnded: run !== undefined && ofRun?.ended_at !== null,
      needsOwnYes: inSession.length > 0,
      deniedInRun: ofRun?.denial ? (JSON.parse(ofRun.denial) as string) : undefined,
      deniedInSession: ofSession && {
        reason: JSON.parse(ofSession.reason) as string,
        at: ofSession.at,
        hadRun: ofSession.had_run === 1,
      },
    };
  }

  /** How many denials the call's session has had since a person's last yes. */
  async denialStreak({ host, session = "" }: CallRecord): Promise<number> {
    const [row] = await this.#db.query<{ streak: number }>(
      "SELECT streak FROM denial_streaks WHERE host = ? AND session = ?",
      ...shortKeys(host, session),
    );
    return row?.streak ?? 0;
  }

  revocations(): Promise<Revocation[]> {
    return this.#db.query("SELECT id, role, name FROM revocations");
  }

  enrolments(practice: boolean): Promise<Enrolments> {
    return readEnrolments(this.#db, practice);
  }

  async anySpent(hashes: readonly string[]): Promise<boolean> {
    for (const hash of hashes) {
      const rows = await this.#db.query("SELECT hash FROM spent WHERE hash = ?", hash);
      if (rows.length > 0) return true;
    }
    return false;
  }

  keyValueStore(name: string): KeyValueStore {
    type Row = { key: string; value: string };
    const select = "SELECT key, value FROM shelves WHERE shelf = ?";
    const upsert =
      "INSERT INTO shelves VALUES (?, ?, ?) ON CONFLICT (shelf, key) DO UPDATE SET value = excluded.value";
    return {
      get: async (key) => (await this.#db.query<Row>(`${select} AND key = ?`, name, key))[0]?.value,
      entries: async () =>
        (await this.#db.query<Row>(select, name)).map((row) => [row.key, row.value]),
      set: (key, value) =>
        this.#write(
          [
            value === undefined
              ? ["DELETE FROM shelves WHERE shelf = ? AND key = ?", name, key]
              : [upsert, name, key, value],
          ],
          ["UPDATE gate SET epoch = epoch WHERE epoch = ?", this.#epoch],
        ),
    };
  }

  async #write(statements: readonly Statement[], fence: Statement): Promise<void> {
    if (!this.lost.aborted && (await this.#db.write(statements, fence))) return;
    this.release();
    if (this.lost.reason?.code === "LEDGER_LOST") throw this.lost.reason;
    throw new CountersignError("GATE_REPLACED", "Another gate has taken over this store.");
  }
}
