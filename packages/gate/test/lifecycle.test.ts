import { digestOf } from "@countersign/call";
import { describe, expect, test, vi } from "vitest";
import { compileRules } from "../src/index.ts";
import { failure, MINUTE, OTHER, pass, PROOF, rig, type Rig } from "./rig.ts";

const digest = digestOf({ tool: "exec", args: { command: "make" } });
const tap = (id: string, more = {}) =>
  ({ id, approver: "ann", decision: "allow-once", ...more }) as const;

describe("a call that needs a yes", () => {
  test("waits until its proof, which releases it alone and leaves no trust", async () => {
    const { gate, ask, begin } = await rig();
    const [call, twin] = [await ask(), await ask()];
    const handle = await begin(call.id);
    await pass(9 * MINUTE);
    expect(call.outcome).toBe("pending");

    expect(await handle.proved(PROOF)).toBe("allowed");
    await pass();
    const reason = "Allowed by ann.";
    const outcome = "allow-once";
    expect(call.verdict).toEqual({ allowed: true, outcome, reason, digest, practice: false });
    expect([twin.outcome, (await ask()).outcome]).toEqual(["pending", "pending"]);
    expect(gate.grants()).toEqual([]);
  });

  test("is denied with no proof, and the agent hears the masked reason", async () => {
    const { gate, ask, phone } = await rig();
    const call = await ask();
    const reason = "not with TOKEN=a1b2c3d4e5f6";
    expect(await gate.deny({ id: call.id, approver: "bob", reason })).toMatchObject({
      kind: "settled",
    });
    await pass();
    expect(call.verdict).toMatchObject({
      allowed: false,
      outcome: "denied",
      reason: "Denied by bob. Do not repeat this call. Their reason: not with TOKEN=[masked]",
    });
    expect(phone.handles).toEqual([]);
  });

  test.for(["exec", "pay", "delegated"])("refuses a tap where %s needs more", async (tool) => {
    const { gate, ask } = await rig();
    const call = await ask({ tool });
    for (const decision of ["allow-once", "allow-always"]) {
      expect(await gate.allow(tap(call.id, { decision }))).toMatchObject({ why: "needs-proof" });
    }
    await pass();
    expect(call.outcome).toBe("pending");
  });

  test("takes a tap where the rule says so: once, and never for trust", async () => {
    const { gate, ask, prove } = await rig();
    const call = await ask({ tool: "tap" });
    expect(await prove(call.id)).toMatchObject({ why: "takes-no-proof" });
    expect(await gate.allow(tap(call.id, { decision: "allow-always" }))).toMatchObject({
      why: "decision-not-offered",
    });
    expect(await gate.allow(tap(call.id))).toMatchObject({
      kind: "settled",
      approval: { ending: { confirmations: [{ kind: "tap", approver: "ann" }] } },
    });
    expect(await gate.allow(tap(call.id))).toMatchObject({ kind: "late" });
    expect(call.outcome).toBe("allow-once");
  });

  test("is not settled by an id that nobody was given", async () => {
    const { gate, ask } = await rig();
    const call = await ask({ tool: "tap" });
    expect(await gate.allow(tap("00000000"))).toEqual({ kind: "unknown" });
    expect(call.outcome).toBe("pending");
  });

  test("expires at its time, and says whether a card had arrived", async () => {
    const { gate, ask } = await rig();
    const [seen, unseen] = [await ask(), await ask({ timeoutSeconds: 601 })];
    gate.markDelivered(seen.id);
    await pass(10 * MINUTE - 1);
    expect(seen.outcome).toBe("pending");
    await pass(1);
    expect(seen.verdict?.reason).toMatch(/^Expired: nobody answered/);
    expect(unseen.outcome).toBe("pending");
    await pass(1000);
    expect(unseen.verdict?.reason).toMatch(/^Expired: the card could not be delivered/);
  });

  test("keeps the terms that its card shows when the rules change", async () => {
    const { gate, ask, reconfigure } = await rig();
    const call = await ask();
    await reconfigure({ rules: compileRules([], "tap", "tool") });
    expect(await gate.allow(tap(call.id))).toMatchObject({ why: "needs-proof" });
  });

  test("is decided although a listener throws", async () => {
    const { gate, ask, logged } = await rig();
    gate.subscribe(() => expect.unreachable());
    const call = await ask({ tool: "tap" });
    await gate.allow(tap(call.id));
    await pass();
    expect(call.outcome).toBe("allow-once");
    expect(logged.join()).toContain("A listener of the gate failed.");
  });
});

