import {
  askSecret,
  checkAnswer,
  type InitAnswers,
  type InitContext,
  webAddress,
} from "@countersign/renderer-sdk/definition";
import { createQqbot } from "./adapter.ts";
import { checkQqbot } from "./check.ts";
import { appId, openid } from "./config.ts";

export async function ask({ prompter, flags, pair }: InitContext): Promise<InitAnswers> {
  const apiRoot = checkAnswer("--api-root", webAddress, flags["api-root"]);
  let user = checkAnswer("--user", openid, flags["user"]);
  let chat = flags["chat"];
  if (chat !== undefined) checkAnswer("--chat", openid, chatSetting(chat).id);

  const { login, bot } = await prompter.retryUntilValid(async () => {
    const typed = await prompter.ask({
      message: "The bot's AppID, from https://q.qq.com",
      source: "--qq-app-id",
      given: flags["qq-app-id"],
    });
    const id = checkAnswer("That", appId, typed);
    const secret = await askSecret(prompter, "QQBOT_SECRET", "The bot's AppSecret");
    const login = { appId: id, secret, apiRoot };
    return { login, bot: await checkQqbot(login) };
  });
  prompter.say("success", `QQ knows the bot as ${bot.name}.`);

  if (user === undefined) {
    const input = await pair(createQqbot(login), {
      instructions: (code) =>
        `Send the bot this code in a private chat:\n\n    ${code}\n\n` +
        `${bot.link ? `The bot's page: ${bot.link}\n` : ""}Waiting…`,
      admits: ({ forgeable }) => !forgeable,
    });
    user = input.senderId;
    chat ??= input.chat.id;
    if (!input.chat.private) {
      prompter.say(
        "warn",
        "QQ gives you another id in private chat, where a proof's code goes. Once the gate runs, " +
          "send the bot /agentkit whoami there, and add that id to the approver's.",
      );
    }
  }
  chat ??= `user:${user}`;
  prompter.say("success", `The approver is ${user}. Cards go to ${chat}.`);
  const { key, id } = chatSetting(chat);
  return {
    user,
    values: { app_id: login.appId, [key]: [id], api_root: apiRoot },
    secrets: { secret_file: login.secret },
  };
}

/** `group:ID` belongs under `groups`, and so on. An id alone is a private chat's. */
function chatSetting(chat: string): { key: string; id: string } {
  const [, scene = "user", id = ""] = /^(?:(user|group|channel):)?(.*)$/is.exec(chat) ?? [];
  return { key: `${scene.toLowerCase()}s`, id };
}
