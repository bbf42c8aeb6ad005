import { drawCard, fitCard, intentOf, readPayload } from "@countersign/renderer-sdk/public";
import { describe, expect, test } from "vitest";
import payload from "../../../test/payloads/external-resolution.json" with { type: "json" };
import { SLACK_CAPABILITIES } from "../src/index.ts";
import { addressedText } from "../src/typed-text.ts";
import { connected, key, listen, message, withDenyButton } from "./rig.ts";

function card(locale = "en") {
  const options = { locale, capabilities: SLACK_CAPABILITIES, now: payload.createdAtMs };
  return fitCard(drawCard(readPayload(payload), options), options)[0];
}

describe("typed text", () => {
  test.for([
    ["!agentkit deny k7 a &lt;b&gt; &amp;amp; c", "!agentkit deny k7 a <b> &amp; c"],
    ["`/agentkit deny k7` not now", "/agentkit deny k7 not now"],
    ["```/agentkit deny k7```", "/agentkit deny k7"],
    ["!deny see <https://a.example/x?a=1&amp;b=2>", "!deny see https://a.example/x?a=1&b=2"],
    ["!deny not <http://setup.py|setup.py>", "!deny not setup.py"],
    ["<tel:18345678|1834 5678>", "1834 5678"],
    ["!deny see <https://a.example|this>", "!deny see this (https://a.example)"],
    ["!deny ask <@U1|kim> in <#C1|ops>, <!here>", "!deny ask @kim in #ops, @here"],
    ["&gt; /agentkit allow k7 once\n!deny k7", "!deny k7"],
    ["&gt;&gt;&gt; said:\n/agentkit allow k7 once", undefined],
    [" Help ", "/agentkit Help"],
    ["pause for a moment", "pause for a moment"],
    ["<@U0OTHER> /agentkit deny k7", undefined],
  ])("in a direct message, %j is %j", ([text, typed]) => {
    expect(addressedText(text, "U0BOT", true)).toBe(typed);
  });

  test.for([
    ["<@U0BOT> deny wrong branch", "/agentkit deny wrong branch"],
    ["<@U0BOT|countersign>:\u00A0status", "/agentkit status"],
    ["<@U0BOT> `/agentkit deny k7`", "/agentkit deny k7"],
    ["<@U0BOT>", "/agentkit"],
    ["ask <@U0BOT> deny k7", undefined],
    ["<@U0OTHER> deny k7, says <@U0BOT>", undefined],
    ["!agentkit deny k7", undefined],
  ])("in a channel, %j is %j", ([text, typed]) => {
    expect(addressedText(text, "U0BOT", false)).toBe(typed);
  });
});

test("both slash commands are heard in any chat, each under an id of its own", async () => {
  const { slack, owner, heard } = await connected();
  const elsewhere = slack.channel({ hasBot: false });
  expect(await owner.say("/agentkit deny k7 <not> @here & now")).toBe(true);
  await owner.say("/countersign status", { in: elsewhere });
  await owner.say("/agentkit");
  await expect
    .poll(heard.texts)
    .toEqual(["/agentkit deny k7 <not> @here & now", "/countersign status", "/agentkit"]);
  expect(heard.inputs).toMatchObject([
    { senderId: owner.id, chat: { id: owner.id, private: true } },
    { senderId: owner.id, chat: { id: elsewhere.id, private: false } },
    {},
  ]);
  expect(new Set(heard.inputs.map(({ id }) => id)).size).toBe(3);
});

test("a reply under a file, or under its caption, names the message that was sent", async () => {
  const { owner, heard, adapter } = await connected();
  const attachment = { kind: "file", name: "call.txt", text: "rm -r notes" } as const;
  const id = await adapter.send(owner.id, message("Whole call", { attachment }), key);
  for (const thread of owner.chat.messages.slice()) await owner.say("!deny", { thread });
  await expect.poll(() => heard.inputs.map(({ content }) => content.messageId)).toEqual([id, id]);
});

