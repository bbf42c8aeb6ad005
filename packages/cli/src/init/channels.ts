// The flags and the question that choose a channel. The channel itself then asks the rest.
import { CountersignError } from "@countersign/call";
import type { Flag, Prompter } from "@countersign/call/setup";
import { CHANNELS } from "@countersign/channels";
import type { BuiltInChannel } from "@countersign/renderer-sdk/definition";
import { type Command, Option } from "commander";
import { choice } from "../flags.ts";
import { manualPath } from "../manual.ts";
import { pair } from "./pairing.ts";
import type { ChannelSection } from "./plan.ts";

/** The web chat is always on, so choosing it sets up no bot. */
const NO_BOT = "webchat";

const COMMON_FLAGS: Record<string, Flag> = {
  user: { value: "id", description: "the approver's id on the channel" },
  chat: {
    value: "id",
    description:
      "the chat or room for the cards, as /agentkit whoami names it (default: where the code is sent, or the user's own)",
  },
};

/** Each flag, with the channels for which it means something. */
const FLAGS = Object.entries(
  Object.assign({}, COMMON_FLAGS, ...CHANNELS.map(({ init }) => init.flags)) as typeof COMMON_FLAGS,
).map(([name, { value, description }]) => {
  const isCommon = name in COMMON_FLAGS;
  const channels = CHANNELS.filter(({ init }) => isCommon || name in init.flags);
  const help = isCommon ? description : `${titlesOf(channels)}: ${description}`;
  const option = new Option(`--${name} <${value}>`, help).argParser((text) => text.trim());
  return { name, option, channels };
});

export function addChannelFlags(command: Command): void {
  const ids = [...CHANNELS.map(({ id }) => id), NO_BOT];
  command.addOption(choice("--channel <name>", "where the cards go", ids));
  for (const { option } of FLAGS) command.addOption(option);
}

/** A line of help for each channel, with the variables that hold its secrets. */
export function channelSecretsHelp(): string {
  return CHANNELS.map(
    ({ title, secrets }) => `  ${title}: ${Object.keys(secrets).join(", ")}`,
  ).join("\n");
}

/** Resolves with nothing where the web chat and the terminal are to do. */
export async function askAboutChannel(
  prompter: Prompter,
  command: Command,
  state: string,
): Promise<ChannelSection | undefined> {
  const options = command.opts<Record<string, string | undefined>>();
  const id = options["channel"] ?? (await chooseChannel(prompter));
  const channel = CHANNELS.find((each) => each.id === id);

  const flags: Record<string, string> = {};
  for (const { name, option, channels } of FLAGS) {
    const given = options[option.attributeName()];
    if (given === undefined) continue;
    if (!channel || !channels.includes(channel)) {
      const others = channels.map((each) => each.id).join(" or ");
      const message = `--${name} means nothing for ${id}. Add --channel ${others}.`;
      throw new CountersignError("BAD_FLAGS", message);
    }
    flags[name] = given;
  }
  const answers = await channel?.init.ask({
    prompter,
    flags,
    manualPath,
    pair: (adapter, pairing) => pair(prompter, adapter, pairing, state),
  });
  return answers && { name: id, ...answers };
}

function chooseChannel(prompter: Prompter): Promise<string> {
  return prompter.choose<string>(
    "Where should the cards go?",
    {
      // First, so that Enter alone leads to a gate that needs no account.
      [NO_BOT]: ["Only the web chat", "needs no bot"],
      ...Object.fromEntries(CHANNELS.map(({ id, title }) => [id, [title] as const])),
    },
    NO_BOT,
  );
}

function titlesOf(channels: readonly BuiltInChannel[]): string {
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    channels.map(({ title }) => title),
  );
}
