import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type Answer, ApprovalChannel } from "../src/public.ts";
import { last, NARROW, RICH } from "./fixtures.ts";
import { MemoryPlatform } from "./memory-platform.ts";

const id = `plugin:${"Ab3".repeat(30)}`;
const proof = { allowedDecisions: ["deny"], externalResolution: { label: "Verify" } };
const tap = { allowedDecisions: ["allow-once"] };
const payload = (request, expiresAtMs = 4e12) => ({
  id,
  createdAtMs: 0,
  expiresAtMs,
  request: { command: "git push", ...request },
});

async function open(capabilities = RICH) {
  const platform = new MemoryPlatform(capabilities);
  const answers: Answer[] = [];
  const channel = new ApprovalChannel(platform.createAdapter(), {
    onAnswer: (answer) => (answer.senderId === "ada" ? void answers.push(answer) : "forbidden"),
  });
  await channel.start();
  const statuses = () => platform.receipts.map(({ status }) => status);
  return { platform, channel, answers, statuses, card: () => last(platform.shown()) };
}

test("a tap, a reaction and a reply come back with the payload's id and their sender", async () => {
  const { platform, channel, answers, card } = await open();
  await channel.send(payload(proof));
  await platform.tap(card().id, "Verify");
  await platform.react(card().id, "✅");
  await platform.reply(card().id, "/approve deny Not now");
  expect(answers).toMatchObject([
    { intent: { kind: "verify", id, decision: "allow-once" }, senderId: "ada" },
    { intent: { kind: "verify", id } },
    { intent: { kind: "deny", id, reason: "Not now" } },
  ]);
});

test("a reply to a long call's file is about that call", async () => {
  const { platform, channel, answers } = await open();
  await channel.send(payload({ ...tap, command: "x".repeat(20_000) }));
  const file = platform.shown().find(({ attachment }) => attachment);
  await platform.reply(file.id, "/approve deny Too long");
  expect(answers).toMatchObject([{ intent: { kind: "deny", id, reason: "Too long" } }]);
});

test("input that is not about an open card in that chat passes through", async () => {
  const { platform, channel, answers, statuses } = await open();
  await channel.send(payload(tap));
  await platform.type("hello");
  await platform.type("/approve other123 deny");
  await platform.act({ kind: "button", data: "menu:1" });
  await platform.react("elsewhere", "❌");
  await platform.act(
    { kind: "text", text: `/approve ${id} once` },
    { chat: { id: "other", private: true } },
  );
  expect(statuses()).toEqual(Array(5).fill("ignored"));
  expect(answers).toEqual([]);
});

test.each([
  ["where proof is required", proof, {}],
  ["that could be forged", tap, { forgeable: true }],
  ["from a stranger", tap, { senderId: "eve" }],
  ["for a call that the chat could not show", { ...tap, command: "x".repeat(99_999) }, {}],
])("an allow %s is forbidden", async (_, request, changes) => {
  const { platform, channel, answers, statuses } = await open(NARROW);
  await channel.send(payload(request));
  await platform.act({ kind: "text", text: `/approve ${id} allow-once` }, changes);
  expect([statuses(), answers]).toEqual([["forbidden"], []]);
});

test("an answer after the deadline or the ending is stale, and the first ending stands", async () => {
  const { platform, channel, answers, statuses, card } = await open();
  await channel.send(payload(tap, 1));
  const data = platform.messages.get(card().id)?.buttons[0]?.[0]?.data ?? "";
  await platform.act({ kind: "button", data });
  await Promise.all([
    channel.update(id, { kind: "expired" }),
    channel.update(id, { kind: "allowed", outcome: "allow-once" }),
  ]);
  await platform.act({ kind: "button", data });
  expect([statuses(), answers]).toEqual([["stale", "stale"], []]);
  expect(card()).toMatchObject({ text: expect.stringContaining("Expired"), buttons: [] });
});

test("a second tap starts no second proof, and a tap after a failure does", async () => {
  const { platform, channel, statuses, card } = await open();
  await channel.send(payload(proof));
  await channel.update(id, { kind: "proving", decision: "allow-once" });
  await platform.tap(card().id, "Verify");
  await channel.update(id, { kind: "failed", cause: "Rejected." });
  await platform.tap(card().id, "Verify");
  expect(statuses()).toEqual(["stale", "done"]);
});

test("sending again after a fault makes one card, and another call cannot take its id", async () => {
  const { platform, channel } = await open();
  platform.faults["server-error"]();
  await expect(channel.send(payload(tap))).rejects.toMatchObject({ fault: { kind: "temporary" } });
  await Promise.all([channel.send(payload(tap)), channel.send(payload(tap))]);
  expect(platform.shown()).toHaveLength(1);
  await expect(channel.send(payload({ ...tap, command: "rm" }))).rejects.toMatchObject({
    code: "ID_IN_USE",
  });
});

test("refused buttons fall back to commands, and without edits the ending is a new message", async () => {
  const { platform, channel } = await open(NARROW);
  platform.faults["markup-refused"]();
  await channel.send(payload(tap));
  await channel.update(id, { kind: "denied", by: "ada" });
  expect(platform.shown()).toMatchObject([
    { buttons: [], text: expect.stringContaining(`!agentkit allow ${id} allow-once`) },
    { text: expect.stringContaining("Denied by ada") },
  ]);
});

test("a tap on a look-alike can deny, but never allow", async () => {
  const { platform, channel, answers, card } = await open();
  await channel.send(payload(tap));
  platform.messages.set("look-alike", platform.messages.get(card().id));
  await platform.tap("look-alike", "Allow once");
  await platform.tap("look-alike", "Deny");
  expect(platform.receipts[0].toast).toContain("cannot tell that this message is my card");
  expect(answers).toMatchObject([{ intent: { kind: "deny" } }]);
});

test("without edits, a tap on a follow-up counts as one on its card", async () => {
  const { platform, channel, statuses, card } = await open(NARROW);
  await channel.send(payload(proof));
  await channel.update(id, { kind: "failed", cause: "Rejected." });
  await platform.tap(card().id, "Verify");
  expect([platform.shown().length, statuses()]).toEqual([2, ["done"]]);
});

test.each([
  ["is slow to confirm its card counts", () => sleep(20), false, "done"],
  [
    "never confirms its card does not",
    () => Promise.reject(new Error("Lost.")),
    false,
    "forbidden",
  ],
  ["withholds the call does not", () => sleep(20), true, "forbidden"],
])("a tap where the platform %s", async (_, confirm, withheld, status) => {
  const platform = new MemoryPlatform();
  const adapter = platform.createAdapter();
  let tapped: Promise<void> | undefined;
  const send = async (...request) => {
    const messageId = await adapter.send(...request);
    tapped = platform.tap(messageId, "Allow once");
    return confirm().then(() => messageId);
  };
  const slow = { ...adapter, send, isWithheld: () => withheld };
  const channel = new ApprovalChannel(slow, { onAnswer() {} });
  await channel.start();
  await Promise.allSettled([channel.send(payload(tap))]);
  await tapped;
  expect(platform.receipts).toMatchObject([{ status }]);
});

test("a held yes gives way to one more ending", async () => {
  const { channel, card } = await open();
  await channel.send(payload(tap));
  await channel.update(id, { kind: "allowed", outcome: "allow-once", release: "held" });
  await channel.update(id, { kind: "pending" });
  expect(card()).toMatchObject({ text: expect.stringContaining("waiting for the"), buttons: [] });
  await channel.update(id, { kind: "cancelled", cause: "not-repeated", unusedYes: { by: "ada" } });
  expect(card().text).toContain("Allowed by ada, but never released.");
});
