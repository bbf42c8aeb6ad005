import { describe, expect, test, vi } from "vitest";
import { privateChatOf } from "./memory-adapter.ts";
import { ANN, GROUP, pass, stage } from "./stage.ts";

const UNKNOWN_GROUP = { id: "unknown-group", private: false };

describe("who may act", () => {
  test.each([
    "/approve ID allow-once",
    "/approve ID external allow-once",
    "/approve ID deny",
    "/agentkit deny all",
    "/agentkit approvals",
    "/agentkit grants",
    "/agentkit revoke all",
    "/agentkit status",
    "/agentkit history",
    "/agentkit pause",
    "/agentkit pause ID",
    "/agentkit resume",
  ])("a stranger's %s is refused, and they are told who can allow", async (command) => {
    const { chat, ask, eve, gate } = await stage();
    const { id } = await ask({ tool: "tap" });
    expect(await eve.types(command.replace("ID", id))).toMatchObject({ status: "forbidden" });
    await pass();
    expect(chat.said(GROUP)).toEqual([
      expect.stringMatching(/not an approver.*\nMay allow: ann, bob/),
    ]);
    expect(gate.pending()).toHaveLength(1);
  });

  test("a stranger in private learns their own id and nobody's name", async () => {
    const { chat, ask, eve } = await stage();
    const { id } = await ask();
    const dm = privateChatOf("eve-id");
    await eve.types(`/approve ${id} deny`, { chat: dm });
    await eve.types("/agentkit whoami", { chat: dm });
    await pass();
    expect(chat.said(dm)[0]).not.toMatch(/\bann\b|exec/);
    expect(chat.said(dm)[1]).toContain("Your ID: eve-id\nThis chat's ID: dm:eve-id");
  });

  test("strangers cannot make the bot flood, or crowd out an approver", async () => {
    const { chat, ann, eve } = await stage();
    for (let n = 0; n < 50; n += 1) await eve.types("/agentkit whoami");
    await pass();
    expect(chat.said(GROUP)).toHaveLength(3);
    for (let n = 0; n < 200; n += 1)
      await chat.person(`stranger-${n}`, GROUP).types("/agentkit help");
    await ann.types("/agentkit status");
    await pass();
    expect(chat.said(GROUP)).toHaveLength(16);
    expect(chat.said(GROUP)[3]).toContain("Countersign is running");
  });

  test("an approver whom the rule leaves out can deny but not allow", async () => {
    const { chat, ask, bob } = await stage();
    const { verdict } = await ask({ tool: "for-ann" });
    expect(await bob.taps(chat.cards(GROUP)[0], "Verify once")).toMatchObject({
      status: "forbidden",
    });
    await bob.taps(chat.cards(GROUP)[0], "Deny");
    await pass();
    expect(chat.said(GROUP)).toEqual([expect.stringMatching(/May allow: ann$/)]);
    expect(await verdict).toMatchObject({ outcome: "denied" });
  });

  test("an identity counts only on its own channel, and only while it is in the config", async () => {
    const { ann, approvers } = await stage();
    approvers.ann = { other: ["ann-id"] };
    expect(await ann.types("/agentkit approvals")).toMatchObject({ status: "forbidden" });
  });

  test("a chat that gets no cards gets no details, though an approver can act from it", async () => {
    const { chat, ask } = await stage();
    const { id, verdict } = await ask();
    const ann = chat.person("ann-id", UNKNOWN_GROUP);
    for (const command of [
      "approvals",
      "grants",
      "status",
      "deny 00000000",
      `allow ${id} allow-once`,
    ]) {
      await ann.types(`/agentkit ${command}`);
    }
    await ann.types(`/approve ${id} deny`);
    await ann.types(`/approve ${id} deny`);
    await pass();
    expect(await verdict).toMatchObject({ outcome: "denied" });
    expect(chat.said(UNKNOWN_GROUP)).toHaveLength(7);
    expect(chat.said(UNKNOWN_GROUP).join()).not.toMatch(new RegExp(`${id}|exec|pending`));
  });

  test("the chat that a run came from is shown only what came from there", async () => {
    const { chat, ask, ann } = await stage();
    const origin = { channel: "chat", chat: UNKNOWN_GROUP.id };
    const [first, second, other] = [await ask({ origin }), await ask({ origin }), await ask()];
    await ann.types("/agentkit approvals", { chat: UNKNOWN_GROUP });
    await ann.types(`/approve ${first.id} deny`);
    await pass();
    expect(chat.said(UNKNOWN_GROUP)).toEqual([
      expect.stringContaining("2 approvals pending"),
      expect.stringContaining(second.id),
    ]);
    expect(chat.said(UNKNOWN_GROUP).join()).not.toContain(other.id);
  });
});

