import { inspect } from "node:util";
import { checkMatrix } from "../src/index.ts";
import { ChannelError } from "@countersign/renderer-sdk";
import { delay, http, HttpResponse } from "msw";
import { setupServer } from "msw/node";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { listen, matrixForTest, picture, text } from "./fake-port.ts";

const network = setupServer();
beforeAll(() => network.listen({ onUnhandledFrame: "bypass" }));
afterEach(() => {
  network.resetHandlers();
  vi.restoreAllMocks();
});
afterAll(() => network.close());

/** Stands between the bot and the homeserver, for paths that match. */
function intercept(matrix, paths, resolver, options?) {
  network.use(http.all(new RegExp(`^${matrix.url}/.*(?:${paths})`), resolver, options));
}

const refusal = (status, body, headers?) => HttpResponse.json(body, { status, headers });
const bearer = (request) => request.headers.get("authorization");

const FAULTS = {
  "a 500": () => refusal(500, { errcode: "M_UNKNOWN", error: "Internal server error" }),
  "a proxy's page that quotes the token": ({ request }) =>
    HttpResponse.html(`<h1>502 for ${bearer(request)}</h1>`, { status: 502 }),
  "a Matrix error that quotes the token": ({ request }) =>
    refusal(401, { errcode: "M_UNKNOWN_TOKEN", error: `Bad ${bearer(request)}` }),
  "a locked account": () => refusal(401, { errcode: "M_USER_LOCKED", soft_logout: true }),
  "a proxy's 404": () => HttpResponse.html("<h1>Not found</h1>", { status: 404 }),
  "a redirect": () => new HttpResponse(null, { status: 302, headers: { location: "/login" } }),
  "a dropped connection": () => HttpResponse.error(),
  "a hang": () => delay("infinite"),
  "a web page": () => HttpResponse.html("<h1>Welcome</h1>"),
  "a null": () => HttpResponse.json(null),
};

test.for([
  ["is too long for a proxy", `$${"x".repeat(9000)}`],
  ["fits in no address", "$\uD800"],
])("an edit of an id that %s holds up no later input", async ([, eventId]) => {
  const { matrix, owner, room } = await matrixForTest();
  const bot = await listen(matrix, [room]);
  intercept(matrix, "/event/", () => HttpResponse.html("<h1>Too long</h1>", { status: 414 }));
  // As from another homeserver, whose relations ours does not check.
  matrix.stream.append(room, owner.userId, "m.room.message", {
    "m.new_content": { msgtype: "m.text", body: "!agentkit status" },
    "m.relates_to": { rel_type: "m.replace", event_id: eventId },
  });
  owner.say(room, "!agentkit deny all");
  await expect.poll(bot.said).toEqual(["!agentkit deny all"]);
  expect(bot.healths).toEqual([{ state: "up" }]);
});

