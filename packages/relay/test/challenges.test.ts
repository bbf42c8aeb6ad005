import { exactText, type Receipt } from "@countersign/renderer-sdk";
import { describe, expect, test } from "vitest";
import { MemoryAdapter, privateChatOf } from "./memory-adapter.ts";
import { ANN, BOB, GROUP, linkOf, pass, stage } from "./stage.ts";

const OPEN_LINK = "https://chat.example/bot?start";

describe("who sees a challenge", () => {
  test("one that anybody could answer goes only to the approver, in private", async () => {
    const { chat, ask, ann, phone } = await stage();
    const { id, verdict } = await ask();
    await ann.taps(chat.cards(GROUP)[0], "Verify once");
    await pass();
    expect(chat.challenges(GROUP)).toEqual([]);
    expect(chat.challenges(ANN)[1].text).toContain(linkOf(id, 1));
    expect(chat.said(GROUP)).toEqual([expect.stringContaining("in a private chat")]);
    await phone.approve(id);
    expect(await verdict).toMatchObject({ outcome: "allow-once" });
    expect(chat.challenges(ANN)).toEqual([]);
    expect(chat.said(ANN)).toEqual([]);
  });

  test("an enrolled approver's goes where they asked, if that chat gets the card", async () => {
    const { chat, ask, ann, phone } = await stage();
    phone.enrolled = true;
    const [first, second] = [await ask(), await ask()];
    const unknown = { id: "unknown", private: false };
    await ann.types(`/approve ${first.id} external allow-once`);
    await ann.types(`/approve ${second.id} external allow-once`, { chat: unknown });
    await pass();
    expect([GROUP, unknown, ANN].map((each) => chat.challenges(each).length)).toEqual([2, 0, 2]);
  });

  test.each([
    ["a configured chat", GROUP, true],
    ["the chat that only this call came from", { id: "origin", private: false }, false],
  ])("in %s, it describes the other calls only if they may be seen", async (_, where, seen) => {
    const { chat, ask, ann, phone } = await stage();
    phone.enrolled = true;
    const { id } = await ask({ origin: { channel: "chat", chat: where.id } });
    const other = await ask({ args: { command: "deploy --token=hunter2hunter2" } });
    await ann.types(`/approve ${id} external allow-always`, { chat: where });
    await pass();
    const start = seen ? "│ deploy --token=[masked]\n" : "";
    expect(chat.challenges(where)[0].text).toContain(`also releases: ${other.id}\n${start}Scan`);
  });

  test.each([
    ["en", {}],
    ["zh-CN", { images: false }],
  ] as const)(
    "it repeats the start of its call, masked and boxed (%s)",
    async (locale, capabilities) => {
      const { chat, ask, ann } = await stage({ locale, capabilities });
      const command = `deploy notes\u202E.txt --token=hunter2hunter2\nls ${"a/".repeat(100)}`;
      const { id } = await ask({ args: { command } });
      await ann.types(`/approve ${id} external allow-once`);
      await pass();
      const boxes = chat.challenges(ANN)[0].message.blocks.filter(({ kind }) => kind === "pre");
      expect(boxes).toEqual([
        {
          kind: "pre",
          text: expect.stringMatching(/^deploy notes⟨U\+202E⟩.txt --token=\[masked\].*…$/),
        },
      ]);
    },
  );

  test("a forged input cannot steer it into someone else's private chat", async () => {
    const { chat, ask, ann } = await stage();
    const { id } = await ask();
    const eves = privateChatOf("eve-id");
    await ann.types(`/approve ${id} external allow-once`, { chat: eves, forgeable: true });
    await pass();
    expect(chat.shown(eves)).toEqual([]);
    expect(chat.challenges(ANN)).toHaveLength(2);
  });

  test.each(["privateChat", "send"])(
    "where the bot cannot write first (%s fails), it says how to open a chat and carries on",
    async (failing) => {
      const { chat, ask, ann, bob } = await stage();
      chat.trouble = ({ method, chatId }) =>
        method === failing && chatId !== GROUP.id
          ? { kind: "unreachable", openLink: OPEN_LINK }
          : undefined;
      const { id } = await ask();
      await ann.types(`/approve ${id} external allow-once`);
      await pass();
      expect(chat.said(GROUP)).toEqual([expect.stringContaining(OPEN_LINK)]);

      chat.trouble = () => undefined;
      await bob.types("/start", { chat: BOB });
      await ann.types("/start", { chat: ANN });
      await ann.types("hello?", { chat: ANN });
      await pass();
      expect([GROUP, BOB, ANN].map((each) => chat.challenges(each).length)).toEqual([0, 0, 2]);
    },
  );

  test("a private chat that opens without a word gets it too", async () => {
    const { chat, ask, ann } = await stage();
    await ask();
    chat.trouble = ({ method }) => (method === "privateChat" ? { kind: "unreachable" } : undefined);
    await ann.taps(chat.cards(GROUP)[0], "Verify once");
    await pass();
    chat.trouble = () => undefined;
    for (const each of [BOB, ANN]) chat.port.wake(each.id);
    await pass();
    expect([BOB, ANN].map((each) => chat.challenges(each).length)).toEqual([0, 2]);
  });

  test("an approver with one id in groups and another in private is reached by the other", async () => {
    const { chat, ask, approvers } = await stage();
    approvers.ann = { chat: ["ann-in-group", "ann-id"] };
    chat.trouble = ({ chatId }) =>
      chatId === "dm:ann-in-group" ? { kind: "unreachable" } : undefined;
    await ask();
    await chat.person("ann-in-group", GROUP).taps(chat.cards(GROUP)[0], "Verify once");
    await pass();
    expect(chat.challenges(ANN)).toHaveLength(2);
  });

  test("a passing fault in finding the private chat is retried", async () => {
    const { chat, ask, ann } = await stage();
    await ask();
    let faults = 2;
    chat.trouble = ({ method }) =>
      method === "privateChat" && faults-- > 0 ? { kind: "temporary" } : undefined;
    await ann.taps(chat.cards(GROUP)[0], "Verify once");
    await pass(2000);
    expect(chat.challenges(ANN)).toHaveLength(2);
  });
});

