import { expect, test } from "vitest";
import { serve, startWorld } from "../support.ts";
import { sandbox, startGate } from "../../../../test/support/gate.ts";
import { failureOf, withPhone, worldConfig } from "../../../../test/support/world.ts";

const WORLD_BROKER_TOKEN = "a-token-for-the-broker";

/** `countersign broker`, in a sandbox that alone holds the key. */
async function startBroker(settings, { args = [], config } = {}) {
  const box = sandbox({ env: { WORLD_BROKER_TOKEN, WORLD_SIGNING_KEY: settings.signingKey } });
  box.writeConfig(worldConfig(settings, config));
  const broker = box.start(["broker", "--port", "0", ...args]);
  await expect.poll(() => broker.stdout).toContain("listening");
  return Object.assign(broker, { url: /http\S+/.exec(broker.stdout)[0] });
}

const gateWith = (settings, url, token = WORLD_BROKER_TOKEN) =>
  startGate({
    practice: false,
    env: { WORLD_BROKER_TOKEN: token },
    config: worldConfig(settings, `broker_url = "${url}"`),
  });

async function failedAttempt(gate) {
  const id = await gate.ask().id;
  await gate.say(`/approve ${id} external allow-once`);
  return failureOf(gate, id);
}

test("a gate with no key enrols and proves through the broker, and nobody outside learns an argument", async () => {
  const { settings, practice, bridge, portal } = await startWorld();
  const broker = await startBroker(settings);
  const proxy = await serve(async ({ headers: { authorization }, body }) => {
    const init = { method: "POST", headers: { authorization }, body: JSON.stringify(body) };
    const response = await fetch(broker.url, init);
    return { status: response.status, body: await response.json() };
  });
  const gate = await gateWith(settings, proxy.url);
  const prove = async () => {
    const { id, verdict } = gate.ask({ args: { command: "rm /srv/payroll" }, reason: "payroll" });
    const link = await gate.challenge(await id);
    const preview = { method: "POST", body: JSON.stringify({ link }) };
    const onPhone = await (
      await fetch(`${practice.settings.bridgeUrl}/phone/preview`, preview)
    ).json();
    expect(onPhone.description).toMatch(/^Code \d{4}: allow exec once$/);
    await practice.scan({ link });
    return verdict;
  };

  expect(await prove()).toMatchObject({ allowed: true, practice: false });
  const enrolment = await withPhone(gate, ["enroll", "owner"], (link) => practice.scan({ link }));
  expect(enrolment.status).toBe(0);
  expect(await prove()).toMatchObject({ allowed: true });

  const sessionFields = ["action_description", "environment", "ttl"];
  expect(proxy.requests.map(({ body }) => Object.keys(body).sort())).toEqual([
    ["action", ...sessionFields],
    sessionFields,
    sessionFields,
  ]);
  expect(JSON.stringify([proxy, bridge, portal].map(({ requests }) => requests))).not.toContain(
    "payroll",
  );

  broker.child.kill("SIGTERM");
  const { status, stderr } = await broker.done;
  expect([status, stderr.match(/signed for/g).length]).toEqual([0, 3]);
  expect(stderr).not.toMatch(new RegExp(`${WORLD_BROKER_TOKEN}|[0-9a-f]{64}`));
});

test.for([
  ["another token", { token: "another" }, "Set WORLD_BROKER_TOKEN"],
  ["another environment", { config: 'environment = "staging"' }, "does not sign for production"],
])("a broker with %s leaves the call waiting, and the cause is given", async ([, how, cause]) => {
  const { settings } = await startWorld();
  const broker = await startBroker(settings, how);
  expect(await failedAttempt(await gateWith(settings, broker.url, how.token))).toContain(cause);
});

test("the broker signs no more than --rate allows", async () => {
  const { settings } = await startWorld();
  const { url } = await startBroker(settings, { args: ["--rate", "2"] });
  const headers = { authorization: `Bearer ${WORLD_BROKER_TOKEN}` };
  const sign = async () => (await fetch(url, { method: "POST", headers, body: "{}" })).status;
  expect([await sign(), await sign(), await sign()]).toEqual([200, 200, 429]);
});

test("enroll says when the broker cannot sign for sessions", async () => {
  const { settings } = await startWorld();
  const broker = await serve(() => ({ status: 400, body: { error: "action is required" } }));
  const box = sandbox();
  box.writeConfig(worldConfig(settings, `broker_url = "${broker.url}"`));
  const { status, stderr } = await box.cli(["enroll", "owner"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("cannot sign for sessions")]);
});

test("there is no default broker: without its address, World ID is not ready", async () => {
  const box = sandbox({ env: { WORLD_BROKER_TOKEN } });
  box.writeConfig("[world]");
  const status = await box.cli(["agentkit", "status"]);
  expect([status.status, status.stdout]).toEqual([
    1,
    expect.stringMatching(/failed +World ID: .*not ready/),
  ]);
  expect((await box.cli(["serve", "--port", "0"])).stderr).toContain("no default broker");
});

test.for([
  ["ids", "", { WORLD_BROKER_TOKEN, WORLD_SIGNING_KEY: "ab".repeat(32) }, "app_id and rp_id"],
  ["key", undefined, { WORLD_BROKER_TOKEN }, "WORLD_SIGNING_KEY is not set"],
  ["token", undefined, { WORLD_SIGNING_KEY: "ab".repeat(32) }, "WORLD_BROKER_TOKEN is not set"],
])("the broker does not start without its %s", async ([, config, env, message]) => {
  const box = sandbox({ env });
  box.writeConfig(config ?? '[world]\napp_id = "app_x"\nrp_id = "rp_0123456789abcdef"');
  const result = await box.cli(["broker", "--port", "0"]);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
