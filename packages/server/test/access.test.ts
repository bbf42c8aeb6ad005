import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { clientOf } from "../../../test/crash/client.ts";
import { startGate } from "../../../test/support/gate.ts";
import { usePostgres } from "../../../test/support/postgres.ts";
import { CALL, embed, temporaryFolder } from "./support.ts";

const BOTH = { approvers: { ann: {}, bo: {} } };
const ONLY_ANN = { approvers: { ann: {} } };
const codeFor = async (gate, name) => (await gate.signInLink(name)).split("=")[1];
const signIn = (gate, code, earlier = "") => gate.as(earlier).post("/v1/sign-in", { code });
const statusOf = async (gate, token) => (await gate.as(token).request("/v1/whoami")).status;

async function browserOf(gate, name, earlier?) {
  return (await (await signIn(gate, await codeFor(gate, name), earlier)).json()).token;
}

describe("a rule that names somebody who is not there", () => {
  const rules = [{ tool: "deploy", then: "tap", approvers: ["bo"] }];

  test("stops the gate at its start, and fails a reload", async () => {
    await expect(embed({ config: { ...ONLY_ANN, rules } })).rejects.toThrow(/Rule 1 names bo/);
    const gate = await embed({ config: ONLY_ANN });
    await expect(gate.reload({ rules })).rejects.toThrow(/Rule 1 names bo/);
    await expect(gate.reload({ rules: [{ then: "delegate" }] })).rejects.toThrow(/no wallet/);
  });

  test("does not hold up their removal, after which its calls are refused", async () => {
    const gate = await embed({ config: { ...BOTH, rules } });
    const token = await gate.token("approver", "bo");
    await gate.reload(ONLY_ANN);
    expect(await statusOf(gate, token)).toBe(401);
    expect(await gate.ask("app", CALL)).toMatchObject({ outcome: "refused" });
    expect(gate.logged).toContainEqual(expect.stringContaining("Rule 1 names bo"));
  });
});

describe("an approver who is removed and added again", () => {
  const restart = async ({ close, state }, config, more?) => {
    await close();
    return embed({ state, config, ...more });
  };

  test.for([
    [
      "by reloads",
      (gate) => Promise.all([gate.reload(ONLY_ANN), gate.reload(BOTH)]).then(() => gate),
    ],
    ["by restarts", async (gate) => restart(await restart(gate, ONLY_ANN), BOTH)],
  ])("%s has none of their old ways in", async ([, leaveAndReturn]) => {
    const before = await embed({ config: BOTH });
    const old = [await browserOf(before, "bo"), await before.token("approver", "bo")];
    const code = await codeFor(before, "bo");
    const kept = [await browserOf(before, "ann"), await before.token("host", "bo")];

    const gate = await leaveAndReturn(before);
    const statuses = await Promise.all([...old, ...kept].map((token) => statusOf(gate, token)));
    expect(statuses).toEqual([401, 401, 200, 200]);
    expect((await signIn(gate, code)).status).toBe(401);
    expect(await statusOf(gate, await browserOf(gate, "bo"))).toBe(200);
  });

  test.for([
    ["a reload", (gate) => gate.reload(ONLY_ANN).then(() => gate)],
    ["a restart", (gate) => restart(gate, ONLY_ANN)],
  ])("by %s loses their enrolment, and no stranger's proof stands in", async ([, leave]) => {
    const before = await embed({ config: BOTH });
    const values = { "enrolment:ann": "{}", "enrolment:bo": "{}" };
    await before.inStore((store) => store.memory("world", { practice: false }).write({ values }));
    const gate = await leave(before);
    expect(await gate.inStore((store) => store.enrolments({ practice: false }))).toEqual(
      new Map([
        ["ann", new Set(["world"])],
        ["bo", new Set(["enrolled"])],
      ]),
    );
  });

  test("in practice loses only practice tokens", async () => {
    const real = await embed({ config: BOTH });
    const token = await browserOf(real, "bo");
    const practice = await restart(real, BOTH, { practice: true });
    const practiceToken = await browserOf(practice, "bo");
    await practice.reload(ONLY_ANN);
    await practice.reload(BOTH);
    expect(await statusOf(practice, practiceToken)).toBe(401);
    expect(await statusOf(await restart(practice, BOTH), token)).toBe(200);
  });

  describe("on a standby", () => {
    const postgres = usePostgres();

    test("keeps their tokens", async () => {
      const database_url = await postgres.newDatabase();
      const active = await embed({ config: { ...BOTH, database_url } });
      const token = await browserOf(active, "bo");
      await (await embed({ config: { ...ONLY_ANN, database_url } })).reload();
      expect(await statusOf(active, token)).toBe(200);
    });
  });
});

