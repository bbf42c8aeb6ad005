import { describe, expect, onTestFinished, test, vi } from "vitest";
import { MINUTE, OTHER, pass, PROOF, type Rig, rig, trustingTools } from "./rig.ts";

const PATIENCE_MS = 101;
const READ = { tool: "read" };
const ALL = { of: undefined, approver: "ann" };
const tap = (id: string) => ({ id, approver: "ann", decision: "allow-once" }) as const;
const outcomes = async ({ store }: Rig) =>
  (await store.history()).flatMap(({ outcome }) => outcome ?? []).toReversed();

/** Resolves with the command's answer, which must come while the store is still stalled. */
async function promptly<Answer>(command: Promise<Answer>, ms = PATIENCE_MS) {
  const settled = vi.fn();
  command.then(settled, settled);
  await pass(ms);
  expect(settled).toHaveBeenCalled();
  return command;
}

async function logOf({ store }: Rig) {
  const rows = await store.audit.events().next();
  return rows.value.map(({ event }) => JSON.parse(event));
}

describe("while a commit waits for the store", () => {
  test("a Deny reaches its host, and is stored afterwards, with the ask that it overtook", async () => {
    const rigged = await rig();
    const { gate, ask, disk } = rigged;
    const call = await ask({ tool: "tap" });
    const resume = disk.hold();
    const [stalled, queued] = [await ask(OTHER), await ask(READ)];

    const answer = await promptly(gate.deny({ id: call.id, approver: "ann" }), 2 * PATIENCE_MS);
    expect([answer.kind, call.outcome, gate.isStored]).toEqual(["settled", "denied", false]);
    expect([stalled.id, queued.outcome]).toEqual(["", "pending"]);

    resume();
    await pass();
    expect([gate.pending(), gate.isStored]).toMatchObject([[{ id: stalled.id }], true]);
    expect(await outcomes(rigged)).toEqual(["denied", "pending", "skipped"]);
  });

  test("only the first of many Denies waits for it", async () => {
    const { gate, ask, disk } = await rig();
    const [first, second] = [await ask(), await ask(OTHER)];
    disk.hold();
    await promptly(gate.deny({ id: first.id, approver: "ann" }));
    await promptly(gate.deny({ id: second.id, approver: "ann" }), 5);
    expect([first.outcome, second.outcome]).toEqual(["denied", "denied"]);
  });

  test("two Denies at once each end their call once", async () => {
    const { gate, ask, disk, events } = await rig();
    const ids = [(await ask()).id, (await ask(OTHER)).id];
    disk.hold();
    const denials = ids.map((id) => gate.deny({ id, approver: "ann" }));
    await promptly(Promise.all(denials), 2 * PATIENCE_MS);
    const ended = events.flatMap((event) =>
      event.type === "approval-ended" ? event.approval.id : [],
    );
    expect([ended, gate.pending()]).toEqual([ids, []]);
  });

  test("a Deny beats a proof of the same call, whose trust is gone for good", async () => {
    const rigged = await rig();
    const { gate, ask, begin, disk, crash } = rigged;
    const call = await ask();
    const handle = await begin(call.id, { decision: "allow-always" });
    const resume = disk.hold();
    const proved = handle.proved(PROOF);
    await pass(1000);
    await promptly(gate.deny({ id: call.id, approver: "bob" }));
    resume();

    expect([await proved, call.outcome, gate.grants()]).toEqual(["ended", "denied", []]);
    await pass();
    expect(await outcomes(rigged)).toEqual(["denied"]);
    expect((await logOf(rigged)).at(-1)).toMatchObject({ type: "verdict", outcome: "denied" });
    expect((await (await crash()).ask(OTHER)).outcome).toBe("pending");
  });

  test("a tap on another call of the session still counts", async () => {
    const rigged = await rig();
    const { gate, ask, disk } = rigged;
    const [allowed, denied] = [await ask({ tool: "tap" }), await ask()];
    const resume = disk.hold();
    const yes = gate.allow(tap(allowed.id));
    await pass(1000);
    await promptly(gate.deny({ id: denied.id, approver: "bob" }));
    expect(allowed.outcome).toBe("pending");
    resume();
    expect([(await yes).kind, gate.pending()]).toEqual(["settled", []]);
    await pass();
    expect(await outcomes(rigged)).toEqual(["allow-once", "denied"]);
    expect((await logOf(rigged)).filter(({ type }) => type === "correction")).toEqual([]);
  });

  test.for([
    ["a pause", ({ gate }) => gate.pause(ALL), /^Paused/],
    ["a Deny of the same call", ({ gate }, id) => gate.deny({ id, approver: "ann" }), /ann/],
    ["the end of its run", ({ gate }) => gate.endRun("laptop", "r"), /run has ended/],
  ] as const)("%s refuses the trusted ask that it overtook", async ([, block, why]) => {
    const rigged = await rig();
    const twin = await rigged.ask({ run: "r", prompted: true });
    await rigged.trust(OTHER);
    const resume = rigged.disk.hold();
    const stalled = await rigged.ask({ run: "r" });
    await pass(1000);
    void block(rigged, twin.id);
    await pass(5);
    expect(twin.verdict).toMatchObject({ allowed: false });
    resume();
    await pass();
    expect(stalled.verdict).toMatchObject({
      outcome: "refused",
      reason: expect.stringMatching(why),
    });
    expect(await outcomes(rigged)).not.toContain("granted");
  });

  test("a Deny beats a tap whose commit lands while the Deny is under way", async () => {
    const rigged = await rig();
    const { gate, ask, disk } = rigged;
    const call = await ask({ tool: "tap" });
    const resume = disk.hold();
    void gate.allow(tap(call.id));
    await pass(1000);
    const denial = gate.deny({ id: call.id, approver: "bob" });
    vi.advanceTimersByTime(1);
    resume();
    await pass(5);
    expect([(await denial).kind, call.outcome]).toEqual(["settled", "denied"]);
    expect(await outcomes(rigged)).toEqual(["denied"]);
  });

  test("a revocation stops the trusted ask that it overtook", async () => {
    const { gate, ask, trust, disk } = await rig();
    const { id } = await trust();
    const resume = disk.hold();
    const stalled = await ask(OTHER);
    await pass(1000);
    expect(await promptly(gate.revoke({ id, approver: "ann" }))).toEqual([id]);
    resume();
    await pass();
    expect(gate.pending()).toMatchObject([{ id: stalled.id }]);
  });

  test("a revocation also ends the trust of a proof that came before it", async () => {
    const { gate, ask, begin, disk } = await rig();
    const handle = await begin((await ask()).id, { decision: "allow-always" });
    const resume = disk.hold();
    void handle.proved(PROOF);
    await pass(1000);
    const later = await ask(OTHER);
    await promptly(gate.revoke({ id: undefined, approver: "ann" }));
    expect(gate.isStored).toBe(false);
    resume();
    await pass();
    expect([gate.grants(), later.outcome, gate.isStored]).toEqual([[], "pending", true]);
  });

  test.for(["its commit", "another's"])(
    "a pause outlasts a resume that waits in %s",
    async (where) => {
      const { gate, ask, disk, crash } = await rig();
      await gate.pause(ALL);
      const resume = disk.hold();
      if (where !== "its commit") await ask(READ);
      void gate.resume(ALL);
      await pass(1000);
      await promptly(gate.pause({ ...ALL, approver: "bob" }));
      resume();
      await pass();
      expect(gate.pauses()).toMatchObject([{ by: "bob" }]);
      expect((await crash()).gate.pauses()).toMatchObject([{ by: "bob" }]);
    },
  );

  test("an approval expires on time, and a yes that was stored too late releases nothing", async () => {
    const rigged = await rig();
    const call = await rigged.ask({ tool: "tap", timeoutSeconds: 2 });
    const resume = rigged.disk.hold();
    const yes = rigged.gate.allow(tap(call.id));
    await pass(2010);
    expect(call.outcome).toBe("expired");
    resume();
    expect(await yes).toMatchObject({ kind: "late" });
    await pass();
    expect(await outcomes(rigged)).toEqual(["expired"]);
  });

  test("denials in a row are counted on from those that are stored", async () => {
    const { gate, ask, disk } = await rig({ pauseAfterDenials: 3 });
    const calls = [await ask(), await ask(OTHER), await ask({ tool: "tap" })];
    await gate.deny({ id: calls[0].id, approver: "ann" });
    disk.hold();
    for (const { id } of calls.slice(1)) await promptly(gate.deny({ id, approver: "ann" }));
    expect(gate.pauses()).toMatchObject([{ afterDenials: { count: 3 } }]);
  });

  test("a gate that stops tells its hosts at once, and waits to store what it owes", async () => {
    const rigged = await rig();
    const call = await rigged.ask();
    const resume = rigged.disk.hold();
    await rigged.ask(READ);
    const closed = vi.fn();
    void rigged.gate.close().then(closed);
    await pass(1000);
    expect([call.outcome, closed.mock.calls]).toEqual(["cancelled", []]);
    resume();
    await pass();
    expect([await outcomes(rigged), closed.mock.calls.length]).toEqual([
      ["cancelled", "skipped"],
      1,
    ]);
  });
});

