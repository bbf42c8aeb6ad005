import { describe, expect, test } from "vitest";
import { listen, matrixForTest, text } from "./fake-port.ts";

const BOT = "@countersign:example.org";

async function ready(options) {
  const { matrix, owner, room } = await matrixForTest();
  return { matrix, owner, room, bot: await listen(matrix, [room], options) };
}

test("a reaction names its card, and reacting again is new input", async () => {
  const { owner, room, bot } = await ready();
  const card = await bot.send(room, text("card", { reactions: ["✅"] }));
  const first = owner.react(room, card, "✅");
  await bot.heard("✅");
  owner.redact(room, first);
  const second = owner.react(room, card, "✅");

  const tap = {
    chat: { id: room, private: true, userId: owner.userId },
    senderId: owner.userId,
    sentAt: expect.any(Number),
    content: { kind: "reaction", emoji: "✅", messageId: card },
  };
  await expect
    .poll(() => bot.inputs)
    .toEqual([
      { id: first, ...tap },
      { id: second, ...tap },
    ]);
});

test("a reply loses its quote, and a thread answers its root", async () => {
  const { owner, room, bot } = await ready();
  const card = await bot.send(room, text("card\n!approve abcd2345 allow-once"));
  owner.say(room, "!approve deny", { replyTo: card });
  await bot.send(room, text("another card"));
  owner.say(room, "!approve deny later", { thread: card });

  await bot.heard("!approve deny later");
  expect(bot.inputs.map(({ content }) => content)).toEqual([
    { kind: "text", text: "!approve deny", messageId: card },
    { kind: "text", text: "!approve deny later", messageId: card },
  ]);
});

test("our own name is taken off a command, however a client writes it", async () => {
  const { owner, room, bot } = await ready();
  const pill = (id) => `<a href="https://matrix.to/#/${id}">The Gate</a>: !agentkit help`;
  const forms = [
    { body: `${BOT}: !agentkit help` },
    { body: "@Countersign, !agentkit help" },
    { body: "!agentkit@countersign help" },
    { body: `!agentkit${BOT} help` },
    { body: "The Gate: !agentkit help", formatted_body: pill(BOT) },
    {
      body: `[The Gate](https://matrix.to/#/${BOT}) !agentkit help`,
      formatted_body: pill(encodeURIComponent(BOT)),
    },
    { body: "The Gate: !agentkit help", formatted_body: pill("@other:example.org") },
  ];
  for (const form of forms) owner.send(room, "m.room.message", { msgtype: "m.text", ...form });

  await bot.heard("The Gate: !agentkit help");
  expect(bot.said().slice(0, -1)).toEqual(Array(6).fill("!agentkit help"));
});

test("edits of another's message, notices, forwards, other bots' commands and broken events are not input", async () => {
  const { matrix, owner, room, bot } = await ready();
  const body = "!approve abcd2345 deny";
  owner.say(room, "first");
  owner.edit(room, await bot.send(room, text("the bot's own")), body);
  owner.send(room, "m.room.message", { msgtype: "m.notice", body });
  owner.send(room, "m.room.message", { msgtype: "m.text", body, "m.forwarded": {} });
  owner.say(room, "!approve@other abcd2345 deny");
  owner.send(room, "m.reaction", { "m.relates_to": "nonsense" });
  owner.send(room, "m.room.encrypted", {});
  matrix.stream.append(room, owner.userId, "m.room.message", { msgtype: "m.text", body: 7 });
  await bot.send(room, text(body));
  owner.say(room, "last");

  await bot.heard("last");
  expect(bot.said()).toEqual(["first", "last"]);
});

