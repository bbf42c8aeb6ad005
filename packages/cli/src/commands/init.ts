import { resolve } from "node:path";
import { intro, outro } from "@clack/prompts";
import { isLoopback } from "@countersign/call";
import type { Prompter } from "@countersign/call/setup";
import { readConnection } from "@countersign/client";
import {
  findConfigFile,
  localUrl,
  NAME,
  NAME_FIX,
  parseConfig,
} from "@countersign/server/operator";
import { type Command, InvalidArgumentError } from "commander";
import { quote } from "shlex";
import { healthOf } from "../doctor/probe.ts";
import { choice, type PathOptions, stateDirOf, wordFrom } from "../flags.ts";
import { addChannelFlags, askAboutChannel, channelSecretsHelp } from "../init/channels.ts";
import { assertWritable, type InitOptions, type Plan, writePlan } from "../init/plan.ts";
import { TerminalPrompter } from "../init/prompter.ts";
import { HOST_KINDS, type HostKind, PROFILES } from "../init/profiles.ts";
import { addProofFlags, askAboutProof, proofSecretsHelp } from "../init/proofs.ts";
import { manualPath } from "../manual.ts";

const HELP = `
A flag answers its question in advance. With --yes, or with no terminal, nothing
is asked: the defaults are --host shell, --channel webchat and --tap.

Each secret that it asks for comes from a hidden prompt, or from its variable. It
is saved under the state folder, for its owner alone. No file is ever replaced.
${channelSecretsHelp()}
${proofSecretsHelp()}

Where --user and --chat do not say enough, it prints a one-time code, and waits
ten minutes for you to send that to the bot.

Example:
  countersign init --yes --host codex --channel NAME --user ID`;

export function define(command: Command): void {
  command
    .option(
      "--host <kinds>",
      `whose calls it gates, with commas between: ${HOST_KINDS.join(", ")}`,
      hostKinds,
    )
    .addOption(
      choice(
        "--profile <name>",
        "careful skips reading; balanced, for an agent in a sandbox, also edits and tests",
        PROFILES,
      ).default("careful"),
    )
    .option("--approver <name>", "the first approver's name", approverName, "owner");
  addChannelFlags(command);
  addProofFlags(command);
  command
    .option("-y, --yes", "ask nothing")
    .addHelpText("after", HELP)
    .action((options: InitOptions) => init(command, options));
}

async function init(command: Command, options: InitOptions): Promise<void> {
  const paths = command.optsWithGlobals<PathOptions>();
  const file = findConfigFile(paths.config) ?? resolve("countersign.toml");
  const state = stateDirOf(command);
  assertWritable(file, state);

  const prompter = new TerminalPrompter(
    !options.yes && process.stdin.isTTY && process.stdout.isTTY,
  );
  if (prompter.isInteractive) intro("Set up Countersign");
  const plan = {
    approver: options.approver,
    profile: options.profile,
    hosts: options.host ?? [await askAboutHost(prompter)],
    proof: await askAboutProof(prompter, command),
    channel: await askAboutChannel(prompter, command, state),
  };
  const secrets = writePlan(plan, file, state);

  const how = plan.proof ? `your ${plan.proof.title}` : "a tap, with no proof";
  const files = [file, ...secrets.map((path) => `${path} (secret)`)];
  prompter.say("success", files.map((path) => `Wrote ${path}`).join("\n"));
  const skipped =
    plan.profile === "careful"
      ? "Plain reading needs"
      : "Reading, and the project's edits and tests, need";
  prompter.say("info", `${skipped} no card. Any other call takes ${how}.`);
  const isRunning = await checkEarlierGate(prompter, state);
  if (prompter.isInteractive) outro("Next:");
  else console.log("\nNext:");
  console.log(nextSteps(plan, paths, isRunning));
}

