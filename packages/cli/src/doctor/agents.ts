import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type HookReport, HOST_NAMES } from "@countersign/hooks";
import { hasLedger, type Setup, withStore } from "@countersign/server/operator";
import { manualPath } from "../manual.ts";
import { LOCAL_HOST } from "../saved-tokens.ts";
import { failed, type Finding, ok, warning } from "./findings.ts";

const AGENT_FOLDERS = { ".codex": "Codex", ".claude": "Claude Code", ".openclaw": "OpenClaw" };

export function hookFindings(reports: readonly HookReport[], state: string): Finding[] {
  if (reports.length === 0) {
    const how = "`countersign install codex` or `countersign install claude-code` adds one.";
    return [ok("Hooks", `None is installed for this user. ${how}`)];
  }
  return reports.flatMap((report) => {
    const { host, file, problems } = report;
    const name = `${HOST_NAMES[host]} hook`;
    const findings =
      problems.length === 0
        ? [ok(name, `Ran the one in ${file}: it blocks on a denial, a dead gate and a crash.`)]
        : problems.map((problem) => failed(name, problem));
    return [...findings, ...hookWarnings(report, state).map((text) => warning(name, text))];
  });
}

/** Problems that a trial run of the hook cannot show, because it uses a stand-in gate. */
function hookWarnings({ host, practice, state: itsState }: HookReport, state: string): string[] {
  const install = `\`countersign install ${host}\``;
  return [
    practice === true &&
      `It accepts a practice gate's simulated proofs. Run ${install} without --practice.`,
    itsState !== undefined &&
      itsState !== state &&
      `It finds its gate through ${itsState}, which was not checked. Name that folder with --state, or run ${install} again.`,
  ].filter((text) => text !== false);
}

/** Whoever runs this can open the ledger, so any agent that runs as the same user can too. */
export async function checkOsUser(setup: Setup, hooks: readonly HookReport[]): Promise<Finding[]> {
  if (!hasLedger(setup)) return [];
  const risk = "An agent with a shell there can edit the rules, or make itself an approver.";
  // It ends in a path, so nothing may follow it.
  const advice = `the gate as a user of its own: see ${manualPath("guides/team.md")}`;
  const agent = agentHere(hooks);
  if (agent)
    return [
      warning("OS user", `${agent} is set up under the gate's own OS user. ${risk} Run ${advice}`),
    ];
  if (!(await hasLocalHostAsked(setup))) return [];
  const sign = `The host "${LOCAL_HOST}" has asked from the gate's own OS user.`;
  const fix = `If no agent runs there, run \`countersign tokens revoke ${LOCAL_HOST}\`.`;
  return [warning("OS user", `${sign} ${risk} ${fix} Otherwise run ${advice}`)];
}

function agentHere([hook]: readonly HookReport[]): string | undefined {
  return hook
    ? HOST_NAMES[hook.host]
    : Object.entries(AGENT_FOLDERS).find(([folder]) => existsSync(join(homedir(), folder)))?.[1];
}

function hasLocalHostAsked(setup: Setup): Promise<boolean> {
  return withStore(setup, async (store) => {
    const isLive = (await store.tokens.list()).some(({ name }) => name === LOCAL_HOST);
    const [last] = isLive ? await store.history({ host: LOCAL_HOST, limit: 1 }) : [];
    return last?.kind === "ask" && !last.practice;
  });
}
