import * as agentkit from "@worldcoin/agentkit";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { verifyMessage } from "viem/utils";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startAgentBook } from "../../../test/fakes/agentbook.ts";
import { newChallenge, signChallenge } from "../src/agentkit/challenge.ts";
import { requestWithWallet } from "../src/agentkit/request.ts";
import { agentBook, createDelegationVerifier } from "../src/index.ts";
import { failedWith, serve, startAttempt } from "./support.ts";

const CHAIN = "eip155:480";
const newWallet = () => privateKeyToAccount(generatePrivateKey());
const wallet = newWallet();
const decode = (header) => JSON.parse(Buffer.from(header, "base64").toString());
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64");

async function startDelegation(delegate = { humanId: "0x2a" }, more = {}) {
  const book = await startAgentBook();
  onTestFinished(book.close);
  book.register(wallet.address, 42n);
  const verifier = createDelegationVerifier({
    delegates: [{ wallet: wallet.address.toLowerCase(), ...delegate }],
    lookUpHuman: agentBook({ rpcUrl: book.url }),
    ...more,
  });
  const open = async (approvalId = "k7m2x9qa") => {
    const attempt = startAttempt(verifier, { approvalId, approver: undefined });
    const { resourceUrl: url } = await attempt.challenge;
    const info = async () => (await (await fetch(url)).json()).challenge.info;
    const send = async (header) => {
      const response = await fetch(url, { headers: { agentkit: header } });
      return { status: response.status, ...(await response.json()) };
    };
    const sign = async (signer = wallet) => signChallenge(await info(), CHAIN, signer);
    return { ...attempt, url, info, send, sign };
  };
  return { book, open };
}

test("a listed, registered wallet allows its approval, once", async () => {
  const { open } = await startDelegation();
  const [first, other] = [await open(), await open("other123")];
  const header = await first.sign();
  const replies = await Promise.all([first.send(header), first.send(header)]);

  expect(replies.filter(({ ok }) => ok)).toMatchObject([{ status: 200, approvalId: "k7m2x9qa" }]);
  expect(await first.outcome).toEqual({
    proof: { kind: "delegate", spends: [`agentkit-nonce:${decode(header).nonce}`] },
  });
  expect(await first.send(header)).toMatchObject({ status: 404, code: "RESOURCE_GONE" });
  expect(await other.send(header)).toMatchObject({ status: 403, code: "INVALID_MESSAGE" });
  expect(other.reports).toEqual([]);
});

test("nothing listens once the last attempt has ended", async () => {
  const attempt = await (await startDelegation()).open();
  expect(attempt.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  attempt.cancel();
  await attempt.outcome;
  await expect(fetch(attempt.url)).rejects.toThrow("fetch failed");
});

describe("a header is refused, and the attempt stays open, when it is", () => {
  const signedWith = (change) => async (attempt) =>
    signChallenge({ ...(await attempt.info()), ...change(attempt) }, CHAIN, wallet);

  test.each([
    ["not a header", async () => "hello", "INVALID_HEADER"],
    [
      "unsigned",
      async (one) => encode({ ...decode(await one.sign()), signature: undefined }),
      "INVALID_HEADER",
    ],
    ["an unlisted wallet's", (one) => one.sign(newWallet()), "WALLET_NOT_LISTED"],
    [
      "another key's, under the listed address",
      async (one) => encode({ ...decode(await one.sign(newWallet())), address: wallet.address }),
      "INVALID_SIGNATURE",
    ],
    ["for another path", signedWith(({ url }) => ({ uri: `${url}x` })), "INVALID_MESSAGE"],
    ["for a nonce of its own", signedWith(() => ({ nonce: "a".repeat(32) })), "INVALID_MESSAGE"],
    ["for another statement", signedWith(() => ({ statement: "Sign in." })), "INVALID_SIGNATURE"],
    [
      "for a test chain",
      async (one) => signChallenge(await one.info(), "eip155:84532", wallet),
      "INVALID_MESSAGE",
    ],
  ])("%s", async (_, makeHeader, code) => {
    const attempt = await (await startDelegation()).open();
    expect(await attempt.send(await makeHeader(attempt))).toMatchObject({ status: 403, code });
    expect(attempt.reports).toEqual([]);
    expect(await attempt.send(await attempt.sign())).toMatchObject({ status: 200 });
  });

  test("expired", async () => {
    const attempt = await (await startDelegation()).open();
    const header = await attempt.sign();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 300_000 });
    onTestFinished(() => vi.useRealTimers());
    expect((await attempt.send(header)).error).toMatch(/has expired/);
    expect(await attempt.send(await attempt.sign())).toMatchObject({ status: 200 });
  });
});

test("neither a plain GET nor a signed HEAD decides or uses up anything", async () => {
  const attempt = await (await startDelegation()).open();
  const header = await attempt.sign();
  const head = await fetch(attempt.url, { method: "HEAD", headers: { agentkit: header } });
  expect([head.status, (await fetch(attempt.url)).status]).toEqual([401, 401]);
  expect(attempt.reports).toEqual([]);
  expect(await attempt.send(header)).toMatchObject({ status: 200 });
});

