import { expect, test } from "vitest";
import { pairOn, rigOn } from "./rig.ts";
import { PASSWORD, sql, usePostgres } from "../support/postgres.ts";

const postgres = usePostgres();
const TRUSTED = { tool: "exec", session: "one" };

/** An active gate with a grant and a pending tap, and a second gate standing by. */
async function pair() {
  const url = await postgres.newDatabase();
  const { first, second, cable } = await pairOn(url);

  await first.watchCards();
  const trusted = first.ask(TRUSTED);
  await first.prove(await trusted.id, "allow-always");
  expect(await trusted.verdict).toMatchObject({ outcome: "allow-always" });
  const { id, verdict } = first.ask({ tool: "write" });
  const place = `SELECT 1 FROM shelves WHERE value LIKE '%${await id}%'`;
  await expect.poll(() => sql(url, place)).toHaveLength(1);
  return { first, second, cable, id: await id, verdict };
}

async function expectTakenOver(gate, id) {
  await expect.poll(gate.health).toBe("active");
  expect((await gate.history()).at(-1)).toMatchObject({ id, outcome: "cancelled" });
  const cards = await gate.watchCards();
  await expect.poll(() => cards.get(id)?.buttons).toEqual([]);
  expect(await gate.ask(TRUSTED).verdict).toMatchObject({ outcome: "granted" });
}

test("a standby says so and answers no ask, then takes over from a gate that was killed", async () => {
  const { first, second, id, verdict } = await pair();
  expect(await second.call("GET", "/healthz", "")).toMatchObject({
    status: 503,
    body: { state: "standby" },
  });
  expect(await second.ask({ tool: "read" }).verdict).toMatchObject({ status: 503 });
  await first.stop("SIGKILL");
  expect(await verdict).toBeUndefined();
  await expectTakenOver(second, id);
});

test("a paused gate is replaced, and a yes that waited for it releases nothing", async () => {
  const { first, second, id, verdict } = await pair();
  first.server.child.kill("SIGSTOP");
  const late = [first.say(`/approve ${id} allow-once`), first.ask({ tool: "read" }).verdict];
  await expectTakenOver(second, id);
  const history = await second.history();

  first.server.child.kill("SIGCONT");
  expect(await verdict).toMatchObject({ allowed: false });
  expect((await Promise.all(late))[1].allowed).toBeFalsy();
  await expect.poll(first.health).toBe("standby");
  expect(await second.history()).toEqual(history);
});

test("a gate that is cut off blocks its calls and stands by, and can take over again later", async () => {
  const { first, second, cable, id, verdict } = await pair();
  cable.cut();
  const late = first.ask({ tool: "read" }).verdict;
  await expectTakenOver(second, id);
  expect(await verdict).toMatchObject({ allowed: false });
  expect(await late).toMatchObject({ status: 503 });
  expect(await first.health()).toBe("standby");

  cable.mend();
  await second.stop();
  await expect.poll(first.health).toBe("active");
  expect(await first.ask(TRUSTED).verdict).toMatchObject({ outcome: "granted" });
  expect(first.server.stderr + first.server.stdout).not.toContain(PASSWORD);
});

test("a lone gate comes back after its database has crashed", async () => {
  const { first, second, id, verdict } = await pair();
  await second.stop();
  await postgres.crash();
  expect(await verdict).toMatchObject({ allowed: false });
  await expectTakenOver(first, id);
});

test("a gate that could not start its turn lets go of the store, and tries again", async () => {
  const url = await postgres.newDatabase();
  const rig = await rigOn({ database_url: url });
  const [first, second] = [await rig.serve(), await rig.serve()];
  await sql(url, "ALTER TABLE grants RENAME TO mislaid");
  await first.stop();
  await expect.poll(() => second.server.stderr).toContain("could not take over");
  await sql(url, "ALTER TABLE mislaid RENAME TO grants");
  await expect.poll(second.health).toBe("active");
});

test("SIGTERM stops a gate whose database has gone silent, and its host is told", async () => {
  const { first, cable, verdict } = await pair();
  cable.cut();
  expect(await first.stop()).toMatchObject({ status: 0 });
  expect(await verdict).toMatchObject({ allowed: false, outcome: "cancelled" });
});
