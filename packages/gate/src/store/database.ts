export type SqlValue = string | number | null;

/** SQL that SQLite and PostgreSQL both take, with `?` for each value. `sha256_hex(COLUMN)` is ours. */
export type Statement = readonly [sql: string, ...values: SqlValue[]];

export interface WriteOptions {
  /** For a migration, which may have to read a whole table. */
  readonly slow?: boolean | undefined;
}

export interface Connection {
  query<Row>(...statement: Statement): Promise<Row[]>;
  /**
   * Runs the statements in one durable transaction. With a `guard`, that goes first, and unless it
   * changes a row nothing is written and the result is false.
   * @throws {StoreBusy}, with nothing written, while another process holds a lock.
   */
  write(
    statements: readonly Statement[],
    guard?: Statement,
    options?: WriteOptions,
  ): Promise<boolean>;
}

/** All that differs between the databases. */
export interface Database extends Connection {
  /** Column types that the two spell differently. */
  readonly types: { readonly serialKey: string; readonly integerKey: string };
  /** How many rows of the history's index one query may scan. */
  readonly scanRows: number;
  hasTable(name: string): Promise<boolean>;
  /**
   * Checks that the ledger's files are still there, for a database that would not notice by itself.
   * A loss ends the lock, and fails every later query.
   */
  verify?(): void;
  /** Converts a file that cannot shrink yet. It holds up the thread, so it is for a gate's start. */
  allowShrinking?(): void;
  /** Gives the space of deleted rows back, a little at a time, where no server sees to that. */
  shrink?(signal?: AbortSignal): Promise<void>;
  /** Takes the lock that only one gate can hold. Resolves with nothing while another does. */
  tryLock(): Promise<Lock | undefined>;
  /** Also releases the lock. */
  close(): Promise<void>;
}

export interface Lock {
  /** The connection that holds the lock, if one does. It carries nobody else's queries. */
  readonly connection?: Connection;
  /** Aborts, with the cause, if the lock ends without `release`. */
  readonly lost?: AbortSignal;
  release?(): void;
}
