import { checkMatrix, MATRIX_CAPABILITIES } from "../src/index.ts";
import { describe, expect, onTestFinished, test } from "vitest";
import { startElement } from "./fake-element.ts";
import { listen, matrixForTest, picture, PNG, text } from "./fake-port.ts";

async function element(matrix, name, options) {
  const device = await startElement(matrix, name, options);
  onTestFinished(() => device.stop());
  return device;
}

async function ready() {
  const { matrix, owner, room } = await matrixForTest({ encrypted: true });
  const phone = await element(matrix, "owner");
  return { matrix, owner, room, phone, bot: await listen(matrix, [room]) };
}

test("a client that trusts only signed devices reads a card, its edit and its image", async () => {
  const { matrix, room, phone, bot } = await ready();
  const id = await bot.send(room, text("secret card", { reactions: ["❌"] }));
  await phone.waitForMessage(room, "secret card");
  const longest = '"'.repeat(MATRIX_CAPABILITIES.text.maxLength - 12);
  await bot.adapter.edit(room, id, text(`secret edit ${longest}`));
  await bot.send(room, picture);

  expect(await phone.waitForMessage(room, "secret edit")).toMatchObject({ id });
  expect(phone.download(await phone.waitForMessage(room, "Scan this"))).toEqual(PNG);
  expect(JSON.stringify(matrix.stream.events(room))).not.toMatch(/secret |Scan this|qr\.png/);
  const [upload] = matrix.media.values();
  expect(upload).toMatchObject({ type: "application/octet-stream", name: undefined });
  expect(upload.bytes).not.toEqual(PNG);
  expect(bot.warnings).toEqual([]);
});

test("a member whose id the library refuses keeps no card and no Deny from the others", async () => {
  const { matrix, owner, room, phone, bot } = await ready();
  const odd = "@odd:not_a_host";
  matrix.stream.append(room, odd, "m.room.member", { membership: "join" }, odd);
  matrix.stream.append(room, odd, "m.room.encrypted", { ciphertext: "AAAA" });
  const id = await bot.send(room, text("secret card"));
  await phone.waitForMessage(room, "secret card");
  owner.react(room, id, "❌");
  expect(await bot.heard("❌")).toMatchObject({ senderId: owner.userId });
});

test("a gate that takes over with the stored state is the same device, and misses nothing", async () => {
  const { matrix, room, phone, bot } = await ready();
  await bot.send(room, text("first card"));
  await phone.waitForMessage(room, "first card");
  const identity = structuredClone(matrix.keys.identities.get(matrix.bot.userId));
  // Copied from a running adapter, as a crash leaves it.
  const saved = new Map(bot.saved);
  await bot.adapter.stop();
  await phone.say(room, "while you were away");

  const again = await listen(matrix, [room], { saved });
  expect(await again.heard("while you were away")).not.toHaveProperty("forgeable");
  await again.send(room, text("second card"));
  await phone.waitForMessage(room, "second card");
  expect(matrix.keys.identities.get(matrix.bot.userId)).toEqual(identity);
});

test("a command that outruns its key is read when the key comes, even after a restart", async () => {
  const { matrix, owner, room, phone, bot } = await ready();
  await bot.adapter.stop();
  await phone.say(room, "early");
  const late = matrix.tokens.get(matrix.bot.accessToken).inbox.splice(0);
  owner.say(room, "marker");
  const second = await listen(matrix, [room], { saved: bot.saved });
  expect(second.said()).toEqual(["marker"]);
  await second.adapter.stop();

  const third = await listen(matrix, [room], { saved: bot.saved });
  for (const { event } of late) {
    const messages = { [matrix.bot.userId]: { [matrix.bot.deviceId]: event.content } };
    matrix.keys.sendToDevices(event.sender, event.type, { messages });
  }
  expect(await third.heard("early")).not.toHaveProperty("forgeable");
});

