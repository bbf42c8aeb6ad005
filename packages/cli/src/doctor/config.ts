import { openSqlite } from "@countersign/gate";
import {
  checkPermissions,
  type Config,
  configWarnings,
  databaseUrlOf,
  hasLedger,
  missingApprovers,
  ledgerFileOf,
  plainHttpRefusal,
  plainHttpRisk,
  type Setup,
  withStore,
} from "@countersign/server/operator";
import { checkLedger } from "../audit/ledger.ts";
import { pauseFinding } from "../pausing.ts";
import { pluralize } from "../pluralize.ts";
import { failed, type Finding, ok, warning } from "./findings.ts";
import { ruleWarnings } from "./rules.ts";

export function checkConfig(setup: Setup): Finding[] {
  const { config, file } = setup;
  const { rules, approvers, otherwise } = config;
  const summary = `${pluralize(rules.length, "rule")}, ${pluralize(Object.keys(approvers).length, "approver")}`;
  return [
    ok("Config", `${file}: ${summary}.`),
    ...configWarnings(config).map((text) => warning("Config", text)),
    ...[missingApprovers(config) ?? []].flat().map((text) => failed("Config", text)),
    ...checkPlainHttp(config),
    ...checkFileModes(setup),
    ...ruleWarnings(rules, otherwise).map((text) => warning("Rules", text)),
  ];
}

function checkPlainHttp(config: Config): Finding[] {
  const refusal = plainHttpRefusal(config);
  if (refusal !== undefined) return [failed("Config", refusal)];
  if (plainHttpRisk(config) === undefined) return [];
  const risk = "With allow_http, tokens and verdicts cross the network as plain HTTP.";
  return [warning("Config", `${risk} Unless that network encrypts them, set public_url to https.`)];
}

export async function checkStore(setup: Setup, thorough: boolean): Promise<Finding[]> {
  const name = "Store";
  if (!hasLedger(setup)) {
    const fix =
      "The gate makes it on its first start. If it has run, name its folder with --state.";
    return [warning(name, `There is no ledger in ${setup.state} yet. ${fix}`)];
  }
  await withStore(setup, (store) => store.history({ limit: 1 }));
  if (databaseUrlOf(setup) !== undefined) return [ok(name, "PostgreSQL answers.")];

  const file = ledgerFileOf(setup);
  if (thorough && !(await isIntact(file))) {
    return [failed(name, `${file} is damaged. Stop the gate, and restore it from a backup.`)];
  }
  return [ok(name, thorough ? `SQLite finds no damage in ${file}.` : `${file}.`)];
}

export async function checkAudit(setup: Setup): Promise<Finding[]> {
  const name = "Audit log";
  if (!hasLedger(setup)) return [];
  const { summary, isSigned } = await withStore(setup, (store) => checkLedger(setup, store));
  return [isSigned ? ok(name, summary) : warning(name, summary)];
}

export async function checkPauses(setup: Setup): Promise<Finding[]> {
  if (!hasLedger(setup)) return [];
  const [all, wasReal] = await withStore(setup, (store) =>
    Promise.all([store.pauses(), store.wasReal()]),
  );
  // A pause made in practice binds no real gate.
  return all
    .filter(({ practice }) => !practice || !wasReal)
    .map((pause) => pauseFinding(pause, "countersign"));
}

async function isIntact(file: string): Promise<boolean> {
  const db = openSqlite(file);
  try {
    const [first] = await db.query<{ quick_check: string }>("PRAGMA quick_check(1)");
    return first?.quick_check === "ok";
  } catch {
    return false;
  } finally {
    await db.close();
  }
}

function checkFileModes(setup: Setup): Finding[] {
  const { tightens, refuses } = checkPermissions(setup);
  const fix = "The gate closes it when it next starts or reloads.";
  return [
    ...refuses.map((text) => failed("Permissions", text)),
    ...tightens.map((path) => warning("Permissions", `Other users can get at ${path}. ${fix}`)),
  ];
}
