import { homedir } from "node:os";
import { resolve } from "node:path";
import { styleText } from "node:util";
import { type Ask, digestOf, isJsonObject } from "@countersign/call";
import { effectsOf, fragmentMasker, type Mask, maskArgs, type Shape } from "@countersign/effects";
import {
  assess,
  type Assessment,
  type JudgedStep,
  type Judgement,
  mayAllow,
  type Obstacle,
  readAsk,
  type RuleAction,
  type TrustScope,
} from "@countersign/gate";
import { clip, revealLine } from "@countersign/renderer-sdk";
import { type Config, policyOf, PROOFS, verifiersOf } from "@countersign/server/operator";
import type { Command } from "commander";
import { join } from "shlex";
import { type CommandContext, ownContext } from "../command-context.ts";
import { printJson, readJsonInput, summaryOf } from "../stdio.ts";

interface Options {
  readonly host: string;
  readonly agent?: string;
  readonly tool?: string;
  readonly project?: string;
  readonly json?: boolean;
}

const example = (program: string): string =>
  `${program} explain -- git push, or echo '{"tool":"deploy","args":{}}' | ${program} explain`;
const notAShell = (program: string): string =>
  `Those words became args.command. For other arguments, pipe an ask: echo '{"tool":"Read","args":{"file_path":"a.txt"}}' | ${program} explain\n`;
const MAX_SHOWN = 160;
const SHELL_TOOLS = ["exec", "Bash"];
const HOOKED_AGENTS = ["codex", "claude-code"];

const MEANINGS: Record<RuleAction, string> = {
  skip: "It runs with no card.",
  deny: "It is blocked with no card.",
  tap: "It waits for an approver's tap, with no proof.",
  verify: "It waits for a proof.",
  "verify-once": "It waits for a proof, every time.",
  delegate: "It waits for a listed wallet's signature. No person is asked.",
};

const SHAPES: Record<Shape["kind"], (text: string) => string> = {
  edit: () => "all edits in the project",
  check: () => "all of the project's tests, builds and linters",
  fetch: (host) => `reading from ${host}`,
  command: (words) => `\`${words}\``,
  call: (tool) => `${tool}, with the same arguments`,
};

const FIXES: Record<Obstacle["code"], string> = {
  "no-delegate": "Add [[delegates]].",
  "no-common-approver": "Add one name to the approvers of each.",
  "no-approver": "Add [approvers.NAME].",
  "too-few-approvers": "Add [approvers.NAME], or lower confirmations.",
  "no-common-proof": "Add one name to the proof of each.",
  "no-proof": `Unless the gate is for practice, ${PROOFS.map((each) => each.howToSetUp).join(", or ")}.`,
  "no-decision": "Add allow-once to them.",
};

export function define(command: Command, context = ownContext(command)): void {
  command
    .usage("[options] [-- COMMAND [ARGS...]]")
    .argument("[command...]", "a command, or one quoted shell line (default: an ask on stdin)")
    .passThroughOptions()
    .option("--host <name>", "the name on the token that asks", context.host?.name ?? "local")
    .option("--agent <name>", "the agent that asks")
    .option("--tool <name>", "the tool (default: exec, or Bash for codex and claude-code)")
    .option(
      "--project <folder>",
      `where the session began (default: ${context.host ? "the agent's workspace" : "for words, the working folder"})`,
    )
    .option(
      "--json",
      "print {source, action, approvers, trustPer, passedOver, refusal, effects, steps}",
    )
    .addHelpText("after", "\nReads the config file, and asks no gate. Nothing runs.")
    .action(async (words: string[], options: Options) => {
      const config = await context.config();
      const ask = await askOf(words, options, config, context);
      const unasked = context.host?.whyUnasked(ask.tool);
      if (unasked !== undefined) {
        return options.json ? printJson({ source: unasked, action: "skip" }) : console.log(unasked);
      }
      const host = options.host.trim();
      const policy = policyOf(config);
      const judgement = policy.rules.judge(host, ask);
      const mask = fragmentMasker(ask.args, ask);
      const call = { ...ask, host, digest: digestOf(ask), practice: false };
      const assessment = assess(ask, call, policy, verifiersOf(config));
      if (words.length > 0 && !SHELL_TOOLS.includes(ask.tool))
        console.error(notAShell(context.program));
      if (options.json) {
        const { source, action, approvers, trustPer, passedOver } = judgement;
        const refusal = refusalText(assessment);
        const effects = effectsOf(judgement.steps.map(({ step }) => step));
        const steps = judgement.steps.map((step) => stepJson(step, mask));
        return printJson({
          source,
          action,
          approvers,
          trustPer,
          passedOver,
          refusal,
          effects,
          steps,
        });
      }
      printCall(ask, host, judgement);
      printSteps(judgement, mask);
      printRules(judgement);
      printOutcome(judgement, assessment, config);
    });
}