describe("while an ask waits for its look-up of past decisions", () => {
  /** The look-up is made at once, and its answer comes when the returned function is called. */
  function holdLookUp({ disk }: Rig) {
    const { promise, resolve } = Promise.withResolvers<void>();
    disk.db.query = async (...statement) => {
      const rows = await disk.real.query(...statement);
      if (statement[0].includes("FROM session_denials")) await promise;
      return rows;
    };
    return resolve;
  }

  test("a Deny of the same call keeps trust from covering it", async () => {
    const rigged = await rig();
    const twin = await rigged.ask({ prompted: true });
    await rigged.trust(OTHER);
    const resume = holdLookUp(rigged);
    const stalled = await rigged.ask();
    await pass(1000);
    await promptly(rigged.gate.deny({ id: twin.id, approver: "ann" }));
    resume();
    await pass();
    expect(stalled.outcome).toBe("refused");
  });

  test("so does taking back its held yes", async () => {
    const rigged = await rig();
    const parked = { park: { id: "p", afterSeconds: 0 } };
    const { id } = await rigged.ask(parked);
    await (await rigged.begin(id)).proved(PROOF);
    await rigged.trust(OTHER);
    const resume = holdLookUp(rigged);
    const repeat = await rigged.ask(parked);
    await pass(1000);
    expect(await promptly(rigged.gate.revoke({ id, approver: "ann" }))).toEqual([id]);
    resume();
    await pass();
    expect(rigged.gate.pending()).toMatchObject([{ id: repeat.id }]);
  });
});

