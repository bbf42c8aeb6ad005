import { describe, expect, test, vi } from "vitest";
import { compileRules } from "../src/index.ts";
import { failure, MINUTE, OTHER, pass, PROOF, rig } from "./rig.ts";

const STORE_FAILED = failure("STORE_FAILED", /Check its disk or database/);
const always = { decision: "allow-always" };
const shiftClock = (ms: number) => vi.setSystemTime(Date.now() + ms);

describe.for(["full", "unconfirmed", "gone"] as const)("while the store is %s", (state) => {
  test("no ask is allowed, by a rule or by trust, and none is left pending", async () => {
    const { gate, trust, ask, disk, store } = await rig();
    await trust();
    disk.state = state;
    const calls = [await ask({ tool: "read" }), await ask(), await ask({ tool: "tap" })];
    expect(calls.map(({ outcome }) => outcome)).toEqual(["refused", "refused", "refused"]);
    expect(calls[0].verdict?.reason).toMatch(/could not write to its store.*repeated later/);

    disk.state = "sound";
    await pass(1000);
    expect([gate.pending(), await store.history({ outcome: "pending" })]).toEqual([[], []]);
    expect((await ask({ tool: "tap" })).outcome).toBe("pending");
  });

  test("a tap allows nothing, and can be repeated", async () => {
    const { gate, ask, disk } = await rig();
    const call = await ask({ tool: "tap" });
    const tap = { id: call.id, approver: "ann", decision: "allow-once" } as const;
    disk.state = state;
    await expect(gate.allow(tap)).rejects.toEqual(STORE_FAILED);
    await pass(5000);
    expect(call.outcome).toBe("pending");
    disk.state = "sound";
    expect(await gate.allow(tap)).toMatchObject({ kind: "settled" });
  });

  test("no attempt starts", async () => {
    const { ask, prove, disk, phone } = await rig();
    const { id } = await ask();
    disk.state = state;
    await expect(prove(id)).rejects.toEqual(STORE_FAILED);
    expect(phone.handles).toEqual([]);
  });

  test("a proof allows nothing, and no trust appears later", async () => {
    const { ask, begin, disk, crash } = await rig();
    const [call, listed] = [await ask(), await ask()];
    const handle = await begin(call.id, always);
    disk.state = state;
    expect(await handle.proved({ ...PROOF, spends: ["nonce"] })).toBe("failed");
    disk.state = "sound";
    await pass(1000);
    const outcomes = [call, listed, await ask()].map(({ outcome }) => outcome);
    expect(outcomes).toEqual(["pending", "pending", "pending"]);
    expect((await (await crash()).ask()).outcome).toBe("pending");
  });

  test("a delegate's signature allows nothing, and its attempt ends", async () => {
    const { gate, ask, disk, wallet } = await rig();
    const { id } = await ask({ tool: "delegated" });
    disk.state = state;
    expect(await wallet.latest(id).proved({ kind: "delegate", spends: [] })).toBe("failed");
    expect(gate.pending()).toMatchObject([{ attempts: [{ state: "failed" }] }]);
  });

  test("a Deny still blocks, beats a later proof, and is stored when it can be", async () => {
    const { gate, ask, begin, disk, store } = await rig();
    const call = await ask({ run: "r" });
    const handle = await begin(call.id);
    const deny = { id: call.id, approver: "bob" };
    disk.state = state;
    expect(await gate.deny(deny)).toMatchObject({ kind: "settled" });
    expect(await gate.deny(deny)).toMatchObject({
      kind: "late",
      approval: { ending: { by: "bob" } },
    });
    expect([call.outcome, gate.isStored]).toEqual(["denied", false]);

    disk.state = "sound";
    expect(await handle.proved(PROOF)).toBe("ended");
    expect((await ask({ run: "r" })).outcome).toBe("refused");
    expect(await store.history()).toMatchObject([{ outcome: "refused" }, { outcome: "denied" }]);
  });

  test("an approval still expires", async () => {
    const { ask, disk } = await rig();
    const call = await ask();
    disk.state = state;
    await pass(10 * MINUTE);
    expect(call.outcome).toBe("expired");
  });

  test.for([
    ["a revocation", (gate) => gate.revoke({ id: undefined, approver: "ann" }), "pending"],
    ["a session's end", (gate) => gate.endSession("laptop", "s"), "pending"],
    ["a run's end", (gate) => gate.endRun("laptop", "r"), "refused"],
  ] as const)("%s takes effect, but is not acknowledged", async ([, end, outcome]) => {
    const { gate, trust, disk, crash } = await rig();
    await trust();
    disk.state = state;
    await expect(end(gate)).rejects.toEqual(STORE_FAILED);
    await expect(end(gate)).rejects.toEqual(STORE_FAILED);
    disk.state = "sound";
    await pass(1000);
    expect(gate.isStored).toBe(true);
    expect((await (await crash()).ask({ run: "r" })).outcome).toBe(outcome);
  });
});

