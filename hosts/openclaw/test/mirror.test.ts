import { expect, test } from "vitest";
import { startMirror } from "../src/mirror.ts";
import { realGate } from "./rig.ts";

const approval = (id, request) => ({ id, request, expiresAtMs: Date.now() + 100_000 });
const EXEC = { command: "rm -r build", cwd: "/srv", runId: "r", toolCallId: "c", sessionKey: "s" };

/** The mirror between a real gate and a stand-in for OpenClaw's approval methods. */
async function mirrored({ config = {}, allowedByPerson = () => undefined } = {}) {
  const rig = await realGate(config);
  const lists = { "exec.approval.list": [], "plugin.approval.list": [] };
  const answers = [];
  const warnings = [];
  let listener;
  const mirror = startMirror({
    gate: rig.gate,
    native: {
      listen: (given) => (listener = given),
      request: async (method, params) => lists[method] ?? answers.push([method, params]),
    },
    originOf: () => undefined,
    allowedByPerson,
    warn: (text) => warnings.push(text),
  });
  return { ...rig, mirror, listener, lists, answers, warnings };
}

test.for(["allow-once", "deny"])("an answer of %s on our card goes back", async (decision) => {
  const { listener, pending, answer, answers } = await mirrored();
  listener.event("exec.approval.requested", approval("1", EXEC));
  const [{ tool, args }] = await pending();
  expect([tool, args]).toEqual(["openclaw:exec", { command: "rm -r build", cwd: "/srv" }]);
  await answer(decision);
  await expect.poll(() => answers).toEqual([["exec.approval.resolve", { id: "1", decision }]]);
});

test("OpenClaw's lasting allow is not on offer", async () => {
  const { listener, pending, answer, answers } = await mirrored();
  const allowedDecisions = ["allow-once", "allow-always", "deny"];
  listener.event("exec.approval.requested", approval("1", { ...EXEC, allowedDecisions }));
  await answer("allow-always");
  expect([(await pending()).length, answers]).toEqual([1, []]);
});

test("our own dialog is not mirrored, nor an approval that takes no allow", async () => {
  const { listener, pending } = await mirrored();
  for (const [id, request] of Object.entries({
    ours: { pluginId: "agentkit" },
    "deny-only": { pluginId: "other", allowedDecisions: ["deny"] },
    usual: { pluginId: "other" },
  })) {
    listener.event("plugin.approval.requested", approval(id, { ...request, title: id }));
  }
  expect(await pending()).toMatchObject([{ args: { title: "usual" } }]);
});

test("an answer given in OpenClaw closes our card, and nothing goes back", async () => {
  const { listener, pending, answers } = await mirrored();
  listener.event("exec.approval.requested", approval("1", EXEC));
  await pending();
  listener.event("exec.approval.resolved", { id: "1", decision: "deny" });
  expect([await pending(0), answers]).toEqual([[], []]);
});

test("after a lost connection, the cards are those that OpenClaw still has", async () => {
  const { listener, lists, pending } = await mirrored();
  const [ended, kept, missed] = ["ended", "kept", "missed"].map((command) =>
    approval(command, { command }),
  );
  for (const each of [ended, kept]) listener.event("exec.approval.requested", each);
  await pending(2);
  lists["exec.approval.list"] = [kept, missed];
  listener.connected(true);
  await expect
    .poll(async () => (await pending(2)).map(({ args }) => args.command))
    .toEqual(["kept", "missed"]);
});

test("a skip rule allows nothing in OpenClaw's name", async () => {
  const config = { rules: [{ tool: "openclaw:exec", then: "skip" }] };
  const { listener, answer, answers } = await mirrored({ config });
  listener.event("exec.approval.requested", approval("skipped", EXEC));
  listener.event("plugin.approval.requested", approval("asked", { title: "t" }));
  await answer("deny");
  await expect.poll(() => answers.map(([, { id }]) => id)).toEqual(["asked"]);
});

test("a command that a person just allowed is not asked twice, but a changed one is", async () => {
  const allowedByPerson = () => ({ command: EXEC.command });
  const { listener, pending, answers } = await mirrored({ allowedByPerson });
  listener.event("exec.approval.requested", approval("same", EXEC));
  listener.event("exec.approval.requested", approval("changed", { ...EXEC, command: "rm -r /" }));
  expect(await pending()).toMatchObject([{ args: { command: "rm -r /" } }]);
  expect(answers).toEqual([["exec.approval.resolve", { id: "same", decision: "allow-once" }]]);
});
