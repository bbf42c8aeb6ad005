/** All that Countersign makes in a state folder. */
export const STATE_FILES = {
  ledger: "ledger.sqlite",
  log: "ledger.sqlite-wal",
  logIndex: "ledger.sqlite-shm",
  lock: "ledger.sqlite.lock",
  connection: "connection.json",
  practiceToken: "practice-approver-token",
  secrets: "secrets",
  // These are empty, and count by being there, even where the ledger is elsewhere or lost.
  hadSqlite: "has-had-sqlite",
  hadPostgres: "has-had-postgres",
  wasReal: "has-been-real",
} as const;
