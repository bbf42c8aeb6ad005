import { describe, expect, test } from "vitest";
import { MemoryAdapter, type Posted } from "./memory-adapter.ts";
import { ANN, BOB, GROUP, pass, stage } from "./stage.ts";

const LONG = { command: `echo ${"a ".repeat(3000)}; reboot` };
const NOT_ARRIVED = expect.stringContaining("whole call has not arrived");
const failing = () => ({ kind: "temporary" }) as const;
const isCard = ({ method, message }) => method === "send" && message.subject?.kind === "card";

/** Posts the card's buttons under other words, as an agent that shares the bot could. */
async function lookAlike(chat: MemoryAdapter, { chatId, message }: Posted) {
  const blocks = [{ kind: "pre", text: "ls notes.txt" }] as const;
  const id = await chat.send(chatId, { ...message, blocks, subject: undefined }, { key: "agent" });
  return chat.posted[Number(id)];
}

/** The platform shows each card at once, and says so only later. */
function confirmLate(chat: MemoryAdapter, ms: number) {
  const send = chat.send.bind(chat);
  chat.send = async (chatId, message, options) => {
    const id = await send(chatId, message, options);
    if (message.subject?.kind === "card") await new Promise((resolve) => setTimeout(resolve, ms));
    return id;
  };
}

