// A ledger that is put back from a copy has forgotten what was revoked since. So a restore ends all
// that can say yes by itself. Enrolments and the other tokens are what a backup is for: they end only
// where the state folder has a witness of a later ledger that no longer had them.
import { isDeepStrictEqual } from "node:util";
import { approverOfKey, enrolmentKey, ONCE_ENROLLED, practiceId } from "../verifier.ts";
import { append, hashOfText } from "./audit-append.ts";
import { AuditLog, type Head } from "./audit-log.ts";
import type { Connection, Statement } from "./database.ts";
import { note, revocation } from "./rows.ts";
import { CLOCK_SKEW_MS } from "./tokens.ts";

/** `countersign backup` puts this row into its copy. */
export const BACKUP_MARK = "INSERT INTO shelves VALUES ('ledger', 'backup', '')";
const IS_MARK = "shelf = 'ledger' AND key = 'backup'";

/** It holds no secret, and nothing that the ledger would take. */
export interface Witness {
  /** A random number that a ledger has for life, also in its copies. */
  readonly ledger: number;
  readonly head: Head;
  readonly at: number;
  /** Hashes, of each token's hash and of each enrolment. */
  readonly credentials: readonly string[];
  readonly enrolled: readonly Enrolled[];
}

interface Enrolled {
  readonly approver: string;
  readonly practice: boolean;
}

interface MemoryRow {
  readonly verifier: string;
  readonly key: string;
  readonly value: string;
}

interface TokenRow {
  readonly hash: string;
  readonly role: string;
  readonly name: string;
}

export async function witnessOf(db: Connection, ledger: number, head: Head): Promise<Witness> {
  const { tokens, enrolments } = await readCredentials(db);
  const credentials = [...tokens, ...enrolments].map(fingerprintOf);
  return { ledger, head, at: Date.now(), credentials, enrolled: enrolments.map(enrolledBy) };
}

/** Acts where the ledger is a backup, or has lost events that its witness saw. Says what it did. */
export async function settleRestore(
  db: Connection,
  seen: Witness | undefined,
): Promise<string | undefined> {
  const isBackup = (await db.query(`SELECT 1 FROM shelves WHERE ${IS_MARK}`)).length > 0;
  const later = seen && !(await new AuditLog(db).holds(seen.head)) ? seen : undefined;
  if (!isBackup && !later) return undefined;

  const vouched =
    later && !(await wasUsedSince(db, later.at)) ? new Set(later.credentials) : undefined;
  const wasEnded = (row: TokenRow | MemoryRow): boolean =>
    vouched !== undefined && !vouched.has(fingerprintOf(row));
  const all = await readCredentials(db);
  const tokens = all.tokens.filter((row) => row.role === "approver" || wasEnded(row));
  const enrolments = all.enrolments.filter(wasEnded);
  const kept = all.enrolments.filter((row) => !wasEnded(row)).map(enrolledBy);
  // With no enrolment at all, any human's proof would count for them.
  const bereft = (later?.enrolled ?? []).filter(
    (one) => !kept.some((other) => isDeepStrictEqual(one, other)),
  );
  const grants = await db.query<{ detail: string }>("SELECT detail FROM grants");
  const hosts = new Set(grants.map(({ detail }) => (JSON.parse(detail) as { host: string }).host));

  const at = Date.now();
  const text =
    "The ledger was restored from an earlier copy. All trust has ended, and so has each approver's token and sign-in. " +
    (vouched
      ? "What was revoked since stays revoked. Hosts' tokens and enrolments that were made since must be made again."
      : "Hosts' tokens and enrolments are as the copy has them, so repeat each change that you made to them since.");
  const id = later && `restored-${later.head.hash}`;
  const statements: Statement[] = [
    [`DELETE FROM shelves WHERE ${IS_MARK}`],
    ...note(text, false, { type: "restored", id, at, lost: later?.head }),
    ...[...hosts].map((host) => revocation("host", host)),
    ...tokens.flatMap(({ hash, role, name }): Statement[] => [
      ["DELETE FROM tokens WHERE hash = ?", hash],
      append({ type: "token-ended", at, token: hash.slice(0, 16), role, name }),
    ]),
    ...enrolments.flatMap(({ verifier, key }): Statement[] => [
      ["DELETE FROM verifier_memory WHERE verifier = ? AND key = ?", verifier, key],
      append({ type: "enrolment", at, verifier, approver: approverOfKey(key) }),
    ]),
    ...bereft.flatMap(({ approver, practice }): Statement[] => [
      [
        "INSERT INTO verifier_memory VALUES (?, ?, '') ON CONFLICT DO NOTHING",
        practice ? practiceId(ONCE_ENROLLED.id) : ONCE_ENROLLED.id,
        enrolmentKey(approver),
      ],
      // Has a gate that is running already read the enrolments again.
      revocation("approver", approver),
    ]),
    // A link to enrol works once, and may have been used since.
    ["DELETE FROM verifier_memory WHERE key LIKE 'invitation:%'"],
  ];
  // Of several processes that open the ledger at once, one does this.
  const isFirst: Statement = isBackup
    ? [`UPDATE gate SET epoch = epoch WHERE EXISTS (SELECT 1 FROM shelves WHERE ${IS_MARK})`]
    : [
        "UPDATE gate SET epoch = epoch WHERE NOT EXISTS (SELECT 1 FROM audit WHERE id = ?)",
        id ?? null,
      ];
  return (await db.write(statements, isFirst)) ? text : undefined;
}

/**
 * A restored ledger may have run on from another folder, or under a version that keeps no witness.
 * What it has gained there is unknown to this one, and was not revoked.
 */
async function wasUsedSince(db: Connection, at: number): Promise<boolean> {
  const select = `SELECT 1 FROM gate
    WHERE committed_at BETWEEN ? AND ?
       OR EXISTS (SELECT 1 FROM tokens WHERE created_at BETWEEN ? AND ?)`;
  // A time that has not come yet is from a wrong clock, and shows nothing.
  const span = [at + 1, Date.now() + CLOCK_SKEW_MS];
  return (await db.query(select, ...span, ...span)).length > 0;
}

async function readCredentials(
  db: Connection,
): Promise<{ tokens: TokenRow[]; enrolments: MemoryRow[] }> {
  return {
    tokens: await db.query("SELECT hash, role, name FROM tokens"),
    enrolments: await db.query(
      "SELECT verifier, key, value FROM verifier_memory WHERE key LIKE ?",
      enrolmentKey("%"),
    ),
  };
}

function fingerprintOf(row: TokenRow | MemoryRow): string {
  return hashOfText(JSON.stringify(row));
}

function enrolledBy({ verifier, key }: MemoryRow): Enrolled {
  return { approver: approverOfKey(key) ?? "", practice: verifier.endsWith(practiceId("")) };
}
