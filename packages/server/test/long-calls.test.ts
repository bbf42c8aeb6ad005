import { Tinypool } from "tinypool";
import { expect, onTestFinished, test, vi } from "vitest";
import { endSession } from "../../client/src/index.ts";
import { clientOf } from "../../../test/crash/client.ts";
import { startGate } from "../../../test/support/gate.ts";

/** Resolves with a function that gives all that the web chat has been sent. */
async function watchChat(gate) {
  let shown = "";
  const sink = new WritableStream({ write: (text) => void (shown += text) });
  const { body } = await gate.request("/v1/chat/events");
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => {});
  return () => shown;
}

/** Keeps the next job of that entry from its thread, until `release`. */
function holdJobOf(entry) {
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const run = Reflect.get(Tinypool.prototype, "run");
  const spy = vi.spyOn(Tinypool.prototype, "run").mockImplementation(async function (job, how) {
    if (how.filename.includes(entry)) {
      spy.mockRestore();
      reached.resolve();
      await released.promise;
    }
    return run.call(this, job, how);
  });
  onTestFinished(() => {
    released.resolve();
    spy.mockRestore();
  });
  return { reached: reached.promise, release: released.resolve };
}

test("a long call is shown whole, and denied, without the gate's thread parsing it", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const args = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`key${n}`, n]));
  const shown = await watchChat(gate);
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());

  // A host that parses nothing itself, since it shares this thread.
  const host = clientOf(gate.url, { host: gate.hostToken, approver: gate.approverToken });
  const { id, verdict } = host.ask({ tool: "exec", args, session: "s" });
  await expect.poll(shown).toContain(JSON.stringify(JSON.stringify(args)));
  const [listing] = await gate.say("/agentkit approvals");
  expect(listing.text).toContain("key0: 0 · key1: 1");
  await gate.deny(await id, "No.");
  expect(await verdict).toMatchObject({ outcome: "denied" });
  await expect.poll(shown).toContain('"state":"denied"');

  expect(parse.mock.calls.filter(([text]) => text.includes("key4999"))).toEqual([]);
  expect((await gate.get(`/v1/approvals/${await id}`)).args).toEqual(args);
});

test("a session's end reaches its host's line of long asks, and those whose host left are not read", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const queued = async () =>
    Number(
      /^countersign_queue_depth (\d+)/m.exec(await (await gate.request("/metrics")).text())[1],
    );
  const thread = holdJobOf("ask-thread");
  const ask = (tool, how) =>
    gate.ask({ tool, args: { text: "x".repeat(9000) }, session: "s" }, how);

  const first = ask("first");
  await thread.reached;
  const leaving = new AbortController();
  const left = ask("left", { signal: leaving.signal });
  const last = ask("last");
  await expect.poll(queued).toBe(2);
  leaving.abort();
  await left.verdict;
  const ended = endSession("s", { url: gate.url, token: gate.hostToken });
  await expect.poll(queued).toBeGreaterThan(2);
  thread.release();
  await ended;

  expect([await first.verdict, await last.verdict]).toMatchObject(
    Array(2).fill({ outcome: "cancelled" }),
  );
  expect((await gate.get("/v1/history")).map(({ tool }) => tool)).toEqual(["last", "first"]);
});

test("a long call that is denied while it is drawn gets no card, and is not judged again for the shapes", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const shown = await watchChat(gate);
  const thread = holdJobOf("card-thread");
  const long = await gate.ask({ args: { command: `make long # ${"x".repeat(70_000)}` } }).id;
  await thread.reached;
  await gate.deny(long);
  const next = await gate.ask({ args: { command: "make short" } }).id;
  thread.release();
  await expect.poll(shown).toContain(next);
  expect(shown()).not.toContain("make long");

  const { cards, shapes } = await gate.get("/v1/stats/shapes");
  expect([cards, shapes.map(({ text }) => text)]).toEqual([2, ["make short"]]);
});
