import { inspect } from "node:util";
import { expect, test } from "vitest";
import { cableTo, PASSWORD, sql, usePostgres } from "../../../test/support/postgres.ts";
import { openPostgres } from "../src/index.ts";
import { gateOn, openDatabase, openStore, takeOver } from "./store-support.ts";

const postgres = usePostgres();
const WRITE = { tool: "write", args: {} };
const ALLOW = { approver: "ann", decision: "allow-once" };

test.for([
  ["a wrong password", (url) => url.replace("@", "-staple@"), /password authentication failed/],
  ["a missing database", (url) => `${url}_missing`, /does not exist/],
  ["a / in the password", (url) => url.replace(PASSWORD, `1/${PASSWORD}`), /%2F/],
  ["a ? in the password", (url) => url.replace(PASSWORD, `1?${PASSWORD}`), /%3F/],
  ["a # in the password", (url) => url.replace(PASSWORD, `${PASSWORD}#1`), /%23/],
  ["a port that is no number", (url) => url.replace(/:\d+\//, ":port/"), /database_url/],
  ["another scheme", (url) => url.replace("postgres", "mysql"), /must look like postgres:/],
])("%s is named, and the password is not", async ([, spoil, cause]) => {
  const error = await openPostgres(spoil(await postgres.newDatabase())).catch((error) => error);
  expect(error).toMatchObject({ name: "CountersignError", message: expect.stringMatching(cause) });
  expect(inspect(error, { depth: null, showHidden: true })).not.toContain(PASSWORD);
});

test("a database that cannot hold every character is refused", async () => {
  const url = await postgres.newDatabase("ENCODING LATIN1 TEMPLATE template0");
  await expect(openPostgres(url)).rejects.toThrow(/LATIN1.*createdb --encoding=UTF8/);
});

test("two schemas of one database each have their own active gate", async () => {
  const url = await postgres.newDatabase();
  await sql(url, "CREATE SCHEMA other");
  await takeOver(await openStore(url));
  const other = await openStore(`${url}?options=-c%20search_path%3Dother`);
  expect(await other.takeOver({ practice: false })).toBeDefined();
});

test("a standby that could never replace the active gate says so", async () => {
  const url = await postgres.newDatabase();
  const standby = await openStore(url);
  await takeOver(await openStore(url.replace("//gate:", "//admin:")));
  await expect(standby.takeOver({ practice: false })).rejects.toThrow(/the same user/);
});

test("a gate decides while other queries hold every pooled connection", async () => {
  const url = await postgres.newDatabase();
  const { gate, store, pend } = await gateOn(url);
  const { id, verdict } = await pend(WRITE);
  const blocker = await openDatabase(url);
  const order = [];
  const blocked = blocker.write([["LOCK TABLE tokens"], ["SELECT pg_sleep(3)"]]);
  await expect
    .poll(() => sql(url, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
    .toHaveLength(1);
  const lookUps = Array.from({ length: 20 }, () =>
    store.tokens.find("x").then(() => order.push("look-up")),
  );
  await gate.deny({ id, approver: "ann" });
  expect([await verdict, gate.isStored, order]).toMatchObject([{ outcome: "denied" }, true, []]);
  await Promise.all([blocked, ...lookUps]);
});

test("a decision survives a crash of a server that does not wait for its disk by default", async () => {
  const url = await postgres.newDatabase();
  await sql(url, `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET synchronous_commit = off`);
  const { gate, ledger, store, pend } = await gateOn(url);
  const { id } = await pend(WRITE);
  await gate.allow({ id, ...ALLOW });

  await postgres.crash();
  await expect.poll(() => ledger.lost.aborted).toBe(true);
  expect(await gate.ask("laptop", { tool: "read", args: {} })).toMatchObject({ allowed: false });
  expect((await (await takeOver(store)).find(id)).ending).toMatchObject({ state: "allowed" });
});

test("a gate cut off halfway through a statement is replaced, and knows it", async () => {
  const url = await postgres.newDatabase();
  const cable = await cableTo(url);
  const old = await gateOn(cable.url);
  const { id, verdict } = await old.pend(WRITE);
  cable.cut(8000);
  const large = old.gate.ask("laptop", { tool: "read", args: { text: "word ".repeat(20_000) } });

  const next = await gateOn(url);
  expect(await large).toMatchObject({ allowed: false });
  expect(old.ledger.lost.aborted).toBe(true);
  cable.mend();
  await expect(old.gate.allow({ id, ...ALLOW })).rejects.toMatchObject({ code: "STORE_FAILED" });
  await old.gate.close();
  expect(await verdict).toMatchObject({ allowed: false });
  expect(await next.store.history()).toMatchObject([{ id, cause: "gateway-restart" }]);
});

test("an idle gate is never taken for a silent one", async () => {
  const url = await postgres.newDatabase();
  const ledger = await takeOver(await openStore(url));
  const standby = await openStore(url);
  await new Promise((resolve) => setTimeout(resolve, 7000));
  expect(await standby.takeOver({ practice: false })).toBeUndefined();
  expect(ledger.lost.aborted).toBe(false);
});
