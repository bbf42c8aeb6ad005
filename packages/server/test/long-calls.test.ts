import { expect, onTestFinished, test, vi } from "vitest";
import { clientOf } from "../../../test/crash/client.ts";
import { startGate } from "../../../test/support/gate.ts";

test("a long call is shown whole, and denied, without the gate's thread parsing it", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const args = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`key${n}`, n]));
  const events = await gate.request("/v1/chat/events");
  let shown = "";
  const sink = new WritableStream({ write: (text) => void (shown += text) });
  events.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => {});
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());

  // A host that parses nothing itself, since it shares this thread.
  const host = clientOf(gate.url, { host: gate.hostToken, approver: gate.approverToken });
  const { id, verdict } = host.ask({ tool: "exec", args, session: "s" });
  await expect.poll(() => shown).toContain(JSON.stringify(JSON.stringify(args)));
  const [listing] = await gate.say("/agentkit approvals");
  expect(listing.text).toContain("key0: 0 · key1: 1");
  await gate.deny(await id, "No.");
  expect(await verdict).toMatchObject({ outcome: "denied" });
  await expect.poll(() => shown).toContain('"state":"denied"');

  expect(parse.mock.calls.filter(([text]) => text.includes("key4999"))).toEqual([]);
  expect((await gate.get(`/v1/approvals/${await id}`)).args).toEqual(args);
});