test.each([
  [
    "is not registered",
    (book) => book.register(wallet.address, 0n),
    403,
    /No human has registered/,
  ],
  ["was registered over", (book) => book.register(wallet.address, 7n), 403, /another human/],
  ["meets a dead RPC service", (book) => book.close(), 503, /outage/],
  ["meets a rate limit", (book) => (book.outage = { status: 429, body: {} }), 503, /429.*outage/],
  [
    "meets an RPC error",
    (book) => (book.outage = { status: 200, body: { error: {} } }),
    503,
    /outage/,
  ],
  [
    "meets the wrong chain",
    (book) => (book.outage = { status: 200, body: { result: "0x" } }),
    503,
    /no contract/,
  ],
])("a listed wallet that %s fails the attempt, with the cause", async (_, spoil, status, cause) => {
  const { book, open } = await startDelegation();
  const attempt = await open();
  spoil(book);
  expect(await attempt.send(await attempt.sign())).toMatchObject({ status });
  expect(await attempt.outcome).toEqual(failedWith(cause));
  expect(JSON.stringify(attempt.reports)).not.toMatch(/0x|127\.0/);
});

test("with no human id listed, only the first of two humans counts, even in a race", async () => {
  const humans = [7n, 8n];
  const both = Promise.withResolvers();
  async function lookUpHuman() {
    const human = humans.shift();
    if (humans.length === 0) both.resolve();
    await both.promise;
    return human;
  }
  const { open } = await startDelegation({}, { lookUpHuman });
  const attempts = [await open(), await open("other123")];
  const replies = await Promise.all(attempts.map(async ({ send, sign }) => send(await sign())));
  expect(replies.filter(({ ok }) => ok)).toHaveLength(1);
  expect(replies.filter(({ ok }) => !ok)).toMatchObject([{ code: "WRONG_HUMAN" }]);
});

test("a pin that cannot be stored allows nothing", async () => {
  const memory = { get: async () => undefined, change: () => Promise.reject(new Error("full")) };
  const attempt = await (await startDelegation({}, { memory })).open();
  const reply = await attempt.send(await attempt.sign());
  expect(reply).toMatchObject({ status: 503, code: "STORE_UNAVAILABLE" });
  expect(await attempt.outcome).toEqual(failedWith(/could not be read or stored/));
});

describe("AgentKit's own library", () => {
  test("makes a header that passes our verifier", async () => {
    const attempt = await (await startDelegation()).open();
    const { info, supportedChains } = (await (await fetch(attempt.url)).json()).extensions.agentkit;
    const complete = { ...info, ...supportedChains[0] };
    const message = agentkit.formatSIWEMessage(complete, wallet.address);
    const signature = await wallet.signMessage({ message });
    const payload = { ...complete, address: wallet.address, signature };
    expect(await attempt.send(encode(agentkit.AgentkitPayloadSchema.parse(payload)))).toMatchObject(
      {
        status: 200,
      },
    );
  });

  const url = "https://example.org/data";
  test.each([
    ["as we issue it", {}],
    ["with no statement or resources", { statement: undefined, resources: undefined }],
    ["with every field", { requestId: "r1", notBefore: "2020-01-01T00:00:00Z" }],
  ])("passes our header for a challenge %s", async (_, change) => {
    const book = await startAgentBook();
    onTestFinished(book.close);
    const header = await signChallenge({ ...newChallenge(url, "Hi."), ...change }, CHAIN, wallet);
    const payload = agentkit.parseAgentkitHeader(header);
    expect(await agentkit.validateAgentkitMessage(payload, url)).toEqual({ valid: true });
    // The stand-in chain judges no signature, so the library has to recover the signer itself.
    expect(await agentkit.verifyAgentkitSignature(payload, book.url)).toEqual({
      valid: true,
      address: wallet.address,
    });
    const message = agentkit.formatSIWEMessage(payload, payload.address);
    expect(await verifyMessage({ ...payload, message })).toBe(true);
  });
});

describe("a wallet that asks a resource", () => {
  async function startResource(envelope, named = (url) => url) {
    const resource = await serve(({ headers }) => {
      if (headers.agentkit) return { body: decode(headers.agentkit) };
      return envelope({
        info: newChallenge(named(url.href), "Sign in."),
        supportedChains: [
          { chainId: "solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp", type: "ed25519" },
          { chainId: "eip155:8453", type: "eip191" },
        ],
        schema: agentkit.buildAgentkitSchema(),
      });
    });
    const url = new URL("/data", resource.url);
    return { url, requests: resource.requests };
  }
  const inBody = (challenge) => ({ status: 401, body: { challenge } });

  test.each([
    ["a 401 body", inBody],
    ["an x402 body", (one) => ({ status: 402, body: { extensions: { agentkit: one } } })],
    [
      "an x402 header",
      (one) => ({
        status: 402,
        body: {},
        headers: { "payment-required": encode({ extensions: { agentkit: one } }) },
      }),
    ],
  ])("finds the challenge in %s", async (_, envelope) => {
    const { url } = await startResource(envelope);
    expect(await requestWithWallet(url, wallet)).toMatchObject({
      finalStatus: 200,
      responseBody: { address: wallet.address, chainId: "eip155:8453", uri: url.href },
    });
  });

  test("signs no challenge that belongs to another resource", async () => {
    const attempt = await (await startDelegation()).open();
    const { url, requests } = await startResource(inBody, () => attempt.url);
    await expect(requestWithWallet(url, wallet)).rejects.toThrow(/names another resource/);
    expect(requests).toHaveLength(1);
  });
});
