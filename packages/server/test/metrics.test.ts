import { rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { register } from "@prometheus-io/client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { clientOf } from "../../../test/crash/client.ts";
import { startGate } from "../../../test/support/gate.ts";
import { sql, usePostgres } from "../../../test/support/postgres.ts";
import { MemoryAdapter } from "../../relay/test/memory-adapter.ts";
import { CALL, embed } from "./support.ts";

const RULES = [
  { tool: "read", effect: "read", then: "skip" },
  { tool: "wipe", then: "deny" },
];
const READ = { tool: "read", args: { path: "a.txt" }, project: "/home/u/app", home: "/home/u" };

/** Each series' value, by its name without the prefix, and its labels. */
async function scrape(client) {
  const response = await client.request("/metrics");
  const text = await response.text();
  expect(response.status, text).toBe(200);
  const samples = text.split("\n").filter((line) => line && !line.startsWith("#"));
  return Object.fromEntries(
    samples.map((line) => {
      const [, series, value] = /^countersign_(\S+) (\S+)$/.exec(line);
      return [series, Number(value)];
    }),
  );
}

async function watched(options = {}) {
  const gate = await embed(options);
  const scraper = gate.as(await gate.token("metrics", "prometheus"));
  return { ...gate, scraper, scrape: () => scrape(scraper) };
}

const statusOf = async (client, route = "/metrics", method = "GET") =>
  (await client.request(route, { method })).status;

test("asks are counted by outcome and effect, and timed to their verdict", async () => {
  const gate = await watched({ config: { rules: RULES } });
  await gate.ask("app", READ);
  await gate.ask("app", READ);
  await gate.ask("app", { tool: "wipe", args: {} });
  const command = "git push origin main && git push origin v1 && npm install left-pad";
  const { id, verdict } = await gate.pend({ ...READ, tool: "exec", args: { command } });
  expect(await gate.scrape()).toMatchObject({
    'asks_total{outcome="skipped"}': 2,
    'asks_total{outcome="denied"}': 1,
    'asks_total{outcome="refused"}': 0,
    'ask_effects_total{outcome="skipped",effect="read"}': 2,
    pending_calls: 1,
    active: 1,
    store_failing: 0,
  });

  const owner = gate.as(await gate.token("approver", "owner"));
  const now = performance.now.bind(performance);
  const later = vi.spyOn(performance, "now").mockImplementation(() => now() + 400_000);
  onTestFinished(() => later.mockRestore());
  await owner.deny(id);
  await verdict;
  expect(await gate.scrape()).toMatchObject({
    'asks_total{outcome="denied"}': 2,
    'ask_effects_total{outcome="denied",effect="publish"}': 1,
    'ask_effects_total{outcome="denied",effect="install"}': 1,
    'ask_effects_total{outcome="denied",effect="destroy"}': 0,
    'decision_duration_seconds_bucket{le="300",outcome="skipped"}': 2,
    'decision_duration_seconds_bucket{le="300",outcome="denied"}': 1,
    'decision_duration_seconds_bucket{le="900",outcome="denied"}': 2,
    pending_calls: 0,
  });
});

test("nothing that an agent or a host names adds a series, or shows in one", async () => {
  const gate = await watched({ config: { otherwise: "deny" } });
  const before = Object.keys(await gate.scrape());
  const names = ['x"} 1 countersign_active{a="', "__proto__", "工具\\n", "# HELP x"];
  for (const name of names) {
    const ask = { tool: name, args: { [name]: name }, agent: name, session: name, reason: name };
    await gate.ask("my-host", ask);
  }
  const after = await gate.scrape();
  expect(after['asks_total{outcome="denied"}']).toBe(names.length);
  expect(Object.keys(after)).toEqual(before);
});

test("a channel that is down shows so, with the cards that wait for it", async () => {
  const chat = new MemoryAdapter({ id: "pager", chats: [{ id: "room", private: true }] });
  chat.start = () => Promise.reject(new Error("No route."));
  const gate = await watched({ adapters: [chat], identities: () => ({ owner: { pager: ["7"] } }) });
  for (const to of ["a", "b", "c"]) await gate.pend({ ...CALL, args: { to } });
  expect(await gate.scrape()).toMatchObject({
    'channel_up{channel="pager"}': 0,
    'channel_queue_depth{channel="pager"}': 3,
    'channel_up{channel="webchat"}': 1,
  });
});

test("asks that wait for a locked store show as a queue, and the store as failing", async () => {
  const gate = await watched();
  const host = clientOf(gate.url, { host: await gate.token("host", "laptop") });
  using db = new DatabaseSync(join(gate.state, "ledger.sqlite"));
  db.exec("BEGIN IMMEDIATE");
  const asks = [1, 2, 3, 4].map((to) => host.ask({ ...CALL, args: { to }, practice: false }));
  await expect
    .poll(gate.scrape)
    .toSatisfy((now) => now.queue_depth >= 3 && now.store_failing === 1);
  db.exec("ROLLBACK");
  await Promise.all(asks.map(({ id }) => id));
  await expect.poll(gate.scrape).toMatchObject({ queue_depth: 0, store_failing: 0 });
});

test("a stall of the event loop shows, however many scrape it", async () => {
  const gate = await watched();
  const longStalls = async () => {
    const now = await gate.scrape();
    return now.event_loop_delay_seconds_count - now['event_loop_delay_seconds_bucket{le="0.1"}'];
  };
  const before = await longStalls();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 210);
  await expect.poll(longStalls).toBeGreaterThan(before);
  expect(await longStalls()).toBeGreaterThan(before);
});