describe("what input can do", () => {
  test("forgeable input can deny and start a proof, but never allow", async () => {
    const { chat, ask, ann, gate } = await stage();
    const [tap, verify] = [await ask({ tool: "tap" }), await ask()];
    const forgeable = { forgeable: true };
    await ann.reacts(chat.cards(GROUP, tap.id)[0], "✅", forgeable);
    await ann.reacts(chat.cards(GROUP, verify.id)[0], "✅", forgeable);
    await pass();
    expect(chat.said(GROUP)[0]).toContain(`/approve ${tap.id} allow-once`);
    expect(gate.pending().map(({ attempts }) => attempts.length)).toEqual([0, 1]);
    await ann.reacts(chat.cards(GROUP, tap.id)[0], "❌", forgeable);
    expect(await tap.verdict).toMatchObject({ outcome: "denied" });
  });

  test.each([undefined, ""])("input whose id is %j can only deny", async (id) => {
    const { ask, ann, gate } = await stage();
    const [tap, verify] = [await ask({ tool: "tap" }), await ask()];
    await ann.types(`/approve ${tap.id} allow-once`, { id });
    await ann.types(`/approve ${verify.id} external allow-once`, { id });
    expect(gate.pending().map(({ attempts }) => attempts.length)).toEqual([0, 0]);
    await ann.types(`/approve ${tap.id} deny`, { id });
    await ann.types(`/approve ${verify.id} deny`, { id });
    expect(gate.pending()).toEqual([]);
  });

  test("a redelivered command is neither carried out nor answered again", async () => {
    const { chat, ask, ann, gate } = await stage();
    await ask();
    await Promise.all([1, 2].map(() => ann.types("/agentkit deny all", { id: "once" })));
    await ask();
    expect(await ann.types("/agentkit deny all", { id: "once" })).toMatchObject({
      status: "stale",
    });
    await pass();
    expect(gate.pending()).toHaveLength(1);
    expect(chat.said(GROUP)).toEqual(["Denied 1 approval."]);
  });

  test("one id in two chats is two inputs", async () => {
    const { ann } = await stage();
    await ann.types("/agentkit status", { id: "7" });
    expect(await ann.types("/agentkit status", { id: "7", chat: ANN })).toMatchObject({
      status: "done",
    });
  });

  test("when the gate cannot store a command the person is asked to repeat it, which works", async () => {
    const { chat, ask, ann, gate } = await stage();
    const { id, verdict } = await ask({ tool: "tap" });
    vi.spyOn(gate, "allow").mockRejectedValueOnce(new Error("The disk is full."));
    const command = [`/approve ${id} allow-once`, { id: "again" }] as const;
    expect(await ann.types(...command)).toMatchObject({ status: "failed" });
    await pass();
    expect(chat.said(GROUP)).toEqual([expect.stringContaining("Please repeat it")]);
    await ann.types(...command);
    expect(await verdict).toMatchObject({ allowed: true });
  });

  test("chatter, other emoji and reactions to other messages are passed over in silence", async () => {
    const { chat, ask, ann } = await stage();
    await ask({ tool: "tap" });
    const [card] = chat.cards(GROUP);
    const receipts = [
      await ann.replies(card, "yes"),
      await ann.reacts(card, "👍"),
      await ann.reacts({ id: "someone-else's" }, "✅"),
      await ann.reacts(card, "✅", { chat: ANN }),
    ];
    await pass();
    expect(receipts).toEqual(Array.from(receipts, () => ({ status: "ignored" })));
    expect(chat.calls).toHaveLength(1);
  });
});

