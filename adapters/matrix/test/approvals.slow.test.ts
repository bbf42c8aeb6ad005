import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startElement } from "./fake-element.ts";
import { createMatrix } from "../src/index.ts";
import { gateOnMatrix } from "./fake-gate.ts";
import { matrixForTest } from "./fake-port.ts";
import { until } from "./fake.ts";

const LINK = /https?:\/\/\S+/;

async function setUp({ encrypted = false, file = ":memory:" } = {}) {
  const { matrix, owner, room } = await matrixForTest({ encrypted });
  const phone = encrypted ? await startElement(matrix, "owner") : undefined;
  onTestFinished(() => phone?.stop());
  const screen = phone ?? matrix;
  const gate = await gateOnMatrix(matrix, [room], file);
  return { matrix, owner, room, person: phone ?? owner, screen, ...gate };
}

/** A command as the card gives it. */
function copy({ text }, ending) {
  return new RegExp(`!\\w+ .*${ending}.*`).exec(text)?.[0] ?? expect.unreachable(text);
}

describe.for([
  ["an unencrypted room", false],
  ["an encrypted room", true],
])("in %s", ([, encrypted]) => {
  test("a reaction and a proof release the call, and the challenge and choices then go", async () => {
    const { matrix, room, person, screen, ask, scan, logged } = await setUp({ encrypted });
    const verdict = ask("git push origin main");
    const card = await screen.waitForMessage(room, "git push origin main");
    await expect.poll(() => matrix.seeded(room, card.id)).toEqual(["✅", "❌"]);
    await person.react(room, card.id, "✅");
    const [link] = LINK.exec((await screen.waitForMessage(room, LINK)).text);
    expect(screen.messages(room).map(({ content }) => content.msgtype)).toContain("m.image");

    await scan({ link });
    expect(await verdict).toMatchObject({ allowed: true, outcome: "allow-once" });
    expect(await screen.waitForMessage(room, /Allowed once by owner/)).toMatchObject({
      id: card.id,
    });
    await expect
      .poll(() => JSON.stringify(screen.messages(room)))
      .not.toMatch(/m\.image|https?:\/\/127/);
    await expect.poll(() => matrix.seeded(room, card.id)).toEqual([]);
    expect(logged.join("\n")).not.toContain(link);
    expect(JSON.stringify(matrix.stream.events(room)).includes("git push")).toBe(!encrypted);
  });

  test("typed commands alone verify and trust, and the next call needs no card", async () => {
    const { room, person, screen, askInProject: ask } = await setUp({ encrypted });
    const verdict = ask("python repro.py");
    await person.say(room, copy(await screen.waitForMessage(room, "repro.py"), "allow-always"));
    await person.say(
      room,
      copy(await screen.waitForMessage(room, "!agentkit simulate"), "simulate"),
    );
    expect(await verdict).toMatchObject({ allowed: true, outcome: "allow-always" });
    expect(await ask("python repro.py")).toMatchObject({ outcome: "granted" });
  });

  test("a revoked token is replaced by a new login, and the card that waited still works", async () => {
    const { matrix, room, person, screen, ask, relay } = await setUp({ encrypted });
    const verdict = ask("rm -rf build");
    const card = await screen.waitForMessage(room, "rm -rf build");
    matrix.tokens.delete(matrix.bot.accessToken);
    await person.say(room, "ends the long poll");
    await expect.poll(() => relay.health().matrix.problem).toContain("SIGHUP");

    const { accessToken } = matrix.login("countersign");
    await relay.replace(createMatrix({ homeserver: matrix.url, accessToken, rooms: [room] }));
    await expect.poll(() => relay.health().matrix).toEqual({ state: "up" });
    await person.react(room, card.id, "❌");
    expect(await verdict).toMatchObject({ outcome: "denied" });
    expect(await screen.waitForMessage(room, "Denied, did not run")).toMatchObject({ id: card.id });
  });

  test("a reply to the card denies it, and the agent gets the reason", async () => {
    const { room, person, screen, ask } = await setUp({ encrypted });
    const verdict = ask("rm -rf build");
    const card = await screen.waitForMessage(room, "rm -rf build");
    await person.say(room, "!approve deny wrong folder", { replyTo: card.id });
    expect(await verdict).toMatchObject({
      outcome: "denied",
      reason: expect.stringContaining("wrong folder"),
    });
    await screen.waitForMessage(room, "Denied, did not run");
  });
});

