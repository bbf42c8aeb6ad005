export type * from "./api.ts";
export * from "./approval.ts";
export type { Decided } from "./asks.ts";
export { recordOf } from "./prepare-ask.ts";
export { type AskOptions, Gate } from "./gate.ts";
export type * from "./history.ts";
export { isWithin, type Pause } from "./pauses.ts";
export {
  assess,
  type Assessment,
  DEFAULT_LIMITS,
  type Limits,
  type Obstacle,
  type Policy,
  type Verifiers,
} from "./policy.ts";
export { ASK_FIELDS, askTooLarge, readAsk } from "./read-ask.ts";
export { problemWithCommand, problemWithEffect } from "./match-step.ts";
export * from "./rules.ts";
export { findShadowedRules } from "./shadows.ts";
export { SimulatedTrust } from "./simulated-trust.ts";
export { type Enrolments, mayAllow, type Standing } from "./standing.ts";
export { NO_HASH } from "./store/audit-append.ts";
export type { AuditLog, EntryHashes, Head, LoggedEvent } from "./store/audit-log.ts";
export type * from "./release.ts";
export type { Database } from "./store/database.ts";
export type { Ledger } from "./store/ledger.ts";
export { moveToPostgres } from "./store/move.ts";
export { openPostgres } from "./store/postgres.ts";
export { backUpSqlite } from "./store/backup.ts";
export { isUnopenedBackup, openSqlite } from "./store/sqlite.ts";
export { Store } from "./store/store.ts";
export { startUpkeep } from "./store/upkeep.ts";
export { searchWords } from "./store/words.ts";
export type { Token, Tokens } from "./store/tokens.ts";
export {
  discreetSummaryOf,
  startOfArgs,
  summarizeStored,
  withInertMasks,
  withMasks,
} from "./stored-call.ts";
export * from "./verifier.ts";