describe.for(Object.entries(FAULTS))("under %s", ([name, fault]) => {
  const timeoutMs = name === "a hang" ? 2000 : undefined;

  test("every call fails as temporary, and the token shows nowhere", async () => {
    const printed = ["log", "warn", "error"].map((level) => vi.spyOn(console, level));
    const { matrix, owner, room } = await matrixForTest();
    const bot = await listen(matrix, [room], { timeoutMs });
    const id = await bot.send(room, text("card"));
    intercept(matrix, "", fault);
    owner.say(room, "ends the long poll");

    const login = { homeserver: matrix.url, accessToken: matrix.bot.accessToken, rooms: [] };
    const calls = [
      checkMatrix({ ...login, timeoutMs }),
      bot.send(room, text("another")),
      bot.send(room, picture),
      bot.adapter.edit(room, id, text("edited")),
      bot.adapter.remove(room, id),
      bot.adapter.privateChat(owner.userId),
    ];
    const [checked, ...errors] = await Promise.all(
      calls.map((call) => call.catch((error) => error)),
    );
    await expect.poll(() => bot.healths.at(-1).state).toBe("down");

    expect(checked).toMatchObject({ code: "MATRIX_CHECK_FAILED" });
    for (const error of errors) {
      expect(error).toBeInstanceOf(ChannelError);
      expect(error.fault).toEqual({ kind: "temporary" });
    }
    const shown = [
      checked,
      errors,
      bot.healths,
      bot.warnings,
      printed.map(({ mock }) => mock.calls),
    ];
    expect(inspect(shown, { depth: null, showHidden: true })).not.toContain(login.accessToken);

    network.resetHandlers();
    await bot.heard("ends the long poll");
    await expect.poll(() => bot.healths.at(-1)).toEqual({ state: "up" });
  });

  test("a room whose encryption cannot be looked up gets no plaintext", async () => {
    const { matrix, owner, room } = await matrixForTest();
    const bot = await listen(matrix, [room], { timeoutMs });
    await bot.send(room, text("while it was plain"));
    intercept(matrix, "sync|m.room.encryption", fault);
    // The poll that is already open goes to this message, so the bot never hears of the change.
    owner.say(room, "ends the long poll");
    await expect.poll(() => bot.healths.at(-1).state).toBe("down");
    owner.setState(room, "m.room.encryption", { algorithm: "m.megolm.v1.aes-sha2" });

    for (const message of [text("secret"), picture]) {
      await expect(bot.send(room, message)).rejects.toBeInstanceOf(ChannelError);
    }
    expect(matrix.messages(room)).toHaveLength(1);
    expect(matrix.media.size).toBe(0);
  });
});

test("a room stays encrypted when the homeserver later denies it", async () => {
  const { matrix, room } = await matrixForTest({ encrypted: true });
  const { adapter, saved } = await listen(matrix, [room]);
  await adapter.stop();
  intercept(matrix, "m.room.encryption", () => refusal(404, { errcode: "M_NOT_FOUND" }));

  const id = await (await listen(matrix, [room], { saved })).send(room, text("secret"));
  expect(matrix.stream.find(room, id).type).toBe("m.room.encrypted");
});

