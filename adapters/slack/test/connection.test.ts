import { describe, expect, onTestFinished, test } from "vitest";
import { Api } from "../src/api.ts";
import { PostingMonitor } from "../src/monitor.ts";
import { slackForTest } from "./fake.ts";
import { connected, key, listen, message, withDenyButton } from "./rig.ts";

describe("the socket", () => {
  test("at Slack's warning a second one opens, and no tap is lost meanwhile", async () => {
    const { slack, owner, heard, adapter } = await connected();
    await adapter.send(owner.id, withDenyButton("card"), key);
    const tap = () => owner.tap(owner.chat.messages[0], "Deny");
    const opening = Promise.withResolvers();
    slack.intercept("apps.connections.open", () => opening.promise);

    slack.socket.announce("warning");
    await expect.poll(() => slack.callsOf("apps.connections.open")).toHaveLength(2);
    expect(await tap()).toBe(true);
    opening.resolve();
    await expect.poll(() => slack.socket.connections).toHaveLength(2);
    expect([await tap(), await tap()]).toEqual([true, true]);
    await expect.poll(() => heard.inputs).toHaveLength(3);
    expect(heard.health).toEqual([{ state: "up" }]);

    await adapter.stop();
    await expect.poll(() => slack.socket.connections).toEqual([]);
  });

  test("after a break and a failed try it comes back, with the message that it missed", async () => {
    const { slack, owner, heard } = await connected();
    const endOutage = slack.refuse("apps.connections.open", "", { status: 503, times: Infinity });
    slack.socket.drop();
    await heard.isDown(/HTTP 503/);
    const saying = owner.say("!agentkit status");
    endOutage();
    expect(await saying).toBe(true);
    expect(heard.texts()).toEqual(["!agentkit status"]);
    await heard.isUp();
  });

  test.for([
    ["Socket Mode is off", { enabled: false }, /Socket Mode is off/],
    ["the app has ten connections", { rivals: 10 }, /in use elsewhere/],
    ["no hello comes", { silent: true }, /did not open/],
  ] as const)("where %s, the channel is down until that ends", async ([, state, problem]) => {
    const slack = await slackForTest();
    Object.assign(slack.socket, state);
    const heard = await listen(slack, "silent" in state ? { timeoutMs: 300 } : {});
    await expect.poll(() => JSON.stringify(heard.health)).toMatch(problem);
    Object.assign(slack.socket, { enabled: true, rivals: 0, silent: false });
    await heard.isUp();
  });

  test("stopping does not wait for a Slack that hangs", async () => {
    const slack = await slackForTest();
    slack.intercept("apps.connections.open", () => new Promise(() => {}));
    const heard = await listen(slack, { timeoutMs: 600_000 });
    await expect.poll(() => slack.callsOf("apps.connections.open")).toHaveLength(1);
    await heard.adapter.stop();
    expect(heard.health).toEqual([]);
  });
});

describe("health", () => {
  test.for([
    ["bot", /bot token \(invalid_auth\).*SLACK_BOT_TOKEN/],
    ["app", /app-level token \(invalid_auth\).*SLACK_APP_TOKEN/],
  ] as const)("a refused %s token is named, and never quoted", async ([which, problem]) => {
    const slack = await slackForTest();
    slack.tokens[which] = "another";
    const heard = await listen(slack);
    await heard.isDown(problem);
    expect(JSON.stringify(heard.health)).not.toContain("stand-in");
  });

  test("a bot token that is revoked under an open socket shows at the next send", async () => {
    const { slack, owner, heard, adapter } = await connected();
    slack.renewToken();
    await expect(adapter.send(owner.id, message("hi"), key)).rejects.toThrow("bot token");
    await heard.isDown(/bot token/);
  });

  test("it follows a channel that drops the bot or is archived, and wakes it afterwards", async () => {
    const { channel, heard } = await connected();
    await channel.kick();
    await heard.isDown(new RegExp(`not_in_channel.*/invite @countersign in channel ${channel.id}`));
    heard.woken.length = 0;
    await channel.invite();
    await heard.isUp();
    expect(heard.woken).toContain(channel.id);

    await channel.archive();
    await heard.isDown(/is_archived/);
    await channel.archive(false);
    await heard.isUp();
  });

  test("a chat that refused a card for no visible cause is tried again after a while", async () => {
    const slack = await slackForTest();
    const [readOnly, left] = [slack.channel(), slack.channel({ hasBot: false })];
    const woken = [];
    const port = { health() {}, wake: (id) => woken.push(id) };
    const chats = [readOnly, left].map(({ id }) => ({ id, private: false }));
    const monitor = new PostingMonitor(new Api(slack.login), chats, port, { up: 600_000, down: 1 });
    const stopping = new AbortController();
    onTestFinished(() => stopping.abort());
    void monitor.run(stopping.signal);
    for (const { id } of chats) monitor.noteRefusal(id);
    await expect.poll(() => woken).toEqual([readOnly.id]);
  });

  test("a chat that Slack will not describe is not taken for a closed one", async () => {
    const slack = await slackForTest();
    slack.workspace.scopes.delete("channels:read");
    slack.refuse("conversations.open", "internal_error");
    const heard = await listen(slack, { chats: [slack.person().id, slack.channel().id] });
    await expect.poll(() => heard.health).toEqual([{ state: "up" }]);
  });
});