test("the in-memory key store does not grow with use", async () => {
  const { room, bot } = await ready();
  for (let n = 0; n < 10; n++) await bot.send(room, text("card"));
  const kept = [...indexedDB._databases.values()].flatMap(({ transactions }) => transactions);
  expect(kept.length).toBeLessThan(40);
  await bot.adapter.stop();
  await expect.poll(() => indexedDB.databases()).toEqual([]);
});

describe("input is forgeable", () => {
  test("unless it is an encrypted command from a cross-signed device", async () => {
    const { matrix, owner, room, phone, bot } = await ready();
    const card = await bot.send(room, text("card"));
    const unsigned = await element(matrix, "owner", { signed: false });
    await phone.say(room, "signed", { replyTo: card });
    await unsigned.say(room, "unsigned");
    owner.say(room, "plaintext");
    await phone.react(room, card, "✅");

    await bot.heard("✅");
    expect(
      bot.inputs.map(({ content, forgeable }) => [content.text, content.messageId, forgeable]),
    ).toEqual([
      ["signed", card, undefined],
      ["unsigned", undefined, true],
      ["plaintext", undefined, true],
      [undefined, card, true],
    ]);
  });

  test("when a homeserver attaches it to a card, and keeps its id when replayed", async () => {
    const { matrix, owner, room, phone, bot } = await ready();
    const card = await bot.send(room, text("card"));
    const { content } = matrix.stream.find(room, await phone.say(room, "!approve allow-once"));
    owner.send(room, "m.room.encrypted", {
      ...content,
      "m.relates_to": { "m.in_reply_to": { event_id: card } },
    });

    await expect.poll(() => bot.inputs).toHaveLength(2);
    expect(bot.inputs[1]).toMatchObject({ id: bot.inputs[0].id, forgeable: true });
  });

  test("in an unencrypted room on the side, which is not private either", async () => {
    const { matrix, owner, room } = await matrixForTest({ encrypted: true });
    const bot = await listen(matrix, [room]);
    owner.say(matrix.room([owner]), "!approve abcd2345 allow-once");
    expect(await bot.heard("!approve abcd2345 allow-once")).toMatchObject({
      forgeable: true,
      chat: { private: false },
    });
  });

  test("after the person's identity is replaced, until the operator names the new key", async () => {
    const { matrix, owner, room, bot } = await ready();
    await bot.send(room, text("pins the first identity"));
    const replacement = await element(matrix, "owner");
    await replacement.say(room, "new identity");
    expect(await bot.heard("new identity")).toMatchObject({ forgeable: true });
    const hidden = await bot.send(room, text("not for them"));
    await expect
      .poll(() => replacement.messages(room).find(({ id }) => id === hidden)?.failure)
      .toBeDefined();
    await bot.adapter.stop();

    const [, key] = /= "(.+)"$/.exec(bot.warnings[0]);
    const again = await listen(matrix, [room], {
      saved: bot.saved,
      masterKeys: { [owner.userId]: key },
    });
    await replacement.say(room, "accepted");
    expect(await again.heard("accepted")).not.toHaveProperty("forgeable");
    await again.send(room, text("for them"));
    await replacement.waitForMessage(room, /^for them/);
  });
});

describe("room keys", () => {
  test("are kept from a device that its owner has not signed", async () => {
    const { matrix, room, phone, bot } = await ready();
    const planted = await element(matrix, "owner", { signed: false });
    await planted.say(room, "here");
    await bot.heard("here");
    await bot.send(room, text("card"));

    await phone.waitForMessage(room, "card");
    await expect
      .poll(() => planted.messages(room))
      .toMatchObject([{ failure: "MEGOLM_KEY_WITHHELD" }]);
  });

  test("go to a person who has no cross-signing at all", async () => {
    const { matrix, room } = await matrixForTest({ encrypted: true });
    const plain = await element(matrix, "owner", { signed: false });
    const id = await (await listen(matrix, [room])).send(room, text("card"));
    expect(await plain.waitForMessage(room, "card")).toMatchObject({ id });
  });

  test("go to a person who is only invited to their new private chat", async () => {
    const { matrix, owner, room, phone, bot } = await ready();
    owner.invite(room, "@guest:example.org");
    const direct = await bot.adapter.privateChat(owner.userId);
    const id = await bot.send(direct, text("your link"));
    owner.join(direct);

    await phone.waitForMessage(direct, "your link");
    expect(matrix.stream.find(direct, id).type).toBe("m.room.encrypted");
  });
});

