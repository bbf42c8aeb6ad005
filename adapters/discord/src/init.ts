import {
  askSecret,
  type InitAnswers,
  type InitContext,
  setUpBot,
} from "@countersign/renderer-sdk/definition";
import { createDiscord } from "./adapter.ts";
import { checkDiscord } from "./check.ts";
import { chatId, userId } from "./config.ts";

const QUESTION =
  "The bot's token (at https://discord.com/developers/applications: New Application, Bot, Reset Token)";

export function ask(context: InitContext): Promise<InitAnswers> {
  return setUpBot(context, {
    userId,
    chatId,
    askTokens: async () => ({
      token: await askSecret(context.prompter, "DISCORD_BOT_TOKEN", QUESTION),
    }),
    check: checkDiscord,
    create: createDiscord,
    introduce: ({ username }) => `Discord knows the bot as @${username}.`,
    instructions: ({ username, inviteLink }, code) =>
      `Add the bot to a server of yours, which it needs even for direct messages:\n\n    ${inviteLink}\n\n` +
      `Then send @${username} this code in a direct message:\n\n    ${code}\n\n` +
      `For cards in a channel, send this there instead:\n/agentkit ${code}\nWaiting…`,
    secrets: ({ token }) => ({ token_file: token }),
  });
}
