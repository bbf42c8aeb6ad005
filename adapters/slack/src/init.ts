import { CountersignError } from "@countersign/renderer-sdk";
import {
  checkAnswer,
  type InitAnswers,
  type InitContext,
  webAddress,
} from "@countersign/renderer-sdk/definition";
import { createSlack } from "./adapter.ts";
import { readToken } from "./api.ts";
import { checkSlack } from "./check.ts";
import { chatId, userId } from "./config.ts";
import { newAppLink } from "./manifest.ts";

export async function ask(context: InitContext): Promise<InitAnswers> {
  const { prompter, flags, pair, manualPath } = context;
  const apiRoot = checkAnswer("--api-root", webAddress, flags["api-root"]);
  let user = checkAnswer("--user", userId, flags["user"]);
  let chat = checkAnswer("--chat", chatId, flags["chat"]);

  if (!process.env["SLACK_BOT_TOKEN"] || !process.env["SLACK_APP_TOKEN"]) {
    prompter.say(
      "info",
      "The gate needs a Slack app of its own. This link fills in all of its settings, as in " +
        `${manualPath("slack-manifest.json")}:\n\n${newAppLink()}\n\n` +
        "Pick your workspace, create the app, and install it under Install App.",
    );
  }
  const askToken = (kind: "bot" | "app", source: string, message: string): Promise<string> =>
    prompter.retryUntilValid(async () =>
      readToken(
        await prompter.ask({ message, source, given: process.env[source], secret: true }),
        kind,
      ),
    );

  const { login, bot } = await prompter.retryUntilValid(async () => {
    const login = {
      botToken: await askToken("bot", "SLACK_BOT_TOKEN", "The Bot User OAuth Token (xoxb-…)"),
      appToken: await askToken(
        "app",
        "SLACK_APP_TOKEN",
        "An app-level token (xapp-…): make one under Basic Information, with connections:write",
      ),
      apiRoot,
    };
    const { bot, problems } = await checkSlack(login);
    if (bot && problems.length === 0) return { login, bot };
    throw new CountersignError("BAD_ANSWER", problems.join("\n"));
  });
  prompter.say("success", `Slack knows the bot as @${bot.name} in ${bot.workspace}.`);

  if (user === undefined) {
    const input = await pair(createSlack(login), {
      instructions: (code) =>
        `In Slack, open ${bot.name} under Apps, and send it this code:\n\n    ${code}\n\n` +
        `For cards in a channel, type /invite @${bot.name} there, and then this instead:\n` +
        `/agentkit ${code}\nWaiting…`,
      admits: () => true,
    });
    user = input.senderId;
    chat ??= input.chat.id;
  }
  const chats = [chat ?? user];
  const { problems, warnings } = await checkSlack({ ...login, chats });
  for (const finding of [...problems, ...warnings]) prompter.say("warn", finding);
  prompter.say("success", `The approver is member ${user}. Cards go to chat ${chats.join()}.`);
  return {
    user,
    values: { chats, api_root: apiRoot },
    secrets: { bot_token_file: login.botToken, app_token_file: login.appToken },
  };
}