test("two gates in one process count apart, and leave the program's own registry alone", async () => {
  const [first, second] = [await watched({ config: { rules: RULES } }), await watched()];
  await first.ask("app", READ);
  expect((await first.scrape())['asks_total{outcome="skipped"}']).toBe(1);
  expect((await second.scrape())['asks_total{outcome="skipped"}']).toBe(0);
  expect(register.getMetricsAsArray()).toEqual([]);
});

test("a metrics token reads the metrics and nothing else, until it is revoked", async () => {
  const gate = await startGate();
  const token = (await gate.cli(["tokens", "add", "Metrics", "prometheus"])).stdout.trim();
  const scraper = gate.as(token);
  const response = await scraper.request("/metrics");
  expect(response.headers.get("content-type")).toBe("text/plain; version=0.0.4; charset=utf-8");
  const others = [gate, gate.as(gate.hostToken), gate.as("")];
  expect(await Promise.all(others.map((each) => statusOf(each)))).toEqual([200, 403, 401]);

  const routes = `GET /v1/whoami, GET /v1/approvals, GET /v1/approvals/abc, GET /v1/grants,
    GET /v1/pauses, GET /v1/history, GET /v1/credentials, GET /v1/sign-ins, DELETE /v1/sign-ins/abc,
    GET /v1/delegations/abc, GET /v1/chat/events, POST /v1/chat/messages, POST /v1/asks,
    POST /v1/runs/abc/end, POST /v1/sessions/abc/end, POST /practice/scan`;
  for (const [method, route] of routes.split(/,\s+/).map((each) => each.split(" ")))
    expect(await statusOf(scraper, route, method), route).toBe(403);
  expect((await scraper.post("/v1/sign-in", { code: token })).status).toBe(401);

  expect((await gate.cli(["tokens", "revoke", "prometheus"])).status).toBe(0);
  expect(await statusOf(scraper)).toBe(401);
});

test("a metrics token is listed and audited, and shares nothing with an approver of its name", async () => {
  const gate = await embed({ config: { approvers: { ann: {}, bo: {} } } });
  const scraper = gate.as(await gate.token("metrics", "bo"));
  expect(await statusOf(scraper, "/v1/approvals")).toBe(403);
  await gate.reload({ approvers: { ann: {} } });
  expect(await statusOf(scraper)).toBe(200);
  expect(await gate.inStore(({ tokens }) => tokens.list())).toMatchObject([{ role: "metrics" }]);

  await gate.inStore(({ tokens }) => tokens.revoke("bo"));
  using db = new DatabaseSync(join(gate.state, "ledger.sqlite"));
  const events = db.prepare("SELECT * FROM audit ORDER BY seq").all();
  expect(JSON.stringify(events).match(/token-\w+(?=[^}]*metrics)/g)).toEqual([
    "token-added",
    "token-ended",
  ]);
  expect(db.prepare("SELECT * FROM revocations").all()).toEqual([]);
});

test("with the ledger lost, only a metrics token that was scraping still can", async () => {
  const gate = await watched();
  const [idle, revoked, owner] = [
    gate.as(await gate.token("metrics", "idle")),
    gate.as(await gate.token("metrics", "revoked")),
    gate.as(await gate.token("approver", "owner")),
  ];
  await Promise.all([gate.scraper, revoked, owner].map(scrape));
  await gate.inStore(({ tokens }) => tokens.revoke("revoked"));
  expect(await statusOf(revoked)).toBe(401);

  rmSync(join(gate.state, "ledger.sqlite"));
  await expect.poll(() => statusOf(revoked)).toBe(503);
  expect(await gate.scrape()).toMatchObject({ active: 0, store_failing: 1 });
  expect([await statusOf(idle), await statusOf(owner)]).toEqual([503, 503]);

  vi.setSystemTime(Date.now() + 6 * 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await statusOf(gate.scraper)).toBe(503);
});

describe("on PostgreSQL", () => {
  const postgres = usePostgres();

  test("a standby answers, and says when it cannot read the database", async () => {
    const config = { database_url: await postgres.newDatabase() };
    const [active, standby] = [await watched({ config }), await watched({ config })];
    await active.pend();
    expect(await active.scrape()).toMatchObject({ active: 1, pending_calls: 1 });
    expect(await standby.scrape()).toMatchObject({ active: 0, pending_calls: 0, store_failing: 0 });

    await sql(config.database_url, "ALTER TABLE tokens RENAME TO away");
    expect(await standby.scrape()).toMatchObject({ active: 0, store_failing: 1 });
    await sql(config.database_url, "ALTER TABLE away RENAME TO tokens");
    expect(await standby.scrape()).toMatchObject({ store_failing: 0 });
  });
});