async function askOf(
  words: string[],
  { agent, tool, project }: Options,
  config: Config,
  { program, host }: CommandContext,
): Promise<Ask> {
  const workspace = { project: resolve(project ?? host?.projectOf(agent) ?? "."), home: homedir() };
  // A host's agent starts in its project, wherever this command was typed.
  const cwd = host ? workspace.project : process.cwd();
  const given =
    words.length === 0
      ? await readJsonInput(undefined, example(program))
      : {
          tool: HOOKED_AGENTS.includes(agent ?? "") ? "Bash" : "exec",
          args: { command: words.length === 1 ? words.join() : join(words), cwd },
          // An agent's host names a session, and the gate offers no trust without one.
          session: "explain",
          ...workspace,
        };
  const flags = { ...(agent && { agent }), ...(tool && { tool }), ...(project && workspace) };
  const defaults = host && { session: "explain", ...workspace };
  return readAsk(isJsonObject(given) ? { ...defaults, ...given, ...flags } : given, config.limits)
    .ask;
}

function refusalText(assessment: Assessment): string | undefined {
  if (assessment.kind !== "refused") return undefined;
  const { obstacle, reason } = assessment;
  return obstacle ? `${obstacle.problem}. ${FIXES[obstacle.code]}` : reason;
}

function stepJson({ step, findings }: JudgedStep, mask: Mask): object {
  return {
    text: mask(step.text),
    line: step.line,
    effects: effectsOf([step]),
    paths: [...new Set(step.impacts.flatMap(({ path }) => (path ? mask(path.text) : [])))],
    unread: step.unread,
    rules: findings.map(({ impact: { effect, path }, source, action }) => ({
      effect,
      path: path && mask(path.text),
      source,
      action,
    })),
  };
}

function printCall(ask: Ask, host: string, { project }: Judgement): void {
  const call = summaryOf({ tool: ask.tool, args: maskArgs(ask.args) });
  const about = [
    `host ${host}`,
    ask.agent ? `agent ${ask.agent}` : "no agent",
    project ? `project ${project}` : "no project",
  ];
  console.log(revealLine(`${call}  (${about.join(", ")})`));
  if (ask.home === undefined) console.log("The ask has no home, so no step of it is harmless.");
}

function printSteps({ steps }: Judgement, mask: Mask): void {
  console.log();
  for (const [index, { step, findings }] of steps.entries()) {
    console.log(`${index + 1}. ${shown(mask(step.text))}`);
    if (step.unread) console.log(`     unread: ${revealLine(step.unread)}`);
    for (const { impact, source, action } of findings) {
      const on = impact.path ? ` ${shown(mask(impact.path.text))}` : "";
      console.log(`     ${impact.effect}${on}  →  ${source}: ${action}`);
    }
  }
}

function printRules({ source, action, passedOver }: Judgement): void {
  console.log();
  for (const [index, why] of passedOver.entries()) {
    console.log(styleText("dim", `rule ${index + 1}: ${revealLine(why)}`));
  }
  console.log(styleText("bold", `${source} decides: ${action}`));
  console.log();
}

function printOutcome(judgement: Judgement, assessment: Assessment, config: Config): void {
  const { action } = judgement;
  if (assessment.kind !== "ask-a-person") {
    const refusal = refusalText(assessment);
    console.log(MEANINGS[action]);
    if (refusal) console.log(`But it would be refused: ${refusal}`);
    return;
  }
  const { approvers, confirmations, proofs, trust } = assessment.terms;
  console.log(MEANINGS[action === "verify" && !trust ? "verify-once" : action]);
  if (action === "delegate") return;

  const titles = proofs?.map((id) => PROOFS.find((each) => each.id === id)?.title);
  if (titles) console.log(`Proofs that count: ${titles.join(", ")}.`);
  if (confirmations) console.log(`It takes a yes from ${confirmations} different approvers.`);
  console.log(`May allow: ${mayAllow(Object.keys(config.approvers), approvers).join(", ")}.`);
  if (trust) console.log(revealLine(trustText(trust, judgement)));
  else if (judgement.trust === "similar" && !judgement.shapes) {
    console.log(
      "No trust is offered for a grave step, for inline code, or for words that we cannot read.",
    );
  }
}

function trustText({ shapes, project }: TrustScope, { trustPer }: Judgement): string {
  const wholeTool = trustPer?.length
    ? `calls with the same ${trustPer.join(" and ")}`
    : "this tool, with any arguments";
  const covered =
    shapes?.map(({ kind, text }) => SHAPES[kind](clip(text, MAX_SHOWN))).join("; ") ?? wholeTool;
  return `Trust, for the session${project ? " or the project" : ""}, would cover: ${covered}.`;
}

function shown(text: string): string {
  return revealLine(clip(text, MAX_SHOWN));
}