describe("the bot's device", () => {
  test("is signed again after a new login", async () => {
    const { matrix, room, phone, bot } = await ready();
    await bot.adapter.stop();
    const { accessToken } = matrix.login("countersign");
    const again = await listen(matrix, [room], { saved: bot.saved, accessToken });
    await phone.say(room, "hello");
    await again.send(room, text("card"));

    await phone.waitForMessage(room, "card");
    expect(again.warnings).toEqual([]);
  });

  test("is signed by an account's existing identity, given its recovery key", async () => {
    const { matrix, room } = await matrixForTest({ encrypted: true });
    const signUp = await element(matrix, "countersign");
    const recoveryKey = await signUp.setUpRecovery();
    const phone = await element(matrix, "owner");
    const login = { homeserver: matrix.url, accessToken: matrix.bot.accessToken, rooms: [room] };
    const problems = async (key) =>
      (await checkMatrix({ ...login, recoveryKey: key })).problems.join();
    const another = await (await element(matrix, "other")).setUpRecovery();
    expect(await problems(undefined)).toContain("Set MATRIX_RECOVERY_KEY");
    expect(await problems(recoveryKey.slice(0, -1))).toContain("mistyped");
    expect(await problems(another)).toContain("does not open");
    expect(await problems(` ${recoveryKey}\n`)).toBe("");

    const unsigned = await listen(matrix, [room]);
    expect(unsigned.warnings).toEqual([expect.stringContaining("Set MATRIX_RECOVERY_KEY")]);
    await unsigned.send(room, text("unsigned card"));
    await expect
      .poll(() => phone.messages(room))
      .toMatchObject([{ failure: "UNSIGNED_SENDER_DEVICE" }]);
    await unsigned.adapter.stop();

    const bot = await listen(matrix, [room], { saved: unsigned.saved, recoveryKey });
    await phone.say(room, "hello");
    await bot.send(room, text("good card"));
    await phone.waitForMessage(room, "good card");
    expect(bot.warnings).toEqual([]);
  });

  test("whose keys were lost sends nothing encrypted, names the fix, and serves plain rooms", async () => {
    const { matrix, owner, room } = await matrixForTest({ encrypted: true });
    await (await listen(matrix, [room])).adapter.stop();
    const plain = matrix.room([owner]);
    const bot = await listen(matrix, [room, plain], { up: false });

    await expect.poll(() => bot.healths.at(-1)?.problem).toContain("Log the bot in afresh");
    await expect(bot.send(room, text("card"))).rejects.toMatchObject({
      fault: { kind: "unreachable" },
    });
    expect(matrix.messages(room)).toEqual([]);
    owner.say(plain, "still heard");
    await bot.heard("still heard");
  });

  test("sends no ciphertext while its keys cannot be saved", async () => {
    const { matrix, room, phone, bot } = await ready();
    const before = matrix.stream.events(room).length;
    bot.port.state.set.mockRejectedValue(new Error("disk full"));
    await expect(bot.send(room, text("card"))).rejects.toMatchObject({
      fault: { kind: "temporary" },
    });
    expect(matrix.stream.events(room)).toHaveLength(before);

    bot.port.state.set.mockReset();
    await bot.send(room, text("card"));
    await phone.waitForMessage(room, "card");
  });
});