describe("a yes counts only once the whole call has arrived", () => {
  test.each([
    ["its file", {}, ({ message }) => message?.attachment],
    ["its last part", { files: false }, ({ message }) => /reboot/.test(JSON.stringify(message))],
    ["its card", {}, isCard],
  ])("not while %s fails to send", async (_, capabilities, fails) => {
    const { chat, ask, ann, gate } = await stage({ capabilities });
    chat.trouble = (call) => (fails(call) ? failing() : undefined);
    const tap = await ask({ tool: "tap", args: LONG });
    const verify = await ask({ args: LONG });
    await ann.types(`/approve ${tap.id} allow-once`);
    await ann.types(`/approve ${verify.id} external allow-once`);
    await pass(10_000);
    expect(gate.pending().map(({ attempts }) => attempts.length)).toEqual([0, 0]);
    const refusals = chat.said(GROUP).filter((text) => text.startsWith("Not allowed"));
    expect(refusals).toEqual([NOT_ARRIVED, NOT_ARRIVED]);

    chat.trouble = () => undefined;
    await pass(60_000);
    await ann.types(`/approve ${tap.id} allow-once`);
    expect(await tap.verdict).toMatchObject({ allowed: true });
  });

  test("not while its card waits in the queue, though Deny does", async () => {
    const rates = { sharedChat: { count: 1, perMs: 60_000 } };
    const { ask, ann } = await stage({ capabilities: { rates } });
    await ask();
    const { id, verdict } = await ask({ tool: "tap" });
    expect(await ann.types(`/approve ${id} allow-once`)).toMatchObject({ toast: NOT_ARRIVED });
    await ann.types(`/approve ${id} deny`);
    expect(await verdict).toMatchObject({ outcome: "denied" });
  });

  test("not while the platform withholds its file, which is then sent again", async () => {
    const { chat, ask, ann } = await stage({ capabilities: { edits: false } });
    Object.assign(chat, { isWithheld: (id: string) => id === "0" });
    const { verdict } = await ask({ tool: "tap", args: LONG });
    expect(await ann.reacts(chat.cards(GROUP)[0], "✅")).toMatchObject({ toast: NOT_ARRIVED });
    await pass();
    expect(chat.shown(GROUP).filter(({ message }) => message.attachment)).toHaveLength(2);
    await ann.reacts(chat.cards(GROUP)[1], "✅");
    expect(await verdict).toMatchObject({ allowed: true });
  });

  test.each([
    ["no chat of this channel", []],
    ["only someone else's private chat", [BOB]],
  ])("where %s has the card, the approver is sent it first", async (_, chats) => {
    const other = new MemoryAdapter({ id: "other", chats: [GROUP] });
    const { chat, ask, ann } = await stage({ chats, others: [other] });
    const { id, verdict } = await ask({ tool: "tap" });
    const yes = () => ann.types(`/approve ${id} allow-once`, { chat: ANN });
    expect(await yes()).toMatchObject({ status: "failed", toast: NOT_ARRIVED });
    await pass();
    expect(chat.cards(ANN, id)).toHaveLength(1);
    await yes();
    await pass();
    expect(await verdict).toMatchObject({ allowed: true });
    expect(chat.cards(ANN, id)[0].text).toContain("Allowed once by ann");
  });

  test("not in a group, where only someone else's private chat has all of it", async () => {
    const { chat, ask, ann, gate } = await stage({ chats: [GROUP, BOB] });
    chat.trouble = ({ message, chatId }) =>
      message?.attachment && chatId === GROUP.id ? { kind: "temporary" } : undefined;
    const { id } = await ask({ tool: "tap", args: LONG });
    await pass(5000);
    expect(chat.cards(BOB, id)).toHaveLength(1);
    expect(await ann.types(`/approve ${id} allow-once`)).toMatchObject({ toast: NOT_ARRIVED });
    expect(gate.pending()).toHaveLength(1);
  });

  test("a chat that may not see the call is not sent its card", async () => {
    const { chat, ask, ann, gate } = await stage({ chats: [] });
    const { id } = await ask({ tool: "tap" });
    await ann.types(`/approve ${id} allow-once`);
    await pass();
    expect(chat.shown(GROUP)).toMatchObject([{ text: expect.stringContaining("private chat") }]);
    expect(gate.pending()).toHaveLength(1);
  });

  test.each([
    [true, "done"],
    [false, "failed"],
  ])("with callsOnRequest %s, a yes with no card is %s", async (callsOnRequest, status) => {
    const capabilities = { inlineReplies: true, callsOnRequest };
    const { chat, ask, ann } = await stage({ capabilities });
    chat.trouble = () => ({ kind: "unreachable" });
    const { id } = await ask({ tool: "tap" });
    expect(await ann.types(`/approve ${id} allow-once`)).toMatchObject({ status });
  });

  test.each([
    ["command", (ann, _, id) => ann.types(`/approve ${id} allow-once`)],
    ["reply", (ann, card) => ann.replies(card, "/approve allow-once")],
    ["tap", (ann, card) => ann.taps(card, "Allow once")],
    ["reaction", (ann, card) => ann.reacts(card, "✅")],
  ])("a %s that outruns the platform's reply to the send counts", async (_, answer) => {
    const { chat, ask, ann } = await stage();
    confirmLate(chat, 1500);
    const { id } = await ask({ tool: "tap" });
    const receipt = answer(ann, chat.cards(GROUP)[0], id);
    await pass(1500);
    expect(await receipt).toMatchObject({ status: "done" });
  });

  test("a send that hangs keeps a yes waiting only briefly, and a Deny not at all", async () => {
    const { chat, ask, ann } = await stage();
    confirmLate(chat, 60_000);
    const { id, verdict } = await ask({ tool: "tap" });
    const receipt = ann.types(`/approve ${id} allow-once`);
    await pass(2000);
    expect(await receipt).toMatchObject({ toast: NOT_ARRIVED });
    await ann.taps(chat.cards(GROUP)[0], "Deny");
    expect(await verdict).toMatchObject({ outcome: "denied" });
  });
});

