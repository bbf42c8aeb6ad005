import { describe, expect, test } from "vitest";
import { MINUTE, OTHER, pass, PROOF, rig } from "./rig.ts";

const labelled = (labels: object) => ({ args: { command: "make", ...labels } });

async function afterDenial(fields = {}) {
  const rigged = await rig();
  const call = await rigged.ask(fields);
  await rigged.gate.deny({ id: call.id, approver: "ann", reason: "not today" });
  await pass();
  return { ...rigged, call };
}

describe("a call that was denied in its session", () => {
  test.for([{}, labelled({ description: "Harmless" }), labelled({ title: "Build" })])(
    "is not covered by later trust, in a new run and after a restart, as %j",
    async (again) => {
      const first = await afterDenial({ run: "first" });
      await first.trust(OTHER);
      const { ask } = await first.crash();
      expect((await ask({ run: "second", ...again })).outcome).toBe("pending");
      expect((await ask({ run: "second", args: { command: "ls" } })).outcome).toBe("granted");
    },
  );

  test("is not released with another call's proof, but is with its own", async () => {
    const { ask, begin } = await afterDenial({ run: "first" });
    const [again, other] = [await ask({ run: "second" }), await ask(OTHER)];
    const handle = await begin(other.id, { decision: "allow-always" });
    await handle.proved(PROOF);
    await pass();
    expect([other.outcome, again.outcome]).toEqual(["allow-always", "pending"]);
    await (await begin(again.id)).proved(PROOF);
    await pass();
    expect(again.outcome).toBe("allow-once");
  });

  test.for([
    [undefined, undefined],
    ["first", undefined],
    [undefined, "second"],
  ])("is refused for a minute where no run tells the turns apart (%s, %s)", async ([was, run]) => {
    const { ask, trust, call } = await afterDenial({ run: was });
    await trust(OTHER);
    await pass(MINUTE - 1);
    expect((await ask({ run })).verdict).toMatchObject({
      outcome: "refused",
      reason: call.verdict?.reason,
    });
    await pass(1);
    expect((await ask({ run })).outcome).toBe("pending");
  });

  test.for([{ session: "other" }, { host: "ci" }])("is a new call with %j", async (elsewhere) => {
    const { ask, trust } = await afterDenial();
    await trust({ ...OTHER, ...elsewhere });
    expect((await ask(elsewhere)).outcome).toBe("granted");
  });

  test("is still not covered when the session is resumed after its end", async () => {
    const { gate, ask, trust } = await afterDenial({ run: "first" });
    await gate.endSession("laptop", "s");
    await trust(OTHER);
    expect((await ask({ run: "second" })).outcome).toBe("pending");
  });
});

describe("a Deny ends the identical calls that wait in its session", () => {
  test("however they are labelled, and no others", async () => {
    const { gate, ask } = await rig();
    const twins = [
      await ask(),
      await ask(labelled({ description: "x" })),
      await ask({ agent: "b" }),
    ];
    const others = [await ask(OTHER), await ask({ session: "other" }), await ask({ host: "ci" })];
    await gate.deny({ id: twins[0].id, approver: "ann", reason: "no" });
    await pass();
    expect(twins.map(({ verdict }) => verdict?.reason)).toEqual(
      Array(3).fill("Denied by ann. Do not repeat this call. Their reason: no"),
    );
    expect(gate.pending().map(({ id }) => id)).toEqual(others.map(({ id }) => id));
  });

  test("so that a proof which had listed one cannot release it", async () => {
    const { gate, ask, begin } = await rig();
    const [denied, twin, other] = [await ask(), await ask(), await ask(OTHER)];
    const handle = await begin(other.id, { decision: "allow-always" });
    await gate.deny({ id: denied.id, approver: "bob" });
    await handle.proved(PROOF);
    await pass();
    expect([other.outcome, twin.outcome]).toEqual(["allow-always", "denied"]);
  });

  test("but a call that is nothing but its title is told apart by it", async () => {
    const { gate, ask } = await rig();
    const task = (title: string) => ask({ tool: "add_task", args: { title, cwd: "/work" } });
    const [one, two] = [await task("One"), await task("Two")];
    await gate.deny({ id: one.id, approver: "ann" });
    await pass();
    expect([one.outcome, two.outcome]).toEqual(["denied", "pending"]);
  });
});

describe("a denied call that says nothing but its labels", () => {
  const purge = (args: object) => ({ tool: "purge", args: { cwd: "/w", ...args }, run: "first" });

  test.for([
    [{}, { description: "" }],
    [{ title: "a" }, {}],
    [{ title: "a" }, { title: "b" }],
  ])("leaves its like to a card of their own: %j, then %j", async ([denied, like]) => {
    const { gate, ask, trust } = await rig();
    const [first, waiting] = [await ask(purge(denied)), await ask(purge(like))];
    await gate.deny({ id: first.id, approver: "ann" });
    expect((await trust(purge({ folder: "tmp" }))).outcome).toBe("allow-always");
    expect([waiting.outcome, (await ask(purge(like))).outcome]).toEqual(["pending", "pending"]);
  });
});

test.for([{}, labelled({ description: "Reworded" })])(
  "a Deny from a ledger of version 1 holds against its trust, as %j",
  async (again) => {
    const first = await afterDenial({ run: "first", ...labelled({ description: "Builds" }) });
    await first.trust(OTHER);
    const laterTables = [
      "session_denials",
      "held",
      "revocations",
      "pauses",
      "denial_streaks",
      "token_labels",
      "history_index",
      "history_backlog",
      "audit",
      "long_calls",
    ];
    await first.disk.real.write([
      ...laterTables.map((table) => [`DROP TABLE ${table}`]),
      ["DROP INDEX history_pending"],
      ...["outcome", "host", "tool"].map((name) => [
        `CREATE INDEX history_${name} ON history (${name}, seq)`,
      ]),
      ["DELETE FROM schema_versions WHERE version > 1"],
    ]);
    const { ask } = await first.crash();
    expect((await ask({ run: "second", ...again })).outcome).toBe("pending");
    expect((await ask({ run: "second", args: { command: "ls" } })).outcome).toBe("granted");
  },
);

describe("a held yes", () => {
  const PARKED = { park: { id: "p", afterSeconds: 0 }, run: "first" };

  test.for(["its own", "another call's"])(
    "from %s proof, once revoked by its id, is not made up for by trust",
    async (whose) => {
      const { gate, ask, begin, trust } = await rig();
      const parked = await ask(PARKED);
      if (whose === "its own") await (await begin(parked.id)).proved(PROOF);
      await trust(OTHER);
      expect(await gate.revoke({ id: parked.id, approver: "ann" })).toEqual([parked.id]);
      expect((await ask(PARKED)).outcome).toBe("pending");
      expect((await ask({ args: { command: "ls" } })).outcome).toBe("granted");
    },
  );

  test.for([
    ["its run ends", ({ gate }) => gate.endRun("laptop", "first")],
    ["its host stops", (_, parked) => parked.leave()],
    ["it lapses", () => pass(2 * MINUTE)],
    ["the gate restarts", ({ crash }) => crash()],
  ])("takes its trust with it when %s", async ([, cancel]) => {
    const rigged = await rig();
    const parked = await rigged.trust(PARKED);
    expect(rigged.gate.grants()).toHaveLength(1);
    const { gate, ask } = (await cancel(rigged, parked)) ?? rigged;
    await pass();
    expect(gate.grants()).toEqual([]);
    expect((await ask({ ...PARKED, run: "second" })).outcome).toBe("pending");
  });
});
