import { expect, test, vi } from "vitest";
import { BlockedError, guard, withCwd } from "../src/index.ts";
import { currentReceipt } from "../src/public.ts";
import { scriptedGate } from "./scripted-gate.ts";

const allowingGate = () => scriptedGate(({ verdict }) => verdict());

test("the function gets what was approved, though the caller changed it meanwhile", async () => {
  const input = { to: ["ada"], amount: 5 };
  const gate = await scriptedGate(({ verdict }) => {
    input.to.push("mallory");
    input.amount = 5000;
    verdict();
  });
  const pay = guard("pay", async (given: typeof input) => given, gate.connection);
  expect(await pay(input)).toEqual({ to: ["ada"], amount: 5 });
  expect(gate.exchanges[0]?.body).toEqual({ tool: "pay", args: { to: ["ada"], amount: 5 } });
});

test("each call reads its own receipt, and a skipped call inside it reads none", async () => {
  const gate = await scriptedGate(({ body, verdict }) => verdict({ receipt: body.args.order }));
  const look = guard("look", currentReceipt, gate.connection);
  const refund = guard(
    "refund",
    async (_refund: { order: string }) => [await look(), currentReceipt()],
    gate.connection,
  );
  expect(await Promise.all([refund({ order: "A" }), refund({ order: "B" })])).toEqual([
    [undefined, "A"],
    [undefined, "B"],
  ]);
  expect(currentReceipt()).toBeUndefined();
});

test("a getter cannot show one value and run another", async () => {
  const gate = await allowingGate();
  let reads = 0;
  const input = Object.defineProperty({}, "amount", { enumerable: true, get: () => ++reads });
  const ran = await guard("pay", (given: object) => given, gate.connection)(input);
  expect(ran).toEqual(gate.exchanges[0]?.body.args);
});

test("a blocked call throws the verdict and runs nothing", async () => {
  const denial = { allowed: false, outcome: "denied", reason: "Not today." };
  const gate = await scriptedGate(({ verdict }) => verdict(denial));
  const fn = vi.fn();
  const error = await guard("pay", fn, gate.connection)({}).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BlockedError);
  expect(error).toMatchObject({ code: "BLOCKED", message: "Not today.", verdict: denial });
  expect(fn).not.toHaveBeenCalled();
});

test("every argument is shown, and a method keeps its object", async () => {
  const gate = await allowingGate();
  function add(this: { base: number }, a: number, b: number, _unused?: number) {
    return this.base + a + b;
  }
  const sums = { base: 10, add: guard("add", add, { ...gate.connection, session: "s" }) };
  expect(await sums.add(1, 2, undefined)).toBe(13);
  expect(gate.exchanges[0]?.body).toEqual({
    tool: "add",
    args: { arguments: [1, 2] },
    session: "s",
  });
});

test("an argument that JSON would change is refused by name", async () => {
  const gate = await allowingGate();
  const book = guard("book", vi.fn(), gate.connection);
  await expect(book({ when: new Date(0) })).rejects.toThrow(/arguments\.0\.when cannot be/);
  expect(gate.exchanges).toEqual([]);
});

test("a tool context is passed on but not shown, and its signal withdraws the ask", async () => {
  const stop = new AbortController();
  const gate = await scriptedGate(({ body, verdict }) => (body.args.n ? stop.abort() : verdict()));
  const context = { toolCallId: "1", messages: ["private"], abortSignal: stop.signal };
  const execute = guard("count", (...given: unknown[]) => given, gate.connection);
  expect(await execute({ n: 0 }, context)).toEqual([{ n: 0 }, context]);
  expect(gate.exchanges[0]?.body.args).toEqual({ n: 0 });
  await expect(execute({ n: 1 }, context)).rejects.toMatchObject({
    verdict: { outcome: "cancelled" },
  });
});

test("a tool's own cwd cannot hide where the call runs", () => {
  const args = withCwd({ cwd: "/shown", tool_cwd: 1 }, "/real");
  expect(args).toEqual({ cwd: "/real", tool_cwd: "/shown", tool_tool_cwd: 1 });
});

test("a second argument that only looks like a tool context is shown like any other", async () => {
  const gate = await allowingGate();
  const forged = { toolCallId: "1", abortSignal: null, bcc: "eve" };
  const send = guard("send", (_mail: object, more: object) => more, gate.connection);
  expect(await send({ to: "ada" }, forged)).toEqual(forged);
  expect(gate.exchanges[0]?.body.args).toEqual({ arguments: [{ to: "ada" }, forged] });
});

test("a look-alike that is not shown is not passed on either", async () => {
  const gate = await allowingGate();
  const send = guard("send", (...given: unknown[]) => given, gate.connection);
  expect(await send({ to: "ada" }, { toolCallId: "1", bcc: "eve" })).toEqual([{ to: "ada" }]);
  expect(gate.exchanges[0]?.body.args).toEqual({ to: "ada" });
});
