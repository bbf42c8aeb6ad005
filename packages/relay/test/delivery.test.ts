import { describe, expect, test } from "vitest";
import { type Call, MemoryAdapter } from "./memory-adapter.ts";
import { ANN, BOB, GROUP, pass, stage } from "./stage.ts";

const ONE_A_SECOND = { rates: { sharedChat: { count: 1, perMs: 1000 } } };
const gaps = (calls: Call[]) => calls.slice(1).map((call, index) => call.at - calls[index].at);

describe("rates", () => {
  test("each kind of chat is held to its own rate", async () => {
    const rates = { sharedChat: { count: 1, perMs: 3000 }, privateChat: { count: 1, perMs: 1000 } };
    const { chat, askMany } = await stage({ chats: [GROUP, ANN], capabilities: { rates } });
    await askMany(3);
    await pass(10_000);
    const within = (id: string) => gaps(chat.calls.filter(({ chatId }) => chatId === id));
    expect(within(GROUP.id).map((ms) => Math.round(ms / 100))).toEqual([30, 30]);
    expect(within(ANN.id).map((ms) => Math.round(ms / 100))).toEqual([10, 10]);
  });

  test("the overall rate is shared by the channel's chats", async () => {
    const rates = { overall: { count: 2, perMs: 10_000 } };
    const { chat, ask } = await stage({ chats: [GROUP, ANN, BOB], capabilities: { rates } });
    await ask();
    expect(chat.calls).toHaveLength(2);
    await pass(10_000);
    expect(chat.calls).toHaveLength(3);
  });

  test("a platform's wait is obeyed, even when someone writes meanwhile", async () => {
    const { chat, ask, ann } = await stage();
    chat.trouble = () =>
      chat.calls.length === 1 ? { kind: "rate-limited", retryAfterMs: 20_000 } : undefined;
    await ask();
    await ann.types("/agentkit status");
    await pass(30_000);
    expect(gaps(chat.calls)[0]).toBeGreaterThanOrEqual(20_000);
    expect(chat.shown(GROUP)).toHaveLength(2);
  });

  test("an answer goes ahead of the cards in line, and is acted on at once", async () => {
    const { chat, askMany, ann } = await stage({ capabilities: ONE_A_SECOND });
    const asks = await askMany(8);
    const sent = chat.shown(GROUP).length;
    await ann.types(`/approve ${asks[7].id} deny`);
    expect(await asks[7].verdict).toMatchObject({ outcome: "denied" });
    await pass(20_000);
    expect(chat.shown(GROUP)[sent].text).toContain("Denied");
    expect(chat.cards(GROUP)).toHaveLength(7);
  });

  test("a backlog gets one summary, and a flooding host starves no other", async () => {
    const { chat, askMany, ask } = await stage({ capabilities: ONE_A_SECOND });
    await askMany(40, { host: "flood" });
    const quiet = await ask({ host: "quiet" });
    await pass(3000);
    expect(chat.cards(GROUP, quiet.id)).toHaveLength(1);
    await pass(50_000);
    expect(chat.cards(GROUP)).toHaveLength(41);
    expect(chat.said(GROUP)).toEqual([
      expect.stringMatching(/^\d+ cards waiting.*\nflood · \d+\n/),
    ]);
  });

  test("a burst of cards leaves room to answer at once", async () => {
    const minute = { count: 20, perMs: 60_000 };
    const rates = { privateChat: minute, overall: minute };
    const { chat, askMany, ann } = await stage({ chats: [ANN], capabilities: { rates } });
    const [{ id }] = await askMany(40);
    await pass(5000);
    await ann.types(`/approve ${id} external allow-once`, { chat: ANN });
    await pass();
    expect([chat.cards(ANN).length, chat.challenges(ANN).length]).toEqual([14, 2]);
  });

  test("a platform that declares no rate but asks for waits gets a summary too", async () => {
    const { chat, askMany } = await stage();
    chat.trouble = () =>
      chat.calls.length % 2 ? { kind: "rate-limited", retryAfterMs: 5000 } : undefined;
    await askMany(10);
    await pass(6000);
    expect(chat.said(GROUP)).toEqual([expect.stringContaining("10 cards waiting")]);
  });

  test("a burst that the chat takes at once gets no summary", async () => {
    const rates = { sharedChat: { count: 20, perMs: 60_000 } };
    const { chat, askMany } = await stage({ capabilities: { rates } });
    await askMany(12);
    await pass(60_000);
    expect([chat.cards(GROUP).length, chat.said(GROUP).length]).toEqual([12, 0]);
  });

  test("one host's long call does not keep another host's card waiting", async () => {
    const text = { maxLength: 2000, unit: "utf16" } as const;
    const { chat, ask } = await stage({ capabilities: { files: false, text } });
    chat.trouble = () => new Promise((resolve) => setTimeout(resolve, 1000));
    const long = await ask({ host: "wordy", args: { text: "word ".repeat(2600) } });
    const short = await ask({ host: "brief" });
    await pass(60_000);
    expect(chat.cards(GROUP).map(({ message }) => message.subject)).toMatchObject([
      { card: { id: short.id } },
      { card: { id: long.id } },
    ]);
  });

  test("one host's backlog leaves another host's card a call at once", async () => {
    const rates = { sharedChat: { count: 20, perMs: 60_000 } };
    const { chat, ask, askMany } = await stage({ capabilities: { rates } });
    await askMany(40, { host: "loud" });
    for (const waitMs of [5000, 61_000]) {
      await pass(waitMs);
      const { id } = await ask({ host: "quiet" });
      expect(chat.cards(GROUP).at(-1)?.message.subject).toMatchObject({ card: { id } });
    }
  });

  test("messages past the reply budget no longer claim to answer the input", async () => {
    const { chat, ask, ann } = await stage({ capabilities: { replyBudget: 1 } });
    const { id } = await ask();
    await ann.types(`/approve ${id} external allow-once`, { chat: ANN, id: "m1" });
    await pass();
    expect(chat.challenges(ANN).map(({ options }) => options.answers)).toEqual(["m1", undefined]);
  });
});

