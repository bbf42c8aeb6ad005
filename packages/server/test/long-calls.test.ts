import { canonicalJson } from "@countersign/call";
import { expect, onTestFinished, test, vi } from "vitest";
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

  const { id, verdict } = gate.ask({ args, session: "s" });
  // The client has made its own copy by now.
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());
  await expect.poll(() => shown).toContain(JSON.stringify(canonicalJson(args)));
  const [listing] = await gate.say("/agentkit approvals");
  expect(listing.text).toContain("key0: 0 · key1: 1");
  await gate.deny(await id, "No.");
  expect(await verdict).toMatchObject({ outcome: "denied" });
  await expect.poll(() => shown).toContain('"state":"denied"');

  expect(parse.mock.calls.filter(([text]) => text.includes("key4999"))).toEqual([]);
  expect((await gate.get(`/v1/approvals/${await id}`)).args).toEqual(args);
});
