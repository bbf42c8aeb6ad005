import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { digestOf, SILENCE_LIMIT_MS } from "@countersign/call";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { ask, endRun, endSession } from "../src/index.ts";
import { type Exchange, scriptedGate } from "./scripted-gate.ts";

const call = { tool: "deploy", args: { to: "production" } };
const pending = { event: "pending", id: "k7m2p9xq", expiresAt: 1 };

afterEach(() => void vi.useRealTimers());

test("a verdict arrives after the pending notice, however its bytes are split", async () => {
  const gate = await scriptedGate(({ response, line, verdict }) => {
    for (const byte of `${JSON.stringify(pending)}\r\n\n`) response.write(byte);
    line({ event: "waiting" });
    verdict({ reason: "允许" });
  });
  const onPending = vi.fn();
  const verdict = await ask(call, { ...gate.connection, onPending });
  expect(verdict).toMatchObject({ allowed: true, outcome: "allow-once", reason: "允许" });
  expect(onPending.mock.calls).toEqual([[{ id: "k7m2p9xq", expiresAt: 1 }]]);
  expect(gate.exchanges).toMatchObject([{ path: "/v1/asks", token: "host-token", body: call }]);
});

const refusal = JSON.stringify({ error: { code: "BAD_TOKEN", message: "Unknown token." } });
const old = JSON.stringify({
  error: { code: "BAD_ASK", message: '"park" is no field of an ask. Did you mean "args"?' },
});
const faults: [string, (exchange: Exchange) => unknown, RegExp][] = [
  ["a web page", ({ response }) => response.end("<html>"), /cannot be understood.*Do not repeat/],
  ["an empty answer", ({ response }) => response.end(), /without a verdict.*may be repeated/],
  ["an unknown event", ({ line }) => line({ event: "allow" }), /cannot be understood/],
  ["a cut connection", ({ response }) => response.destroy(), /cannot be reached.*may be repeated/],
  ["an endless line", ({ response }) => response.write("x".repeat(2 ** 21)), /too long/],
  ["a wrong digest", ({ verdict }) => verdict({ digest: "0".repeat(64) }), /another call/],
  ["no digest", ({ verdict }) => verdict({ digest: undefined }), /incomplete/],
  ["an allow that is denied", ({ verdict }) => verdict({ outcome: "denied" }), /disagrees/],
  ["a block that is allowed", ({ verdict }) => verdict({ allowed: false }), /disagrees/],
  ["a quoted true", ({ verdict }) => verdict({ allowed: "true" }), /disagrees/],
  ["an unknown outcome", ({ verdict }) => verdict({ outcome: "ok" }), /unknown/],
  ["a practice allow", ({ verdict }) => verdict({ practice: true }), /practice mode/],
  ["a refusal", ({ response }) => response.writeHead(401).end(refusal), /^Unknown token.*Do not/],
  [
    "a gate too old to park",
    ({ response }) => response.writeHead(400).end(old),
    /Upgrade the gate/,
  ],
  ["a bare 404", ({ response }) => response.writeHead(404).end(), /HTTP 404/],
  [
    "an allow under an error status",
    ({ response, verdict }) => response.writeHead(500) && verdict(),
    /HTTP 500.*may be repeated/,
  ],
  [
    "a redirect",
    ({ response }) => response.writeHead(307, { location: "/v1/asks" }).end(),
    /redirect/,
  ],
];

test.for([
  ["home", { home: "/home/ada" }, '"home" is no field of an ask. Did you mean "tool"?'],
  ["project", { project: "/app" }, '"project" is no field of an ask. Did you mean "agent"?'],
  ["links", { links: { a: "/b" } }, '"links" is no field of an ask. Did you mean "args"?'],
  [
    "allow-project",
    { decisions: ["allow-project"] },
    'decisions may list only "allow-once", "allow-always" and "deny".',
  ],
] as const)("a gate too old for %s blocks the call, and is not asked without it", async (row) => {
  const [name, fields, message] = row;
  const body = JSON.stringify({ error: { code: "BAD_ASK", message } });
  const gate = await scriptedGate(({ response }) => response.writeHead(400).end(body));
  expect(await ask({ ...call, ...fields }, gate.connection)).toMatchObject({
    allowed: false,
    reason: expect.stringContaining(`does not know "${name}". Upgrade the gate.`),
  });
  expect(gate.exchanges).toHaveLength(1);
});

test.for(faults)("%s blocks the call and says why", async ([, script, reason]) => {
  const gate = await scriptedGate(script);
  const verdict = await ask(call, gate.connection);
  expect(verdict).toMatchObject({ allowed: false, reason: expect.stringMatching(reason) });
  expect(gate.exchanges).toHaveLength(1);
});