describe("a tap counts only on a message that we sent", () => {
  test.each([
    ["tap", "Allow once"],
    ["exec", "Verify once"],
  ] as const)(
    "a look-alike of the card for %s is rewritten, and must be read again",
    async (tool, label) => {
      const { chat, ask, ann, gate } = await stage();
      await ask({ tool, args: { command: "rm notes.txt" } });
      const fake = await lookAlike(chat, chat.cards(GROUP)[0]);
      expect(await ann.taps(fake, label)).toMatchObject({
        status: "failed",
        toast: expect.stringContaining("Read it again, then tap again"),
      });
      await pass(300);
      expect(fake.text).toContain("rm notes.txt");
      // The second half of a double tap was aimed at the old words.
      expect(await ann.taps(fake, label)).toMatchObject({ status: "failed" });
      expect(await ann.reacts(fake, "✅")).toMatchObject({ status: "failed" });
      expect(gate.pending()).toMatchObject([{ attempts: [] }]);
      await pass(2000);
      expect(await ann.taps(fake, label)).toMatchObject({ status: "done" });
    },
  );

  test.each(["temporary", "rejected", "gone"] as const)(
    "one whose rewriting fails as %s never allows, and still denies",
    async (kind) => {
      const { chat, ask, ann } = await stage();
      const { verdict } = await ask({ tool: "tap" });
      const fake = await lookAlike(chat, chat.cards(GROUP)[0]);
      chat.trouble = ({ method }) => (method === "edit" ? { kind } : undefined);
      for (const wait of [10_000, 0]) {
        expect(await ann.taps(fake, "Allow once")).toMatchObject({ status: "failed" });
        await pass(wait);
      }
      await ann.taps(fake, "Deny");
      expect(await verdict).toMatchObject({ outcome: "denied" });
    },
  );

  test("rewriting one does not stand in for a file that never arrived", async () => {
    const { chat, ask, ann, gate } = await stage();
    chat.trouble = ({ message }) => (message?.attachment ? failing() : undefined);
    const { id } = await ask({ tool: "tap", args: LONG });
    const buttons = [[{ label: "Allow once", data: `cs:a1::${id}` }]];
    const fake = await lookAlike(chat, { chatId: GROUP.id, message: { buttons, reactions: [] } });
    for (const wait of [10_000, 0]) {
      await ann.taps(fake, "Allow once");
      await pass(wait);
    }
    await ann.types(`/approve ${id} allow-once`);
    expect(gate.pending()).toHaveLength(1);
  });

  test("one call's button on another's card allows nothing", async () => {
    const { chat, ask, ann, gate } = await stage();
    await ask({ tool: "tap", args: { command: "ls" } });
    await ask({ tool: "tap", args: { command: "reboot" } });
    const [harmless, grave] = chat.cards(GROUP);
    expect(await ann.taps({ id: harmless.id, message: grave.message }, "Allow once")).toMatchObject(
      { toast: expect.stringContaining("my latest card") },
    );
    expect(gate.pending()).toHaveLength(2);
  });

  test("our own card whose send lost its reply allows at the second tap", async () => {
    const { chat, ask, ann } = await stage();
    chat.trouble = (call) => (isCard(call) ? "reply-lost" : undefined);
    const { verdict } = await ask({ tool: "tap" });
    const [card] = chat.cards(GROUP);
    expect(await ann.taps(card, "Allow once")).toMatchObject({ status: "failed" });
    await pass(10_000);
    await ann.taps(card, "Allow once");
    expect(await verdict).toMatchObject({ allowed: true });
  });

  test("where nothing can be edited, a true card follows, and its updates take taps too", async () => {
    const { chat, ask, ann, phone } = await stage({ capabilities: { edits: false } });
    const { id } = await ask();
    const fake = await lookAlike(chat, chat.cards(GROUP)[0]);
    expect(await ann.taps(fake, "Verify once")).toMatchObject({ status: "failed" });
    await pass();
    expect(await ann.taps(chat.cards(GROUP)[1], "Verify once")).toMatchObject({ status: "done" });
    await pass();
    await phone.reject(id);
    expect(await ann.taps(chat.cards(GROUP)[2], "Verify once")).toMatchObject({ status: "done" });
  });

  test("a tap that names no message counts as a typed command does", async () => {
    const { chat, ask, ann } = await stage();
    chat.trouble = (call) => (isCard(call) ? failing() : undefined);
    const { id } = await ask({ tool: "tap" });
    const tap = () => ann.types("", { content: { kind: "button", data: `cs:a1::${id}` } });
    expect(await tap()).toMatchObject({ toast: NOT_ARRIVED });
    chat.trouble = () => undefined;
    await pass(10_000);
    expect(await tap()).toMatchObject({ status: "done" });
  });
});