describe("one attempt, one challenge", () => {
  test("a double click shows it once, but a click on another channel shows it there too", async () => {
    const other = new MemoryAdapter({ id: "other", chats: [ANN] });
    const { chat, ask, ann, gate } = await stage({ others: [other] });
    await ask();
    const [card, otherCard] = [{ ...chat.cards(GROUP)[0] }, { ...other.cards(ANN)[0] }];
    await Promise.all([ann.taps(card, "Verify once"), ann.taps(card, "Verify once")]);
    await pass();
    await ann.taps(card, "Verify once");
    await other.person("ann-other", ANN).taps(otherCard, "Verify once");
    await pass();
    expect(gate.pending()[0].attempts).toHaveLength(1);
    expect([chat.challenges(ANN).length, other.challenges(ANN).length]).toEqual([2, 2]);
    expect(chat.said(GROUP)).toHaveLength(1);
  });

  test("a second approver's click never gets the first one's challenge", async () => {
    const { chat, ask, ann, bob } = await stage();
    const { id } = await ask();
    const card = { ...chat.cards(GROUP)[0] };
    await ann.taps(card, "Verify once");
    await pass();
    await bob.taps(card, "Verify once");
    await pass();
    expect(JSON.stringify([...chat.shown(BOB), ...chat.shown(GROUP)])).not.toContain(linkOf(id, 1));
  });

  test("a retry replaces the challenge", async () => {
    const { chat, ask, ann } = await stage();
    const { id } = await ask();
    for (const _ of [1, 2]) {
      await ann.types(`/approve ${id} external allow-once`);
      await pass();
    }
    expect(chat.challenges(ANN).map(({ message }) => message.subject)).toMatchObject([
      { link: linkOf(id, 2) },
      { link: linkOf(id, 2) },
    ]);
  });

  test("a failed set-up says why, and how to retry", async () => {
    const { chat, ask, ann, phone } = await stage();
    phone.setUpFault = "World's bridge is down.";
    const { id } = await ask();
    await ann.types(`/approve ${id} external allow-once`);
    await pass();
    expect(chat.said(GROUP)).toEqual([
      expect.stringMatching(`bridge is down[^]*/approve ${id} external`),
    ]);
  });

  test("a refused link leaves the QR, once", async () => {
    const { chat, ask, ann } = await stage();
    chat.trouble = ({ message }) =>
      message && exactText(message).includes("https:") ? { kind: "link-refused" } : undefined;
    await ask();
    await ann.taps(chat.cards(GROUP)[0], "Verify once");
    await pass();
    expect(chat.challenges(ANN).map(({ message }) => message.attachment?.kind)).toEqual(["image"]);
  });

  test("a refused QR leaves the link", async () => {
    const { chat, ask, ann } = await stage();
    chat.trouble = ({ message }) => (message?.attachment ? { kind: "rejected" } : undefined);
    const { id } = await ask();
    await ann.taps(chat.cards(GROUP)[0], "Verify once");
    await pass();
    expect(chat.challenges(ANN).map(({ text }) => text)).toEqual([
      expect.stringContaining(linkOf(id, 1)),
    ]);
  });
});

describe("taking a challenge down", () => {
  test("one that is on its way when the attempt ends is removed on arrival", async () => {
    const { chat, ask, ann, stored } = await stage();
    const { id } = await ask();
    const inFlight = Promise.withResolvers<void>();
    chat.trouble = ({ message }) => (message?.attachment ? inFlight.promise : undefined);
    await ann.types(`/approve ${id} external allow-once`);
    await pass();
    await ann.types(`/approve ${id} deny`);
    inFlight.resolve();
    await pass();
    expect(chat.posted.filter(({ chatId }) => chatId === ANN.id)).toMatchObject([
      { removed: true },
    ]);
    expect(await stored()).toEqual([]);
  });

  test.each([
    { removes: true, edits: false, left: 2, closings: 1 },
    { removes: false, edits: false, left: 2, closings: 1 },
    { removes: false, edits: true, left: 0, closings: 2 },
  ])(
    "one that cannot be removed is declared void: %j",
    async ({ removes, edits, left, closings }) => {
      const { chat, ask, ann, phone } = await stage({ removes, capabilities: { edits } });
      chat.trouble = ({ method }) => (method === "remove" ? { kind: "rejected" } : undefined);
      const { id } = await ask();
      await ann.types(`/approve ${id} external allow-once`);
      await pass();
      await phone.reject(id);
      expect(chat.challenges(ANN)).toHaveLength(left);
      expect(chat.said(ANN).filter((text) => text.includes("no longer work"))).toHaveLength(
        closings,
      );
    },
  );
});