test.for([
  [413, "TOO_LARGE", "limits.ask_bytes", /^Past limits.ask_bytes.*Do not repeat/],
  [503, "GATE_BUSY", "limits.upload_bytes", /Past limits.upload_bytes.*may be repeated/],
] as const)("a %i is read although its sender hangs up on the upload", async (row) => {
  const [status, code, limit, reason] = row;
  const body = JSON.stringify({ error: { code, message: `Past ${limit}.` } });
  const answer = `HTTP/1.1 ${status} No\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
  const gate = createServer();
  await once(gate.listen(0, "127.0.0.1"), "listening");
  const accepted = once(gate, "connection");
  // Holds the upload back until the gate has gone, so that a write fails before anything is read.
  const loseTheRace = async (client: Socket): Promise<void> => {
    client.cork();
    const [[socket]] = await Promise.all([accepted, once(client, "connect")]);
    socket.write(answer);
    socket.resetAndDestroy();
    client.uncork();
  };
  const onSocket = (message: unknown) => void loseTheRace((message as { socket: Socket }).socket);
  subscribe("net.client.socket", onSocket);
  onTestFinished(() => {
    unsubscribe("net.client.socket", onSocket);
    gate.close();
  });
  const url = `http://127.0.0.1:${(gate.address() as AddressInfo).port}`;
  const verdict = await ask(call, { url, token: "t" });
  expect(verdict).toMatchObject({ allowed: false, reason: expect.stringMatching(reason) });
});

test("a verdict is checked against the call as it was sent", async () => {
  const gate = await scriptedGate(({ verdict }) => verdict());
  const args = { to: "staging" };
  const verdict = ask({ tool: "deploy", args }, gate.connection);
  args.to = "production";
  const digest = digestOf({ tool: "deploy", args: { to: "staging" } });
  expect(await verdict).toMatchObject({ allowed: true, digest });
});

test("a practice allow counts where practice was asked for", async () => {
  const gate = await scriptedGate(({ verdict }) => verdict({ practice: true }));
  expect(await ask({ ...call, practice: true }, gate.connection)).toMatchObject({ allowed: true });
});

test("a gate that is down blocks the call and says how to start it", async () => {
  const gate = await scriptedGate();
  gate.close();
  const verdict = await ask(call, gate.connection);
  expect(verdict).toMatchObject({ allowed: false, outcome: "refused" });
  expect(verdict.reason).toMatch(/ECONNREFUSED.*countersign serve/);
});

test("heartbeats keep an ask alive, and 45 silent seconds end it", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const gate = await scriptedGate(({ line }) => line(pending));
  let heard = Promise.withResolvers();
  const verdict = ask(call, { ...gate.connection, onPending: () => heard.resolve(0) });
  for (let beat = 0; beat < 3; beat++) {
    await heard.promise;
    heard = Promise.withResolvers();
    vi.advanceTimersByTime(SILENCE_LIMIT_MS - 1);
    gate.exchanges[0]?.line(pending);
  }
  await heard.promise;
  vi.advanceTimersByTime(SILENCE_LIMIT_MS);
  expect(await verdict).toMatchObject({ allowed: false, outcome: "cancelled" });
  expect((await verdict).reason).toContain("silent for 45 seconds");
});

test("an abort wins over an allow that is already on its way", async () => {
  const gate = await scriptedGate(({ response, line, verdict }) => {
    response.cork();
    line(pending);
    verdict();
  });
  const stop = new AbortController();
  const options = { ...gate.connection, signal: stop.signal, onPending: () => stop.abort() };
  expect(await ask(call, options)).toMatchObject({ allowed: false, outcome: "cancelled" });
});

test("a listener that throws blocks the call and drops the connection", async () => {
  const gate = await scriptedGate(({ line }) => line(pending));
  const onPending = () => JSON.parse("{");
  expect(await ask(call, { ...gate.connection, onPending })).toMatchObject({ allowed: false });
  await expect.poll(() => gate.exchanges[0]?.response.closed).toBe(true);
});

test.for([Number.NaN, 1n, new Date(0), "\ud800"])("%s is never sent repaired", async (value) => {
  const gate = await scriptedGate(({ verdict }) => verdict());
  const verdict = await ask({ tool: "pay", args: { value } } as never, gate.connection);
  expect(verdict).toMatchObject({ allowed: false, reason: expect.stringContaining("args.value") });
  expect(gate.exchanges).toEqual([]);
});

test("an id stays one segment of the path when a run or a session ends", async () => {
  const gate = await scriptedGate(({ response }) => response.writeHead(204).end());
  await endRun("a/b?c", gate.connection);
  await endSession("会", gate.connection);
  const paths = gate.exchanges.map(({ path }) => path);
  expect(paths).toEqual(["/v1/runs/a%2Fb%3Fc/end", "/v1/sessions/%E4%BC%9A/end"]);
});

test("an end that the gate turns down throws its code", async () => {
  const gate = await scriptedGate(({ response }) => response.writeHead(401).end(refusal));
  await expect(endSession("s", gate.connection)).rejects.toMatchObject({ code: "BAD_TOKEN" });
});
