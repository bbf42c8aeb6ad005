import { statSync } from "node:fs";
import { compileRules, openSqlite, type Rule } from "@countersign/gate";
import {
  checkPermissions,
  type Config,
  configWarnings,
  databaseUrlOf,
  hasHadLedger,
  ledgerFileOf,
  plainHttpRefusal,
  plainHttpRisk,
  type Setup,
  withStore,
} from "@countersign/server/operator";
import { failed, type Finding, ok, pluralize, warning } from "./findings.ts";

export function checkConfig(setup: Setup): Finding[] {
  const { config, file } = setup;
  const { rules, approvers, otherwise } = config;
  const summary = `${pluralize(rules.length, "rule")}, ${pluralize(Object.keys(approvers).length, "approver")}`;
  const ruleWarnings = [...looseSkips(rules), ...looseTaps(rules, otherwise)];
  if (otherwise === "skip") {
    ruleWarnings.push(
      'With otherwise = "skip", a call that no rule foresees runs unasked. Set it to "tap" or "verify".',
    );
  }
  return [
    ok("Config", `${file}: ${summary}.`),
    ...configWarnings(config).map((text) => warning("Config", text)),
    ...checkPlainHttp(config),
    ...checkFileModes(setup),
    ...ruleWarnings.map((text) => warning("Rules", text)),
  ];
}

function checkPlainHttp(config: Config): Finding[] {
  const refusal = plainHttpRefusal(config);
  if (refusal !== undefined) return [failed("Config", refusal)];
  if (plainHttpRisk(config) === undefined) return [];
  const risk = "With allow_http, tokens and verdicts cross the network as plain HTTP.";
  return [warning("Config", `${risk} Unless that network encrypts them, set public_url to https.`)];
}

/** Asked before the store is opened, which would create the ledger, perhaps as the wrong user. */
export function hasLedger(setup: Setup): boolean {
  return (
    databaseUrlOf(setup) !== undefined ||
    hasHadLedger(setup) ||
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
  if (databaseUrlOf(setup) !== undefined) return [ok(name, "PostgreSQL answers.")];

  const file = ledgerFileOf(setup);
  if (thorough && !(await isIntact(file))) {
    return [failed(name, `${file} is damaged. Stop the gate, and restore it from a backup.`)];
  }
  return [ok(name, `${file}${thorough ? " is intact" : ""}.`)];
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

const STRICTER_THAN_TAP = ["verify", "verify-once", "deny"];
const SHELL_TOOLS = ["exec", "Bash"];
const SHELL_ARGUMENT = /^(command|cmd|script)$/i;
/** With any of these, a shell runs a second command or writes a file. The worst comes first. */
const OPERATORS = [";", "\n", "&", "|", "`", "$", ">"];

/** One piece of an RE2 pattern: a quotation, a class, an escape or a character. */
const PATTERN_TOKEN =
  /\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\p(?:\{[^}]*\}|.)|\\.|./gis;
/** An operator that is spelt out was meant; one that a wildcard lets in was not. */
const WILDCARD = /^(\.|\[.*|\\[dswp].*)$/is;

/** The `skip` rules through which a shell command could carry a second one, each with its fix. */
export function looseSkips(rules: readonly Rule[]): string[] {
  return rules.flatMap((rule, index) => {
    const problem = rule.action === "skip" ? skipProblem(rule) : undefined;
    return problem === undefined ? [] : [`Rule ${index + 1} ${problem}`];
  });
}

/** The `tap` rules through which any shell command could avoid a stricter `otherwise`. */
export function looseTaps(rules: readonly Rule[], otherwise: Rule["action"]): string[] {
  if (!STRICTER_THAN_TAP.includes(otherwise)) return [];
  return rules.flatMap((rule, index) => {
    const gap = rule.action === "tap" ? findLooseWildcard(rule) : undefined;
    if (!gap) return [];
    const stricter = otherwise === "deny" ? "deny" : "verify-once";
    return [
      `Rule ${index + 1} lets any command through on a tap, though otherwise = "${otherwise}": ` +
        `${gap.where}. ${gap.fix} Or change its "tap" to "${stricter}".`,
    ];
  });
}

function skipProblem(rule: Rule): string | undefined {
  const { tool, args } = rule;
  if (args === undefined) {
    const shell = SHELL_TOOLS.find((name) => skips({ tool }, name, { command: "ls; reboot" }));
    const fix = "Name the harmless ones, as in args = { command = 'git status' }.";
    return shell && `skips every ${shell} command. ${fix}`;
  }
  const gap = findLooseWildcard(rule);
  return gap && `would let a second command slip through unasked: ${gap.where}. ${gap.fix}`;
}

/** The first wildcard in a shell command's pattern that also matches an operator. */
function findLooseWildcard({ tool, args = {} }: Rule): { where: string; fix: string } | undefined {
  // Codex calls a patch `command`, and no shell reads it.
  if (tool?.every((name) => name === "apply_patch")) return undefined;

  for (const [name, pattern] of Object.entries(args)) {
    if (!SHELL_ARGUMENT.test(name)) continue;
    const wildcards = (pattern.match(PATTERN_TOKEN) ?? []).filter((piece) => WILDCARD.test(piece));
    for (const operator of OPERATORS) {
      const piece = wildcards.find((it) => skips({ args: { it } }, "any", { it: operator }));
      if (piece === undefined) continue;
      const [shown, fix] =
        operator === "\n" && piece === "\\s"
          ? ["a new line", "Write a space in its place."]
          : [
              operator === "\n" ? "a new line" : `\`${operator}\``,
              String.raw`List what may stand there, as in 'ls( [\w./-]+)*'.`,
            ];
      return { where: `in args.${name}, \`${piece}\` also matches ${shown}`, fix };
    }
  }
  return undefined;
}

function skips(when: Omit<Rule, "action">, tool: string, args: Record<string, string>): boolean {
  return compileRules([{ ...when, action: "skip" }]).judge("", { tool, args }).action === "skip";
}
