import { describe, expect, test } from "vitest";
import { seal, unseal } from "../../practice/src/envelope.ts";
import { failedWith, keyOf, startWorld } from "./support.ts";

const FIELD = `00${"12".repeat(31)}`;

/** Runs an attempt in which the phone's answer is rewritten before the real IDKit reads it. */
async function proveWithAnswer(world, rewrite, options = {}) {
  const attempt = world.attempt(options);
  world.faults.bridge = async (_, forward) => {
    const reply = await forward();
    if (reply.body.status !== "completed") return reply;
    const key = keyOf((await attempt.challenge).link);
    const response = seal(key, rewrite(unseal(key, reply.body.response)));
    return { body: { status: "completed", response } };
  };
  await world.practice.scan({ link: (await attempt.challenge).link, person: options.person });
  return attempt.outcome;
}

const withItem = (change) => (answer) => ({
  ...answer,
  responses: [{ ...answer.responses[0], ...change }],
});

describe("an answer that IDKit confirms is refused before the portal is asked", () => {
  const legacy = {
    proof: `0x${FIELD.repeat(8)}`,
    merkle_root: `0x${FIELD}`,
    nullifier_hash: `0x${FIELD}`,
    verification_level: "device",
  };
  const asSession = (answer) => ({
    ...withItem({ nullifier: undefined, session_nullifier: `snil_${FIELD}02${FIELD.slice(2)}` })(
      answer,
    ),
    session_id: `session_${FIELD}01${FIELD.slice(2)}`,
  });

  test.each([
    ["a legacy proof", () => legacy, /legacy proof/],
    ["no proof", (answer) => ({ ...answer, responses: [] }), /not exactly one proof/],
    [
      "two proofs",
      (answer) => ({ ...answer, responses: [...answer.responses, ...answer.responses] }),
      /not exactly one proof/,
    ],
    ["another schema", withItem({ issuer_schema_id: 9303 }), /another credential/],
    ["the test issuer, in production", withItem({ issuer_schema_id: 128 }), /another credential/],
    ["another credential", withItem({ identifier: "passport" }), /another credential/],
    ["a credential that may have expired", withItem({ expires_at_min: 1 }), /still valid/],
    ["a session proof", asSession, /another kind of proof/],
  ])("%s", async (_, rewrite, cause) => {
    const world = await startWorld();
    expect(await proveWithAnswer(world, rewrite)).toEqual(failedWith(cause));
    expect(world.portal.requests).toEqual([]);
  });

  const withSession = (change) => (answer) => ({
    ...answer,
    session_id: change(answer.session_id),
  });

  test.each([
    ["no session", withSession(() => undefined), /another kind of proof/],
    [
      "a session of zeros",
      withSession((id) => `session_${"0".repeat(64)}${id.slice(-64)}`),
      /another kind of proof/,
    ],
    [
      "a session that differs in its last digit",
      withSession((id) => id.slice(0, -1) + (id.endsWith("0") ? "1" : "0")),
      /someone else's World ID/,
    ],
    [
      "a proof of any human under the right session",
      withItem({ session_nullifier: undefined, nullifier: `nil_${FIELD}` }),
      /another kind of proof/,
    ],
  ])("for an enrolled approver, %s", async (_, rewrite, cause) => {
    const world = await startWorld();
    await world.enrol();
    world.portal.requests.length = 0;
    expect(await proveWithAnswer(world, rewrite)).toEqual(failedWith(cause));
    expect(world.portal.requests).toEqual([]);
  });
});

describe("an answer of the right shape is refused by the portal", () => {
  test("the answer to an earlier attempt", async () => {
    const world = await startWorld();
    let earlier;
    const timely = withItem({ expires_at_min: 2 ** 32 });
    expect(await proveWithAnswer(world, (answer) => (earlier = answer))).toHaveProperty("proof");
    expect(await proveWithAnswer(world, () => earlier)).toHaveProperty("cause");
    expect(await proveWithAnswer(world, () => timely(earlier))).toEqual(failedWith(/invalid/));
  });

  test("a stranger's proof under the enrolled approver's session", async () => {
    const world = await startWorld();
    await world.enrol();
    const { sessionId } = JSON.parse(await world.memory.get("enrolment:owner"));
    const relabel = (answer) => ({ ...answer, session_id: sessionId });
    expect(await proveWithAnswer(world, relabel, { person: "stranger" })).toEqual(
      failedWith(/found the proof invalid/),
    );
  });
});

describe("a portal reply of HTTP 200 does not count when it", () => {
  const withResult = (change) => (body) => ({
    ...body,
    results: [{ ...body.results[0], ...change }],
  });

  test.each([
    ["is no success", (body) => ({ ...body, success: false })],
    ["says success as text", (body) => ({ ...body, success: "true" })],
    ["has a failed item", withResult({ success: false })],
    [
      "is a partial success",
      (body) => ({ ...body, results: [...body.results, { success: false }] }),
    ],
    ["has no items", (body) => ({ ...body, results: [] })],
    ["is a test verdict", (body) => ({ ...body, test: true })],
    ["is about another action", (body) => ({ ...body, action: "other" })],
    ["is about another nullifier", withResult({ nullifier: "0x1" })],
    ["names two nullifiers", (body) => ({ ...body, nullifier: "0x1" })],
    ["is about another credential", withResult({ identifier: "passport" })],
    ["is from another environment", (body) => ({ ...body, environment: "staging" })],
    ["names no environment", (body) => ({ ...body, environment: undefined })],
  ])("%s", async (_, rewrite) => {
    const world = await startWorld();
    world.faults.portal = async (_, forward) => ({ body: rewrite((await forward()).body) });
    expect(await world.prove()).toEqual(failedWith(/^World's portal/));
  });

  test("is about another session", async () => {
    const world = await startWorld();
    await world.enrol();
    world.faults.portal = async (_, forward) => ({
      body: { ...(await forward()).body, session_id: `session_${"1".repeat(128)}` },
    });
    expect(await world.prove()).toEqual(failedWith(/did not confirm this proof/));
  });
});

test("a nullifier that the portal spells in decimal is the same nullifier", async () => {
  const world = await startWorld();
  world.faults.portal = async (_, forward) => {
    const { body } = await forward();
    return { body: { ...body, nullifier: String(BigInt(body.nullifier)) } };
  };
  expect(await world.prove()).toHaveProperty("proof");
});

test("what the portal says never reaches the card, except a bare code", async () => {
  const world = await startWorld();
  world.faults.portal = () => ({ status: 400, body: { code: `0x${FIELD}`, detail: FIELD } });
  expect(await world.prove()).toEqual({
    cause: "World's portal did not confirm the proof (HTTP 400, refused). Try again.",
  });
});

test("the staging token goes to the portal only outside production", async () => {
  const world = await startWorld();
  for (const environment of ["staging", "production"]) {
    const settings = { ...world.settings, environment, stagingToken: "window" };
    expect(await world.prove({ settings })).toHaveProperty("proof");
  }
  const sent = world.portal.requests.map(({ headers }) => headers["x-staging-verification-token"]);
  expect(sent).toEqual(["window", undefined]);
});
