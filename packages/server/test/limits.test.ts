import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { rigOn } from "../../../test/crash/rig.ts";

const MEBIBYTE = 1024 * 1024;
const many = (length, make) => Array.from({ length }, (_, n) => make(n));
/** Just under the limit once it is an ask. Its card spells out the gap, and so needs a copy of it. */
const largest = (n) => ({
  text: `${n}${" ".repeat(40)}`.padEnd(MEBIBYTE - 200, "a line of text "),
});

async function smallGate() {
  const rig = await rigOn();
  return { rig, gate: await rig.serve({ nodeArgs: ["--max-old-space-size=256"] }) };
}

/** Makes all the asks at once. Resolves with the ids of those that wait, and the others' reasons. */
async function askAll(gate, calls) {
  const asks = calls.map((call) => gate.ask({ tool: "write", ...call }));
  const ids = await Promise.all(asks.map(({ id }) => id));
  const answers = await Promise.all(asks.filter((_, n) => !ids[n]).map(({ verdict }) => verdict));
  const refusals = answers.map((answer) => answer?.reason ?? answer?.error.message);
  return { pending: ids.filter(Boolean), refusals };
}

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

test(
  "a host holds 64 MiB, and all of it can be listed and denied",
  { timeout: 300_000 },
  async () => {
    const { gate } = await smallGate();
    const cards = await gate.watchCards();
    const { pending } = await askAll(
      gate,
      many(64, (n) => ({ args: largest(n) })),
    );
    expect(pending).toHaveLength(64);
    const { refusals } = await askAll(gate, [{ args: largest(64) }]);
    expect(refusals).toEqual([expect.stringContaining("limits.pending_bytes_per_host")]);

    await expect.poll(() => cards.size, { timeout: 100_000 }).toBe(64);
    expect(await gate.get("/v1/approvals")).toHaveLength(64);
    expect(await gate.history()).toHaveLength(65);
    await gate.say("/agentkit deny all");
    expect(await gate.get("/v1/approvals")).toEqual([]);
  },
);

test.for([
  ["countless tiny values", 16, { list: many(340_000, () => ({})) }],
  ["unseen characters", 16, { text: "a\x7f".repeat(500_000) }],
  ["wide text", 40, { text: `李${largest(0).text}` }],
])(
  "asks made of %s count for the memory that they take",
  { timeout: 300_000 },
  async ([, count, args]) => {
    const { gate } = await smallGate();
    const cards = await gate.watchCards();
    const { pending, refusals } = await askAll(
      gate,
      many(count, () => ({ args })),
    );
    expect(new Set(refusals)).toEqual(new Set([expect.stringContaining("limits.pending_bytes")]));
    await expect.poll(() => cards.size, { timeout: 100_000 }).toBe(pending.length);
    expect(await gate.history()).toHaveLength(count);
    expect(await gate.health()).toBe("active");
  },
);
