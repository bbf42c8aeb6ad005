import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startBroker } from "../src/broker.ts";
import { failedWith, serve, startWorld } from "./support.ts";

const TOKEN = "a-token-for-this-test";

async function startHosted(options = {}) {
  const world = await startWorld();
  const { appId, rpId, signingKey, ...addresses } = world.settings;
  const broker = await startBroker({
    appId,
    rpId,
    signingKey,
    token: TOKEN,
    host: "127.0.0.1",
    port: 0,
    signaturesPerMinute: 100,
    ...options,
  });
  onTestFinished(() => broker.close());
  const post = async (body, token = TOKEN) => {
    const response = await fetch(broker.origin, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
  const settings = { ...addresses, brokerUrl: broker.origin, brokerToken: TOKEN };
  /** Another make of broker, which gets its signatures from ours. */
  const through = async (handle) => {
    const other = await serve(async ({ body }) => handle((await post(body)).body, body));
    return { ...other, settings: { ...addresses, brokerUrl: `${other.url}/sign` } };
  };
  return { world, settings, post, through };
}

describe("a gate with a broker and no key", () => {
  test("proves, enrols, and then proves the enrolled person", async () => {
    const { world, settings } = await startHosted();
    expect(await world.prove({ settings })).toMatchObject({ proof: { kind: "any-human" } });
    await world.enrol({ settings });
    expect(await world.prove({ settings })).toMatchObject({ proof: { kind: "enrolled" } });
  });

  test("sends only the action, the description, the lifetime and the environment", async () => {
    const { world, through } = await startHosted();
    const { settings, requests } = await through((body) => ({ body }));
    await world.prove({ settings });
    expect(requests.map(({ body }) => body)).toEqual([
      {
        action: expect.stringMatching(/^countersign-[0-9a-f]{24}$/),
        action_description: expect.stringMatching(/^Code \d{4}: allow exec once$/),
        ttl: 300,
        environment: "production",
      },
    ]);
  });

  test("reads the other spelling of a reply", async () => {
    const { world, through } = await startHosted();
    const { settings } = await through((reply) => ({
      body: {
        appId: reply.app_id,
        rpId: reply.rp_id,
        nonce: reply.nonce,
        createdAt: reply.created_at,
        expiresAt: reply.expires_at,
        sig: reply.signature,
      },
    }));
    expect(await world.prove({ settings })).toHaveProperty("proof");
  });

  test.each([
    [
      "another environment",
      (body) => ({ body: { ...body, environment: "staging" } }),
      /another environment/,
    ],
    ["no nonce", (body) => ({ body: { ...body, nonce: undefined } }), /no valid nonce/],
    ["an expired signature", (body) => ({ body: { ...body, expires_at: 1 } }), /clocks/],
    [
      "another relying party",
      (body) => ({ body: { ...body, rp_id: `rp_${"1".repeat(16)}` } }),
      /another app/,
    ],
    ["a web page", () => ({ body: "<html>" }), /no valid JSON/],
    ["a redirect", () => ({ status: 307, body: "", headers: { location: "/" } }), /HTTP 307/],
    ["an error", () => ({ status: 500, body: { error: "no_key" } }), /HTTP 500, no_key/],
  ])("shows no challenge after a reply with %s", async (_, handle, cause) => {
    const { world, through } = await startHosted();
    const settings = { ...(await through(handle)).settings, rpId: world.settings.rpId };
    expect(await world.attempt({ settings }).outcome).toEqual(failedWith(cause));
    expect(world.bridge.requests).toEqual([]);
  });

  test("gives up on a broker that hangs", async () => {
    const { world, through } = await startHosted();
    const { settings } = await through(() => undefined);
    const { outcome } = world.attempt({ settings, timing: { serviceTimeoutMs: 100 } });
    expect(await outcome).toEqual(failedWith(/broker did not answer/));
  });

  test("says when a broker cannot sign for sessions", async () => {
    const { world, through } = await startHosted();
    const { settings } = await through((body, { action }) =>
      action ? { body } : { status: 400, body: { error: "action is required" } },
    );
    await expect(world.enrol({ settings })).rejects.toThrow(/cannot sign for sessions/);
  });

  test.each([
    [{ brokerToken: "wrong" }, /WORLD_BROKER_TOKEN/],
    [{ brokerToken: undefined }, /WORLD_BROKER_TOKEN/],
    [{ environment: "staging" }, /does not sign for staging/],
  ])("is refused by our broker with %o", async (change, cause) => {
    const { world, settings } = await startHosted();
    const { outcome } = world.attempt({ settings: { ...settings, ...change } });
    expect(await outcome).toEqual(failedWith(cause));
  });
});

describe("the broker", () => {
  test("limits signatures, and callers without the token use none of them up", async () => {
    const { post } = await startHosted({ signaturesPerMinute: 2 });
    const replies = [];
    for (const token of ["a", "b", "c", TOKEN, TOKEN, TOKEN]) replies.push(await post({}, token));
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 200, 200, 429]);
    expect(Number(replies.at(-1).headers.get("retry-after"))).toBeGreaterThan(0);
  });

  test.each([
    [{ action: "" }, 400, /^action/],
    [{ action: 7 }, 400, /^action/],
    [{ ttl: -1 }, 400, /^ttl/],
    ["not json", 400, /^The body/],
    [{ action: "x".repeat(20_000) }, 413, /at most/],
  ])("names what is wrong with bad request %#", async (request, status, message) => {
    const { post } = await startHosted();
    expect(await post(request)).toMatchObject({
      status,
      body: { message: expect.stringMatching(message) },
    });
  });

  test("never signs for longer than World accepts", async () => {
    const { body } = await (await startHosted()).post({ action: "a", ttl: 86_400 });
    expect(body.expires_at - body.created_at).toBe(1800);
  });

  test("does not start with a bad key", async () => {
    await expect(startHosted({ signingKey: "0x12" })).rejects.toThrow(/WORLD_SIGNING_KEY/);
  });
});