function askAboutHost(prompter: Prompter): Promise<HostKind> {
  return prompter.choose(
    "Whose calls should wait for your yes?",
    {
      "claude-code": ["Claude Code"],
      codex: ["Codex"],
      openclaw: ["OpenClaw"],
      mcp: ["An MCP server's"],
      shell: ["Shell commands and scripts", "countersign run"],
    },
    "shell",
  );
}

/** Resolves with whether a gate, such as a practice one, is running from this state folder. */
async function checkEarlierGate(prompter: Prompter, state: string): Promise<boolean> {
  const url = readConnection(state)?.url;
  if (url === undefined) return false;
  if (isLoopback(new URL(url).hostname)) return healthOf(url).then(Boolean, () => false);
  prompter.say(
    "warn",
    `Agents here are connected to ${url}, and will go on asking there. To use the new gate, remove connection.json from ${state} before you start it.`,
  );
  return false;
}

function hostKinds(text: string, earlier: readonly HostKind[] = []): HostKind[] {
  return [...new Set([...earlier, ...text.split(",").map(wordFrom(HOST_KINDS))])];
}

function approverName(text: string): string {
  if (NAME.test(text.trim())) return text.trim().toLowerCase();
  throw new InvalidArgumentError(`A name ${NAME_FIX}`);
}

const SECOND_TERMINAL = "In a second terminal in this folder";

/** The commands from here to a first approval, ready to paste. Each repeats --config and --state. */
function nextSteps(plan: Plan, { config, state }: PathOptions, isRunning: boolean): string {
  const inClone = process.env["npm_lifecycle_event"] === "start";
  const self = inClone ? "npm start --" : "countersign";
  // An MCP client starts the proxy in another folder, and would choke on npm's banner.
  const anywhere = inClone ? process.argv.slice(0, 2).map(quote).join(" ") : self;
  const stateFlag = state === undefined ? "" : ` --state ${quote(state)}`;
  const configFlag = config === undefined ? "" : ` --config ${quote(config)}`;
  const asOperator = (words: string): string => `${self} ${words}${configFlag}${stateFlag}`;
  const asHost = (words: string, rest = ""): string => `${self} ${words}${stateFlag}${rest}`;
  const toGate: Record<HostKind, string | string[]> = {
    "claude-code": asHost("install claude-code"),
    codex: asHost("install codex"),
    // With no url, the plugin would run a gate of its own, which reads no countersign.toml.
    openclaw: [
      asOperator("tokens add host openclaw"),
      `# Install the plugin: see ${manualPath("guides/openclaw.md")}`,
      "# In openclaw.json, set plugins.entries.agentkit.config to this, with that token:",
      `# ${JSON.stringify({ url: localUrl(parseConfig({}).listen), token: "TOKEN" })}`,
    ],
    mcp: `${anywhere} mcp${stateFlag} -- SERVER…   # in the MCP client's config: see ${manualPath("guides/agents.md")}`,
    shell: [],
  };

  const proving = plan.proof?.nextStep(plan.approver);
  const steps: Record<string, (string | false | undefined)[]> = {
    [isRunning ? "Stop the gate that is running now, and start this one" : "Start the gate"]: [
      asOperator("serve"),
    ],
    // After the start, because `doctor` fails while no gate answers.
    ...(proving && { [`${SECOND_TERMINAL}, ${proving.title}`]: proving.commands.map(asOperator) }),
    [`${proving ? "Then" : `${SECOND_TERMINAL},`} ${plan.channel ? "" : "open the web chat and "}get your first card`]:
      [!plan.channel && asOperator("tokens link"), asHost("run", " -- echo hello")],
    "Put your agent behind the gate": plan.hosts.flatMap((host) => toGate[host]),
  };
  return Object.entries(steps)
    .map(([title, commands]) => [title, commands.filter(Boolean)] as const)
    .filter(([, commands]) => commands.length > 0)
    .map(([title, commands], index) => `${index + 1}. ${title}:\n     ${commands.join("\n     ")}`)
    .join("\n");
}
