import {
  askSecret,
  type InitAnswers,
  type InitContext,
  setUpBot,
} from "@countersign/renderer-sdk/definition";
import { createSlack } from "./adapter.ts";
import { readToken } from "./api.ts";
import { checkSlack } from "./check.ts";
import { chatId, userId } from "./config.ts";
import { newAppLink } from "./manifest.ts";

export function ask(context: InitContext): Promise<InitAnswers> {
  const { prompter, manualPath } = context;
  if (!process.env["SLACK_BOT_TOKEN"] || !process.env["SLACK_APP_TOKEN"]) {
    prompter.say(
      "info",
      "The gate needs a Slack app of its own. This link fills in all of its settings, as in " +
        `${manualPath("slack-manifest.json")}:\n\n${newAppLink()}\n\n` +
        "Pick your workspace, create the app, and install it under Install App.",
    );
  }
  const askToken = (kind: "bot" | "app", variable: string, message: string): Promise<string> =>
    prompter.retryUntilValid(async () =>
      readToken(await askSecret(prompter, variable, message), kind),
    );

  return setUpBot(context, {
    userId,
    chatId,
    askTokens: async () => ({
      botToken: await askToken("bot", "SLACK_BOT_TOKEN", "The Bot User OAuth Token (xoxb-…)"),
      appToken: await askToken(
        "app",
        "SLACK_APP_TOKEN",
        "An app-level token (xapp-…): make one under Basic Information, with connections:write",
      ),
    }),
    check: checkSlack,
    create: createSlack,
    introduce: ({ name, workspace }) => `Slack knows the bot as @${name} in ${workspace}.`,
    instructions: ({ name }, code) =>
      `In Slack, open ${name} under Apps, and send it this code:\n\n    ${code}\n\n` +
      `For cards in a channel, type /invite @${name} there, and then this instead:\n` +
      `/agentkit ${code}\nWaiting…`,
    secrets: ({ botToken, appToken }) => ({ bot_token_file: botToken, app_token_file: appToken }),
  });
}
