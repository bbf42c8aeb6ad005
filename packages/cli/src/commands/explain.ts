import { styleText } from "node:util";
import { type Ask, CountersignError, digestOf, isJsonObject, maskArgs } from "@countersign/call";
import {
  assess,
  type Assessment,
  type Judgement,
  type Obstacle,
  readAsk,
  type RuleAction,
} from "@countersign/gate";
import { revealLine } from "@countersign/renderer-sdk";
import { type Config, policyOf } from "@countersign/server/operator";
import type { Command } from "commander";
import { join } from "shlex";
import { printJson, readJsonInput, summaryOf } from "../stdio.ts";
import { setupOf } from "../flags.ts";

interface Options {
  readonly host: string;
  readonly agent?: string;
  readonly tool?: string;
  readonly json?: boolean;
}

const EXAMPLE = `countersign explain -- git push, or echo '{"tool":"deploy","args":{}}' | countersign explain`;
const NOT_A_SHELL = `Those words became args.command. For other arguments, pipe an ask: echo '{"tool":"Read","args":{"file_path":"a.txt"}}' | countersign explain\n`;
const SHELL_TOOLS = ["exec", "Bash"];
const HOOKED_AGENTS = ["codex", "claude-code"];

const MEANINGS: Record<RuleAction, string> = {
  skip: "It runs with no card.",
  deny: "It is blocked with no card.",
  tap: "It waits for an approver's tap, with no proof.",
  verify: "It waits for a World ID proof.",
  "verify-once": "It waits for a World ID proof, every time.",
  delegate: "It waits for a listed wallet's signature. No person is asked.",
};

const FIXES: Record<Obstacle["code"], string> = {
  "no-delegate": "Add [[delegates]].",
  "no-common-approver": "Add one name to the approvers of each.",
  "no-approver": "Add [approvers.NAME].",
  "no-world": "Add [world], unless the gate is for practice.",
  "no-decision": "Add allow-once to them.",
};

export function define(command: Command): void {
  command
    .usage("[options] [-- COMMAND [ARGS...]]")
    .argument("[command...]", "a command, or one quoted shell line (default: an ask on stdin)")
    .passThroughOptions()
    .option("--host <name>", "the name on the token that asks", "local")
    .option("--agent <name>", "the agent that asks")
    .option("--tool <name>", "the tool (default: exec, or Bash for codex and claude-code)")
    .option("--json", "print {source, action, approvers, trustPer, passedOver, refusal}")
    .addHelpText("after", "\nReads the config file, and asks no gate. Nothing runs.")
    .action(async (words: string[], options: Options) => {
      const { config, file } = await setupOf(command);
      if (file === undefined) {
        throw new CountersignError(
          "NO_CONFIG",
          "There is no countersign.toml here. Name the gate's config with --config, or write one with `countersign init`.",
        );
      }
      const ask = await askOf(words, options, config);
      const host = options.host.trim();
      const judgement = policyOf(config).rules.judge(host, ask);
      const assessment = assessUnder(config, host, ask);
      if (words.length > 0 && !SHELL_TOOLS.includes(ask.tool)) console.error(NOT_A_SHELL);
      if (options.json) {
        const { source, action, approvers, trustPer, passedOver } = judgement;
        const refusal = refusalText(assessment);
        return printJson({ source, action, approvers, trustPer, passedOver, refusal });
      }
      printRules(ask, host, judgement);
      printOutcome(judgement, assessment, config);
    });
}

async function askOf(words: string[], { agent, tool }: Options, config: Config): Promise<Ask> {
  const given =
    words.length === 0
      ? await readJsonInput(undefined, EXAMPLE)
      : {
          tool: HOOKED_AGENTS.includes(agent ?? "") ? "Bash" : "exec",
          args: { command: words.length === 1 ? words.join() : join(words), cwd: process.cwd() },
          // An agent's host names a session, and the gate offers no trust without one.
          session: "explain",
        };
  const flags = { ...(agent && { agent }), ...(tool && { tool }) };
  return readAsk(isJsonObject(given) ? { ...given, ...flags } : given, config.limits).ask;
}

/** What a real gate with this config makes of the ask. */
function assessUnder(config: Config, host: string, ask: Ask): Assessment {
  const call = { ...ask, host, digest: digestOf(ask), practice: false };
  return assess(ask, call, policyOf(config), {
    person: config.world && "world",
    delegate: config.delegates.length > 0 ? "agentkit" : undefined,
  });
}

function refusalText(assessment: Assessment): string | undefined {
  if (assessment.kind !== "refused") return undefined;
  const { obstacle, reason } = assessment;
  return obstacle ? `${obstacle.problem}. ${FIXES[obstacle.code]}` : reason;
}

function printRules(ask: Ask, host: string, { source, action, passedOver }: Judgement): void {
  const call = summaryOf({ tool: ask.tool, args: maskArgs(ask.args) });
  console.log(
    revealLine(`${call}  (host ${host}, ${ask.agent ? `agent ${ask.agent}` : "no agent"})`),
  );
  console.log();
  for (const [index, why] of passedOver.entries()) {
    console.log(styleText("dim", `rule ${index + 1}: ${revealLine(why)}`));
  }
  console.log(styleText("bold", `${source} decides: ${action}`));
  console.log();
}

function printOutcome(
  { action, trustPer }: Judgement,
  assessment: Assessment,
  config: Config,
): void {
  if (assessment.kind !== "ask-a-person") {
    const refusal = refusalText(assessment);
    console.log(MEANINGS[action]);
    if (refusal) console.log(`But it would be refused: ${refusal}`);
    return;
  }
  const { approvers, trust } = assessment.terms;
  if (trust) console.log("It waits for a World ID proof, unless its session is already trusted.");
  else console.log(MEANINGS[action === "verify" ? "verify-once" : action]);
  if (action === "delegate") return;

  const names = Object.keys(config.approvers).filter((name) => approvers?.includes(name) ?? true);
  console.log(`May allow: ${names.join(", ")}.`);
  if (trust && trustPer?.length) {
    console.log(revealLine(`Trust covers only calls with the same ${trustPer.join(" and ")}.`));
  }
}
