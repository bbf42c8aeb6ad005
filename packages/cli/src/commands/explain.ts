import { styleText } from "node:util";
import { type Ask, CountersignError, isJsonObject, maskArgs } from "@countersign/call";
import { type Judgement, readAsk, type RuleAction } from "@countersign/gate";
import { revealLine } from "@countersign/renderer-sdk";
import { type Config, policyOf } from "@countersign/server/operator";
import type { Command } from "commander";
import { join } from "shlex";
import { readJsonInput } from "../input.ts";
import { printJson, summaryOf } from "../output.ts";
import { setupOf } from "../places.ts";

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
  verify: "It waits for a World ID proof, unless its session is already trusted.",
  "verify-once": "It waits for a World ID proof, every time.",
  delegate: "It waits for a listed wallet's signature. No person is asked.",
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
      if (words.length > 0 && !SHELL_TOOLS.includes(ask.tool)) console.error(NOT_A_SHELL);
      if (!options.json) return print(ask, host, judgement, config);
      const { source, action, approvers, trustPer, passedOver } = judgement;
      const refusal = refusalOf(judgement, config);
      printJson({ source, action, approvers, trustPer, passedOver, refusal });
    });
}

async function askOf(words: string[], { agent, tool }: Options, config: Config): Promise<Ask> {
  const given =
    words.length === 0
      ? await readJsonInput(undefined, EXAMPLE)
      : {
          tool: HOOKED_AGENTS.includes(agent ?? "") ? "Bash" : "exec",
          args: { command: words.length === 1 ? words.join() : join(words), cwd: process.cwd() },
        };
  const flags = { ...(agent && { agent }), ...(tool && { tool }) };
  return readAsk(isJsonObject(given) ? { ...given, ...flags } : given, config.limits).ask;
}

function print(ask: Ask, host: string, judgement: Judgement, config: Config): void {
  const { source, action, passedOver, approvers, trustPer } = judgement;
  const call = summaryOf({ tool: ask.tool, args: maskArgs(ask.args) });
  console.log(
    revealLine(`${call}  (host ${host}, ${ask.agent ? `agent ${ask.agent}` : "no agent"})`),
  );
  console.log();
  for (const [index, why] of passedOver.entries()) {
    console.log(styleText("dim", `rule ${index + 1}: ${revealLine(why)}`));
  }
  console.log(styleText("bold", `${source} decides: ${action}`));
  console.log(`\n${MEANINGS[action]}`);

  const refusal = refusalOf(judgement, config);
  if (refusal) console.log(`But it would be refused: ${refusal}`);
  else if (action === "tap" || action.startsWith("verify")) {
    const names = Object.keys(config.approvers).filter((name) => approvers?.includes(name) ?? true);
    console.log(`May allow: ${names.join(", ")}.`);
  }
  if (action === "verify" && trustPer?.length) {
    console.log(revealLine(`Trust covers only calls with the same ${trustPer.join(" and ")}.`));
  }
}

/** Why nobody could allow the call under this config. */
function refusalOf({ action, approvers }: Judgement, config: Config): string | undefined {
  if (action === "skip" || action === "deny") return undefined;
  if (action === "delegate") {
    return config.delegates.length === 0 ? "no wallet is listed. Add [[delegates]]." : undefined;
  }
  if (approvers?.every((name) => !Object.hasOwn(config.approvers, name))) {
    return "none of the rule's approvers is configured. Add [approvers.NAME].";
  }
  return action === "tap" || config.world
    ? undefined
    : "outside practice, a proof takes World settings. Add [world].";
}