test("an unconfirmed answer is corrected, though another process has added a note since", async () => {
  const rigged = await rig();
  rigged.disk.state = "unconfirmed";
  await rigged.ask(READ);
  rigged.disk.state = "sound";
  await rigged.store.memory("phone", { practice: false }).change("ann", "new", "Enrolled.");
  await pass(1000);
  expect(await outcomes(rigged)).toEqual(["refused"]);
});

test("once a write has failed, queued asks do not each wait for the store", async () => {
  const { ask, send, disk } = await rig();
  disk.state = "full";
  await ask(READ);
  disk.hold();
  const calls = Array.from({ length: 10 }, () => send(READ));
  await pass(2 * PATIENCE_MS);
  expect(calls.map(({ outcome }) => outcome)).toEqual(Array(10).fill("refused"));
});

test("a pause and a resume that are both unconfirmed leave the log saying paused", async () => {
  const rigged = await rig();
  const { gate, disk } = rigged;
  disk.state = "unconfirmed";
  await expect(gate.pause(ALL)).rejects.toThrow(/could not write/);
  await expect(gate.resume(ALL)).rejects.toThrow(/could not write/);
  disk.state = "sound";
  await pass(1000);
  expect([gate.pauses().length, (await logOf(rigged)).at(-1).type]).toEqual([1, "paused"]);
});

