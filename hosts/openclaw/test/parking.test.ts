import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Calls, waitMsFor } from "../src/calls.ts";
import { realGate } from "./rig.ts";

const SESSION = "agent:main:main";
const withHooks = (hooks) => ({ plugins: { entries: { agentkit: { hooks } } } });
const PARKED = { block: true, blockReason: expect.stringContaining("Repeat the identical call") };

describe("a call waits", () => {
  test("less than the six minutes after which OpenClaw's watchdog aborts its run", () => {
    expect(waitMsFor({})).toBe(300_000);
    expect(waitMsFor(withHooks({ timeoutMs: 600_000 }))).toBe(300_000);
  });

  test("less than the nine seconds that Codex gives", () => {
    expect(waitMsFor({}, { underCodex: true })).toBe(4000);
  });

  test("that briefly only in a run that Codex has announced", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const calls = new Calls({
      gate: { ask: () => new Promise(() => {}) },
      openclaw: () => ({}),
      originOf: () => undefined,
    });
    // As @openclaw/codex 2026.9.5 begins a run.
    calls.follow({
      runId: "codex",
      stream: "codex_app_server.lifecycle",
      data: { phase: "startup" },
    });
    const answered = [];
    for (const runId of ["codex", "own"]) {
      calls.follow({ runId, stream: "lifecycle", data: { phase: "start" } });
      void calls
        .decide({ toolName: "exec", params: {}, runId }, {})
        .then((decision) => answered.push([runId, decision]));
    }
    await vi.advanceTimersByTimeAsync(4000);
    expect(answered).toEqual([["codex", PARKED]]);
  });

  test("less than the operator's own limit for the hook", () => {
    expect(waitMsFor(withHooks({ timeoutMs: 60_000 }))).toBe(55_000);
    expect(waitMsFor(withHooks({ timeoutMs: 60_000, timeouts: { before_tool_call: 2000 } }))).toBe(
      1000,
    );
  });
});

/** One call has waited as long as it could, and its run has ended normally. */
async function parked() {
  const rig = await realGate();
  const endedSessions = new Set<string>();
  const calls = new Calls({
    gate: rig.gate,
    openclaw: () => withHooks({ timeoutMs: 100 }),
    meansStop: (text) => ["/stop", "停止"].includes(text.toLowerCase()),
    originOf: () => undefined,
    endedSessions,
  });
  const call = ({ command = "deploy", sessionKey = SESSION, senderId = "42", runId = "later" }) =>
    calls.decide(
      { toolName: "exec", params: { command }, runId },
      { sessionKey, requester: { channel: "telegram", senderId } },
    );
  const endRun = (runId, aborted) =>
    calls.follow({
      runId,
      stream: "lifecycle",
      sessionKey: SESSION,
      data: { phase: "end", aborted },
    });
  expect(await call({ runId: "first" })).toEqual(PARKED);
  endRun("first", false);
  await rig.pending();
  const endSession = () => (endedSessions.add(SESSION), calls.sessionEnded(SESSION));
  return { ...rig, calls, call, endRun, endSession };
}

describe("a parked call", () => {
  test("keeps its one card however often it is repeated", async () => {
    const { call, pending } = await parked();
    expect([await call({}), await call({})]).toEqual([PARKED, PARKED]);
    expect(await pending()).toHaveLength(1);
  });

  test.for([
    ["call", { command: "deploy" }],
    ["", undefined],
  ])(
    "with the id %j answers at most one approval of OpenClaw's own",
    async ([toolCallId, args]) => {
      const { calls, answer } = await parked();
      await answer("allow-once");
      calls.follow({ runId: "later", stream: "lifecycle", data: { phase: "start" } });
      const event = { toolName: "exec", params: { command: "deploy" }, runId: "later", toolCallId };
      const context = { sessionKey: SESSION, requester: { channel: "telegram", senderId: "42" } };
      expect(await calls.decide(event, context)).toEqual({ params: event.params });
      expect(calls.allowedByPerson("later", toolCallId)).toEqual(args);
      expect(calls.allowedByPerson("later", toolCallId)).toBeUndefined();
    },
  );

  test("runs on one identical repeat, even in a later run", async () => {
    const { call, answer } = await parked();
    await answer("allow-once");
    expect(await call({})).toEqual({ params: { command: "deploy" } });
    expect(await call({})).toEqual(PARKED);
  });

  test("lends its yes to no other command, session or sender", async () => {
    const { call, answer } = await parked();
    await answer("allow-once");
    for (const other of [{ command: "deploy " }, { sessionKey: "other" }, { senderId: "43" }]) {
      expect(await call(other)).toEqual(PARKED);
    }
  });

  test("tells its repeat why it was denied", async () => {
    const { call, answer } = await parked();
    await answer("deny not on a Friday");
    expect(await call({})).toEqual({
      block: true,
      blockReason: expect.stringContaining("not on a Friday"),
    });
  });

  test("outlasts other talk, and a Stop in another session", async () => {
    const { calls, call, answer } = await parked();
    await answer("allow-once");
    calls.heard("go on", { sessionKey: SESSION });
    calls.heard("/stop", { sessionKey: "other" });
    expect(await call({})).toEqual({ params: { command: "deploy" } });
  });

  describe.for([
    ["/stop", ({ calls }) => calls.heard("/Stop@our_bot", { sessionKey: SESSION })],
    ["another word for it", ({ calls }) => calls.heard("@our_bot 停止", { sessionKey: SESSION })],
    ["an aborted run", ({ endRun }) => endRun("later", true)],
    ["the end of its session", ({ endSession }) => endSession()],
  ])("after %s", ([, stop]) => {
    test("is withdrawn", async () => {
      const rig = await parked();
      await stop(rig);
      expect(await rig.pending(0)).toEqual([]);
    });

    test("loses a yes that it had not spent", async () => {
      const rig = await parked();
      await rig.answer("allow-once");
      await stop(rig);
      expect(await rig.call({})).toEqual(PARKED);
    });
  });
});
