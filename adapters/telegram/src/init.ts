import {
  askSecret,
  type InitAnswers,
  type InitContext,
  setUpBot,
} from "@countersign/renderer-sdk/definition";
import { createTelegram } from "./adapter.ts";
import { checkTelegram } from "./check.ts";
import { chatId, userId } from "./config.ts";

const QUESTION = "The bot's token (send /newbot to https://t.me/BotFather for one)";

export function ask(context: InitContext): Promise<InitAnswers> {
  return setUpBot(context, {
    userId,
    chatId,
    askTokens: async () => ({
      token: await askSecret(context.prompter, "TELEGRAM_BOT_TOKEN", QUESTION),
    }),
    check: checkTelegram,
    create: createTelegram,
    introduce: ({ username }) => `Telegram knows the bot as @${username}.`,
    instructions: ({ username }, code) =>
      `Open https://t.me/${username}, press Start, and send it this code:\n\n    ${code}\n\n` +
      `For cards in a group, add the bot and send this there instead:\n/code@${username} ${code}\nWaiting…`,
    secrets: ({ token }) => ({ token_file: token }),
  });
}
