import { readFileSync } from "node:fs";
import { request } from "node:http";
import { digestOf } from "@countersign/call";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startGate } from "../../../test/support/gate.ts";

let gate, host, cleanUp;
beforeAll(async () => {
  const config = '[limits]\nask_bytes = 4096\n[[rules]]\ntool = "read"\nthen = "skip"';
  gate = await startGate({ config, onEnd: (end) => (cleanUp = end) });
  host = gate.as(gate.hostToken);
});
afterAll(() => cleanUp());

const postAsk = (body, init) => host.request("/v1/asks", { method: "POST", body, ...init });
const refusalOf = async (response) => ({
  status: response.status,
  ...(await response.json()).error,
});

test("an ask streams its id, then one verdict that carries the call's digest", async () => {
  const call = { tool: "exec", args: { b: 1, a: "é" } };
  const response = await host.post("/v1/asks", { ...call, practice: true });
  const [{ id, expiresAt }] = await gate.pending();
  await gate.deny(id);
  expect(
    (await response.text())
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { event: "pending", id, expiresAt },
    {
      event: "verdict",
      allowed: false,
      outcome: "denied",
      reason: expect.any(String),
      digest: digestOf(call),
      practice: true,
    },
  ]);
});

test("approvals, trust and history show the fields that the manual lists, and no others", async () => {
  const page = readFileSync(new URL("../../../docs/reference/http.md", import.meta.url), "utf8");
  const manual = page.replaceAll("\n  ", " ");
  const listed = (...rows) =>
    rows
      .flatMap((row) => new RegExp(`^- ${row}:(.*)`, "m").exec(manual)[1].match(/`\w+`/g))
      .map((name) => name.slice(1, -1))
      .toSorted();
  const shown = (items) => [...new Set<string>(items.flatMap(Object.keys))].toSorted();

  const own = await startGate({ config: '[[rules]]\napprovers = ["owner"]\nthen = "verify"' });
  const workspace = { project: "/home/u/shop", home: "/home/u" };
  const args = { command: "python repro.py", cwd: workspace.project };
  const call = {
    args,
    agent: "a",
    session: "s",
    run: "r",
    requester: "u",
    reason: "why",
    ...workspace,
  };
  const trusted = own.ask(call);
  await own.challenge(await trusted.id);
  await own.verify(await trusted.id, { answer: "reject" });
  await expect.poll(async () => (await own.pending())[0].attempts[1].state).toBe("failed");
  const approvals = await own.pending();
  await own.verify(await trusted.id, { decision: "allow-project" });
  await trusted.verdict;
  const grants = await own.get("/v1/grants");
  await own.deny(await own.ask({ tool: "denied" }).id, "no");
  await own.ask({ tool: "cancelled", run: "ended" }).id;
  await own.as(own.hostToken).post("/v1/runs/ended/end");
  await own.say("/agentkit revoke all");
  const { ask: asks, note: notes } = Object.groupBy(
    await own.get("/v1/history?order=decided"),
    (row) => row.kind,
  );

  expect(shown(approvals)).toEqual(listed("A call", "An approval"));
  expect(shown(approvals[0].attempts)).toEqual(listed("An attempt"));
  expect(shown(grants)).toEqual(listed("A grant"));
  expect(shown(grants[0].shapes)).toEqual(listed("A shape"));
  expect(shown(asks)).toEqual(listed("A call", "An ask in history"));
  expect(shown(asks.flatMap((ask) => ask.confirmations))).toEqual(listed("A confirmation"));
  expect(shown(notes)).toEqual(listed("A note in history"));
});

test("a web chat that nobody has open is no cause for a warning", async () => {
  const own = await startGate({ ownProcess: true });
  await own.deny(await own.ask().id);
  const { stderr } = await own.stop();
  expect(stderr).toContain("An approval ended");
  expect(stderr).not.toContain('"level":"warn"');
});

test("a dropped connection cancels its approval", async () => {
  const dropper = new AbortController();
  const { id } = gate.ask({}, { signal: dropper.signal });
  await id;
  dropper.abort();
  await gate.pending(0);
  expect(await gate.get(`/v1/approvals/${await id}`)).toMatchObject({ outcome: "cancelled" });
});

test("a host ends its own run, and no other host's", async () => {
  const other = gate.as(await gate.token("host", "other"));
  const { id, verdict } = gate.ask({ run: "r 1" });
  await id;
  await other.post("/v1/runs/r%201/end");
  expect(await gate.get("/v1/approvals")).toHaveLength(1);
  await host.post("/v1/runs/r%201/end");
  expect(await verdict).toMatchObject({ outcome: "cancelled" });
  expect(await gate.ask({ run: "r 1" }).verdict).toMatchObject({ outcome: "refused" });
});

test.each([
  ["", 400, /is empty/],
  ["{", 400, /not valid JSON/],
  ['{"args":{}}', 400, /tool is missing/],
  ['{"tool":"read","args":{},"decision":[]}', 400, /Did you mean "decisions"/],
  ['{"tool":"read","args":{"n":12345678901234567890}}', 400, /number/],
  [`{"tool":"read","args":{"a":${"[".repeat(70)}${"]".repeat(70)}}}`, 400, /64/],
  [JSON.stringify({ tool: "read", args: { a: "x".repeat(5000) } }), 413, /limits.ask_bytes/],
])("a bad ask is refused with its cause (%#)", async (body, status, message) => {
  expect(await refusalOf(await postAsk(body))).toMatchObject({
    status,
    message: expect.stringMatching(message),
  });
});