describe("the first answer wins", () => {
  type Ender = (rig: Rig, call: { id: string; leave(): void }) => unknown;
  const enders: [string, string, Ender][] = [
    ["a Deny", "denied", ({ gate }, { id }) => gate.deny({ id, approver: "bob" })],
    ["the run's end", "cancelled", ({ gate }) => gate.endRun("laptop", "r")],
    ["the session's end", "cancelled", ({ gate }) => gate.endSession("laptop", "s")],
    ["a dropped connection", "cancelled", (_, call) => call.leave()],
    ["a shutdown", "cancelled", ({ gate }) => gate.close()],
  ];

  /** Both answers queue behind a slow commit, so that only their order can tell them apart. */
  async function race() {
    const rigged = await rig();
    const call = await rigged.ask({ run: "r" });
    const handle = await rigged.begin(call.id, { decision: "allow-always" });
    const resume = rigged.disk.hold();
    await rigged.ask({ tool: "read" });
    return { rigged, call, handle, resume };
  }

  test.for(enders)("%s beats a later proof, which creates no trust", async ([, outcome, end]) => {
    const { rigged, call, handle, resume } = await race();
    end(rigged, call);
    const result = handle.proved(PROOF);
    resume();
    await pass();
    expect([await result, call.outcome]).toEqual(["ended", outcome]);
    expect(rigged.events.map(({ type }) => type)).not.toContain("grant-created");
  });

  const stayers = enders.filter(([name]) => name !== "a dropped connection");
  test.for(stayers)("%s after a proof changes nothing that was decided", async ([, , end]) => {
    const { rigged, call, handle, resume } = await race();
    const result = handle.proved(PROOF);
    end(rigged, call);
    resume();
    await pass();
    expect(await result).toBe("allowed");
    expect(await rigged.gate.find(call.id)).toMatchObject({ ending: { state: "allowed" } });
    expect(call.outcome).toBe("allow-always");
  });

  test("a host that leaves while a yes is stored hears what the card and the history say", async () => {
    const { gate, ask, disk, store, events } = await rig();
    const call = await ask({ tool: "tap" });
    const resume = disk.hold();
    const answer = gate.allow(tap(call.id));
    await pass();
    call.leave();
    resume();
    await pass();

    const yes = { cause: "host-disconnected", confirmations: [{ kind: "tap", approver: "ann" }] };
    const approval = { ending: { state: "cancelled", ...yes } };
    expect(call.outcome).toBe("cancelled");
    expect(await answer).toMatchObject({ approval });
    expect(events.filter(({ type }) => type === "approval-ended")).toMatchObject([{ approval }]);
    expect(await store.history()).toMatchObject([{ outcome: "cancelled", ...yes }]);
  });

  test.for(["read", "exec"])(
    "so does one that leaves while a pass for %s is stored",
    async (tool) => {
      const { ask, trust, disk, store } = await rig();
      await trust();
      const resume = disk.hold();
      const call = await ask({ tool });
      call.leave();
      resume();
      await pass();
      expect(call.outcome).toBe("cancelled");
      expect(await store.history()).toMatchObject([
        { outcome: "cancelled", reason: call.verdict?.reason },
        { outcome: "allow-always" },
      ]);
    },
  );

  test("expiry beats a proof that comes before the timer has fired", async () => {
    const { gate, ask, begin } = await rig();
    const call = await ask();
    const handle = await begin(call.id, { decision: "allow-always" });
    vi.setSystemTime(Date.now() + 10 * MINUTE);
    expect(await handle.proved(PROOF)).toBe("ended");
    await pass();
    expect([call.outcome, gate.grants()]).toEqual(["expired", []]);
  });

  test("a proof in the last millisecond beats expiry", async () => {
    const { ask, begin } = await rig();
    const call = await ask();
    const handle = await begin(call.id);
    await pass(10 * MINUTE - 1);
    await handle.proved(PROOF);
    await pass(MINUTE);
    expect(call.outcome).toBe("allow-once");
  });

  test("a restart beats a proof that reaches the gate it replaced", async () => {
    const old = await rig();
    const call = await old.ask();
    const handle = await old.begin(call.id, { decision: "allow-always" });
    const next = await old.crash();
    expect(await handle.proved(PROOF)).toBe("failed");
    await pass();
    expect(call.verdict?.allowed).not.toBe(true);
    expect((await (await next.crash()).ask()).outcome).toBe("pending");
  });

  test("a Deny goes ahead of asks that are waiting their turn", async () => {
    const { gate, ask, send, disk, events } = await rig();
    const { id } = await ask();
    const resume = disk.hold();
    for (let count = 0; count < 20; count += 1) send();
    await pass();
    void gate.deny({ id, approver: "ann" });
    resume();
    await pass();
    expect(events.findIndex(({ type }) => type === "approval-ended")).toBe(2);
  });
});