describe("simulating a scan", () => {
  test("in practice it answers the challenge, for its own approver and attempt only", async () => {
    const { chat, ask, ann, bob } = await stage({ practice: true });
    const { id, verdict } = await ask();
    await ann.types(`/approve ${id} external allow-once`);
    await pass();
    const old = chat.challenges(ANN)[1];
    await ann.types(`/approve ${id} external allow-once`);
    await pass();
    const current = chat.challenges(ANN)[1];
    const refused = [
      await ann.taps(old, "Simulate scan"),
      await bob.taps(current, "Simulate scan"),
      await ann.taps(current, "Simulate scan", { chat: ANN, forgeable: true }),
      await ann.taps({ ...current, id: "look-alike" }, "Simulate scan", { chat: ANN }),
    ];
    expect(refused.map(({ status }) => status)).toEqual(["stale", "stale", "failed", "failed"]);
    await ann.taps(current, "Simulate scan", { chat: ANN });
    expect(await verdict).toMatchObject({ outcome: "allow-once", practice: true });
  });

  test("outside practice it does nothing", async () => {
    const { ask, ann, gate } = await stage();
    const { id } = await ask();
    await ann.types(`/approve ${id} external allow-once`);
    await pass();
    expect(await ann.types(`/agentkit simulate ${id}`)).toMatchObject({ status: "failed" });
    expect(gate.pending()).toHaveLength(1);
  });
});

describe("replies that go back with the receipt", () => {
  async function web() {
    const staged = await stage({ chats: [ANN], capabilities: { inlineReplies: true } });
    const { id } = await staged.ask();
    const ann = staged.chat.person("ann-id", ANN);
    const verify = () => ann.types(`/approve ${id} external allow-once`, { id: "request" });
    return { ...staged, id, ann, verify };
  }

  async function replyTo(receipt: Promise<Receipt>, ms?: number) {
    const { replies } = await receipt;
    await pass(ms);
    return ((await replies) ?? []).map(exactText).join("\n");
  }

  test("they wait for the challenge, which other tabs get once, and a repeat gets it again", async () => {
    const { chat, id, phone, verify } = await web();
    phone.setUpMs = 3000;
    expect(await replyTo(verify(), 4000)).toContain(linkOf(id, 1));
    expect(await replyTo(verify())).toContain(linkOf(id, 1));
    expect(chat.challenges(ANN)).toHaveLength(2);
    expect(chat.said(ANN)).toEqual([]);
  });

  test("the link comes back with no page open, and a page that opens later shows it", async () => {
    const { chat, id, verify } = await web();
    chat.trouble = () => ({ kind: "unreachable" });
    expect(await replyTo(verify())).toContain(linkOf(id, 1));
    chat.trouble = () => undefined;
    chat.port.wake(ANN.id);
    await pass();
    expect(chat.challenges(ANN)).toHaveLength(2);
  });

  test.each([0, 3000])("a set-up that fails after %i ms is the reply", async (ms) => {
    const { phone, verify } = await web();
    Object.assign(phone, { setUpMs: ms, setUpFault: "World's bridge is down." });
    expect(await replyTo(verify(), 4000)).toContain("bridge is down");
  });

  test("a casual yes decides nothing, and is pointed to the commands", async () => {
    const { ann, gate } = await web();
    expect(await replyTo(ann.types("yes"))).toContain("/agentkit help");
    expect(gate.pending()).toMatchObject([{ attempts: [] }]);
  });

  test("they do not wait for ever", async () => {
    const { phone, verify } = await web();
    phone.setUpMs = 60_000;
    expect(await replyTo(verify(), 21_000)).toContain("still being set up");
  });

  test("a repeat after the attempt has ended gets no link", async () => {
    const { id, phone, verify } = await web();
    await replyTo(verify());
    await phone.reject(id);
    expect(await replyTo(verify())).toMatch(/^Not verified(?![^]*https:)/);
  });

  test("a repeated command gets its first answer, and nothing is sent", async () => {
    const { chat, id, ann } = await web();
    const deny = () => replyTo(ann.types(`/approve ${id} deny`, { id: "request" }));
    const first = await deny();
    expect([first, await deny()]).toEqual([expect.stringMatching(/^Denied/), first]);
    expect(chat.said(ANN)).toEqual([]);
  });
});
