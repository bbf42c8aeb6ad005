import { describe, expect, test } from "vitest";
import { MemoryAdapter } from "./memory-adapter.ts";
import { ANN, BOB, GROUP, pass, stage } from "./stage.ts";

const ELSEWHERE = { id: "elsewhere", private: false };
const LONG = { command: Array.from({ length: 900 }, (_, line) => `echo ${line}`).join("\n") };

describe("where cards go", () => {
  test("each configured chat gets one card, and so does the chat that the run came from", async () => {
    const { chat, ask } = await stage({ chats: [GROUP, ANN] });
    await ask({ origin: { channel: "chat", chat: ELSEWHERE.id } });
    await ask({ origin: { channel: "chat", chat: GROUP.id } });
    await ask({ origin: { channel: "another", chat: BOB.id } });
    expect([GROUP, ANN, ELSEWHERE, BOB].map((each) => chat.cards(each).length)).toEqual([
      3, 3, 1, 0,
    ]);
  });

  test("a card mentions those who may allow by their id on that channel", async () => {
    const { chat, ask } = await stage();
    await ask({ tool: "for-ann" });
    const spans = chat
      .cards(GROUP)[0]
      .message.blocks.flatMap((b) => (b.kind === "line" ? b.spans : []));
    expect(spans).toContainEqual({ kind: "mention", text: "ann", userId: "ann-id" });
  });

  test("after a reload a new chat gets what is pending, and a removed one only closing edits", async () => {
    const { chat, ask, relay, ann } = await stage();
    const before = await ask();
    chat.configured = [ANN];
    relay.refresh();
    const after = await ask();
    await ann.types(`/approve ${before.id} deny`, { chat: ANN });
    await pass();
    expect(chat.cards(ANN)).toHaveLength(2);
    expect(chat.cards(GROUP, after.id)).toEqual([]);
    expect(chat.cards(GROUP, before.id)[0].text).toContain("Denied");
  });

  test("a chat that the adapter learns of late gets what is pending", async () => {
    const { chat, ask } = await stage({ chats: [] });
    await ask();
    chat.configured = [GROUP];
    chat.port.wake(GROUP.id);
    await pass();
    expect(chat.cards(GROUP)).toHaveLength(1);
  });

  test("a channel speaks its own language unless the config names one", async () => {
    const capabilities = { defaultLocale: "zh-CN" } as const;
    const own = await stage({ capabilities });
    const configured = await stage({ capabilities, locale: "en" });
    await own.ask();
    await configured.ask();
    expect(own.chat.cards(GROUP)[0].text).toContain("需要审批");
    expect(configured.chat.cards(GROUP)[0].text).toContain("Approval needed");
  });
});