describe("a broker whose clock is wrong", () => {
  async function skewedBy(seconds) {
    const { world, through } = await startHosted();
    const { settings } = await through(({ created_at, expires_at, ...rest }) => ({
      body: { ...rest, created_at: created_at + seconds, expires_at: expires_at + seconds },
    }));
    return { world, settings };
  }

  test("ahead, is named, and not taken for a fault of the network", async () => {
    const { world, settings } = await skewedBy(65);
    const { cause } = await world.attempt({ settings }).outcome;
    expect(cause).toMatch(/^The signing broker's clock is 6\d s ahead of the gate's/);
    expect(cause).not.toMatch(/network/);
  });

  test("behind, leaves the person all of their time, and is named if that runs out", async () => {
    const { world, settings } = await skewedBy(-290);
    const attempt = world.attempt({ settings, timing: { challengeMs: 300_000 } });
    expect(await Promise.race([attempt.challenge, attempt.outcome])).toEqual(
      expect.objectContaining({ kind: "scan" }),
    );
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(Date.now() + 200_000);
    const polled = world.bridge.requests.length;
    await expect.poll(() => world.bridge.requests.length).toBeGreaterThan(polled + 2);
    expect(attempt.reports).toEqual([]);
    vi.setSystemTime(Date.now() + 101_000);
    expect(await attempt.outcome).toEqual(
      failedWith(/^The signing broker's clock is 29\d s behind/),
    );
  });
});

test("a request with no stated length, as a proxy may pass it on, is signed up to the limit", async () => {
  const { settings } = await startHosted();
  const statusOf = async (body: string) => {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const chunked = { body: new Blob([body]).stream(), duplex: "half" };
    return (await fetch(settings.brokerUrl, { method: "POST", headers, ...chunked })).status;
  };
  expect([await statusOf("{}"), await statusOf("{}".padEnd(20_000))]).toEqual([200, 413]);
});
