import { join } from "node:path";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sql, usePostgres } from "../../../test/support/postgres.ts";
import { lockFromOutside } from "../../gate/test/store-support.ts";
import { embed } from "./support.ts";

const YEAR_MS = 365 * 24 * 3_600_000;
const READ = { tool: "read", args: {} };
const rules = { tool: "read", then: "skip" };
const postgres = usePostgres();

async function gateOn(database: string, more = {}) {
  const url = database === "PostgreSQL" ? await postgres.newDatabase() : undefined;
  const config = { rules, ...(url && { database_url: url }), ...more };
  const gate = await embed({ config });
  return {
    ...gate,
    config,
    place: url ?? join(gate.state, "ledger.sqlite"),
    owner: gate.as(await gate.token("approver", "owner")),
    problem: async () => (await (await fetch(`${gate.url}/healthz`)).json()).problems?.store,
    asks: async () =>
      (await gate.inStore((store) => store.history())).filter(({ kind }) => kind === "ask"),
  };
}

const textOf = (replies) => replies.map(({ text }) => text).join("\n");

describe.for(["SQLite", "PostgreSQL"])("on %s", (database) => {
  test("while another program holds a lock, a Deny, deny all and a pause act, and say that they are not stored", async () => {
    const gate = await gateOn(database);
    const [tapped, swept] = [await gate.pend(), await gate.pend({ tool: "push", args: {} })];
    const unlock = await lockFromOutside(gate.place);
    const answered = vi.fn();
    const stalled = gate.ask("app", READ).finally(answered);

    expect(textOf(await gate.owner.deny(tapped.id))).toMatch(/Denied.*not stored yet/s);
    expect(textOf(await gate.owner.say("/agentkit deny all"))).toMatch(/1.*not stored yet/s);
    expect(textOf(await gate.owner.say("/agentkit pause"))).toMatch(/not stored yet/);
    for (const { verdict } of [tapped, swept]) expect((await verdict).outcome).toBe("denied");
    expect(answered).not.toHaveBeenCalled();
    await expect.poll(gate.health).toBe("503 store-failing");
    expect(await gate.problem()).toMatch(/Another program .* lock/);

    await unlock();
    expect(await stalled).toMatchObject({ allowed: false });
    await expect.poll(gate.health).toBe("200 active");
    await expect
      .poll(async () => (await gate.asks()).slice(-2).map(({ outcome }) => outcome))
      .toEqual(["denied", "denied"]);
    expect(await gate.inStore((store) => store.pauses())).toHaveLength(1);
  });

  test("after a start a year ahead, the corrected clock dates rows and ends trust rightly", async () => {
    const first = await gateOn(database, { trust: "tool", history_days: 30 });
    await first.ask("app", READ);
    await first.close();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + YEAR_MS });
    onTestFinished(() => void vi.useRealTimers());
    const gate = await embed({ config: first.config, state: first.state });
    const owner = gate.as(await gate.token("approver", "owner"));
    await expect.poll(gate.health).toBe("200 active");
    const { id } = await gate.pend({ tool: "deploy", args: {}, session: "s" });
    await owner.say(`/approve ${id} allow-always`);

    vi.useRealTimers();
    await gate.ask("app", READ);
    const minutesFromNow = (at) => Math.round((at - Date.now()) / 60_000) + 0;
    expect((await first.asks()).map(({ at }) => minutesFromNow(at) > 1)).toEqual([
      false,
      true,
      false,
    ]);
    await gate.close();
    const next = await embed({ config: first.config, state: first.state });
    await expect.poll(next.health).toBe("200 active");
    const [grant] = await next.as(await next.token("approver", "owner")).get("/v1/grants");
    expect(minutesFromNow(grant.expiresAt)).toBeOneOf([29, 30]);
  });
});

test("PostgreSQL with no room for new rows fails /healthz with its words, until it has", async () => {
  const gate = await gateOn("PostgreSQL");
  await sql(
    gate.place,
    `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$
       BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
     CREATE TRIGGER no_room BEFORE INSERT ON history FOR EACH ROW EXECUTE FUNCTION no_room();
     CREATE TRIGGER no_room BEFORE INSERT ON shelves FOR EACH ROW EXECUTE FUNCTION no_room()`,
  );
  expect(await gate.ask("app", READ)).toMatchObject({ outcome: "refused" });
  expect([await gate.health(), await gate.problem()]).toEqual([
    "503 store-failing",
    expect.stringContaining("No space left on device"),
  ]);
  const outside = await fetch(`${gate.url}/healthz`, { headers: { forwarded: "for=192.0.2.1" } });
  expect((await outside.json()).problems.store).toMatch(/^The store is failing\. .*given a token/);

  await sql(gate.place, "DROP FUNCTION no_room CASCADE");
  await expect.poll(gate.health).toBe("200 active");
  expect(await gate.ask("app", READ)).toMatchObject({ allowed: true });
});

test("a Deny acts while PostgreSQL lets nobody even read the gate's tables", async () => {
  const gate = await gateOn("PostgreSQL");
  const { id, verdict } = await gate.pend({ tool: "push", args: {}, session: "s" });
  const other = new pg.Client(gate.place);
  await other.connect();
  onTestFinished(() => other.end());
  await other.query(
    "BEGIN; LOCK TABLE gate, history, revocations, denial_streaks, session_denials",
  );
  const answered = vi.fn();
  const stalled = gate.ask("app", { ...READ, session: "s" }).finally(answered);

  expect(textOf(await gate.owner.deny(id))).toMatch(/Denied.*not stored yet/s);
  expect([(await verdict).outcome, answered.mock.calls]).toEqual(["denied", []]);
  await other.query("ROLLBACK");
  expect(await stalled).toMatchObject({ outcome: "skipped" });
  expect((await gate.asks()).map(({ outcome }) => outcome)).toEqual(["skipped", "denied"]);
});