describe("runs and sessions", () => {
  test("a run's end cancels its approvals and no others, and refuses its later asks", async () => {
    const { gate, ask } = await rig();
    const own = [await ask({ run: "r" }), await ask({ run: "r", session: undefined })];
    const others = [await ask({ run: "q" }), await ask(), await ask({ run: "r", host: "ci" })];
    await gate.endRun("laptop", "r");
    await pass();
    expect(own.map(({ verdict }) => verdict?.reason)).toEqual(
      Array(2).fill("Cancelled: the run ended. Do not repeat the call in it."),
    );
    expect(gate.pending().map(({ id }) => id)).toEqual(others.map(({ id }) => id));
    expect((await ask({ run: "r", tool: "read" })).verdict).toMatchObject({
      outcome: "refused",
      reason: expect.stringContaining("This run has ended"),
    });
    expect((await ask({ run: "r", tool: "read", host: "ci" })).outcome).toBe("skipped");
  });

  test("a run that no ask could name is refused before it reaches the store", async () => {
    const { gate } = await rig();
    await expect(gate.endRun("laptop", "a\0b")).rejects.toEqual(failure("BAD_ASK", /^run /));
  });

  test("a dropped connection cancels its own approval, even before that has opened", async () => {
    const { ask, send, gate } = await rig();
    const [dropped, other, early] = [await ask(), await ask(), send()];
    early.leave();
    dropped.leave();
    await pass();
    expect([dropped.outcome, early.outcome]).toEqual(["cancelled", "cancelled"]);
    expect(gate.pending()).toMatchObject([{ id: other.id }]);
  });

  test("a session's end also cancels an ask that was still waiting its turn", async () => {
    const { gate, send, ask, disk } = await rig();
    const resume = disk.hold();
    const elsewhere = await ask({ host: "ci" });
    const before = send();
    void gate.endSession("laptop", "s");
    const after = send();
    resume();
    await pass();
    const outcomes = [elsewhere, before, after].map(({ outcome }) => outcome);
    expect(outcomes).toEqual(["pending", "cancelled", "pending"]);
    expect(before.verdict?.reason).toContain("the session ended");
  });

  test("approvals stay apart, and each knows what else blocks its session", async () => {
    const { gate, ask } = await rig();
    const [first, second] = [await ask(), await ask(OTHER)];
    await ask({ session: "other" });
    const [alone] = [await ask({ session: undefined }), await ask({ session: undefined })];
    const { approval } = await gate.deny({ id: first.id, approver: "ann" });
    expect(gate.pending(approval)).toMatchObject([{ id: second.id }]);
    expect(gate.pending(await gate.find(alone.id))).toMatchObject([{ id: alone.id }]);
    expect(new Set(gate.pending().map(({ id }) => id)).size).toBe(4);
  });

  test("a denied call is refused with no card for the rest of its run, restart or not", async () => {
    const first = await rig();
    const call = await first.ask({ run: "r" });
    await first.gate.deny({ id: call.id, approver: "ann", reason: "not today" });
    await first.trust(OTHER);
    const { ask, events } = await first.crash();
    expect((await ask({ run: "r" })).verdict).toMatchObject({
      outcome: "refused",
      reason: call.verdict?.reason,
    });
    expect(events).toEqual([]);
    expect((await ask({ run: "next" })).outcome).toBe("pending");
    expect((await ask({ run: "r", args: { command: "ls" } })).outcome).toBe("granted");
  });

  test("a gate that has shut down cancels what waited, and refuses the rest", async () => {
    const { gate, ask } = await rig();
    const call = await ask();
    await gate.close();
    expect((await ask({ tool: "read" })).outcome).toBe("refused");
    expect(call.verdict?.reason).toContain("the gate shut down");
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe("who may answer", () => {
  test("a stranger, or a host by its name, can do nothing", async () => {
    const { gate, ask, prove, trust } = await rig();
    await trust({ session: "other" });
    const [proved, tapped] = [await ask(), await ask({ tool: "tap" })];
    for (const approver of ["eve", "laptop", ""]) {
      const answers = [
        await gate.deny({ id: proved.id, approver }),
        await prove(proved.id, { approver }),
        await gate.allow(tap(tapped.id, { approver })),
      ];
      expect(answers).toMatchObject(Array(3).fill({ kind: "refused", why: "not-permitted" }));
      expect(await gate.revoke({ id: undefined, approver })).toEqual([]);
    }
    expect([gate.pending().length, gate.grants().length]).toEqual([2, 1]);
  });

  test.for(["verify", "tap"] as const)(
    "a %s rule names who allows, not who denies",
    async (action) => {
      const { gate, ask, prove } = await rig({
        rules: compileRules([{ action, approvers: ["ann"] }]),
      });
      const { id } = await ask();
      expect(await prove(id, { approver: "bob" })).toMatchObject({ why: "not-permitted" });
      expect(await gate.allow(tap(id, { approver: "bob" }))).toMatchObject({
        why: "not-permitted",
      });
      expect(await gate.deny({ id, approver: "bob" })).toMatchObject({ kind: "settled" });
    },
  );

  test("an approver who is removed cannot finish a proof already on its way", async () => {
    const { gate, ask, begin, disk, reconfigure } = await rig();
    const call = await ask();
    const handle = await begin(call.id);
    const resume = disk.hold();
    await ask({ tool: "read" });
    const result = handle.proved(PROOF);
    void reconfigure({ approvers: ["bob"] });
    resume();
    expect(await result).toBe("ended");
    expect(gate.pending()).toMatchObject([
      { attempts: [{ state: "failed", cause: "ann is no longer an approver." }] },
    ]);
  });
});

test("each way of ending has its own outcome, for the agent and in the history", async () => {
  const { gate, ask, store } = await rig();
  const calls = [
    await ask({ tool: "read" }),
    await ask({ tool: "format" }),
    await ask(OTHER),
    await ask({ timeoutSeconds: 1 }),
    await ask(),
    await ask({ decisions: [] }),
  ];
  await gate.deny({ id: calls[2].id, approver: "ann" });
  calls[4].leave();
  await pass(1000);
  const outcomes = ["skipped", "denied", "denied", "expired", "cancelled", "refused"];
  expect(calls.map(({ outcome }) => outcome)).toEqual(outcomes);
  expect(calls.filter(({ verdict }) => verdict?.allowed)).toEqual([calls[0]]);
  expect((await store.history()).toReversed()).toMatchObject(
    calls.map(({ outcome, verdict }) => ({ outcome, reason: verdict?.reason })),
  );
});
