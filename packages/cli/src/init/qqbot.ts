import { checkQqbot, createQqbot } from "@countersign/qqbot";
import type { Interview } from "./interview.ts";
import { pair } from "./pairing.ts";
import { type ChannelSection, checked, type InitOptions } from "./plan.ts";

export async function setUp(interview: Interview, options: InitOptions): Promise<ChannelSection> {
  const { apiRoot } = options;
  let { user, chat } = options;
  checked("--api-root", { qqbot: { app_id: 1, api_root: apiRoot } });
  checked("--user", { approvers: { owner: { qqbot: user } } });
  checked("--chat", { qqbot: { app_id: 1, ...(chat !== undefined && listing(chat)) } });

  const { login, bot } = await interview.untilRight(async () => {
    const appId = await interview.ask({
      message: "The bot's AppID, from https://q.qq.com",
      source: "--qq-app-id",
      given: options.qqAppId,
    });
    checked("That", { qqbot: { app_id: appId } });
    const secret = await interview.ask({
      message: "The bot's AppSecret",
      source: "QQBOT_SECRET",
      given: process.env["QQBOT_SECRET"],
      secret: true,
    });
    const login = { appId, secret, apiRoot };
    return { login, bot: await checkQqbot(login) };
  });
  interview.say("success", `QQ knows the bot as ${bot.name}.`);

  if (user === undefined) {
    const input = await pair(interview, createQqbot(login), {
      instructions: (code) =>
        `Send the bot this code in a private chat:\n\n    ${code}\n\n` +
        `${bot.link ? `The bot's page: ${bot.link}\n` : ""}Waiting…`,
      admits: ({ forgeable }) => !forgeable,
    });
    user = input.senderId;
    chat ??= input.chat.id;
    if (!input.chat.private) {
      interview.say(
        "warn",
        "QQ gives you another id in private chat, where a proof's code goes. Once the gate runs, " +
          "send the bot /agentkit whoami there, and add that id to the approver's.",
      );
    }
  }
  chat ??= `user:${user}`;
  interview.say("success", `The approver is ${user}. Cards go to ${chat}.`);
  return {
    name: "qqbot",
    user,
    values: { app_id: login.appId, ...listing(chat), api_root: apiRoot },
    secret: { key: "secret_file", value: login.secret },
  };
}

/** `group:ID` belongs under `groups`, and so on. An id alone is a private chat's. */
function listing(chat: string): Record<string, string[]> {
  const [, scene = "user", id = ""] = /^(?:(user|group|channel):)?(.*)$/is.exec(chat) ?? [];
  return { [`${scene.toLowerCase()}s`]: [id] };
}
