import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import pg from "pg";
import { describe, expect, onTestFinished } from "vitest";
import { usePostgres } from "../../../test/support/postgres.ts";
import {
  compileRules,
  DEFAULT_LIMITS,
  Gate,
  openPostgres,
  openSqlite,
  Store,
} from "../src/index.ts";

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs the same tests on both databases. `newPlace` gives an empty one's file name or URL. */
export function onEachDatabase(define) {
  describe("SQLite", () => define(async () => join(temporaryFolder(), "ledger.db")));
  describe("PostgreSQL", () => define(usePostgres().newDatabase));
}

export async function openDatabase(place) {
  const db = place.startsWith("postgres:") ? await openPostgres(place) : openSqlite(place);
  onTestFinished(() => db.close());
  return db;
}

export async function openStore(place) {
  return Store.open(await openDatabase(place));
}

export async function takeOver(store) {
  let ledger;
  await expect.poll(async () => (ledger = await store.takeOver({ practice: false }))).toBeTruthy();
  return ledger;
}

const POLICY = {
  rules: compileRules([
    { tool: ["read"], action: "skip" },
    { tool: ["write"], action: "tap" },
    { tool: ["exec"], action: "verify", trust: "tool" },
  ]),
  approvers: ["ann"],
  timeoutSeconds: 600,
  trustMinutes: 30,
  projectTrustDays: 30,
};

/** The real gate on that store, with a verifier whose proofs the test supplies. */
export async function gateOn(place, limits = {}) {
  const store = await openStore(place);
  const ledger = await takeOver(store);
  const attempts = new Map();
  const person = {
    id: "test",
    verify: (attempt) =>
      new Promise((resolve) => {
        attempts.set(attempt.approvalId, attempt);
        attempt.signal.addEventListener("abort", resolve);
      }),
  };
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const gate = await Gate.open({
    ledger,
    policy: { ...POLICY, limits: { ...DEFAULT_LIMITS, ...limits } },
    verifiers: { person },
    practice: false,
    log,
  });
  onTestFinished(() => gate.close());

  return {
    store,
    ledger,
    gate,
    /** Resolves once the ask is pending. */
    pend: (ask) =>
      new Promise((resolve, reject) => {
        const verdict = gate.ask("laptop", ask, {
          onPending: ({ id }) => resolve({ id, verdict }),
        });
        verdict.then(({ reason }) => reject(new Error(`Answered at once: ${reason}`)), reject);
      }),
    prove: async (id, decision, nullifier) => {
      const trigger = { kind: "typed" };
      await gate.prove({ id, approver: "ann", decision, inputId: nullifier, trigger });
      await expect.poll(() => attempts.has(id)).toBe(true);
      return attempts.get(id).proved({ kind: "enrolled", spends: [nullifier] });
    },
  };
}

/** Fills the history with calls that rules answered; `at` is an SQL expression of the row's number, n. */
export function fillHistory(db, rows, at) {
  return db.write([
    [
      `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${rows})
       INSERT INTO history (at, kind, host, tool, outcome, detail, call)
       SELECT ${at}, 'ask', 'laptop', 'tool-' || (n % 5000), 'skipped', '{}',
         '{"tool":"read","args":{"n":"#' || n || '#"},"practice":false}' FROM numbers ORDER BY n`,
    ],
  ]);
}

/** Locks the history as another program might. Resolves with the function that lets go. */
export async function lockFromOutside(place) {
  if (!place.startsWith("postgres:")) {
    const other = new DatabaseSync(place);
    other.exec("BEGIN IMMEDIATE");
    const release = async () => other[Symbol.dispose]();
    onTestFinished(release);
    return release;
  }
  const other = new pg.Client(place);
  await other.connect();
  onTestFinished(() => other.end());
  await other.query("BEGIN; LOCK TABLE history, shelves IN EXCLUSIVE MODE");
  return () => other.query("ROLLBACK");
}
