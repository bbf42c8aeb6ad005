import { digestOf } from "@countersign/call";
import { expect, test } from "vitest";
import { compileRules } from "../src/index.ts";
import { MINUTE, pass, PROOF, rig } from "./rig.ts";

const TEXT = "*** Begin Patch\n*** Add File: a\n+hi\n*** End Patch";
const SHELL = {
  tool: "Bash",
  args: { command: `cd sub && apply_patch <<'EOF'\n${TEXT}\nEOF`, cwd: "/work" },
  run: "r",
};
const PATCH = { tool: "apply_patch", args: { command: TEXT, cwd: "/work/sub" }, run: "r" };
const TAP = { action: "tap" };

/** Allows the shell command on its card, having announced `inner` as its second report. */
async function allowFirst({ first = TAP, second = TAP, outer = SHELL, inner = PATCH } = {}) {
  const rigged = await rig({ rules: compileRules([{ tool: [outer.tool], ...first }, second]) });
  const { gate, ask, begin, wallet } = rigged;
  const { id } = await ask({ ...outer, echo: { id: "call", digest: digestOf(inner) } });
  if (first.action === "tap") await gate.allow({ id, approver: "ann", decision: "allow-once" });
  else if (first.action !== "skip") {
    await (first.action === "delegate" ? wallet.latest(id) : await begin(id)).proved(PROOF);
  }
  const echo = async (more = {}) => (await ask({ ...inner, echoOf: "call", ...more })).outcome;
  return { ...rigged, echo };
}

test("a call that its host reports twice takes one yes, once", async () => {
  const { echo } = await allowFirst();
  await pass(MINUTE - 1);
  expect([await echo(), await echo()]).toEqual(["skipped", "pending"]);
});

test("a second report says so too, where the proof could have been anyone's", async () => {
  const { ask, begin } = await rig();
  const { id } = await ask({ ...SHELL, echo: { id: "call", digest: digestOf(PATCH) } });
  await (await begin(id)).proved({ kind: "any-human", spends: [] });
  expect((await ask({ ...PATCH, echoOf: "call" })).verdict).toMatchObject({
    outcome: "skipped",
    reason: expect.stringContaining("ann has not enrolled"),
  });
});

test.for([
  { echoOf: "other" },
  { echoOf: undefined },
  { host: "ci" },
  { agent: "other" },
  { session: "other" },
  { run: "other" },
  { requester: "other" },
  { args: { ...PATCH.args, cwd: "/etc" } },
])("a second report with %j gets its own card", async (difference) => {
  expect(await (await allowFirst()).echo(difference)).toBe("pending");
});

test.for([
  { ...PATCH, args: { ...PATCH.args, command: TEXT.replace("hi", "evil") } },
  { ...PATCH, args: { ...PATCH.args, command: "+hi" } },
  { ...PATCH, args: { ...PATCH.args, force: true } },
  { ...PATCH, args: { ...PATCH.args, command: [TEXT] } },
  { ...PATCH, args: { ...PATCH.args, cwd: "/etc" } },
  { ...PATCH, args: { ...PATCH.args, cwd: "/work" } },
  { ...PATCH, args: { command: TEXT } },
  { ...PATCH, tool: "shutdown", args: {} },
  { ...PATCH, tool: "EOF" },
])("a host cannot announce %j, which is not the patch on the card", async (inner) => {
  expect(await (await allowFirst({ inner })).echo()).toBe("pending");
});

test("a yes to a command that only mentions another call does not release that call", async () => {
  const outer = { ...SHELL, args: { command: "grep -c exec reboot.log", cwd: "/work" } };
  const inner = { ...PATCH, tool: "exec", args: { command: "reboot", cwd: "/work" } };
  expect(await (await allowFirst({ outer, inner })).echo()).toBe("pending");
});

test.for([
  { tool: "write_note" },
  { args: { words: ["apply_patch", TEXT], cwd: "/work/sub" } },
  { args: { ...SHELL.args, command: `# ${SHELL.args.command}` } },
  { args: { ...SHELL.args, workdir: "/tmp" } },
])("a first report with %j applies no patch, and has no echo", async (difference) => {
  expect(await (await allowFirst({ outer: { ...SHELL, ...difference } })).echo()).toBe("pending");
});

