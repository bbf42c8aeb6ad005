import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { LIMITS, Model } from "./model.ts";
import { dropTimers, MINUTE, pass, PROOF, rig } from "./rig.ts";

const WEIGHTS = {
  ask: 12,
  prove: 12,
  scan: 9,
  fail: 2,
  deny: 2,
  tap: 2,
  redeliver: 5,
  leave: 1,
  revoke: 1,
  endRun: 1,
  endSession: 1,
  wait: 3,
  setBack: 1,
  reload: 1,
  disk: 1,
  restart: 1,
};
const mostly = <Value>(usual: Value, ...others: Value[]) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 3 }, fc.constantFrom(...others));

const move = fc.record({
  does: fc.oneof(
    ...Object.entries(WEIGHTS).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight })),
  ),
  /** Counts back from the newest ask, attempt or input. */
  target: mostly(0, 1, 2, 3, 5),
  call: fc.record({
    host: mostly("laptop", "ci"),
    session: mostly<string | undefined>("s", "t", undefined),
    run: fc.constantFrom("q", "r", undefined),
    tool: fc.constantFrom(
      "message",
      "message",
      "exec",
      "exec",
      "tap",
      "pay",
      "deploy",
      "read",
      "format",
    ),
    to: mostly("kim", "lee"),
  }),
  by: mostly("ann", "bob", "bob", "eve"),
  flag: fc.boolean(),
  how: fc.constantFrom<string | number>("typed", "typed", "reaction", 0, 0, 1, 2),
  nonce: fc.nat(20).map(String),
  ms: fc.constantFrom(1, MINUTE, 10 * MINUTE - 1, 10 * MINUTE, 20 * MINUTE),
});

/** A command that cannot be stored rejects; the comparison shows what came of it. */
const unlessStoreFails = (error: { code?: string }) => expect(error.code).toBe("STORE_FAILED");

test("in any order of commands, redeliveries and clock steps, the gate does what the model does", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    fc.array(move, { maxLength: 60, size: "max" }),
    async (moves) => {
      let real = await rig({ limits: LIMITS });
      dropTimers();
      // That wound `performance.now` back, as no real clock does; the gate must see it before a setBack.
      real.gate.now();
      const model = new Model();
      const asks: Awaited<ReturnType<typeof real.ask>>[] = [];
      const handles: typeof real.phone.handles = [];
      const inputs: (() => Promise<unknown>)[] = [];
      let behindMs = 0;

      for (const [step, { does, target, call, by, flag, how, nonce, ms }] of moves.entries()) {
        const pick = (list: unknown[]) => Math.max(list.length - 1 - target, 0);
        const [asked, id] = [model.asks[pick(asks)], asks[pick(asks)]?.id ?? ""];
        const [attempt, handle] = [model.tries[pick(handles)], handles[pick(handles)]];
        const request = {
          id,
          approver: by,
          decision: flag ? "allow-always" : "allow-once",
        } as const;
        const trigger =
          typeof how === "number" ? { kind: "button", drawnAfter: how } : { kind: how };
        const input = (both: () => Promise<unknown>) => asked && inputs[inputs.push(both) - 1]();

        const actions: Record<string, () => unknown> = {
          async ask() {
            const { to, ...fields } = call;
            model.ask(call);
            asks.push(await real.ask({ ...fields, args: { to } }));
          },
          deny: () => input(() => (model.deny(asked, by), real.gate.deny(request))),
          tap: () => input(() => (model.tap(asked, by, flag), real.gate.allow(request))),
          prove: () =>
            input(() => {
              model.prove(asked, by, flag, String(step), how);
              return real.gate.prove({ ...request, inputId: String(step), trigger });
            }),
          redeliver: () => inputs[pick(inputs)]?.(),
          scan: () =>
            attempt && (model.report(attempt, nonce), handle.proved({ ...PROOF, spends: [nonce] })),
          fail: () => attempt && (model.report(attempt, undefined), handle.failed("Rejected.")),
          leave: () => asked && (model.end([asked], "cancelled"), asks[pick(asks)].leave()),
          revoke() {
            const one = flag && asked;
            model.revoke(one ? asked : undefined, by);
            return real.gate.revoke({ id: one ? id : undefined, approver: by });
          },
          endRun: () => call.run && (model.endRun(call), real.gate.endRun(call.host, call.run)),
          endSession: () =>
            call.session && (model.endSession(call), real.gate.endSession(call.host, call.session)),
          wait: () => (model.pass(ms), pass(ms)),
          setBack: () => ((behindMs += ms), vi.setSystemTime(Date.now() - ms)),
          reload() {
            model.setApprovers(["ann", "bob"].filter((name) => !flag || name !== by));
            return real.reconfigure({ approvers: model.approvers });
          },
          disk() {
            model.diskFull = !model.diskFull;
            real.disk.state = model.diskFull ? "full" : "sound";
          },
          async restart() {
            if (model.diskFull) return;
            model.end(model.pending, "cancelled");
            await real.gate.close();
            vi.setSystemTime(Date.now() + behindMs);
            behindMs = 0;
            real = await real.crash({ approvers: model.approvers });
          },
        };
        await Promise.resolve(actions[does]()).catch(unlessStoreFails);
        await pass();
        handles.push(...real.phone.handles.splice(0));

        expect({
          outcomes: asks.map(({ outcome }) => outcome),
          liveAttempts: handles.map(({ signal }) => !signal.aborted),
          trust: new Set(real.gate.grants().map((grant) => grant.id)),
        }).toEqual({
          outcomes: model.asks.map(({ outcome }) => outcome),
          liveAttempts: model.tries.map(({ live }) => live),
          trust: new Set(model.trusts.map(({ from }) => asks[model.asks.indexOf(from)].id)),
        });
      }
      for (const { outcome } of asks) seen.add(outcome);
      await real.gate.close();
      await real.disk.real.close();
    },
  );

  await fc.assert(property, {
    numRuns: Number(process.env["FUZZ_RUNS"] ?? 150),
    seed: Number(process.env["FUZZ_SEED"] ?? 1),
  });
  // The eight outcomes, and "pending": the runs reach every one.
  expect(seen.size).toBe(9);
});
