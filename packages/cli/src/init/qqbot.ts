import { checkQqbot, createQqbot } from "@countersign/qqbot";
import type { Prompter } from "./prompter.ts";
import { pair } from "./pairing.ts";
import { type ChannelSection, type InitOptions, validateAnswer } from "./plan.ts";

export async function setUp(prompter: Prompter, options: InitOptions): Promise<ChannelSection> {
  const { apiRoot } = options;
  let { user, chat } = options;
  validateAnswer("--api-root", { qqbot: { app_id: 1, api_root: apiRoot } });
  validateAnswer("--user", { approvers: { owner: { qqbot: user } } });
  validateAnswer("--chat", { qqbot: { app_id: 1, ...(chat !== undefined && chatSetting(chat)) } });

  const { login, bot } = await prompter.retryUntilValid(async () => {
    const appId = await prompter.ask({
      message: "The bot's AppID, from https://q.qq.com",
      source: "--qq-app-id",
      given: options.qqAppId,
    });
    validateAnswer("That", { qqbot: { app_id: appId } });
    const secret = await prompter.ask({
      message: "The bot's AppSecret",
      source: "QQBOT_SECRET",
      given: process.env["QQBOT_SECRET"],
      secret: true,
    });
    const login = { appId, secret, apiRoot };
    return { login, bot: await checkQqbot(login) };
  });
  prompter.say("success", `QQ knows the bot as ${bot.name}.`);

  if (user === undefined) {
    const input = await pair(prompter, createQqbot(login), {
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
  return {
    name: "qqbot",
    user,
    values: { app_id: login.appId, ...chatSetting(chat), api_root: apiRoot },
    secret: { key: "secret_file", value: login.secret },
  };
}

/** `group:ID` belongs under `groups`, and so on. An id alone is a private chat's. */
function chatSetting(chat: string): Record<string, string[]> {
  const [, scene = "user", id = ""] = /^(?:(user|group|channel):)?(.*)$/is.exec(chat) ?? [];
  return { [`${scene.toLowerCase()}s`]: [id] };
}