describe("deny all", () => {
  async function crowd(count: number, options = {}) {
    const rigged = await rig(options);
    const calls = Array.from({ length: count }, (_, n) =>
      rigged.send({ tool: "tap", args: { n }, session: `s${n % 2}` }),
    );
    await pass();
    return { ...rigged, calls, request: { ids: calls.map(({ id }) => id), approver: "ann" } };
  }

  test("takes a commit for several calls, lets an ask in between, and no later yes", async () => {
    // Only work that takes time makes way for other work.
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { gate, disk, calls, request, send } = await crowd(40);
    const write = vi.spyOn(disk.db, "write");
    const denied = gate.denyAll(request);
    const yes = gate.allow(tap(calls.at(-1).id));
    send(READ);
    expect([await denied, (await yes).kind]).toEqual([40, "late"]);
    const isAsk = write.mock.calls.map(([statements]) => statements.join().includes("skipped"));
    expect([isAsk.length, isAsk.at(-1), isAsk.includes(true)]).toEqual([11, false, true]);
  });

  test("lets in no later trust that would cover its calls", async () => {
    const { gate, ask } = await rig({ rules: trustingTools([], "tap") });
    const calls = [];
    for (let n = 0; n < 7; n++) calls.push(await ask({ tool: "tap", args: { n } }));
    const [spared, ...named] = calls.map(({ id }) => id);
    const denied = gate.denyAll({ ids: named, approver: "ann" });
    const yes = gate.allow({ ...tap(spared), decision: "allow-always" });
    await pass(100);
    expect([await denied, (await yes).kind]).toEqual([6, "settled"]);
  });

  test("lets no later proof in either", async () => {
    const { gate, ask, begin, request } = await crowd(4);
    const calls = [];
    for (let n = 0; n < 6; n++) calls.push(await ask({ args: { n } }));
    const handles = await Array.fromAsync(calls, ({ id }) => begin(id));
    const denied = gate.denyAll({
      ...request,
      ids: [...request.ids, ...calls.map(({ id }) => id)],
    });
    const proved = handles.at(-1).proved(PROOF);
    await pass(100);
    expect([await denied, await proved, calls.at(-1).outcome]).toEqual([10, "ended", "denied"]);
  });

  test("counts each session's denials, and pauses it once", async () => {
    const { gate, request, store } = await crowd(20, { pauseAfterDenials: 3 });
    await gate.denyAll(request);
    expect(gate.pauses().map(({ id }) => id)).toEqual(request.ids.slice(4, 6));
    expect((await store.history()).filter(({ kind }) => kind === "note")).toHaveLength(2);
  });

  test("that a full disk kept back is stored whole once there is room", async () => {
    const rigged = await crowd(80);
    rigged.disk.state = "full";
    expect(await rigged.gate.denyAll(rigged.request)).toBe(80);
    rigged.disk.state = "sound";
    await pass(1000);
    expect(await rigged.store.history({ outcome: "denied", limit: 100 })).toHaveLength(80);
  });
});

describe("the store's health", () => {
  test.for([
    ["full", /cannot be written: disk is full/],
    ["unconfirmed", /cannot be written: connection lost/],
  ] as const)("an idle gate finds that it is %s, and says so once", async ([state, cause]) => {
    const { gate, disk, logged } = await rig();
    disk.state = state;
    expect(await gate.storeProblem()).toMatch(cause);
    await pass(MINUTE);
    disk.state = "sound";
    await pass(1000);
    expect(await gate.storeProblem()).toBeUndefined();
    expect(logged).toEqual([expect.stringMatching(/be written/), expect.stringMatching(/again/)]);
  });

  test("a disk with room for small writes only is still full", async () => {
    const { gate, ask, disk } = await rig();
    const write = disk.db.write.bind(disk.db);
    const isLarge = (statements) => /INSERT INTO (history |shelves)/.test(statements.join());
    disk.db.write = (...args) =>
      isLarge(args[0]) ? Promise.reject(new Error("disk is full")) : write(...args);
    expect((await ask(READ)).outcome).toBe("refused");
    await pass(5000);
    expect([gate.isStored, await gate.storeProblem()]).toEqual([
      true,
      expect.stringMatching(/full/),
    ]);
    disk.db.write = write;
    await pass(1000);
    expect(await gate.storeProblem()).toBeUndefined();
    expect(await disk.real.query("SELECT * FROM shelves")).toEqual([]);
  });

  test("a table that cannot be read is a fault until it can", async () => {
    const { gate, ask, disk } = await rig();
    await disk.real.write([["ALTER TABLE session_denials RENAME TO hidden"]]);
    expect((await ask(READ)).outcome).toBe("refused");
    await pass(5000);
    expect(await gate.storeProblem()).toMatch(/cannot be read: .*session_denials/);
    await disk.real.write([["ALTER TABLE hidden RENAME TO session_denials"]]);
    await pass(1000);
    expect(await gate.storeProblem()).toBeUndefined();
  });

  test("takes one write a second, however often it is asked for", async () => {
    const { gate, disk } = await rig();
    const write = vi.spyOn(disk.db, "write");
    for (let count = 0; count < 5; count++) await gate.storeProblem();
    expect(write).toHaveBeenCalledOnce();
  });

  test("a slow write is no fault, and a stuck one is", async () => {
    const { gate, disk } = await rig();
    const resume = disk.hold();
    expect(await promptly(gate.storeProblem())).toBeUndefined();
    await pass(2000);
    expect(await gate.storeProblem()).toMatch(/not answered for 2 s/);
    resume();
    await pass();
    expect(await gate.storeProblem()).toBeUndefined();
  });
});
