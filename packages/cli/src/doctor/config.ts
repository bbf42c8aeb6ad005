import { existsSync, statSync } from "node:fs";
import { openSqlite } from "@countersign/gate";
import { isLoopback } from "@countersign/call";
import {
  type Config,
  configWarnings,
  databaseUrlOf,
  ledgerFileOf,
  type Setup,
  withStore,
} from "@countersign/server/operator";
import { failed, type Finding, ok, warning } from "./finding.ts";
import { looseSkips, looseTaps } from "./loose-rules.ts";
import { counted } from "./print.ts";

export function checkConfig({ config, file }: Setup): Finding[] {
  const { rules, approvers, otherwise } = config;
  const summary = `${counted(rules.length, "rule")}, ${counted(Object.keys(approvers).length, "approver")}`;
  const ruleWarnings = [...looseSkips(rules), ...looseTaps(rules, otherwise)];
  if (otherwise === "skip") {
    ruleWarnings.push(
      'With otherwise = "skip", a call that no rule foresees runs unasked. Set it to "tap" or "verify".',
    );
  }
  return [
    ok("Config", `${file}: ${summary}.`),
    ...[...configWarnings(config), ...exposure(config)].map((text) => warning("Config", text)),
    ...ruleWarnings.map((text) => warning("Rules", text)),
  ];
}

function exposure({ listen, public_url }: Config): string[] {
  if (isLoopback(listen.host) || public_url?.startsWith("https:")) return [];
  return [
    `The gate listens on ${listen.host} with plain HTTP, so tokens and verdicts cross the network bare. ` +
      "Put an HTTPS proxy in front, and set public_url.",
  ];
}

/** A check must not be what makes the ledger: it may be running as the wrong user. */
export function hasLedger(setup: Setup): boolean {
  return (
    databaseUrlOf(setup) !== undefined ||
    statSync(ledgerFileOf(setup), { throwIfNoEntry: false }) !== undefined
  );
}

export async function checkStore(setup: Setup, thorough: boolean): Promise<Finding[]> {
  const name = "Store";
  if (!hasLedger(setup)) {
    const fix =
      "The gate makes it on its first start. If it has run, name its folder with --state.";
    return [warning(name, `There is no ledger in ${setup.state} yet. ${fix}`)];
  }
  await withStore(setup, (store) => store.history({ limit: 1 }));
  if (databaseUrlOf(setup) !== undefined)
    return [ok(name, "PostgreSQL answers."), ...privacy(setup)];

  const file = ledgerFileOf(setup);
  if (thorough && !(await isIntact(file))) {
    return [failed(name, `${file} is damaged. Stop the gate, and restore it from a backup.`)];
  }
  return [ok(name, `${file}${thorough ? " is intact" : ""}.`), ...privacy(setup)];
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

/** Whoever can write to either can change what is allowed. */
function privacy({ state, file }: Setup): Finding[] {
  if (process.platform === "win32") return [];
  return [state, file]
    .filter((path) => path !== undefined && existsSync(path) && statSync(path).mode & 0o002)
    .map((path) =>
      warning(
        "Permissions",
        `Every user of this machine can write to ${path}. Run \`chmod o-w\` on it.`,
      ),
    );
}
