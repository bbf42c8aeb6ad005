import { describe, expect, test } from "vitest";
import { ANN, GROUP, pass, stage } from "./stage.ts";

/** A card that the platform took, though the gate heard only of a failure and then died. */
async function strayCard() {
  const staged = await stage();
  staged.chat.trouble = ({ method }) => (method === "send" ? "reply-lost" : undefined);
  const { id } = await staged.ask();
  staged.chat.trouble = () => undefined;
  const next = await staged.crash();
  const [card] = next.chat.cards(GROUP, id);
  expect(card.message.buttons).not.toEqual([]);
  return { ...next, card };
}

describe("a card whose send was never confirmed", () => {
  test.for(["Verify once", "Deny"])(
    "is closed by a tap on %s, and then forgotten",
    async (label) => {
      const { ann, card, stored } = await strayCard();
      expect(await ann.taps(card, label)).toMatchObject({ status: "stale" });
      await pass();
      expect(card.message).toMatchObject({
        buttons: [],
        subject: { card: { state: "cancelled" } },
      });
      expect(await stored()).toEqual([]);
    },
  );

  test("is left alone after a stranger's tap, a forgeable one, or one from another chat", async () => {
    const { chat, ann, eve, card } = await strayCard();
    await eve.taps(card, "Verify once");
    await ann.taps(card, "Verify once", { forgeable: true });
    await ann.taps(card, "Verify once", { chat: ANN });
    await pass();
    expect(chat.calls.filter(({ method }) => method === "edit")).toEqual([]);
  });

  test("follows its approval beside the chat's own card, across a restart too", async () => {
    const { chat, ask, ann, crash } = await stage();
    const { id } = await ask();
    await chat.send(GROUP.id, chat.cards(GROUP, id)[0].message, { key: "posted twice" });
    const states = () => chat.cards(GROUP, id).map(({ message }) => message.subject.card.state);
    await ann.taps(chat.cards(GROUP, id)[1], "Verify once");
    await pass(3000);
    await ann.taps(chat.cards(GROUP, id)[1], "Verify once");
    await pass();
    expect(states()).toEqual(["proving", "proving"]);
    await crash();
    expect(states()).toEqual(["cancelled", "cancelled"]);
  });
});

describe("delivered again after a restart", () => {
  test("deny all spares what was asked since", async () => {
    const { ask, ann, crash } = await stage();
    const { verdict } = await ask();
    await ann.types("/agentkit deny all", { id: "sweep" });
    expect(await verdict).toMatchObject({ outcome: "denied" });

    const next = await crash();
    await next.ask();
    expect(await ann.types("/agentkit deny all", { id: "sweep" })).toEqual({ status: "stale" });
    expect(next.gate.pending()).toHaveLength(1);
    await ann.types("/agentkit deny all", { id: "another" });
    expect(next.gate.pending()).toEqual([]);
  });

  test("revoke all spares the trust that was given since", async () => {
    const { ask, ann, phone, crash } = await stage();
    await ann.types("/agentkit revoke all", { id: "sweep" });
    const { id } = await ask();
    await ann.types(`/approve ${id} external allow-always`);
    await pass();
    await phone.approve(id);

    const { gate } = await crash();
    await ann.types("/agentkit revoke all", { id: "sweep" });
    expect(gate.grants()).toHaveLength(1);
  });

  test("only the latest 200 sweeps are remembered", async () => {
    const { ann, crash } = await stage();
    const sweep = async (n) => (await ann.types("/agentkit deny all", { id: `sweep-${n}` })).status;
    for (let n = 0; n <= 200; n++) await sweep(n);
    await crash();
    expect([await sweep(200), await sweep(1), await sweep(0)]).toEqual(["stale", "stale", "done"]);
  });
});