describe("which approval is meant", () => {
  test("a reply and a reaction mean their own card", async () => {
    const { chat, ask, ann, gate } = await stage();
    const [first, second, third] = [await ask(), await ask({ tool: "tap" }), await ask()];
    await ann.replies(chat.cards(GROUP, first.id)[0], "/approve deny use staging");
    await ann.reacts(chat.cards(GROUP, second.id)[0], "✅");
    expect((await first.verdict).reason).toContain("use staging");
    expect(await second.verdict).toMatchObject({ outcome: "allow-once" });
    expect(gate.pending().map(({ id }) => id)).toEqual([third.id]);
  });

  test.each([true, false])(
    "a reply to a long call's text means that call (files: %s)",
    async (files) => {
      const { chat, ask, ann, gate } = await stage({ capabilities: { files } });
      const long = await ask({ args: { command: `echo ${"a ".repeat(3000)}` } });
      const other = await ask();
      const part = chat.posted.find(({ chatId }) => chatId === GROUP.id);
      expect(part.message.subject).toBeUndefined();
      await ann.replies(part, "/approve deny too long");
      expect(gate.pending().map(({ id }) => id)).toEqual([other.id]);
      expect((await long.verdict).reason).toContain("too long");
    },
  );

  test("an id is understood in any case, with a prefix, and with letters for digits", async () => {
    const { askMany, ann, gate } = await stage();
    const spellings = [
      (id: string) => id.toUpperCase(),
      (id: string) => `Plugin:${id.slice(0, 4)}${id.slice(4).toUpperCase()}`,
      (id: string) => id.replaceAll("0", "O").replaceAll("1", "l"),
      (id: string) => id.replaceAll("0", "o").replaceAll("1", "I"),
    ];
    const asks = await askMany(160);
    for (const [index, { id }] of asks.entries()) {
      await ann.types(`/approve ${spellings[index % 4](id)} deny`);
    }
    expect(gate.pending()).toEqual([]);
  });

  test.each(["/approve zzzzzzzz deny", "/approve deny"])(
    "%s gets the pending list",
    async (text) => {
      const { chat, ask, ann, gate } = await stage();
      const { id } = await ask();
      await ann.types(text);
      await pass();
      expect(chat.said(GROUP)).toEqual([
        expect.stringContaining(`1 approval pending\n${id} · exec`),
      ]);
      expect(gate.pending()).toHaveLength(1);
    },
  );
});

describe("answers", () => {
  test("a late tap is told what happened", async () => {
    const { chat, ask, ann } = await stage();
    await ask({ timeoutSeconds: 30 });
    const stale = { ...chat.cards(GROUP)[0] };
    await pass(31_000);
    const receipt = await ann.taps(stale, "Verify once");
    await pass();
    expect(receipt).toMatchObject({
      status: "stale",
      toast: expect.stringContaining("Expired, did not run"),
    });
    expect(chat.said(GROUP)).toEqual([expect.stringContaining("Expired, did not run")]);
  });

  test("a generic allow gets the command that starts a proof on this channel", async () => {
    const commands = { prefix: "!", approveIsTaken: true } as const;
    const { chat, ask, ann, gate } = await stage({ capabilities: { commands } });
    const { id } = await ask();
    await ann.types(`!approve ${id} allow-once`);
    await pass();
    const offered = /Verify once: (.*)/.exec(chat.said(GROUP)[0])?.[1] ?? "";
    expect(offered).toBe(`!agentkit approve ${id} allow-once`);
    await ann.types(offered);
    expect(gate.pending()[0].attempts).toHaveLength(1);
  });

  test("a typed denial is confirmed in one message, with what still blocks the session", async () => {
    const { chat, ask, ann } = await stage();
    const [first, second] = [await ask(), await ask()];
    await ann.types(`/approve ${first.id} deny`);
    await pass();
    expect(chat.said(GROUP)).toEqual([
      expect.stringMatching(`^Denied.*${first.id}[^]*${second.id}`),
    ]);
  });

  test("grants are listed, and a button revokes one", async () => {
    const { chat, ask, ann, phone, gate } = await stage();
    const { id } = await ask();
    await ann.types(`/approve ${id} external allow-always`);
    await pass();
    await phone.approve(id);
    await ann.types("/agentkit grants");
    await pass();
    const list = chat.shown(GROUP).at(-1) ?? expect.unreachable();
    expect(list.text).toContain(`1 grant of trust\n${id} · exec · coder · 29 min left`);
    expect(await ann.taps(list, `Revoke ${id}`)).toMatchObject({
      toast: "Ended 1 grant of trust.",
    });
    expect(gate.grants()).toEqual([]);
    expect(await ann.taps(list, `Revoke ${id}`)).toMatchObject({ status: "failed" });
  });

  test("status says why a channel is down", async () => {
    const { chat, ann } = await stage();
    chat.port.health({ state: "down", problem: "The token was\nrejected." });
    await ann.types("/agentkit status");
    await pass();
    expect(chat.said(GROUP)[0]).toMatch(/chat: not connected · The token was.+rejected\.$/);
  });

  test("status counts what is pending and names each channel", async () => {
    const { chat, ask, ann } = await stage();
    await ask();
    await ann.types("/agentkit status");
    await pass();
    expect(chat.said(GROUP)[0]).toContain(
      "1 approval pending\nNothing is trusted.\nchat: connected",
    );
  });
});
