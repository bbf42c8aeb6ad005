export type SqlValue = string | number | null;

/** SQL that SQLite and PostgreSQL both take, with `?` for each value. */
export type Statement = readonly [sql: string, ...values: SqlValue[]];

/** All that differs between the databases. */
export interface Database {
  /** Column types that the two spell differently. */
  readonly types: { readonly serialKey: string };
  query<Row>(...statement: Statement): Promise<Row[]>;
  /**
   * Runs the statements in one durable transaction. With a `guard`, that goes first, and unless it
   * changes a row nothing is written and the result is false.
   */
  write(statements: readonly Statement[], guard?: Statement): Promise<boolean>;
  /** Takes the lock that only one gate can hold, until `close` or the death of the process. */
  tryLock(): Promise<boolean>;
  close(): Promise<void>;
}