describe("faults", () => {
  test("retries back off and keep their key, so a lost reply makes no second card", async () => {
    const { chat, ask } = await stage();
    chat.trouble = () => (chat.calls.length <= 5 ? "reply-lost" : undefined);
    await ask();
    await pass(20_000);
    expect(chat.cards(GROUP)).toHaveLength(1);
    expect(gaps(chat.calls).map((ms) => Math.round(ms / 250))).toEqual([1, 2, 4, 8, 16]);
  });

  test("a card that changed between a lost reply and its retry is brought up to date", async () => {
    const { chat, ask, ann } = await stage({ chats: [GROUP, ANN] });
    chat.trouble = ({ chatId }) => (chatId === GROUP.id ? "reply-lost" : undefined);
    const { id } = await ask();
    await ann.types(`/approve ${id} external allow-once`, { chat: ANN });
    chat.trouble = () => undefined;
    await pass(10_000);
    expect(chat.cards(GROUP)[0].text).toContain("Waiting for proof");
  });

  test("a message that always fails does not hold up the ones behind it", async () => {
    const { chat, ask } = await stage();
    chat.trouble = ({ message }) =>
      JSON.stringify(message).includes("cursed") ? { kind: "temporary" } : undefined;
    await ask({ args: { command: "cursed" } });
    const { id } = await ask();
    await pass(2000);
    expect(chat.cards(GROUP, id)).toHaveLength(1);
  });

  test("a dead channel delays no other, and catches up on what is still pending", async () => {
    const dead = new MemoryAdapter({ id: "dead", chats: [GROUP] });
    const { chat, ask, ann, relay } = await stage({ others: [dead] });
    const shownBefore = await ask();
    dead.trouble = () => ({ kind: "temporary" });
    dead.port.health({ state: "down", problem: "No route." });
    const [missed, waiting] = [await ask(), await ask()];
    await ann.types(`/approve ${shownBefore.id} deny`);
    await ann.types(`/approve ${missed.id} deny`);
    await pass(200_000);
    expect(chat.cards(GROUP)).toHaveLength(3);
    expect(relay.health()).toEqual({
      chat: { state: "up" },
      dead: { state: "down", problem: "No route." },
    });

    dead.trouble = () => undefined;
    dead.port.health({ state: "up" });
    await pass();
    expect(dead.cards(GROUP).map(({ text }) => text)).toEqual([
      expect.stringContaining("Denied"),
      expect.stringContaining(waiting.id),
    ]);
  });

  test("an adapter that cannot start shows as down, and the others work", async () => {
    const broken = new MemoryAdapter({ id: "broken", chats: [GROUP] });
    broken.start = () => Promise.reject(new Error("The key store is damaged."));
    const { chat, ask, relay } = await stage({ others: [broken] });
    await ask();
    expect(relay.health().broken).toEqual({ state: "down", problem: "The key store is damaged." });
    expect([chat.cards(GROUP).length, broken.calls.length]).toEqual([1, 0]);
  });

  test("input is acted on while a send hangs, and other chats are served", async () => {
    const { chat, ask, ann } = await stage({ chats: [GROUP, ANN] });
    chat.trouble = ({ chatId }) => (chatId === GROUP.id ? new Promise(() => {}) : undefined);
    const { id, verdict } = await ask();
    expect(await ann.types(`/approve ${id} deny`)).toMatchObject({ status: "done" });
    expect(await verdict).toMatchObject({ outcome: "denied" });
    await pass();
    expect(chat.cards(ANN)[0].text).toContain("Denied");
  });

  test("refused buttons give a plain card whose commands work", async () => {
    const { chat, ask, ann } = await stage();
    chat.trouble = ({ message }) =>
      message?.buttons.length ? { kind: "markup-refused" } : undefined;
    const { verdict } = await ask({ tool: "tap" });
    await ann.types(/Allow once: (.*)/.exec(chat.cards(GROUP)[0].text)?.[1] ?? "");
    expect(await verdict).toMatchObject({ outcome: "allow-once" });
  });

  test.each(["wake", "input"])(
    "an unreachable chat is left alone for a minute, or until %s",
    async (cause) => {
      const { chat, ask, ann } = await stage();
      chat.trouble = () => ({ kind: "unreachable" });
      await ask();
      await ask();
      await pass(50_000);
      expect(chat.calls).toHaveLength(1);
      chat.trouble = () => undefined;
      if (cause === "wake") chat.port.wake(GROUP.id);
      else await ann.types("hello");
      await pass();
      expect(chat.cards(GROUP)).toHaveLength(2);
    },
  );

  test("a wake that overtakes the refusal is not lost", async () => {
    const { chat, ask } = await stage();
    chat.trouble = () => {
      if (chat.calls.length > 1) return undefined;
      chat.port.wake(GROUP.id);
      return { kind: "unreachable" };
    };
    await ask();
    expect(chat.cards(GROUP)).toHaveLength(1);
  });

  test("a chat that takes only replies still gets a challenge that is slow to come", async () => {
    const { chat, ask, ann, phone } = await stage({ chats: [ANN] });
    phone.setUpMs = 5000;
    const { id } = await ask();
    chat.trouble = ({ options }) => (options?.answers ? undefined : { kind: "unreachable" });
    await ann.types(`/approve ${id} external allow-once`, { chat: ANN });
    await pass(6000);
    expect(chat.challenges(ANN)).toHaveLength(2);
  });

  test.each([true, false])("an expiry knows whether a card arrived (%s)", async (reachable) => {
    const { chat, ask, gate } = await stage();
    if (!reachable) chat.trouble = () => ({ kind: "unreachable" });
    const { id } = await ask({ timeoutSeconds: 30 });
    await pass(31_000);
    expect((await gate.find(id))?.ending).toMatchObject({
      state: "expired",
      undelivered: !reachable,
    });
  });
});