describe("cards follow the gate", () => {
  test("an answer on one channel closes the card on every other", async () => {
    const other = new MemoryAdapter({ id: "other", chats: [GROUP, ANN] });
    const { chat, ask, ann } = await stage({ others: [other] });
    const { verdict } = await ask();
    await ann.taps(chat.cards(GROUP)[0], "Deny");
    await pass();
    expect(await verdict).toMatchObject({ outcome: "denied" });
    for (const card of [...chat.cards(GROUP), ...other.cards(GROUP), ...other.cards(ANN)]) {
      expect(card.text).toContain("Denied by ann");
      expect(card.message.buttons).toEqual([]);
    }
  });

  test("a card that has not changed is not edited, however much time passes", async () => {
    const { chat, ask, relay } = await stage();
    await ask();
    await pass(120_000);
    relay.refresh();
    await pass();
    expect(chat.calls).toHaveLength(1);
  });

  test("a card that ends while it is being sent is closed once it has arrived", async () => {
    const { chat, ask, ann, stored } = await stage();
    const inFlight = Promise.withResolvers<void>();
    chat.trouble = () => inFlight.promise;
    const { id } = await ask();
    await ann.types(`/approve ${id} deny`);
    inFlight.resolve();
    await pass();
    expect(chat.cards(GROUP).map(({ text }) => text)).toEqual([expect.stringContaining("Denied")]);
    expect(await stored()).toEqual([]);
  });

  test("a pending card that someone deleted is sent again, and an ended one is not", async () => {
    const { chat, ask, ann } = await stage();
    const { id } = await ask();
    chat.cards(GROUP)[0].removed = true;
    await ann.types(`/approve ${id} external allow-once`);
    await pass();
    expect(chat.cards(GROUP)).toHaveLength(1);
    chat.cards(GROUP)[0].removed = true;
    await ann.types(`/approve ${id} deny`);
    await pass();
    expect(chat.cards(GROUP)).toEqual([]);
  });

  test("without edits, only a failure and the ending are announced, each about its card", async () => {
    const { chat, ask, ann, phone } = await stage({ chats: [ANN], capabilities: { edits: false } });
    const { id, verdict } = await ask();
    const [card] = chat.cards(ANN);
    await ann.taps(card, "Verify once", { chat: ANN });
    await pass();
    await phone.reject(id);
    await ann.taps(chat.cards(ANN)[1], "Verify once", { chat: ANN });
    await pass();
    await phone.approve(id);
    expect(await verdict).toMatchObject({ outcome: "allow-once" });
    expect(
      chat.cards(ANN).map(({ text, options }) => [text.split(" · ")[0], options.about]),
    ).toEqual([
      [expect.stringMatching(/^Runs “make \d+”\nApproval needed$/), undefined],
      ["Not verified, still waiting", card.id],
      ["Allowed", card.id],
    ]);
    expect(chat.said(ANN)).toEqual([]);
  });

  test("where the platform refuses to edit, the ending comes as a new message", async () => {
    const { chat, ask } = await stage();
    chat.trouble = ({ method }) => (method === "edit" ? { kind: "rejected" } : undefined);
    await ask({ timeoutSeconds: 30 });
    await pass(31_000);
    expect(chat.cards(GROUP).at(-1)?.text).toContain("Expired, did not run");
  });

  test("after one is settled, the chat hears once what still blocks that session", async () => {
    const { chat, ask, ann } = await stage();
    const [first, second, third] = [await ask(), await ask(), await ask()];
    const unrelated = await ask({ session: "another" });
    await ann.taps(chat.cards(GROUP, first.id)[0], "Deny");
    await ann.taps(chat.cards(GROUP, second.id)[0], "Deny");
    await pass();
    const [reminder, ...more] = chat.said(GROUP);
    expect(reminder).toMatch(
      new RegExp(`still waiting for 1 approval\n${third.id}.* 9 min left\n│ .+$`),
    );
    expect(reminder).not.toContain(unrelated.id);
    expect(more).toEqual([]);
  });
});

