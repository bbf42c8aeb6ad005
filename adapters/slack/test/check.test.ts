import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { config, userId } from "../src/config.ts";
import { checkSlack } from "../src/index.ts";
import { MANIFEST } from "../src/manifest.ts";
import { slackForTest } from "./fake.ts";

test("a sound app is named, with nothing posted and no socket opened", async () => {
  const slack = await slackForTest();
  const [owner, channel] = [slack.person(), slack.channel()];
  const { botToken, appToken, apiRoot } = slack.login;
  const asTyped = {
    botToken: ` ${botToken}\r\n`,
    appToken,
    apiRoot: new URL(apiRoot).origin,
    chats: [owner.id.toLowerCase(), ` ${channel.id} `],
  };
  expect(await checkSlack(asTyped)).toEqual({
    bot: { id: slack.workspace.bot.user, name: "countersign", workspace: "Acme" },
    problems: [],
    warnings: [],
  });
  expect([owner.chat.messages, channel.messages, slack.socket.opened]).toEqual([[], [], 0]);
});

test("each chat that would get no card is listed with its fix", async () => {
  const slack = await slackForTest();
  const chats = [
    slack.channel({ hasBot: false }),
    slack.channel({ hasBot: false, isPrivate: true }),
    slack.channel({ archived: true }),
    Object.assign(slack.person(), { deactivated: true }),
  ].map(({ id }) => id);
  const { problems } = await checkSlack({ ...slack.login, chats });
  expect(problems).toEqual([
    expect.stringContaining(`not_in_channel. Type /invite @countersign in channel ${chats[0]}`),
    expect.stringContaining(`channel_not_found. Type /invite @countersign in channel ${chats[1]}`),
    expect.stringContaining(`Unarchive ${chats[2]}`),
    expect.stringContaining(`${chats[3]} is an active member`),
  ]);
});

test("tokens that are wrong, swapped, quoted or of two apps are told apart", async () => {
  const slack = await slackForTest();
  const { botToken, appToken } = slack.login;
  const problemsOf = async (change) => (await checkSlack({ ...slack.login, ...change })).problems;
  const saying = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

  expect(await problemsOf({ botToken: "xoxb-old", appToken: "xapp-old" })).toEqual(
    saying(/rejected the bot token/, /rejected the app-level token/),
  );
  expect(await problemsOf({ botToken: appToken })).toEqual(saying(/BOT_TOKEN.*another kind/));
  expect(await problemsOf({ appToken: botToken })).toEqual(saying(/APP_TOKEN.*another kind/));
  expect(await problemsOf({ botToken: `"${botToken}"` })).toEqual(saying(/stray characters/));
  slack.tokens.app = "xapp-1-A0OPENCLAW1-stand-in";
  expect(await problemsOf({ appToken: slack.tokens.app })).toEqual(saying(/of different apps/));
});

test("a missing scope is a problem where it stops cards or answers, and otherwise a warning", async () => {
  const slack = await slackForTest();
  slack.workspace.scopes.delete("im:history");
  slack.workspace.scopes.delete("files:read");
  expect(await checkSlack(slack.login)).toMatchObject({
    problems: [expect.stringContaining("lacks im:history")],
    warnings: [expect.stringContaining("files:read, a long call comes in parts")],
  });
});

test("the config takes ids in either case, and refuses names", () => {
  expect(config.parse({ chats: "c012ab3cd" }).chats).toEqual(["C012AB3CD"]);
  expect(userId.parse(" u012ab3cd")).toBe("U012AB3CD");
  for (const chat of [
    "general",
    "#ops",
    "D012AB3CD",
    "https://acme.slack.com/archives/C012AB3CD",
  ]) {
    expect(() => config.parse({ chats: [chat] })).toThrow("/agentkit whoami");
  }
  expect(() => userId.parse("wendy")).toThrow("member ID");
});

test("the manual's manifest is the one that init links to", () => {
  const file = readFileSync(new URL("../../../docs/slack-manifest.json", import.meta.url), "utf8");
  expect(JSON.parse(file)).toEqual(MANIFEST);
});