test.for([
  ["the header before the body", { retry_after_ms: 10 }, { "retry-after": "7" }, 7000],
  [
    "the body, where the header only rounds it up",
    { retry_after_ms: 6200 },
    { "retry-after": "7" },
    6250,
  ],
  ["the body alone", { retry_after_ms: 1500 }, {}, 1500],
  ["a date that has passed", {}, { "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
  ["nothing", {}, {}, 5000],
])(
  "a rate limit is passed on after one try, going by %s",
  async ([, body, headers, retryAfterMs]) => {
    const { matrix, room } = await matrixForTest();
    const bot = await listen(matrix, [room]);
    const limited = vi.fn(() => refusal(429, { errcode: "M_LIMIT_EXCEEDED", ...body }, headers));
    intercept(matrix, "/send/", limited);

    await expect(bot.send(room, text("card"))).rejects.toMatchObject({
      fault: { kind: "rate-limited", retryAfterMs },
    });
    expect(limited).toHaveBeenCalledOnce();
  },
);

test("the half second for which Synapse holds a refusal back is not waited for again", async () => {
  const { matrix, room } = await matrixForTest();
  const bot = await listen(matrix, [room]);
  intercept(matrix, "/send/", async () => {
    await delay(510);
    const body = { errcode: "M_LIMIT_EXCEEDED", retry_after_ms: 4900 };
    return refusal(429, body, { "retry-after": "5" });
  });
  await expect(bot.send(room, text("card"))).rejects.toMatchObject({
    fault: { retryAfterMs: 4450 },
  });
});

/** The homeserver acts on the first such request, and its answer never arrives. */
function loseOneReply(matrix, paths) {
  const lose = async ({ request }) => {
    await fetch(request.clone());
    return HttpResponse.error();
  };
  intercept(matrix, paths, lose, { once: true });
}

test.for([false, true])(
  "a lost reply leaves one card after the retry (encrypted: %s)",
  async (encrypted) => {
    const { matrix, room } = await matrixForTest({ encrypted });
    const bot = await listen(matrix, [room]);
    const before = matrix.stream.events(room).length;
    loseOneReply(matrix, "/send/");

    await expect(bot.send(room, text("card"), { key: "k" })).rejects.toMatchObject({
      fault: { kind: "temporary" },
    });
    const id = await bot.send(room, text("card"), { key: "k" });
    expect(matrix.stream.events(room).slice(before)).toMatchObject([{ event_id: id }]);
  },
);

test.for(["keys/upload", "device_signing/upload", "signatures/upload"])(
  "a lost reply to %s still ends with a signed device",
  async (endpoint) => {
    const { matrix, room } = await matrixForTest({ encrypted: true });
    loseOneReply(matrix, endpoint);
    const bot = await listen(matrix, [room]);

    expect(bot.healths.map(({ state }) => state)).toEqual(["down", "up"]);
    const [signer] = Object.keys(
      matrix.keys.identities.get(matrix.bot.userId).self_signing_key.keys,
    );
    const { signatures } = matrix.tokens.get(matrix.bot.accessToken).keys;
    expect(Object.keys(signatures[matrix.bot.userId])).toContain(signer);
    expect(bot.warnings).toEqual([]);
  },
);

test("a homeserver that wants a password for cross-signing still gets encrypted cards", async () => {
  const { matrix, room } = await matrixForTest({ encrypted: true });
  const flows = [{ stages: ["m.login.password"] }];
  intercept(matrix, "device_signing/upload", () => refusal(401, { flows, session: "1" }));
  const bot = await listen(matrix, [room]);

  expect(matrix.stream.find(room, await bot.send(room, text("card"))).type).toBe(
    "m.room.encrypted",
  );
  expect(bot.warnings).toEqual([expect.stringContaining("set MATRIX_RECOVERY_KEY")]);
});

test("a refused login is no reason to give a card up", async () => {
  const { matrix, room } = await matrixForTest();
  intercept(matrix, "whoami", () => refusal(404, { errcode: "M_UNRECOGNIZED" }));
  const bot = await listen(matrix, [room], { up: false });
  await expect(bot.send(room, text("card"))).rejects.toMatchObject({
    fault: { kind: "temporary" },
  });

  network.resetHandlers();
  await bot.send(room, text("card"));
  await expect.poll(() => bot.healths.at(-1)).toEqual({ state: "up" });
});

test("a gap that cannot be filled yet holds the cursor back", async () => {
  const { matrix, owner, room } = await matrixForTest();
  const { adapter, saved } = await listen(matrix, [room]);
  await adapter.stop();
  const missed = Array.from({ length: 14 }, (_, n) => `missed ${n}`);
  for (const words of missed) owner.say(room, words);
  intercept(matrix, "/messages", FAULTS["a 500"], { once: true });

  expect((await listen(matrix, [room], { saved })).said()).toEqual(missed);
});

test("a homeserver that is down at the start holds up neither start nor stop", async () => {
  const { matrix, room } = await matrixForTest();
  const hang = vi.fn(FAULTS["a hang"]);
  intercept(matrix, "", hang);
  const bot = await listen(matrix, [room], { up: false, timeoutMs: 3_600_000 });
  const sending = bot.send(room, text("card")).catch((error) => error);
  await expect.poll(() => hang).toHaveBeenCalled();

  await bot.adapter.stop();
  expect(await sending).toMatchObject({ fault: { kind: "temporary" } });
});

test("a forbidden redaction or upload says nothing of the room, and names its own fix", async () => {
  const { matrix, room } = await matrixForTest();
  const bot = await listen(matrix, [room]);
  const id = await bot.send(room, text("scan"));
  intercept(matrix, "redact|upload", () => refusal(403, { errcode: "M_FORBIDDEN" }));
  await expect(bot.adapter.remove(room, id)).rejects.toMatchObject({
    fault: { kind: "rejected" },
    message: expect.stringContaining("m.room.redaction"),
  });
  await expect(bot.send(room, picture)).rejects.toMatchObject({
    fault: { kind: "rejected" },
    message: expect.stringContaining("upload quota"),
  });
});
