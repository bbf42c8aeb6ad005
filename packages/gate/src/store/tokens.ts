import { hash, randomBytes } from "node:crypto";
import { append, LOCK_LOG } from "./audit-append.ts";
import type { Database, Statement } from "./database.ts";
import { revocation } from "./rows.ts";

export interface Token {
  /** A `metrics` token reads `/metrics`, and can do nothing else. */
  readonly role: "host" | "approver" | "metrics";
  readonly name: string;
  /** A `sign-in` code does one thing, once: it is exchanged for a `browser` token. */
  readonly kind: "bearer" | "browser" | "sign-in";
  /** Counts only while the gate is in practice mode. */
  readonly practice: boolean;
  readonly createdAt: number;
  readonly expiresAt: number | undefined;
}

type NewToken = Pick<Token, "role" | "name"> &
  Partial<Pick<Token, "kind" | "practice" | "expiresAt">> & { readonly label?: string | undefined };

/** A browser's token, as its approver may see it. */
export interface SignIn extends Pick<Token, "practice" | "createdAt"> {
  readonly id: string;
  readonly label: string | undefined;
}

interface TokenRow extends Pick<Token, "role" | "name" | "kind"> {
  readonly practice: number;
  readonly created_at: number;
  readonly expires_at: number | null;
}

/** A sign-in is known by the start of its hash, which tells nothing of the secret. */
const ID_LENGTH = 16;
/** How far ahead the clock of another machine that shares the store may be. */
export const CLOCK_SKEW_MS = 5 * 60_000;
/** Without the lower bound, a code that was made at a wrong date would live until that date. */
const LIVE = `(expires_at IS NULL OR ? BETWEEN created_at - ${CLOCK_SKEW_MS} AND expires_at - 1)`;

/** Named tokens. Only hashes are stored, and nothing is cached, so a change counts at once. */
export class Tokens {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Resolves with the secret, which cannot be read again. */
  async add({
    role,
    name,
    kind = "bearer",
    practice = false,
    expiresAt,
    label,
  }: NewToken): Promise<string> {
    const secret = `cs_${role}_${randomBytes(24).toString("hex")}`;
    const now = Date.now();
    const values = [hashOf(secret), role, name, kind, Number(practice), now, expiresAt ?? null];
    await this.#db.write([
      [`DELETE FROM tokens WHERE NOT ${LIVE}`, now],
      ["INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?)", ...values],
      ...(label
        ? [["INSERT INTO token_labels VALUES (?, ?)", hashOf(secret), label] as const]
        : []),
      ...logged("token-added", {
        token: this.signInId(secret),
        role,
        name,
        kind,
        expiresAt,
        ...(practice && { practice }),
      }),
    ]);
    return secret;
  }

  async find(secret: string): Promise<Token | undefined> {
    const sql = `SELECT * FROM tokens WHERE hash = ? AND ${LIVE}`;
    const [row] = await this.#db.query<TokenRow>(sql, hashOf(secret), Date.now());
    return row && tokenOf(row);
  }

  async list(): Promise<Token[]> {
    const sql = `SELECT * FROM tokens WHERE ${LIVE} ORDER BY created_at`;
    return (await this.#db.query<TokenRow>(sql, Date.now())).map(tokenOf);
  }

  /** Newest first. */
  async signIns(approver: string): Promise<SignIn[]> {
    const rows = await this.#db.query<TokenRow & { hash: string; label: string | null }>(
      `SELECT * FROM tokens LEFT JOIN token_labels USING (hash)
        WHERE kind = 'browser' AND name = ? ORDER BY created_at DESC`,
      approver,
    );
    return rows.map((row) => ({
      id: row.hash.slice(0, ID_LENGTH),
      label: row.label ?? undefined,
      practice: row.practice === 1,
      createdAt: row.created_at,
    }));
  }

  signInId(secret: string): string {
    return hashOf(secret).slice(0, ID_LENGTH);
  }

  /** False where that approver has no such sign-in. */
  endSignIn(approver: string, id: string): Promise<boolean> {
    const sql = `DELETE FROM tokens
      WHERE kind = 'browser' AND name = ? AND substr(hash, 1, ${ID_LENGTH}) = ?`;
    return this.#db.write(logged("token-ended", { token: id }), [sql, approver, id]);
  }

  /** Ends the tokens of every approver but these. A practice gate ends only practice tokens. */
  async keepApprovers(
    names: readonly string[],
    { practice }: { practice: boolean },
  ): Promise<void> {
    const theirs = `FROM tokens WHERE role = 'approver'${practice ? " AND practice = 1" : ""}`;
    const holders = await this.#db.query<{ name: string }>(`SELECT DISTINCT name ${theirs}`);
    const gone = holders.filter(({ name }) => !names.includes(name));
    if (gone.length === 0) return;
    await this.#db.write([
      ...gone.map(({ name }): Statement => [`DELETE ${theirs} AND name = ?`, name]),
      ...gone.flatMap(({ name }) =>
        logged("token-ended", { role: "approver", name, ...(practice && { practice }) }),
      ),
    ]);
  }

  /** True for exactly one caller, however many race. */
  remove(secret: string): Promise<boolean> {
    const ended = logged("token-ended", { token: this.signInId(secret) });
    return this.#db.write(ended, ["DELETE FROM tokens WHERE hash = ?", hashOf(secret)]);
  }

  /** Ends every token of that name, and the trust that it has or gave. False when there was none. */
  async revoke(name: string, only?: Token["role"]): Promise<boolean> {
    let found = false;
    for (const role of only ? [only] : (["host", "approver", "metrics"] as const)) {
      const removal: Statement = ["DELETE FROM tokens WHERE name = ? AND role = ?", name, role];
      const trust = role === "metrics" ? [] : [revocation(role, name)];
      const effects = [...trust, ...logged("token-ended", { role, name })];
      if (await this.#db.write(effects, removal)) found = true;
    }
    return found;
  }
}

/** Last in its commit, so that every writer locks its own rows before the log. */
function logged(type: "token-added" | "token-ended", fields: object): Statement[] {
  return [LOCK_LOG, append({ type, at: Date.now(), ...fields })];
}

function hashOf(secret: string): string {
  return hash("sha256", secret);
}

function tokenOf({ role, name, kind, practice, created_at, expires_at }: TokenRow): Token {
  return {
    role,
    name,
    kind,
    practice: practice === 1,
    createdAt: created_at,
    expiresAt: expires_at ?? undefined,
  };
}
