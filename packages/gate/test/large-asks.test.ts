import { digestOf } from "@countersign/call";
import { expect, test } from "vitest";
import { compileRules, DEFAULT_LIMITS, Gate, openSqlite, Store } from "../src/index.ts";

// On the real clock, since a worker thread does not follow a fake one.

const SECRET = "s3cr3t-Value-91x";
const LONG = `export DB_PASSWORD=${SECRET}\n${"echo word\n".repeat(900)}git push`;
const loop = (name, body) => `for ${name} in ${"a b c d e f g h ".repeat(4)}; do ${body}; done`;
const NESTED_LOOPS = loop("x", loop("y", loop("z", "rm $x/$y/$z")));
const RULES = [
  { tool: ["read"], action: "skip" },
  { args: { command: "forbidden" }, action: "deny" },
];

const policyOf = (rules, otherwise = "tap") => ({
  rules: compileRules(rules, otherwise),
  approvers: ["ann"],
  timeoutSeconds: 600,
  trustMinutes: 30,
  projectTrustDays: 30,
  limits: DEFAULT_LIMITS,
});

async function open({ onTestFinished }, rules = RULES) {
  const store = await Store.open(openSqlite(":memory:"));
  const gate = await Gate.open({
    ledger: await store.takeOver({ practice: false }),
    policy: policyOf(rules),
    verifiers: {},
    practice: false,
    log: { debug() {}, info() {}, warn() {}, error() {} },
  });
  onTestFinished(() => gate.close().then(() => store.close()));
  /** What has happened, in order. */
  const order = [];
  function ask(host, args, fields = {}) {
    const { promise: id, resolve } = Promise.withResolvers();
    const onPending = (pending) => (order.push(`${host} waits`), resolve(pending.id));
    const verdict = gate.ask(host, { tool: "exec", args, ...fields }, { onPending });
    verdict.then(({ outcome }) => order.push(`${host} ${outcome}`)).catch(() => {});
    return { id, verdict };
  }
  return { gate, store, ask, order };
}

test.for([
  ["a long ask", { command: LONG }],
  ["a list of many strings", { command: Array.from({ length: 5000 }, String) }],
  ["a short ask that expands", { command: NESTED_LOOPS }],
])("a Deny and another host's ask do not wait for %s", async ([, args], context) => {
  const { gate, ask, order } = await open(context);
  const id = await ask("quiet", { command: "make" }).id;

  const loud = ask("loud", args);
  await ask("other", {}, { tool: "read" }).verdict;
  await gate.deny({ id, approver: "ann" });
  await loud.id;
  expect(order).toEqual(["quiet waits", "other skipped", "quiet denied", "loud waits"]);
});

test("a host's asks keep their order, and hosts take turns", async (context) => {
  const { ask, order } = await open(context);
  const read = (host) => ask(host, {}, { tool: "read" }).verdict;
  await Promise.all([ask("a", { command: LONG }).id, read("a")]);
  expect(order.splice(0)).toEqual(["a waits", "a skipped"]);

  await Promise.all([...Array.from({ length: 50 }, () => read("a")), read("b")]);
  expect(order.indexOf("b skipped")).toBe(1);
});

test("a long ask gets the card, the verdict and the history that a rules function gives it here", async (context) => {
  const results = [];
  for (const rules of [[], () => "tap"]) {
    const { gate, store, ask } = await open(context, rules);
    const asked = ask("h", { command: LONG, ["__proto__"]: [1] }, { reason: `Uses ${SECRET}.` });
    const id = await asked.id;
    const { call, summary, callKey } = gate.findPending(id);
    await gate.deny({ id, approver: "ann", reason: `Not with ${SECRET}.` });
    const [{ args, agentReason, denyReason }] = await store.history();
    const verdict = await asked.verdict;
    results.push({ call, summary, callKey, args, agentReason, denyReason, digest: verdict.digest });
  }
  expect(results[0]).toEqual(results[1]);
  expect(results[0].digest).toBe(
    digestOf({ tool: "exec", args: { command: LONG, ["__proto__"]: [1] } }),
  );
  expect(results[0].args.command).toMatch(/git push$/);
  expect(JSON.stringify(results[0])).not.toContain(SECRET);
});

test("a rule finds one word in a long list, and a long ask's fault keeps its code", async (context) => {
  const { ask } = await open(context);
  const command = [...Array.from({ length: 5000 }, String), [[["forbidden"]]]];
  expect(await ask("h", { command }).verdict).toMatchObject({ outcome: "denied" });
  await expect(ask("h", { command }, { decision: "deny" }).verdict).rejects.toMatchObject({
    name: "CountersignError",
    code: "BAD_ASK",
    message: expect.stringContaining('Did you mean "decisions"?'),
  });
});

test("an ask that is still being read meets the rules of a reload, and the end of its session", async (context) => {
  const { gate, ask } = await open(context);
  const skipped = ask("h", { text: LONG }, { tool: "read" });
  await gate.reconfigure(policyOf([], "deny"));
  expect(await skipped.verdict).toMatchObject({ outcome: "denied" });

  await gate.reconfigure(policyOf([]));
  const ended = ask("h", { command: LONG }, { session: "s" });
  await gate.endSession("h", "s");
  expect(await ended.verdict).toMatchObject({ outcome: "cancelled" });
});

test("a reload judges a long call that waits, even under a lower limit", async (context) => {
  const { gate, ask } = await open(context);
  const { id, verdict } = ask("h", { command: LONG });
  await id;
  await gate.reconfigure({ ...policyOf([]), limits: { ...DEFAULT_LIMITS, askBytes: 1024 } });
  expect(gate.pending()).toHaveLength(1);
  await gate.reconfigure(policyOf([{ command: ["git push"], action: "deny" }]));
  expect(await verdict).toMatchObject({ outcome: "cancelled" });
});

test("a gate that stops reads no more of a host's line of long asks", async (context) => {
  const { gate, ask } = await open(context);
  const line = [LONG, LONG, "ls"].map((command) => ask("h", { command }).verdict);
  const settled = Promise.allSettled(line);
  await gate.close();
  expect(await settled).toMatchObject([
    { value: { cause: "gate-away" } },
    { reason: { code: "GATE_CLOSED" } },
    { value: { cause: "gate-away" } },
  ]);
});

test("other input is read while a reload judges many waiting calls", async (context) => {
  const { gate, ask } = await open(context);
  await Promise.all([1, 2, 3].map((n) => ask("h", { command: `make ${n}` }).id));
  const order = [];
  const slowly = () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
    if (order.push("judged") === 1) setImmediate(() => order.push("input"));
    return "tap";
  };
  await gate.reconfigure(policyOf(slowly));
  expect(order).toEqual(["judged", "input", "judged", "judged"]);
});

test("no trust is offered for values of trust_per that are too long to keep", async (context) => {
  const { gate, ask } = await open(context, [{ action: "tap", trust: "tool", trustPer: ["to"] }]);
  const decisionsFor = async (to) =>
    gate.findPending(await ask("h", { to }, { tool: "mail", session: "s" }).id).terms.decisions;
  expect(await decisionsFor("x".repeat(16_000))).toContain("allow-always");
  expect(await decisionsFor("x".repeat(17_000))).toEqual(["allow-once"]);
});
