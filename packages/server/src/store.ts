import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { CountersignError, messageOf } from "@countersign/call";
import { openPostgres, openSqlite, Store } from "@countersign/gate";
import { findSecret } from "./config/secrets.ts";
import type { Setup } from "./setup.ts";

export function databaseUrlOf({ config }: Setup): string | undefined {
  return config.database_url ?? findSecret(config, "COUNTERSIGN_DATABASE_URL");
}

export function ledgerFileOf({ state }: Setup): string {
  return join(state, "ledger.sqlite");
}

/** @throws {CountersignError} STORE_UNAVAILABLE, STORE_TOO_NEW */
export async function openStore(setup: Setup): Promise<Store> {
  const url = databaseUrlOf(setup);
  try {
    mkdirSync(setup.state, { recursive: true, mode: 0o700 });
    return await Store.open(
      url === undefined ? openSqlite(ledgerFileOf(setup)) : await openPostgres(url),
    );
  } catch (error) {
    if (error instanceof CountersignError) throw error;
    const [where, fix] =
      url === undefined
        ? [`in ${setup.state}`, "--state, and who may write there"]
        : ["in PostgreSQL", "database_url"];
    throw new CountersignError(
      "STORE_UNAVAILABLE",
      `The ledger ${where} cannot be opened (${messageOf(error)}). Check ${fix}.`,
    );
  }
}

export async function withStore<Result>(
  setup: Setup,
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  const store = await openStore(setup);
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}
