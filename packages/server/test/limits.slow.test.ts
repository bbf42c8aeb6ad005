import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { askAll, many, MEBIBYTE, smallGate } from "./limits.ts";

test("an ask too large, too deep or too patient is refused by the limit's name", async () => {
  const { rig, gate } = await smallGate();
  const refusalOf = async (call) => (await askAll(gate, [call])).refusals[0];
  const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);
  const ofSize = (bytes) => {
    const empty = { practice: true, args: { text: "" }, tool: "write" };
    return { args: { text: "".padEnd(bytes - JSON.stringify(empty).length, "word ") } };
  };
  const atTheLimits = [ofSize(MEBIBYTE), { args: nested(63) }, { timeoutSeconds: 86_400 }];
  expect((await askAll(gate, atTheLimits)).refusals).toEqual([]);
  expect(await refusalOf(ofSize(MEBIBYTE + 1))).toContain("limits.ask_bytes");
  expect(await refusalOf({ args: nested(64) })).toContain("limits.ask_depth");
  expect(await refusalOf({ timeoutSeconds: 86_401 })).toContain("limits.wait_seconds");

  // None of these bodies is ever finished, so the refusal cannot have waited for the end.
  for (const [headers, start] of [
    [{ "content-length": 2 ** 40 }, "{"],
    [{ "transfer-encoding": "chunked" }, " ".repeat(MEBIBYTE + 1)],
  ]) {
    const { outgoing, response } = gate.open("POST", "/v1/asks", rig.tokens.host, headers);
    outgoing.write(start);
    expect(await text(await response)).toContain("limits.ask_bytes");
  }
});

test("a session holds 50 approvals and a host 1,000, while another host is still served", async () => {
  const { rig, gate } = await smallGate();
  await gate.watchCards();
  const session = await askAll(
    gate,
    many(51, (n) => ({ session: "one", args: { n } })),
  );
  expect(session.refusals).toEqual([expect.stringContaining("limits.pending_per_session")]);
  const host = await askAll(
    gate,
    many(951, () => ({})),
  );
  expect(host.refusals).toEqual([expect.stringContaining("limits.pending_per_host")]);
  expect(await gate.ask({ tool: "write" }, await rig.token("host", "other")).id).toBeDefined();

  await gate.say(`/approve ${session.pending[0]} deny`);
  expect((await askAll(gate, [{ session: "one" }])).refusals).toEqual([]);
});

test("an approval takes 20 attempts, and after that only a Deny", async () => {
  const { gate } = await smallGate();
  const { id, verdict } = gate.ask({ tool: "exec" });
  const retry = async () => gate.say(`/approve ${await id} external allow-once`);
  for (let attempt = 1; attempt <= 20; attempt++) {
    expect((await retry()).some(({ link }) => link)).toBe(true);
  }
  expect(await retry()).toEqual([{ text: expect.stringContaining("limits.attempts") }]);
  await gate.say(`/approve ${await id} deny`);
  expect(await verdict).toMatchObject({ outcome: "denied" });
});