test("reacting again after a failed proof retries", async () => {
  const { matrix, owner, room, ask, scan } = await setUp();
  const nextLink = async () => LINK.exec((await matrix.waitForMessage(room, LINK)).text)[0];
  const verdict = ask("git push origin main");
  const card = await matrix.waitForMessage(room, "git push origin main");
  await until(() => matrix.seeded(room, card.id).length === 2);
  const reaction = owner.react(room, card.id, "✅");
  await scan({ link: await nextLink(), answer: "reject" });
  await matrix.waitForMessage(room, "Not verified");
  await until(() => !matrix.messages(room).some(({ text }) => LINK.test(text)));

  owner.redact(room, reaction);
  owner.react(room, card.id, "✅");
  await scan({ link: await nextLink() });
  expect(await verdict).toMatchObject({ allowed: true });
});

test("in a shared room a stranger is refused, and the challenge goes to a private one", async () => {
  const { matrix, owner } = await matrixForTest();
  const stranger = matrix.person("stranger");
  const room = matrix.room([owner, stranger]);
  const { askInProject: ask, scan } = await gateOnMatrix(matrix, [room]);
  const verdict = ask("npm test");
  const card = await matrix.waitForMessage(room, "npm test");
  await until(() => matrix.seeded(room, card.id).length === 4);
  stranger.react(room, card.id, "❌");
  await matrix.waitForMessage(room, "not an approver");
  owner.react(room, card.id, "👍");
  owner.react(room, card.id, "♾");

  const direct = await until(() => owner.invitations()[0]);
  const [link] = LINK.exec((await matrix.waitForMessage(direct, LINK)).text);
  expect(JSON.stringify(matrix.stream.events(room))).not.toMatch(/m\.image|https?:\/\/127/);
  await scan({ link });
  expect(await verdict).toMatchObject({ allowed: true, outcome: "allow-always" });
});

test("the folder reaction trusts for the project, so another session needs no card", async () => {
  const { matrix, owner, room, askInProject: ask, scan } = await setUp();
  const verdict = ask("npm test");
  const card = await matrix.waitForMessage(room, "npm test");
  await expect.poll(() => matrix.seeded(room, card.id)).toEqual(["✅", "♾️", "📁", "❌"]);
  owner.react(room, card.id, "📁");
  await scan({ link: LINK.exec((await matrix.waitForMessage(room, LINK)).text)[0] });
  expect(await verdict).toMatchObject({ allowed: true, outcome: "allow-always" });
  expect(await ask("npm test", "two")).toMatchObject({ outcome: "granted" });
});

test("a tap in an encrypted room takes an encrypted command, also from a gate that restarted", async () => {
  await using folder = await mkdtempDisposable(join(tmpdir(), "matrix-gate-"));
  const file = join(folder.path, "gate.db");
  const { matrix, owner, room, person, ...first } = await setUp({ encrypted: true, file });
  void first.ask("before the restart", "note");
  await person.waitForMessage(room, "before the restart");
  await first.stop();

  const { ask, stop } = await gateOnMatrix(matrix, [room], file);
  let settled = false;
  const verdict = ask("after the restart", "note").finally(() => (settled = true));
  const card = await person.waitForMessage(room, "after the restart");
  await until(() => matrix.seeded(room, card.id).includes("❌"));
  const refusals = () => person.messages(room).filter(({ text }) => /cannot allow here/.test(text));
  owner.react(room, card.id, "✅");
  await expect.poll(refusals).toHaveLength(1);
  owner.say(room, copy(card, "allow-once"));
  await expect.poll(refusals).toHaveLength(2);
  expect(settled).toBe(false);

  await person.say(room, copy(card, "allow-once"));
  expect(await verdict).toMatchObject({ allowed: true, outcome: "allow-once" });
  await stop();
});

test("one card gets through a 429, a 5xx and a dropped connection, and no log holds the token", async () => {
  const { matrix, owner, room, ask, logged } = await setUp();
  for (const fault of ["connection-lost", "rate-limited", "server-error"])
    matrix.failNextSend(fault);
  const verdict = ask("git push origin main");
  owner.say(room, copy(await matrix.waitForMessage(room, "git push origin main"), "deny"));

  expect(await verdict).toMatchObject({ outcome: "denied" });
  expect(matrix.messages(room).filter(({ text }) => text.includes("git push"))).toHaveLength(1);
  expect(logged.filter((line) => line.includes("Could not send"))).toHaveLength(3);
  expect(logged.join("\n")).not.toContain(matrix.bot.accessToken);
});
