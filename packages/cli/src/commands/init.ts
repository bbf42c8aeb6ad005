import { resolve } from "node:path";
import { intro, outro } from "@clack/prompts";
import { CountersignError, isLoopback } from "@countersign/call";
import { readConnection } from "@countersign/client";
import { findConfigFile, NAME, NAME_FIX } from "@countersign/server/operator";
import { type Command, InvalidArgumentError, Option } from "commander";
import { healthOf } from "../doctor/probe.ts";
import { choice, wordFrom } from "../flags.ts";
import { assertWritable, writePlan } from "../init/files.ts";
import { Interview } from "../init/interview.ts";
import { type GivenPlaces, nextSteps } from "../init/next-steps.ts";
import { type ChannelSection, CHANNELS, type InitOptions } from "../init/plan.ts";
import { HOST_KINDS, type HostKind } from "../init/starter-rules.ts";
import { askAboutWorld } from "../init/world.ts";
import { stateOf } from "../places.ts";

/** Each platform's SDK loads only if it is chosen. */
const BOTS = {
  telegram: () => import("../init/telegram.ts"),
  matrix: () => import("../init/matrix.ts"),
  qqbot: () => import("../init/qqbot.ts"),
};

/** The channels for which each flag means something. */
const CHANNEL_FLAGS: [flag: string, key: keyof InitOptions, channels: string[]][] = [
  ["--user", "user", ["telegram", "matrix", "qqbot"]],
  ["--chat", "chat", ["telegram", "matrix", "qqbot"]],
  ["--homeserver", "homeserver", ["matrix"]],
  ["--qq-app-id", "qqAppId", ["qqbot"]],
  ["--api-root", "apiRoot", ["telegram", "qqbot"]],
];

const HELP = `
A flag answers its question in advance. With --yes, or with no terminal, nothing
is asked: the defaults are --host shell, --channel webchat and --tap.

Secrets come from a hidden prompt, or from TELEGRAM_BOT_TOKEN,
MATRIX_ACCESS_TOKEN, QQBOT_SECRET and WORLD_SIGNING_KEY. They are saved under
the state folder, for their owner alone. No file is ever replaced.

Without --user (on Matrix, without --chat) it prints a one-time code, and waits
ten minutes for you to send that to the bot.

Example:
  TELEGRAM_BOT_TOKEN=… countersign init --yes --host codex \\
    --channel telegram --user 1234567`;

export function define(command: Command): void {
  const trimmed = (text: string): string => text.trim();
  command
    .option(
      "--host <kinds>",
      `what the starter rules are for, with commas between: ${HOST_KINDS.join(", ")}`,
      hostKinds,
    )
    .addOption(choice("--channel <name>", "where the cards go", CHANNELS))
    .option("--approver <name>", "the first approver's name", approverName, "owner")
    .option("--user <id>", "the approver's id on the channel", trimmed)
    .option(
      "--chat <id>",
      "the chat or room for the cards; on QQ user:ID, group:ID or channel:ID (default: where the code is sent, or the user's own)",
      trimmed,
    )
    .option("--homeserver <url>", "Matrix: the bot's homeserver")
    .option("--qq-app-id <id>", "QQ: the bot's AppID")
    .option("--api-root <url>", "Telegram or QQ: another address for its API", trimmed)
    .addOption(
      new Option("--tap", "allow with a tap, and no World ID").conflicts([
        "worldAppId",
        "worldRpId",
      ]),
    )
    .option("--world-app-id <id>", "allow with a World ID proof, for this app")
    .option("--world-rp-id <id>", "the app's relying party")
    .option("-y, --yes", "ask nothing")
    .addHelpText("after", HELP)
    .action((options: InitOptions) => init(command, options));
}

async function init(command: Command, options: InitOptions): Promise<void> {
  const places = command.optsWithGlobals<GivenPlaces>();
  const file = findConfigFile(places.config) ?? resolve("countersign.toml");
  const state = stateOf(command);
  assertWritable(file, state);

  const interview = new Interview(!options.yes && process.stdin.isTTY && process.stdout.isTTY);
  if (interview.isAttended) intro("Set up Countersign");
  const plan = {
    approver: options.approver,
    hosts: options.host ?? [await askAboutHost(interview)],
    world: await askAboutWorld(interview, options),
    channel: await askAboutChannel(interview, options, state),
  };
  const secrets = writePlan(plan, file, state);

  const how = plan.world ? "a World ID proof" : "a tap, with no proof";
  const files = [file, ...secrets.map((path) => `${path} (secret)`)];
  interview.say("success", files.map((path) => `Wrote ${path}`).join("\n"));
  interview.say("info", `Plain reading needs no card. Any other call takes ${how}.`);
  const isRunning = await noticeEarlierGate(interview, state);
  if (interview.isAttended) outro("Next:");
  else console.log("\nNext:");
  console.log(nextSteps(plan, places, isRunning));
}

function askAboutHost(interview: Interview): Promise<HostKind> {
  return interview.choose(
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

async function askAboutChannel(
  interview: Interview,
  options: InitOptions,
  state: string,
): Promise<ChannelSection | undefined> {
  const channel =
    options.channel ??
    (await interview.choose(
      "Where should the cards go?",
      {
        telegram: ["Telegram"],
        matrix: ["Matrix"],
        qqbot: ["QQ"],
        webchat: ["Only the web chat", "needs no bot"],
      },
      "webchat",
    ));
  for (const [flag, key, channels] of CHANNEL_FLAGS) {
    if (options[key] === undefined || channels.includes(channel)) continue;
    const message = `${flag} means nothing for ${channel}. Add --channel ${channels.join(" or ")}.`;
    throw new CountersignError("BAD_FLAGS", message);
  }
  return channel === "webchat"
    ? undefined
    : (await BOTS[channel]()).setUp(interview, options, state);
}

/** Resolves with whether a gate, such as a practice one, is running from this state folder. */
async function noticeEarlierGate(interview: Interview, state: string): Promise<boolean> {
  const url = readConnection(state)?.url;
  if (url === undefined) return false;
  if (isLoopback(new URL(url).hostname)) return healthOf(url).then(Boolean, () => false);
  interview.say(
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
