import { type Ask, digestOf, type Verdict } from "@countersign/call";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createParking } from "../src/index.ts";

const call = { tool: "send", args: { to: "ada" }, session: "s", run: "first" };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const asks: { signal: AbortSignal; answer(fields?: object): Promise<unknown> }[] = [];
  const parking = createParking((asked, { signal, onPending }) => {
    const { promise, resolve } = Promise.withResolvers<Verdict>();
    const yes = { allowed: true, outcome: "allow-once", reason: "", practice: false } as const;
    const answer = (fields = {}) => {
      resolve({ ...yes, digest: digestOf(asked), ...fields });
      return vi.advanceTimersByTimeAsync(0);
    };
    onPending({ id: `card${asks.push({ signal, answer })}`, expiresAt: 0 });
    return promise;
  });
  const start = (asked: Ask = call, more = {}) => parking.ask(asked, { waitMs: 1000, ...more });
  const attempt = async (asked: Ask = call) => {
    const answer = start(asked);
    await vi.advanceTimersByTimeAsync(1000);
    return answer;
  };
  return { asks, parking, start, attempt };
}

test("a slow yes is spent by one identical repeat, even in a later run", async () => {
  const { asks, attempt } = setUp();
  expect(await attempt()).toMatchObject({
    allowed: false,
    reason: expect.stringMatching(/card1.*Repeat the identical call/),
  });
  await asks[0]?.answer();
  expect(await attempt({ ...call, run: "second" })).toMatchObject({ allowed: true });
  expect(await attempt()).toMatchObject({ outcome: "parked" });
  expect(asks).toHaveLength(2);
});

test("a repeat joins the same card, and hears of it", async () => {
  const { asks, start, attempt } = setUp();
  await attempt();
  const onPending = vi.fn();
  const repeat = start(call, { onPending });
  await asks[0]?.answer();
  expect(await repeat).toMatchObject({ allowed: true });
  expect(onPending.mock.calls).toEqual([[{ id: "card1", expiresAt: 0 }]]);
});

test("two repeats at once cannot share one yes", async () => {
  const { asks, attempt } = setUp();
  await attempt();
  await asks[0]?.answer();
  const answers = await Promise.all([attempt(), attempt()]);
  expect(answers.map(({ outcome }) => outcome)).toEqual(["allow-once", "parked"]);
});

test.for([
  { args: { to: "eve" } },
  { tool: "delete" },
  { session: "other" },
  { session: undefined },
  { agent: "other" },
  { requester: "other" },
])("a yes is not spent on a call with %j", async (difference) => {
  const { asks, attempt } = setUp();
  await attempt();
  await asks[0]?.answer();
  expect(await attempt({ ...call, ...difference })).toMatchObject({ outcome: "parked" });
});

test.for([
  ["119 seconds", () => vi.advanceTimersByTime(119_000), true],
  ["120 seconds", () => vi.advanceTimersByTime(120_000), false],
  ["a night asleep", () => vi.setSystemTime(Date.now() + 8 * 3_600_000), false],
] as const)("a yes lapses two minutes after it was given: %s", async ([, wait, allowed]) => {
  const { asks, attempt } = setUp();
  await attempt();
  vi.advanceTimersByTime(300_000);
  await asks[0]?.answer();
  wait();
  expect(await attempt()).toMatchObject({ allowed });
});

test("the repeat is told of a denial", async () => {
  const { asks, attempt } = setUp();
  await attempt();
  await asks[0]?.answer({ allowed: false, outcome: "denied", reason: "No." });
  expect(await attempt()).toMatchObject({ outcome: "denied", reason: "No." });
});

test("cancelling withdraws the matching asks and drops an unspent yes", async () => {
  const { asks, parking, attempt } = setUp();
  for (const asked of [call, { ...call, tool: "b" }, { ...call, session: "t" }])
    await attempt(asked);
  await asks[0]?.answer();
  parking.cancel(({ session }) => session === "s");
  expect(asks.slice(1).map(({ signal }) => signal.aborted)).toEqual([true, false]);
  expect(await attempt()).toMatchObject({ allowed: false });
});

test("a yes that arrives after an abort is kept for nobody", async () => {
  const { asks, start, attempt } = setUp();
  await attempt();
  const stop = new AbortController();
  const repeat = start(call, { signal: stop.signal });
  stop.abort();
  await asks[0]?.answer();
  expect(await repeat).toMatchObject({ allowed: false, outcome: "cancelled" });
  expect(asks[0]?.signal.aborted).toBe(true);
  expect(await attempt()).toMatchObject({ outcome: "parked" });
});

test("an ask function that throws blocks the call", async () => {
  const parking = createParking(() => Promise.reject(new Error("Out of order.")));
  expect(await parking.ask(call, { waitMs: 1000 })).toMatchObject({
    allowed: false,
    reason: expect.stringContaining("Out of order."),
  });
});