test("a revocation whose commit is replayed is in the history once", async () => {
  const { gate, trust, disk, store } = await rig();
  const { id } = await trust();
  disk.state = "unconfirmed";
  await expect(gate.revoke({ id, approver: "ann" })).rejects.toEqual(STORE_FAILED);
  await pass(3000);
  disk.state = "sound";
  await pass(1000);
  const notes = (await store.history()).filter(({ kind }) => kind === "note");
  expect(notes).toMatchObject([{ text: `ann revoked grant ${id}.` }]);
});

test("nobody hears of a yes before it is stored", async () => {
  const { ask, begin, disk, events } = await rig();
  const call = await ask();
  const handle = await begin(call.id, always);
  const resume = disk.hold();
  events.length = 0;
  void handle.proved(PROOF);
  await pass(5000);
  expect([call.outcome, events]).toEqual(["pending", []]);
  resume();
  await pass();
  expect(call.outcome).toBe("allow-always");
});

test("rules that throw block the call, and keep their error from the agent", async () => {
  const { ask, logged } = await rig({ rules: compileRules(() => JSON.parse("internal")) });
  const { verdict } = await ask();
  expect(verdict).toMatchObject({ allowed: false, outcome: "refused" });
  expect([verdict?.reason.includes("internal"), logged.join().includes("internal")]).toEqual([
    false,
    true,
  ]);
});

describe("after a crash", () => {
  test("what was pending is cancelled, overdue or not, and what was decided stands", async () => {
    const old = await rig();
    const calls = [
      await old.ask({ timeoutSeconds: 1 }),
      await old.ask({ session: undefined }),
      await old.ask(OTHER),
      await old.trust({ tool: "write" }),
    ];
    await old.begin(calls[1].id);
    await old.gate.deny({ id: calls[2].id, approver: "ann" });
    shiftClock(MINUTE);
    const { gate, ask } = await old.crash();

    const restart = { state: "cancelled", cause: "gateway-restart" };
    expect(gate.pending()).toEqual([]);
    expect(await Promise.all(calls.map(({ id }) => gate.find(id)))).toMatchObject([
      { ending: restart },
      { ending: restart, attempts: [{ state: "cancelled" }] },
      { ending: { state: "denied" } },
      { ending: { state: "allowed" } },
    ]);
    expect(calls.map(({ id }) => id)).not.toContain((await ask()).id);
  });
});

describe("the clock", () => {
  test("set back, lengthens no approval and no trust", async () => {
    const { trust, ask } = await rig();
    await trust();
    const call = await ask({ tool: "write" });
    shiftClock(-60 * MINUTE);
    await pass(10 * MINUTE);
    expect(call.outcome).toBe("expired");
    await pass(20 * MINUTE);
    expect((await ask()).outcome).toBe("pending");
  });

  test("set back, revives nothing that was overdue", async () => {
    const { gate, trust, ask, begin } = await rig();
    await trust();
    const handle = await begin((await ask({ tool: "write" })).id);
    shiftClock(30 * MINUTE);
    expect(gate.grants()).toEqual([]);
    shiftClock(-30 * MINUTE);
    expect([await handle.proved(PROOF), (await ask()).outcome]).toEqual(["ended", "pending"]);
  });

  test("that jumps ahead, as after a suspend, ends trust before its timer fires", async () => {
    const { trust, ask } = await rig();
    await trust();
    shiftClock(30 * MINUTE);
    expect((await ask()).outcome).toBe("pending");
  });

  test("that jumps ahead keeps no host waiting for a late timer", async () => {
    const call = await (await rig()).ask();
    shiftClock(10 * MINUTE);
    await pass(1000);
    expect(call.outcome).toBe("expired");
  });

  test.for([
    [-1500, "granted"],
    [-5 * MINUTE, "pending"],
  ] as const)(
    "moved by %i ms between two gates leaves a trusted call %s",
    async ([ms, outcome]) => {
      const first = await rig();
      await first.trust();
      shiftClock(ms);
      expect((await (await first.crash()).ask()).outcome).toBe(outcome);
    },
  );
});

