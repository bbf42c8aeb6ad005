import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MemoryAdapter } from "../../relay/test/memory-adapter.ts";
import { Access } from "../src/access.ts";
import { startGate } from "../src/index.ts";
import { loadSetup, withStore } from "../src/operator.ts";
import { openActiveGate } from "../src/active-gate.ts";
import { Metrics } from "../src/metrics.ts";
import { openNotary } from "../src/audit.ts";

const log = { debug() {}, info() {}, warn() {}, error() {} };
const call = { tool: "deploy", args: {} };

function newState() {
  const state = mkdtempSync(join(tmpdir(), "countersign-embedded-"));
  onTestFinished(() => rmSync(state, { recursive: true }));
  return state;
}

async function embed({ config, state = newState(), ...options } = {}) {
  const gate = await startGate({
    state,
    log,
    config: { listen: 0, otherwise: "tap", ...config },
    ...options,
  });
  onTestFinished(() => gate.close());
  return gate;
}

test("a function can stand for the rules, and one that throws blocks the call", async () => {
  const gate = await embed({
    rules: ({ tool, args }) => (tool === "read" ? "skip" : args.missing.key),
  });
  expect(await gate.ask("app", { tool: "read", args: {} })).toMatchObject({ allowed: true });
  expect(await gate.ask("app", call)).toMatchObject({ allowed: false, outcome: "refused" });
});

test("closing cancels what waits, frees the ledger, and leaves the program's globals alone", async () => {
  const globals = [fetch, Request, Response];
  const state = newState();
  const gate = await embed({ state, practice: true });
  const pending = Promise.withResolvers();
  const verdict = gate.ask("app", { ...call, practice: true }, { onPending: pending.resolve });
  await pending.promise;
  await expect(embed({ state })).rejects.toMatchObject({ code: "GATE_RUNNING" });

  await gate.close();
  expect(await verdict).toMatchObject({ outcome: "cancelled" });
  await expect(gate.ask("app", call)).rejects.toMatchObject({ code: "STANDBY" });
  expect((await fetch(`${(await embed({ state })).url}/healthz`)).status).toBe(200);
  expect([fetch, Request, Response]).toEqual(globals);
});

test("identities count on an adapter that has a built-in channel's id", async () => {
  const chat = new MemoryAdapter({ id: "telegram", chats: [{ id: "room", private: true }] });
  const gate = await embed({
    adapters: [chat],
    identities: () => ({ owner: { telegram: ["7"] } }),
  });
  const onPending = ({ id }) =>
    void chat.person("7", { id: "room", private: true }).types(`/approve ${id} deny`);
  expect(await gate.ask("app", call, { onPending })).toMatchObject({ outcome: "denied" });
});

test("a config that changes while the gate takes over is the one in force", async () => {
  const setup = await loadSetup({ state: newState() });
  let config = { ...setup.config, otherwise: "skip" };
  const slow = new MemoryAdapter({});
  slow.start = async () => void (config = { ...config, otherwise: "deny" });
  await withStore(setup, async (store) => {
    const access = new Access(store.tokens, () => config, false);
    const deps = {
      config: () => config,
      store,
      access,
      notary: await openNotary(setup, store),
      verifiers: {},
      adapters: [slow],
      metrics: new Metrics(),
      log,
    };
    const active = await openActiveGate(await store.takeOver({ practice: false }), deps);
    expect(await active.gate.ask("app", call)).toMatchObject({ outcome: "denied" });
    await active.close();
  });
});

test("a start that fails holds nothing", async () => {
  const taken = new URL((await embed()).url).port;
  const state = newState();
  await expect(embed({ state, config: { listen: taken } })).rejects.toMatchObject({
    code: "CANNOT_LISTEN",
  });
  expect((await embed({ state })).practice).toBe(false);
});

test("history older than history_days is removed, and newer history stays", async () => {
  const state = newState();
  const kept = async () =>
    (await withStore(await loadSetup({ state }), (store) => store.history())).length;
  const first = await embed({ state, config: { otherwise: "skip" } });
  await first.ask("app", call);
  await first.close();

  await (await embed({ state, config: { history_days: 1 } })).close();
  expect(await kept()).toBe(1);
  await embed({ state, config: { history_days: 1e-9 } });
  await expect.poll(kept).toBe(0);
});

test("behind a proxy, links use public_url, and its page may call the gate", async () => {
  const gate = await embed({ config: { public_url: "https://example.org/gate/" } });
  expect(await gate.signInLink("Owner")).toMatch(/^https:\/\/example\.org\/gate\/#sign-in=/);
  await expect(gate.signInLink("stranger")).rejects.toMatchObject({ code: "UNKNOWN_APPROVER" });
  const from = async (origin) =>
    (await fetch(`${gate.url}/healthz`, { headers: { origin } })).status;
  expect([await from("https://example.org"), await from("http://example.org")]).toEqual([200, 403]);
});