describe("history", () => {
  test("from before the first start is not input", async () => {
    const { matrix, owner, room } = await matrixForTest();
    owner.say(room, "old");
    const bot = await listen(matrix, [room]);
    owner.say(room, "new");
    await bot.heard("new");
    expect(bot.said()).toEqual(["new"]);
  });

  test("from before the bot joined a room is not input", async () => {
    const { matrix, owner, bot } = await ready({ approvers: ["@owner:example.org"] });
    const room = owner.createRoom({ invite: [BOT] });
    owner.say(room, "old");
    await expect.poll(() => matrix.stream.membership(room, BOT)).toBe("join");
    owner.say(room, "new");
    matrix
      .person("countersign")
      .setState(room, "m.room.member", { membership: "join", displayname: "Gate" }, BOT);
    await bot.heard("new");
    expect(bot.said()).toEqual(["new"]);
  });

  test("from while the bot was down comes whole and in order, past empty pages", async () => {
    const { matrix, owner, room, bot } = await ready();
    owner.say(room, "seen");
    await bot.heard("seen");
    await bot.adapter.stop();
    const missed = Array.from({ length: 27 }, (_, n) => `missed ${n}`);
    for (const words of missed) {
      owner.say(room, words);
      if (words === "missed 3")
        for (let n = 0; n < 12; n++) owner.send(room, "org.example.noise", {});
    }

    const again = await listen(matrix, [room], { saved: bot.saved });
    expect(again.said()).toEqual(missed);
  });

  test("is skipped, with a warning, when the homeserver no longer knows our position", async () => {
    const { matrix, owner, room } = await matrixForTest();
    owner.say(room, "old");
    const bot = await listen(matrix, [room], { saved: new Map([[`sync:${BOT}`, "lost"]]) });
    owner.say(room, "new");
    await bot.heard("new");
    expect(bot.said()).toEqual(["new"]);
    expect(bot.warnings).toEqual([expect.stringContaining("sync position")]);
  });
});

test("a store that keeps the cursor waiting holds up no Deny, and has the latest afterwards", async () => {
  const { matrix, owner, room, bot } = await ready();
  const unlocked = Promise.withResolvers();
  bot.port.state.set.mockImplementation(async (key, value) => {
    if (key.startsWith("sync:")) await unlocked.promise;
    bot.saved.set(key, value);
  });
  for (const words of ["!approve deny", "!agentkit deny all"]) {
    owner.say(room, words);
    await bot.heard(words);
  }
  unlocked.resolve();
  await bot.adapter.stop();

  const next = await listen(matrix, [room], { saved: bot.saved });
  owner.say(room, "!agentkit help");
  await next.heard("!agentkit help");
  expect(next.said()).toEqual(["!agentkit help"]);
});

test("input that could not be stored comes again under the same id, also after a restart", async () => {
  const { matrix, owner, room, bot } = await ready();
  bot.port.receive.mockRejectedValue(new Error("disk full"));
  const id = owner.say(room, "!agentkit deny all");
  await expect.poll(() => bot.port.receive.mock.calls.length).toBeGreaterThan(1);
  expect(bot.healths.at(-1)).toMatchObject({ state: "down" });
  await bot.adapter.stop();

  const again = await listen(matrix, [room], { saved: bot.saved });
  expect(again.inputs).toMatchObject([{ id }]);
});

test("invitations are accepted from approvers and to configured rooms, and else declined", async () => {
  const { matrix, owner } = await matrixForTest();
  const stranger = matrix.person("stranger");
  const configured = stranger.createRoom();
  const bot = await listen(matrix, [configured], { approvers: [owner.userId], up: false });
  await expect.poll(() => bot.healths.at(-1)?.problem).toContain(`is not in ${configured}`);
  stranger.invite(configured, BOT);
  const rooms = [
    configured,
    ...[owner, stranger].map((person) => person.createRoom({ invite: [BOT] })),
  ];

  await expect
    .poll(() => rooms.map((room) => matrix.stream.membership(room, BOT)))
    .toEqual(["join", "join", "leave"]);
  await expect.poll(() => bot.port.wake).toHaveBeenCalledWith(configured);
  await expect.poll(() => bot.healths.at(-1)).toEqual({ state: "up" });
  expect(bot.warnings).toContainEqual(expect.stringContaining(stranger.userId));
});