test("a patch that was denied in the session does not pass as an echo", async () => {
  const { gate, ask, echo } = await allowFirst();
  await gate.deny({ id: (await ask({ ...PATCH, run: "earlier" })).id, approver: "ann" });
  expect(await echo()).toBe("pending");
});

test.for([
  ["deny", "denied", /rules deny this call \(rule 2\). Do not repeat it/],
  ["skip", "skipped", /No approval is needed \(rule 2\)/],
  ["tap", "skipped", /The same call was allowed by ann/],
] as const)("under a rule that says %s, the echo is %s", async ([action, outcome, reason]) => {
  const { ask } = await allowFirst({ second: { action } });
  expect((await ask({ ...PATCH, echoOf: "call" })).verdict).toMatchObject({
    outcome,
    reason: expect.stringMatching(reason),
  });
});

test("a later yes leaves an earlier one to be echoed", async () => {
  const { gate, ask, echo } = await allowFirst();
  const { id } = await ask({ ...SHELL, echo: { id: "later", digest: digestOf(PATCH) } });
  await gate.allow({ id, approver: "ann", decision: "allow-once" });
  expect([await echo(), await echo({ echoOf: "later" })]).toEqual(["skipped", "skipped"]);
});

test("a host cannot run a call twice by announcing it as its own echo", async () => {
  const { gate, ask } = await rig();
  const call = { tool: "tap", args: { command: "tap tap" } };
  const { id } = await ask({ ...call, echo: { id: "call", digest: digestOf(call) } });
  await gate.allow({ id, approver: "ann", decision: "allow-once" });
  expect((await ask({ ...call, echoOf: "call" })).outcome).toBe("pending");
});

test("the yes must be one that the second call's own rule takes", async () => {
  const passed: string[] = [];
  for (const first of ["skip", "tap", "verify", "verify-once", "delegate"]) {
    for (const second of ["tap", "verify", "verify-once", "delegate", "deny"]) {
      const { echo } = await allowFirst({ first: { action: first }, second: { action: second } });
      if ((await echo()) === "skipped") passed.push(`${first} for ${second}`);
    }
  }
  expect(passed).toEqual([
    "tap for tap",
    "verify for tap",
    "verify for verify",
    "verify for verify-once",
    "verify-once for tap",
    "verify-once for verify",
    "verify-once for verify-once",
    "delegate for delegate",
  ]);
});

test.for([
  [undefined, ["bob"], "pending"],
  [["ann", "bob"], ["bob"], "pending"],
  [["ann"], ["ann", "bob"], "skipped"],
] as const)(
  "a card for %j, before a rule for %j, leaves the echo %s",
  async ([one, two, outcome]) => {
    const rules = { first: { ...TAP, approvers: one }, second: { ...TAP, approvers: two } };
    expect(await (await allowFirst(rules)).echo()).toBe(outcome);
  },
);

test.for([
  ["a minute", () => pass(MINUTE), "pending"],
  ["its session", (gate) => gate.endSession("laptop", "s"), "pending"],
  ["its run", (gate) => gate.endRun("laptop", "r"), "refused"],
  ["revoke all", (gate) => gate.revoke({ id: undefined, approver: "bob" }), "pending"],
  ["its approver", (gate) => gate.reconfigure({ ...gate.policy, approvers: ["bob"] }), "pending"],
  ["no other session", (gate) => gate.endSession("laptop", "other"), "skipped"],
  ["no other host's session", (gate) => gate.endSession("ci", "s"), "skipped"],
] as const)("the yes ends with %s", async ([, end, outcome]) => {
  const { gate, echo } = await allowFirst();
  await end(gate);
  expect(await echo()).toBe(outcome);
});

test("neither a Deny nor another card's trust leaves a yes to echo", async () => {
  const { gate, ask, trust } = await rig();
  const announce = (id: string, padding = "") => {
    const args = { ...SHELL.args, command: SHELL.args.command + padding };
    return ask({ ...SHELL, args, echo: { id, digest: digestOf(PATCH) } });
  };
  const [denied, released] = [await announce("denied", "\n"), await announce("released")];
  await gate.deny({ id: denied.id, approver: "ann" });
  await trust({ ...SHELL, run: "other" });
  expect(released.outcome).toBe("granted");
  for (const echoOf of ["denied", "released"]) {
    expect((await ask({ ...PATCH, echoOf })).outcome).toBe("pending");
  }
});
