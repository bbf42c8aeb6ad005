import { describe, expect, test } from "vitest";
import { seal, unseal } from "../../practice/src/bridge.ts";
import { checkAnswer, CREDENTIAL } from "../src/id/checks.ts";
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

describe("the local checks, with no IDKit in front of them", () => {
  const SESSION = `session_${"ab".repeat(64)}`;
  const ANYONE = { kind: "any-human", action: "approve" };
  const ENROLLING = { kind: "enrolling" };
  const ENROLLED = { kind: "enrolled", sessionId: SESSION };
  const inSession = { nullifier: undefined, session_nullifier: ["0x2a", "7"] };

  function check(prover, item = {}, top = {}, environment = "production") {
    const proof = ["1", "22", "0x3", "0xAb", "9".repeat(78)];
    const usual = { identifier: CREDENTIAL, issuer_schema_id: 1, expires_at_min: 1000, proof };
    const kind = prover === ANYONE ? { nullifier: "0x1f" } : inSession;
    const answer = {
      protocol_version: "4.0",
      session_id: prover === ANYONE ? undefined : SESSION,
      responses: [{ ...usual, ...kind, ...item }],
      ...top,
    };
    try {
      return checkAnswer(answer, prover, { context: { created_at: 1000 } }, environment);
    } catch (error) {
      return error.code;
    }
  }

  test("take the subject from the request, and the nullifier as a number", () => {
    expect(check(ANYONE, {}, { action: "other", integrity_bundle: "b" })).toMatchObject({
      subject: { action: "approve" },
      nullifier: 31n,
      integrityBundle: "b",
    });
    for (const prover of [ENROLLING, ENROLLED]) {
      expect(check(prover)).toMatchObject({ subject: { session_id: SESSION }, nullifier: 42n });
    }
  });

  test.each([
    "",
    " 1",
    "1 ",
    "-1",
    "0b1",
    "0x",
    "0xg",
    "1e3",
    `0x${"1".repeat(65)}`,
    "1".repeat(79),
  ])("refuse the numeral %j", (numeral) =>
    expect(check(ANYONE, { nullifier: numeral })).toBe("PROOF_MALFORMED"),
  );

  test.each([
    ["PROOF_LEGACY", ANYONE, {}, { protocol_version: "3.0", responses: [] }],
    ["PROOF_MALFORMED", ANYONE, { proof: ["1", "2", "3", "4"] }, {}],
    ["PROOF_MALFORMED", ENROLLING, {}, { session_id: `${SESSION}0` }],
    ["PROOF_MALFORMED", ENROLLING, {}, { session_id: `session_0x${"0".repeat(128)}` }],
    ["PROOF_WRONG_CREDENTIAL", ANYONE, { identifier: "passport" }, {}],
    ["PROOF_WRONG_CREDENTIAL", ENROLLED, { expires_at_min: 999 }, {}],
    ["PROOF_WRONG_KIND", ANYONE, { nullifier: undefined }, {}],
    ["PROOF_WRONG_KIND", ANYONE, { session_nullifier: ["1", "2"] }, {}],
    ["PROOF_WRONG_KIND", ANYONE, {}, { session_id: SESSION }],
    ["PROOF_WRONG_KIND", ENROLLING, {}, { session_id: undefined }],
    [
      "PROOF_WRONG_KIND",
      ENROLLING,
      {},
      { session_id: `session_${"0".repeat(64)}${"1".repeat(64)}` },
    ],
    ["PROOF_WRONG_KIND", ENROLLED, { session_nullifier: undefined }, {}],
    ["PROOF_WRONG_KIND", ENROLLED, { nullifier: "1" }, {}],
    ["PROOF_WRONG_PERSON", ENROLLED, {}, { session_id: `session_${"cd".repeat(64)}` }],
  ])("say %s for %j with %j and %j", (code, prover, item, top) => {
    expect(check(prover, item, top)).toBe(code);
  });

  test("take the test issuer only in staging", () => {
    const issuersTaken = (environment) =>
      [1, 128, 9303].filter((id) => check(ANYONE, { issuer_schema_id: id }, {}, environment).item);
    expect([issuersTaken("staging"), issuersTaken("production")]).toEqual([[1, 128], [1]]);
  });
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
