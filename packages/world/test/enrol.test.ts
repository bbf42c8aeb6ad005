import { expect, test } from "vitest";
import { seal } from "../../practice/src/bridge.ts";
import { worldDefinition } from "../src/definition.ts";
import { enrol } from "../src/id/terminal.ts";
import { checkWorld } from "../src/id/trial.ts";
import { failedWith, keyOf, startWorld } from "./support.ts";

const enrolled = { proof: { kind: "enrolled" } };
const someoneElse = failedWith(/someone else's World ID/);
const { signal } = new AbortController();

test("after enrolment only that person's proof counts, so the challenge may be shared", async () => {
  const world = await startWorld();
  await world.enrol();
  expect(await world.attempt().challenge).toMatchObject({ private: false });
  expect(await world.prove({ person: "stranger" })).toEqual(someoneElse);
  expect(await world.prove()).toMatchObject(enrolled);
  expect(await world.prove()).toMatchObject(enrolled);
});

test("one approver's enrolment says nothing about another", async () => {
  const world = await startWorld();
  await world.enrol();
  const fields = { approver: "colleague" };
  expect(await world.prove({ fields })).toMatchObject({ proof: { kind: "any-human" } });
});

test("an enrolment holds with practice services that started later", async () => {
  const [first, second] = [await startWorld(), await startWorld()];
  await first.enrol();
  await second.memory.change("enrolment:owner", await first.memory.get("enrolment:owner"), "");
  expect(await second.prove()).toMatchObject(enrolled);
});

test("replacing and removing are deliberate, and recorded without the session", async () => {
  const world = await startWorld();
  await world.enrol();
  await expect(world.enrol({ person: "colleague" })).rejects.toThrow(/add --replace/);
  await world.enrol({ person: "colleague", replace: true });
  expect(await world.prove()).toEqual(someoneElse);
  await worldDefinition.enrolment.remove({ store: world.memory }, "owner");
  await worldDefinition.enrolment.remove({ store: world.memory }, "owner");
  expect(world.memory.notes).toEqual([
    "owner enrolled a World ID",
    "The World ID enrolled for owner was replaced",
    "The World ID enrolled for owner was removed",
  ]);
});

test("a replacement that fails leaves the earlier enrolment in force", async () => {
  const world = await startWorld();
  await world.enrol();
  await expect(world.enrol({ replace: true, answer: "reject" })).rejects.toThrow(/declined/);
  expect(await world.prove({ person: "stranger" })).toEqual(someoneElse);
});

test.each([
  ["made", false],
  ["replaced", true],
])("a proof begun before the enrolment was %s does not count", async (_, replace) => {
  const world = await startWorld();
  if (replace) await world.enrol({ person: "stranger" });
  const attempt = world.attempt();
  const { link } = await attempt.challenge;
  await world.enrol({ replace });
  await world.practice.scan({ link, person: "stranger" });
  expect(await attempt.outcome).toEqual(failedWith(/enrolment changed/));
});

test.each([
  ["empty", ""],
  ["damaged", '{"sessionId":"create","rpId":"rp_00000000c0ffee00"}'],
  ["another app's", JSON.stringify({ sessionId: `session_${"1".repeat(128)}`, rpId: "rp_1" })],
])("an enrolment that is %s never falls back to any human", async (_, stored) => {
  const world = await startWorld();
  await world.memory.change("enrolment:owner", stored, "");
  expect(await world.attempt().outcome).toEqual(failedWith(/--replace/));
  expect(world.bridge.requests).toEqual([]);
});

test("a relying party that cannot do sessions is explained", async () => {
  const world = await startWorld();
  const present = ({ link }) =>
    fetch(`${world.bridge.url}/response/${new URL(link).searchParams.get("i")}`, {
      method: "PUT",
      body: JSON.stringify(seal(keyOf(link), { error_code: "verification_rejected" })),
    });
  await expect(
    enrol(world.settings, world.memory, { approver: "owner", replace: false, signal, present }),
  ).rejects.toThrow(/unable to do sessions: create a new one/);
  expect(world.memory.notes).toEqual([]);
});

test("the check with a phone reports each step, and stops at the one that fails", async () => {
  const world = await startWorld();
  const sitting = { signal, present: ({ link }) => world.practice.scan({ link }) };
  const states = async (settings) =>
    (await checkWorld(settings, sitting)).map(({ step, state }) => `${step} ${state}`).join(", ");

  expect(await states(world.settings)).toBe(
    "signature passed, bridge passed, phone passed, checks passed, portal passed",
  );
  expect(await states({ ...world.settings, signingKey: "ab".repeat(32) })).toBe(
    "signature passed, bridge passed, phone failed, checks not-reached, portal not-reached",
  );
  world.faults.portal = () => ({ status: 400, body: { code: "app_not_migrated" } });
  expect((await checkWorld(world.settings, sitting)).at(-1)).toEqual({
    step: "portal",
    state: "failed",
    code: "PORTAL_APP_NOT_MIGRATED",
    detail: expect.stringContaining("Compare world.rp_id with the World Developer Portal"),
  });
});
