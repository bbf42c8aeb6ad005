import { once } from "node:events";
import { mkdtempDisposable } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startGate } from "../../../test/support/gate.ts";
import { remoteGate } from "../src/gate.ts";
import { liveStatus } from "../src/status.ts";

test("no token goes to a plain HTTP url off loopback, until the operator accepts that", async () => {
  await using state = await mkdtempDisposable(join(tmpdir(), "countersign-"));
  vi.stubEnv("COUNTERSIGN_STATE", state.path);
  onTestFinished(() => void vi.unstubAllEnvs());
  const tokens = [];
  await using server = createServer((request, response) => {
    tokens.push(request.headers.authorization);
    response.end("[]");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  // Leads to this server, and does not count as loopback.
  const config = { url: `http://0.0.0.0:${server.address().port}`, token: "host" };
  const gate = remoteGate(config);
  const advice = expect.stringMatching(/plain HTTP.*COUNTERSIGN_ALLOW_HTTP=1/);

  const { signal } = new AbortController();
  const verdict = await gate.ask({ tool: "exec", args: {} }, { signal });
  expect(verdict).toMatchObject({ allowed: false, reason: advice });
  const facts = { config, gate, openclaw: {}, tools: ["*"], rewritten: new Set() };
  const { findings } = await liveStatus(facts);
  expect(findings[0]).toEqual({ name: "Gate", state: "failed", detail: advice });
  expect(tokens).toEqual([]);

  vi.stubEnv("COUNTERSIGN_ALLOW_HTTP", "1");
  await gate.ask({ tool: "exec", args: {} }, { signal });
  expect(tokens).toEqual(["Bearer host"]);
});

test("a restart costs a parked call a new card, whose yes is reported as held", async () => {
  const before = await startGate({ config: 'otherwise = "tap"', practice: false });
  const gate = remoteGate({ url: before.url, token: before.hostToken });
  const withdrawal = new AbortController();
  onTestFinished(() => withdrawal.abort());
  const held = Promise.withResolvers();
  const call = { tool: "exec", args: {}, session: "s", park: { id: "p", afterSeconds: 0 } };
  const cards = [];
  const onPending = ({ id }) => cards.push(id);
  void gate.ask(call, { signal: withdrawal.signal, onPending, onHeld: held.resolve });
  await expect.poll(() => cards).toHaveLength(1);
  await before.stop();
  const after = await before.serve({ practice: false, port: new URL(before.url).port });
  await expect.poll(() => cards).toHaveLength(2);
  await after.allow(cards[1]);
  await held.promise;
  expect(await gate.ask(call, { signal: withdrawal.signal })).toMatchObject({ allowed: true });
});
