// A ledger that is put back from a copy has forgotten what was revoked since. So the state folder
// keeps a witness: which credentials the ledger last had. After a restore only those still count.
import { approverOfKey, enrolmentKey, ONCE_ENROLLED, practiceId } from "../verifier.ts";
import { append, hashOfText } from "./audit-append.ts";
import { AuditLog, type Head } from "./audit-log.ts";
import type { Connection, Statement } from "./database.ts";
import { note, revocation } from "./rows.ts";

/** `countersign backup` puts this row into its copy. */
export const BACKUP_MARK = "INSERT INTO shelves VALUES ('ledger', 'backup', '')";
const IS_MARK = "shelf = 'ledger' AND key = 'backup'";

/** It holds no secret, and nothing that the ledger would take. */
export interface Witness {
  /** A random number that a ledger has for life, also in its copies. */
  readonly ledger: number;
  readonly head: Head;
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
  return { ledger, head, credentials, enrolled: enrolments.map(enrolledBy) };
}

/**
 * Where the ledger is a backup, or has lost events that its witness saw: ends all trust, and each
 * credential that the witness does not vouch for. Resolves with what it did, as a sentence.
 */
export async function settleRestore(
  db: Connection,
  seen: Witness | undefined,
): Promise<string | undefined> {
  const log = new AuditLog(db);
  const isBackup = (await db.query(`SELECT 1 FROM shelves WHERE ${IS_MARK}`)).length > 0;
  const isRolledBack = seen !== undefined && !(await log.holds(seen.head));
  if (!isBackup && !isRolledBack) return undefined;
  // One that is older than the backup has not watched this ledger since.
  const witness = isRolledBack || seen?.head.seq === (await log.head()).seq ? seen : undefined;

  const vouched = new Set(witness?.credentials);
  const isInDoubt = (row: TokenRow | MemoryRow): boolean => !vouched.has(fingerprintOf(row));
  const all = await readCredentials(db);
  const [tokens, enrolments] = [all.tokens.filter(isInDoubt), all.enrolments.filter(isInDoubt)];
  const kept = all.enrolments.filter((row) => !isInDoubt(row)).map(enrolledBy);
  // With no enrolment at all, any human's proof would count for them.
  const bereft = (witness?.enrolled ?? enrolments.map(enrolledBy)).filter(
    (one) =>
      !kept.some(
        ({ approver, practice }) => approver === one.approver && practice === one.practice,
      ),
  );
  const grants = await db.query<{ detail: string }>("SELECT detail FROM grants");
  const hosts = new Set(grants.map(({ detail }) => (JSON.parse(detail) as { host: string }).host));

  const at = Date.now();
  const text =
    "The ledger was restored from an earlier copy. All trust has ended, and so has " +
    (witness ? "each token and enrolment that was revoked since" : "every token and enrolment") +
    ` (tokens: ${tokens.length}, enrolments: ${enrolments.length}).`;
  const id = isRolledBack ? `restored-${seen.head.hash}` : undefined;
  const statements: Statement[] = [
    [`DELETE FROM shelves WHERE ${IS_MARK}`],
    ...note(text, false, { type: "restored", id, at, lost: isRolledBack ? seen.head : undefined }),
    ...[...hosts].map((host) => revocation("host", host)),
    ...tokens.flatMap(({ hash, role, name }): Statement[] => [
      ["DELETE FROM tokens WHERE hash = ?", hash],
      append({ type: "token-ended", at, token: hash.slice(0, 16), role, name }),
    ]),
    ...enrolments.flatMap(({ verifier, key }): Statement[] => [
      ["DELETE FROM verifier_memory WHERE verifier = ? AND key = ?", verifier, key],
      append({ type: "enrolment", at, verifier, approver: approverOfKey(key) }),
    ]),
    ...bereft.map(({ approver, practice }): Statement => [
      "INSERT INTO verifier_memory VALUES (?, ?, '') ON CONFLICT DO NOTHING",
      practice ? practiceId(ONCE_ENROLLED.id) : ONCE_ENROLLED.id,
      enrolmentKey(approver),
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