test("an oversized ask of unstated length is refused before it ends", async () => {
  const body = new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(5000)) });
  expect(await refusalOf(await postAsk(body, { duplex: "half" }))).toMatchObject({ status: 413 });
});

test.each([
  ["GET", "/v1/approvals"],
  ["GET", "/v1/approvals/abcdefgh"],
  ["GET", "/v1/grants"],
  ["GET", "/v1/history"],
  ["GET", "/v1/chat/events"],
  ["POST", "/v1/chat/messages"],
  ["POST", "/practice/scan"],
  ["POST", "/practice/sample"],
])("%s %s takes an approver's token, and no other", async (method, route) => {
  expect((await host.request(route, { method })).status).toBe(403);
  expect((await fetch(gate.url + route, { method })).status).toBe(401);
  expect((await gate.as(gate.signInLink.split("=")[1]).request(route, { method })).status).toBe(
    401,
  );
});

test.each(["/v1/asks", "/v1/runs/r/end", "/v1/sessions/s/end"])(
  "POST %s takes a host's token, and no other",
  async (route) => {
    expect((await gate.post(route)).status).toBe(403);
    expect((await gate.as("cs_host_wrong").post(route)).status).toBe(401);
  },
);

test("a token counts from when it is added until it is revoked, with the gate running", async () => {
  const laptop = gate.as(await gate.token("host", "Laptop"));
  expect(await laptop.get("/v1/whoami")).toEqual({ role: "host", name: "Laptop", practice: true });
  expect(await gate.cli(["tokens", "revoke", "laptop"])).toMatchObject({ status: 0 });
  expect((await laptop.request("/v1/whoami")).status).toBe(401);
});

test("a sign-in link works once, is not used up by a GET, and signing out ends its token", async () => {
  const link = (await gate.cli(["tokens", "link"])).stdout.trim();
  const code = link.split("#sign-in=")[1];
  for (const method of ["GET", "HEAD"]) {
    expect((await fetch(link, { method })).status).toBe(200);
    expect((await fetch(`${gate.url}/v1/sign-in?code=${code}`, { method })).status).toBe(404);
  }
  const racing = await Promise.all([1, 2].map(() => gate.as("").post("/v1/sign-in", { code })));
  expect(racing.filter(({ ok }) => ok)).toHaveLength(1);

  const browser = gate.as((await racing.find(({ ok }) => ok).json()).token);
  expect(await browser.get("/v1/whoami")).toMatchObject({ role: "approver", name: "owner" });
  await browser.post("/v1/sign-out");
  expect((await browser.request("/v1/approvals")).status).toBe(401);
});

test("another web origin can neither read nor act, even with a token", async () => {
  const { id } = gate.ask();
  const body = JSON.stringify({ id: "1", text: `/approve ${await id} deny` });
  for (const origin of ["https://example.org", "http://127.0.0.1:1", "null"]) {
    const acting = await gate.request("/v1/chat/messages", {
      method: "POST",
      body,
      headers: { origin },
    });
    expect(await refusalOf(acting)).toMatchObject({ status: 403, code: "WRONG_ORIGIN" });
    expect(acting.headers.get("access-control-allow-origin")).toBeNull();
  }
  const rebound = await new Promise((resolve) =>
    request(`${gate.url}/healthz`, { headers: { host: "example.org" } }, resolve).end(),
  );
  expect(rebound.resume().statusCode).toBe(403);

  expect(await gate.get("/v1/approvals")).toHaveLength(1);
  await gate.request("/v1/chat/messages", { method: "POST", body, headers: { origin: gate.url } });
  expect(await gate.get("/v1/approvals")).toEqual([]);
});

test("the history is filtered and paged, and a bad filter is named", async () => {
  for (const n of [1, 2, 3]) await gate.ask({ tool: "read", agent: "it's", args: { n } }).verdict;
  const page = await gate.get("/v1/history?agent=it's&outcome=Skipped&limit=2");
  expect(page.map(({ args }) => args.n)).toEqual([3, 2]);
  expect(await gate.get(`/v1/history?agent=it's&before=${page[1].seq}`)).toMatchObject([
    { args: { n: 1 } },
  ]);
  expect(await gate.get("/v1/history?until=2001-01-01")).toEqual([]);
  await expect(gate.get("/v1/history?since=yesterday")).rejects.toThrow(
    /400 BAD_REQUEST: since must be/,
  );
  await expect(gate.get("/v1/history?tools=read")).rejects.toThrow(/Did you mean tool\?/);
});

test("a scan of a link that is not the gate's is refused", async () => {
  await expect(gate.scan("https://example.org/verify")).rejects.toThrow(/400 NOT_A_PRACTICE_LINK/);
});

test("health takes no token, and private answers are never cached", async () => {
  expect(await (await fetch(`${gate.url}/healthz`)).json()).toEqual({
    ok: true,
    state: "active",
    practice: true,
    channels: { webchat: "up" },
  });
  expect((await gate.request("/v1/history")).headers.get("cache-control")).toBe("no-store");
});