describe("a clock that was a year ahead, and is corrected", () => {
  const YEAR = 365 * 24 * 60 * MINUTE;
  const PARKED = { tool: "tap", park: { id: "p", afterSeconds: 0 } };

  async function aYearAhead(options?) {
    const rigged = await rig(options);
    shiftClock(YEAR);
    return rigged;
  }

  test("dates new rows and cards rightly at once", async () => {
    const { gate, ask, store } = await aYearAhead();
    await ask({ tool: "read" });
    shiftClock(-YEAR);
    await ask();
    const now = Date.now();
    expect(gate.pending()).toMatchObject([{ createdAt: now, expiresAt: now + 10 * MINUTE }]);
    expect((await store.history()).map(({ at }) => at)).toEqual([now, now + YEAR]);
  });

  test("leaves a card the time that it had, and tells whoever shows it", async () => {
    const { ask, events } = await aYearAhead();
    const call = await ask();
    await pass(MINUTE);
    shiftClock(-YEAR);
    const expiresAt = Date.now() + 9 * MINUTE;
    await pass(1000);
    expect(events.at(-1)).toMatchObject({ approval: { id: call.id, expiresAt } });
    await pass(9 * MINUTE - 1001);
    expect(call.outcome).toBe("pending");
    await pass(1);
    expect(call.outcome).toBe("expired");
  });

  test.for([
    [MINUTE, "allow-once"],
    [2 * MINUTE, "pending"],
  ] as const)("leaves the repeat of a held yes, %i ms on, %s", async ([ms, outcome]) => {
    const { gate, ask } = await aYearAhead();
    await gate.allow({ id: (await ask(PARKED)).id, approver: "ann", decision: "allow-once" });
    shiftClock(-YEAR);
    await pass(ms);
    expect((await ask(PARKED)).outcome).toBe(outcome);
  });

  test.for([false, true])("leaves trust its half hour (with a restart: %s)", async (restarts) => {
    let rigged = await aYearAhead();
    await rigged.trust();
    shiftClock(-YEAR);
    await pass(1000);
    if (restarts) rigged = await rigged.crash();
    await pass(29 * MINUTE);
    expect((await rigged.ask()).outcome).toBe("granted");
    await pass(MINUTE);
    expect((await rigged.ask()).outcome).toBe("pending");
  });

  test.for(["while it runs", "between two gates", "while its disk is full"])(
    "%s, keeps no trust, timed pause or refusal for a year, and loses no other pause",
    async (when) => {
      let rigged = await aYearAhead({ pauseAfterDenials: 1 });
      await rigged.trust({ session: "trusted" });
      const of = rigged.gate.findPending((await rigged.ask({ session: "paused" })).id);
      await rigged.gate.pause({ of, approver: "ann" });
      await rigged.gate.deny({ id: (await rigged.ask()).id, approver: "ann" });
      if (when === "while its disk is full") rigged.disk.state = "full";
      shiftClock(-YEAR);
      if (when !== "between two gates") await pass(1000);
      rigged.disk.state = "sound";
      if (when !== "while it runs") rigged = await rigged.crash();

      expect((await rigged.ask(OTHER)).verdict).toMatchObject({ cause: "paused" });
      await pass(30 * MINUTE);
      const { gate, ask } = await rigged.crash();
      expect(gate.pauses()).toMatchObject([{ session: "paused" }]);
      expect(gate.pauses()[0].at).toBeLessThan(Date.now());
      expect([(await ask()).outcome, gate.grants()]).toEqual(["pending", []]);
    },
  );
});

describe("once the store is back, the history claims no allow that never took effect", () => {
  const outcomes = async ({ store }) => (await store.history()).map(({ outcome }) => outcome);

  test.for([
    ["unconfirmed", ["refused", "skipped"]],
    ["full", ["skipped"]],
  ] as const)("for an ask, on a disk that was %s", async ([state, expected]) => {
    const rigged = await rig();
    await rigged.ask({ tool: "read" });
    rigged.disk.state = state;
    expect((await rigged.ask({ tool: "read" })).outcome).toBe("refused");
    rigged.disk.state = "sound";
    await pass(5000);
    expect(await outcomes(rigged)).toEqual(expected);
  });

  test.for([{}, { park: { id: "p", afterSeconds: 0 } }])("for a tap on %j", async (fields) => {
    const rigged = await rig();
    const { id } = await rigged.ask({ tool: "tap", ...fields });
    rigged.disk.state = "unconfirmed";
    const tap = rigged.gate.allow({ id, approver: "ann", decision: "allow-once" });
    await expect(tap).rejects.toMatchObject({ code: "STORE_FAILED" });
    rigged.disk.state = "sound";
    await pass(5000);
    expect(await outcomes(rigged)).toEqual(["pending"]);
    expect(await outcomes(await rigged.crash())).toEqual(["cancelled"]);
  });
});