describe("long calls", () => {
  test.each([true, false])("the whole call comes before its card (files: %s)", async (files) => {
    const { chat, ask } = await stage({ capabilities: { files } });
    let failures = 2;
    chat.trouble = () => (failures-- > 0 ? { kind: "temporary" } : undefined);
    await ask({ args: LONG });
    await pass(5000);
    const before = chat.shown(GROUP).slice(0, -1);
    const whole = before.map(({ text, message: { attachment } }) =>
      attachment?.kind === "file" ? attachment.text : text,
    );
    expect(whole.join("\n").match(/echo \d+/g)).toEqual(LONG.command.split("\n"));
    expect(chat.cards(GROUP)).toEqual(chat.shown(GROUP).slice(-1));
  });

  test("a file that is refused is sent as parts, which no edit repeats", async () => {
    const { chat, ask, ann } = await stage();
    chat.trouble = ({ message }) =>
      message?.attachment?.kind === "file" ? { kind: "rejected" } : undefined;
    const { id } = await ask({ args: LONG });
    await ann.types(`/approve ${id} external allow-once`);
    await pass();
    expect(
      chat
        .said(GROUP)
        .join("\n")
        .match(/echo \d+/g),
    ).toEqual(LONG.command.split("\n"));
    expect(chat.cards(GROUP)[0].text).toContain("parts above");
  });

  test("where a part is refused, no card follows that could allow", async () => {
    const { chat, ask } = await stage({ capabilities: { files: false } });
    chat.trouble = ({ message }) =>
      JSON.stringify(message?.blocks).includes("echo 899") ? { kind: "rejected" } : undefined;
    const { id } = await ask({ args: LONG });
    expect(chat.cards(GROUP)).toEqual([]);
    expect(chat.said(GROUP).at(-1)).toMatch(
      new RegExp(`refused its card.*\n.*tokens link.*\nDeny: /approve ${id} deny`),
    );
  });

  test("a call that a channel cannot show whole cannot be allowed from there", async () => {
    const { ask, ann, chat, gate } = await stage({ capabilities: { files: false } });
    const { id } = await ask({ tool: "tap", args: { text: "word ".repeat(100_000) } });
    expect(await ann.types(`/approve ${id} allow-once`)).toMatchObject({ status: "failed" });
    // The reply follows the card, which a worker thread draws on the real clock.
    const lastSaid = () => pass().then(() => chat.said(GROUP).at(-1));
    await expect.poll(lastSaid).toContain("too long to read whole here");
    expect(gate.pending()).toHaveLength(1);
  });

  test.for([
    ["its file", 100_000, ({ attachment }) => attachment?.kind === "file"],
    ["all of it", 1, ({ subject }) => subject?.kind === "card"],
  ] as const)("nor can one where the platform refused %s", async ([, words, isRefused]) => {
    const { ask, ann, chat, gate } = await stage();
    chat.trouble = ({ message }) =>
      message && isRefused(message) ? { kind: "rejected" } : undefined;
    const { id } = await ask({ tool: "tap", args: { text: "word ".repeat(words) } });
    expect(await ann.types(`/approve ${id} allow-once`)).toMatchObject({ status: "failed" });
    expect(gate.pending()).toHaveLength(1);
  });
});

describe("stopping and restarting", () => {
  test("stopping closes the cards, then stops the adapter", async () => {
    const { chat, ask, stop, ann } = await stage();
    await ask();
    await stop();
    expect(chat.cards(GROUP)[0].text).toContain("The gate shut down");
    expect(chat.running).toBe(false);
    await expect(ann.types("/agentkit status")).rejects.toMatchObject({ code: "RELAY_STOPPED" });
  });

  test("a hung platform holds up a stop for three seconds, and the next start closes its cards", async () => {
    const before = await stage();
    await before.ask();
    before.chat.trouble = () => new Promise(() => {});
    expect(await before.stop()).toBeLessThanOrEqual(3100);
    before.chat.trouble = () => undefined;
    const { chat } = await before.startAgain();
    expect(chat.cards(GROUP)[0].text).toContain("The gate shut down");
  });

  test("after a crash the cards say that a restart ended them, and challenges come down", async () => {
    const before = await stage();
    const { id } = await before.ask();
    await before.ann.types(`/approve ${id} external allow-once`);
    await pass();
    expect(before.chat.challenges(ANN)).toHaveLength(2);
    expect(JSON.stringify(await before.stored())).not.toContain("world.example");

    const { chat, stored, ann } = await before.crash();
    expect(chat.cards(GROUP).map(({ text }) => text)).toEqual([
      expect.stringContaining("A restart"),
    ]);
    expect(chat.challenges(ANN)).toEqual([]);
    expect(await stored()).toEqual([]);
    expect(await ann.reacts(chat.cards(GROUP)[0], "✅")).toMatchObject({ status: "stale" });
  });

  test("each channel instance has state of its own, which survives a restart", async () => {
    const other = new MemoryAdapter({ id: "other" });
    const before = await stage({ others: [other] });
    await before.chat.port.state.set("cursor", "42");
    const { chat } = await before.crash();
    expect(await chat.port.state.get("cursor")).toBe("42");
    expect(await other.port.state.get("cursor")).toBeUndefined();
  });

  test("two adapters with one id are refused", async () => {
    await expect(stage({ others: [new MemoryAdapter()] })).rejects.toMatchObject({
      code: "DUPLICATE_CHANNEL",
    });
  });
});
