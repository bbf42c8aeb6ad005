export type SqlValue = string | number | null;

/** SQL that SQLite and PostgreSQL both take, with `?` for each value. */
export type Statement = readonly [sql: string, ...values: SqlValue[]];

export interface Connection {
  query<Row>(...statement: Statement): Promise<Row[]>;
  /**
   * Runs the statements in one durable transaction. With a `guard`, that goes first, and unless it
   * changes a row nothing is written and the result is false.
   */
  write(statements: readonly Statement[], guard?: Statement): Promise<boolean>;
}

/** All that differs between the databases. */
export interface Database extends Connection {
  /** Column types that the two spell differently. */
  readonly types: { readonly serialKey: string };
  hasTable(name: string): Promise<boolean>;
  /**
   * Where the ledger can vanish under the lock's holder unnoticed: looks now. A loss ends the lock,
   * and fails every later query.
   */
  verify?(): void;
  /** Takes the lock that only one gate can hold. Resolves with nothing while another does. */
  tryLock(): Promise<Lock | undefined>;
  /** Also releases the lock. */
  close(): Promise<void>;
}

export interface Lock {
  /** Where the lock belongs to one connection: that one, which carries nobody else's queries. */
  readonly connection?: Connection;
  /** Where the lock can end without `release`: aborts when it does, with the cause. */
  readonly lost?: AbortSignal;
  release?(): void;
}
