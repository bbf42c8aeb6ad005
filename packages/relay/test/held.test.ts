import { describe, expect, test } from "vitest";
import { ANN, GROUP, pass, stage } from "./stage.ts";

const PARKED = {
  tool: "tap",
  args: { command: "ship" },
  park: { id: "p", afterSeconds: 1 },
} as const;

/** A parked call, with a card in two chats, to which Ann has just said yes. */
async function heldYes(options = {}) {
  const staged = await stage({ chats: [GROUP, ANN], ...options });
  const { chat, ask, ann, gate } = staged;
  const { id } = await ask(PARKED);
  const unanswered = { ...chat.cards(GROUP)[0] };
  await pass(1000);
  await ann.types(`/approve ${id} allow-once`);
  await pass();
  const repeat = async () => {
    const verdict = await gate.ask("laptop", { agent: "coder", session: "s", ...PARKED });
    await pass();
    return verdict;
  };
  const expectOnEveryCopy = (words) => {
    const latest = [GROUP, ANN].map((each) => chat.cards(each, id).at(-1)?.text);
    expect(latest).toEqual([expect.stringMatching(words), expect.stringMatching(words)]);
  };
  return { ...staged, id, unanswered, repeat, expectOnEveryCopy };
}

describe.each([true, false])("the cards of a held yes (edits: %s)", (edits) => {
  const held = () => heldYes({ capabilities: { edits } });

  test("say that it waits for the agent, and then that the call was released", async () => {
    const { id, repeat, expectOnEveryCopy, stored } = await held();
    expectOnEveryCopy(`^Allowed, waiting for the agent[^]*Deny: /approve ${id} deny$`);
    expect(await repeat()).toMatchObject({ allowed: true });
    expectOnEveryCopy(/^Allowed and released[^]*Allowed once by ann/);
    expect(await stored()).toEqual([]);
  });

  test("say so when the agent never repeats the call", async () => {
    const { expectOnEveryCopy, stored } = await held();
    await pass(130_000);
    expectOnEveryCopy(
      /did not run[^]*Allowed by ann, but never released.\nThe agent did not repeat/,
    );
    expect(await stored()).toEqual([]);
  });

  test("are closed by the next gate after a crash", async () => {
    const { crash, expectOnEveryCopy } = await held();
    const { stored } = await crash();
    expectOnEveryCopy(/did not run[^]*Allowed by ann, but never released.\nA restart/);
    expect(await stored()).toEqual([]);
  });
});

test("a held yes is worded in Chinese too", async () => {
  const { expectOnEveryCopy } = await heldYes({ locale: "zh-CN" });
  expectOnEveryCopy(/^已允许，等待智能体/);
});

test("a late tap is told that the yes waits, and later that it was spent", async () => {
  const { bob, unanswered, repeat } = await heldYes();
  const tap = async () => (await bob.taps(unanswered, "Allow once")).toast;
  expect(await tap()).toMatch(/^Already answered: Allowed, waiting for the agent/);
  await repeat();
  expect(await tap()).toMatch(/^Already ended: Allowed and released/);
});

test.each([
  ["/approve ID deny", /^Denied, did not run/, /Denied by bob/],
  ["/agentkit deny all", /^Denied 1 approval\.$/, /Denied by bob/],
  ["/agentkit revoke ID", /^Took back the yes to 1 call/, /never released.\n.*revoked/],
  ["/agentkit revoke all", /^Took back the yes to 1 call/, /never released.\n.*revoked/],
])("%s takes a held yes back", async (command, answer, card) => {
  const { id, bob, gate, expectOnEveryCopy } = await heldYes();
  expect((await bob.types(command.replace("ID", id))).toast).toMatch(answer);
  await pass();
  expect(gate.held()).toEqual([]);
  expectOnEveryCopy(card);
});

test("deny all counts the identical calls that one Deny ends together", async () => {
  const { askMany, ann } = await stage();
  await askMany(3, { args: { command: "same" } });
  expect(await ann.types("/agentkit deny all")).toMatchObject({ toast: "Denied 3 approvals." });
});