test("a sign-in ends that browser's earlier token, and no token of another kind", async () => {
  const gate = await embed();
  const [first, bearer] = [await browserOf(gate, "owner"), await gate.token("approver", "owner")];
  await signIn(gate, "a used code", first);
  expect(await statusOf(gate, first)).toBe(200);
  const second = await browserOf(gate, "owner", first);
  await browserOf(gate, "owner", bearer);
  const statuses = await Promise.all([first, second, bearer].map((token) => statusOf(gate, token)));
  expect(statuses).toEqual([401, 200, 200]);
});

test("a link that was made a year ahead ends when the clock is corrected, and no lasting token does", async () => {
  const gate = await embed();
  const before = await browserOf(gate, "owner");
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + 365 * 24 * 3_600_000);
  const [code, during] = [await codeFor(gate, "owner"), await browserOf(gate, "owner")];
  vi.useRealTimers();
  expect((await signIn(gate, code)).status).toBe(401);
  const tokens = [before, during, await browserOf(gate, "owner")];
  expect(await Promise.all(tokens.map((token) => statusOf(gate, token)))).toEqual([200, 200, 200]);
});

test("a practice gate shows nothing real, and leaves a real card for the next real gate", async () => {
  const real = await embed({ config: { rules: { tool: "read", then: "skip" } } });
  const secret = { ...CALL, args: { to: "the-real-place" } };
  const { id } = await real.pend(secret);
  for (let count = 0; count < 12; count++) await real.ask("app", { ...secret, tool: "read" });
  const approver = await real.token("approver", "owner");
  await clientOf(real.url, { approver }).watchCards();
  // As a crash leaves it: with the card still open.
  const state = temporaryFolder();
  const vacuum = `VACUUM INTO '${join(state, "ledger.sqlite")}'`;
  using db = new DatabaseSync(join(real.state, "ledger.sqlite"));
  await expect.poll(() => JSON.stringify(db.prepare("SELECT * FROM shelves").all())).toContain(id);
  db.exec(vacuum);

  const gate = await embed({ state, practice: true });
  const mine = await gate.pend({ ...CALL, practice: true });
  const saved = await gate.token("approver", "owner", { practice: true });
  for (const token of [saved, await browserOf(gate, "owner")]) {
    const person = gate.as(token);
    expect(await person.get("/v1/history?limit=2")).toMatchObject([{ id: mine.id }]);
    expect((await person.request(`/v1/approvals/${id}`)).status).toBe(404);
    expect(await person.get(`/v1/approvals/${mine.id}`)).toMatchObject({ practice: true });
    expect((await person.deny(id))[0].text).toContain("No approval has this ID");
    const cards = await clientOf(gate.url, { approver: token }).watchCards();
    await expect.poll(() => [...cards.keys()]).toEqual([mine.id]);
  }
  await gate.close();

  const next = await embed({ state });
  const cards = await clientOf(next.url, { approver }).watchCards();
  await expect.poll(() => cards.get(id)?.buttons).toEqual([]);
  expect(await next.as(approver).get("/v1/history")).toHaveLength(14);
});

test("an ask whose upload outlasts its host's token is refused", async () => {
  const gate = await startGate({ config: 'rules = [{ tool = "read", then = "skip" }]' });
  const body = JSON.stringify({ tool: "read", args: {}, practice: true });
  const headers = { authorization: `Bearer ${await gate.token("host", "ci")}` };
  const upload = request(`${gate.url}/v1/asks`, { method: "POST", headers });
  await new Promise((resolve) => upload.write(body.slice(0, 5), resolve));
  // The gate has checked the upload's token by the time that it answers a later request.
  await gate.get("/v1/approvals");
  expect(await gate.cli(["tokens", "revoke", "ci"])).toMatchObject({ status: 0 });
  const [response] = await once(upload.end(body.slice(5)), "response");
  expect(response.resume().statusCode).toBe(401);
});

test("a host behind Basic auth keeps its card, and gets its verdict", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const response = await fetch(`${gate.url}/v1/asks`, {
    method: "POST",
    headers: { authorization: "Basic dTpw", "countersign-token": gate.hostToken },
    body: JSON.stringify({ tool: "exec", args: {}, practice: true }),
  });
  const [{ id }] = await gate.pending();
  await gate.allow(id);
  expect(await response.text()).toContain('"outcome":"allow-once"');
});