test("a tap is acknowledged at once, and a message only once it is stored", async () => {
  const { slack, owner, heard, adapter } = await connected();
  await adapter.send(owner.id, withDenyButton("card"), key);
  const stored = Promise.withResolvers();
  heard.answer = () => stored.promise;

  const saying = owner.say("!agentkit pause");
  expect(await owner.tap(owner.chat.messages[0], "Deny")).toBe(true);
  expect(slack.socket.unacknowledged).toBe(1);
  expect(heard.inputs).toHaveLength(1);

  // Slack gives up on the first delivery, and makes another.
  slack.workspace.elapse(3000);
  stored.resolve({ status: "done" });
  expect(await saying).toBe(true);
  const [message, tap, repeat] = heard.inputs;
  expect([tap.content.kind, repeat.id]).toEqual(["button", message.id]);
});

test("a tap that could not be stored is offered again, as Slack never repeats one", async () => {
  const { owner, heard, adapter } = await connected();
  await adapter.send(owner.id, withDenyButton("card"), key);
  heard.answer = async () => {
    if (heard.inputs.length === 1) throw new Error("The disk is full.");
    return { status: "done" };
  };
  await owner.tap(owner.chat.messages[0], "Deny");
  await expect.poll(() => heard.health.map(({ state }) => state)).toEqual(["up", "down", "up"]);
  expect(heard.inputs[1]).toEqual(heard.inputs[0]);
});

test("a preview, someone else's edit and a frame that makes no sense are no input", async () => {
  const { slack, owner, heard } = await connected();
  await owner.say("!agentkit status");
  const { channel, ...before } = owner.last;
  const change = (message) =>
    slack.workspace.emit(
      { type: "message", subtype: "message_changed", channel, message, previous_message: before },
      "message.im",
    );
  await change({ ...before, edited: { user: owner.id } });
  await change({ ...before, text: "!agentkit pause", edited: { user: "U0ADMIN0001" } });
  for (const frame of ["null", "{", "[]", '{"type":"events_api"}']) {
    slack.socket.connections[0].send(frame);
  }
  for (const type of ["interactive", "slash_commands", "events_api", "new_kind"]) {
    expect(await slack.socket.send(type, { type: "block_actions", actions: 5 })).toBe(true);
  }
  await owner.say("!agentkit help");
  expect(heard.texts()).toEqual(["!agentkit status", "!agentkit help"]);
});

describe("Deny with a reason", () => {
  test("the form is in the card's language, and may be left empty", async () => {
    const { owner, heard, adapter } = await connected();
    await adapter.send(owner.id, card("zh-CN"), key);
    const [shown] = owner.chat.messages;
    const label = shown.buttons.at(-1).text.text;
    await owner.tap(shown, label);
    await expect.poll(() => owner.view?.title.text).toMatch(/拒绝/);
    await owner.submit("");
    await expect
      .poll(() => heard.inputs.map(({ content }) => intentOf(content)))
      .toEqual([{ kind: "deny", id: payload.id }]);
  });

  test("a form that was opened before a restart still denies", async () => {
    const { slack, owner, channel, adapter } = await connected();
    const messageId = await adapter.send(channel.id, card(), key);
    await owner.tap(channel.messages[0], "Deny with a reason");
    await expect.poll(() => owner.view).toBeDefined();
    await adapter.stop();

    const restarted = await listen(slack);
    await restarted.isUp();
    await owner.submit("wrong branch");
    await expect
      .poll(() => restarted.inputs)
      .toMatchObject([
        { chat: { id: channel.id }, content: { messageId, reason: "wrong branch" } },
      ]);
  });

  test("the form opens while earlier input waits for the store", async () => {
    const { owner, heard, adapter } = await connected();
    await adapter.send(owner.id, card(), key);
    heard.answer = () => new Promise(() => {});
    await owner.say("/agentkit status");
    await owner.tap(owner.chat.messages[0], "Deny with a reason");
    await expect.poll(() => owner.view?.submit.text).toBe("Deny and send");
  });

  test("where the form is too late to open, the tap denies without a reason", async () => {
    const { slack, owner, heard, adapter } = await connected();
    await adapter.send(owner.id, card(), key);
    slack.intercept("views.open", () => slack.workspace.elapse(3000));
    await owner.tap(owner.chat.messages[0], "Deny with a reason");
    await expect
      .poll(() => heard.inputs.map(({ content }) => intentOf(content)))
      .toEqual([{ kind: "deny", id: payload.id }]);
    expect(slack.callsOf("views.open")).toMatchObject([{ refused: "expired_trigger_id" }]);
  });
});
