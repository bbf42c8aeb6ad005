import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startGate } from "../../../test/support/gate.ts";
import { failureOf } from "../../../test/support/world.ts";
import { newDevice, passkeyGate, request, TEAM } from "./support.ts";

const touchOnly = (user) => ({ user, options: { uv: false, up: true } });
const UNVERIFIED = {
  userMakeCredentialInteraction: touchOnly,
  userGetAssertionInteraction: touchOnly,
};
const refused = (cause, status = 400) => ({ status, error: { cause } });

function later(ms) {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now: Date.now() + ms });
  onTestFinished(() => void vi.useRealTimers());
}

async function waiting(gate, fields, decision) {
  const { id, verdict } = gate.ask(fields);
  return { id: await id, verdict, link: await gate.challenge(await id, decision) };
}

test.for(["ES256", "EdDSA", "RS256"])(
  "a passkey of %s releases the call that its page shows",
  async (algorithm) => {
    const gate = await passkeyGate();
    const phone = await gate.enrol("owner", newDevice({ algorithmIdentifiers: [algorithm] }));
    const { id, verdict, link } = await waiting(gate, {
      args: { command: "git push origin main" },
    });
    expect(link).toMatch(new RegExp(`^http://localhost:${gate.port}/passkey/approve#`));
    expect(JSON.stringify((await request(link, "read")).blocks)).toContain("git push origin main");
    expect(await phone.open(link)).toMatchObject({
      status: 200,
      message: expect.stringMatching(/^Allowed/),
    });
    expect(await verdict).toMatchObject({ outcome: "allow-once", reason: "Allowed by owner." });
    expect((await gate.get(`/v1/approvals/${id}`)).attempts).toMatchObject([
      { verifier: "passkey", state: "proved" },
    ]);
  },
);

test("a long call's page shows it whole, without the gate's thread parsing it", async () => {
  const gate = await passkeyGate();
  await gate.enrol();
  const text = "a line\n".repeat(3000);
  const { link } = await waiting(gate, { args: { text } });
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());
  const { blocks } = await request(link, "read");
  expect(parse.mock.calls.filter(([json]) => json.startsWith('{"text":"a line'))).toEqual([]);
  const shown = blocks.find((block) => block.text?.startsWith(text.trim()));
  expect(shown.numbers).toContain(3000);
});

test("each wrong answer is refused with its cause, and the right one still counts after them all", async () => {
  const gate = await passkeyGate();
  const [phone, colleague] = [await gate.enrol(), await gate.enrol("ops")];
  const ops = gate.as(await gate.token("approver", "ops"));
  const { id, verdict, link: earlier } = await waiting(gate, { session: "s" }, "allow-always");
  const forTrust = await phone.sign(earlier);
  const link = await gate.challenge(id);
  const other = await waiting(gate, { args: { command: "make other" } });
  const { allowCredentials } = (await request(await ops.challenge(other.id), "read")).get;
  const good = await phone.sign(link);
  const send = (credential) => request(link, "answer", { credential });
  const forged = { ...good.response, signature: forTrust.response.signature };

  const answers = {
    "not-verified": [
      await phone.open(link, {
        authenticator: UNVERIFIED,
        options: { userVerification: "discouraged" },
      }),
    ],
    "other-origin": [await phone.open(link, { origin: "http://localhost:1" })],
    "other-approver": [await colleague.open(link, { options: { allowCredentials } })],
    "unknown-key": [await send({ ...good, id: "AAAA" })],
    "other-call": [await send(await phone.sign(other.link)), await send(forTrust)],
    invalid: [await send({ ...good, response: forged })],
    unreadable: [await send("yes"), await send({ ...good, padding: "x".repeat(40_000) })],
  };
  for (const [cause, replies] of Object.entries(answers)) {
    for (const reply of replies) {
      expect(reply).toMatchObject(refused(cause));
      expect(reply.error.message).toMatch(/try again/i);
    }
  }
  expect(await request(earlier, "answer", { credential: forTrust })).toMatchObject(
    refused("link-expired", 410),
  );
  expect(await gate.pending(2)).toHaveLength(2);

  const twice = await Promise.all([send(good), send(good)]);
  expect(twice.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 410]);
  expect((await verdict).outcome).toBe("allow-once");
  expect(await request(link, "read")).toMatchObject(refused("link-used", 410));
  expect(await request(other.link, "answer", { credential: good })).toMatchObject(
    refused("other-call"),
  );
});

test("a link ends with its call, and with its time", async () => {
  const gate = await passkeyGate(`timeout_seconds = 3600\n${TEAM}`);
  const phone = await gate.enrol();
  const [denied, slow] = [await waiting(gate), await waiting(gate, { tool: "other" })];
  const answers = [await phone.sign(denied.link), await phone.sign(slow.link)];
  await gate.deny(denied.id);
  expect(await request(denied.link, "answer", { credential: answers[0] })).toMatchObject(
    refused("link-expired", 410),
  );
  later(15 * 60_000);
  expect(await request(slow.link, "answer", { credential: answers[1] })).toMatchObject(
    refused("link-expired", 410),
  );
});

test("a copy of a passkey that counts its signatures is refused", async () => {
  const gate = await passkeyGate();
  const phone = await gate.enrol();
  const [first, second] = [await waiting(gate), await waiting(gate, { tool: "other" })];
  const old = await phone.sign(second.link);
  await phone.open(first.link);
  await expect
    .poll(() => gate.context.store.entries())
    .toContainEqual([expect.stringMatching(/^counter/), "2"]);
  expect(await request(second.link, "answer", { credential: old })).toMatchObject(
    refused("copied"),
  );
});

test("two approvers release a call with a passkey each", async () => {
  const gate = await passkeyGate();
  const [phone, colleague] = [await gate.enrol(), await gate.enrol("ops")];
  const { id, verdict, link } = await waiting(gate, { tool: "wire" });
  const theirs = await gate.as(await gate.token("approver", "ops")).challenge(id);
  expect((await phone.open(link)).message).toMatch(/counted.*another approver/);
  expect((await colleague.open(theirs)).message).toMatch(/^Allowed/);
  expect((await verdict).reason).toBe("Allowed by owner and ops.");
});

test("the page of a trusting proof shows what it trusts, and the other calls that it releases", async () => {
  const gate = await passkeyGate(`trust = "tool"\n${TEAM}`);
  await gate.enrol();
  await gate.ask({ session: "s", args: { command: "make second" } }).id;
  const { link } = await waiting(gate, { session: "s" }, "allow-always");
  const { blocks, button } = await request(link, "read");
  expect(JSON.stringify(blocks)).toMatch(
    /even with other arguments.*It also releases.*make second/i,
  );
  expect(button).toBe("Allow and trust with passkey");
});

describe("enrolling", () => {
  test("a link works once, for 15 minutes, and only the latest does", async () => {
    const gate = await passkeyGate();
    const [replaced, link, slow] = [
      await gate.invite(),
      await gate.invite(),
      await gate.invite("ops"),
    ];
    expect(await request(replaced, "read")).toMatchObject(refused("invitation-gone", 410));
    const made = [await newDevice().sign(link), await newDevice().sign(link)];
    const replies = await Promise.all(
      made.map((credential) => request(link, "answer", { credential })),
    );
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 410]);
    expect((await gate.get("/v1/credentials")).credentials).toMatchObject([
      { verifier: "passkey" },
    ]);
    later(15 * 60_000);
    expect(await request(slow, "read")).toMatchObject(refused("invitation-expired", 410));
  });

  test("a link that was made while the clock was ahead ends once that is corrected", async () => {
    const gate = await passkeyGate();
    const link = await gate.invite();
    later(-3_600_000);
    expect(await request(link, "read")).toMatchObject(refused("invitation-expired", 410));
  });

  test("a refused passkey leaves the link as it was, and an approver's token is no link", async () => {
    const gate = await passkeyGate();
    const [link, other] = [await gate.invite(), await gate.invite("ops")];
    const device = newDevice();
    const lax = { authenticatorSelection: { userVerification: "discouraged" } };
    expect(await device.open(link, { authenticator: UNVERIFIED, options: lax })).toMatchObject(
      refused("not-verified"),
    );
    expect(await device.open(link, { origin: "http://localhost:1" })).toMatchObject(
      refused("other-origin"),
    );
    expect(await request(link, "answer", { credential: await device.sign(other) })).toMatchObject(
      refused("other-link"),
    );
    const withToken = link.replace(/#.*/, `#${gate.approverToken}`);
    expect(await request(withToken, "read")).toMatchObject(refused("invitation-gone", 410));
    expect(await device.open(link)).toMatchObject({ status: 200 });
  });

  test("one passkey cannot be two approvers'", async () => {
    const gate = await passkeyGate();
    const [first, second] = [await gate.invite(), await gate.invite("ops")];
    const credential = await newDevice().sign(first);
    await request(first, "answer", { credential });
    // With no attestation, nothing signs the challenge, so anyone can swap it.
    const { challenge } = (await request(second, "read")).create;
    const client = { type: "webauthn.create", challenge, origin: new URL(second).origin };
    credential.response.clientDataJSON = Buffer.from(JSON.stringify(client)).toString("base64url");
    expect(await request(second, "answer", { credential })).toMatchObject(
      refused("already-enrolled"),
    );
  });

  test("no link and no signature reaches the state folder", async () => {
    const gate = await passkeyGate();
    const [phone, invitation] = [await gate.enrol(), await gate.invite("ops")];
    const { link, verdict } = await waiting(gate);
    const credential = await phone.sign(link);
    await request(link, "answer", { credential });
    await verdict;
    const files = readdirSync(gate.state, { withFileTypes: true }).filter((each) => each.isFile());
    const stored = files.map(({ name }) => readFileSync(join(gate.state, name), "latin1")).join();
    const [invited, challenged] = [invitation, link].map((each) => new URL(each).hash.slice(1));
    expect(stored).toContain(hash("sha256", invited));
    for (const secret of [invited, challenged, credential.response.signature]) {
      expect(stored.includes(secret)).toBe(false);
    }
  });
});

describe("the gate's address", () => {
  test("a new public_url voids passkeys, and the card and the list say so", async () => {
    const gate = await passkeyGate();
    await gate.enrol();
    await gate.stop();
    const moved = await gate.serve({
      practice: false,
      config: `public_url = "https://gate.example.org"\n${TEAM}`,
    });
    const id = await moved.ask().id;
    await moved.say(`/approve ${id} external allow-once`);
    const why = /made for localhost, and the gate is now at gate.example.org/;
    expect(await failureOf(moved, id)).toMatch(why);
    expect((await moved.get("/v1/credentials")).credentials[0].problem).toMatch(why);
  });

  test("a link to localhost says where it works", async () => {
    const gate = await passkeyGate();
    await gate.enrol();
    const [{ text, kind }] = await gate.say(`/approve ${await gate.ask().id} external allow-once`);
    expect([kind, text]).toEqual([
      "open",
      expect.stringContaining("only in a browser on the gate's own machine"),
    ]);
  });
});

test.for([
  ['public_url = "https://127.0.0.1"\n[passkeys]', /public_url is an IP address/],
  ['public_url = "http://gate.test"\nallow_http = true\n[passkeys]', /public_url is plain HTTP/],
  ['proof = "World"\n[passkeys]', /none that it takes is set up.*add \[world\]/],
  ['proof = ["fingerprint"]\n[passkeys]', /line 1: proof\[1\] must be one of: passkey, world/],
  [
    '[passkeys]\n[[rules]]\nthen = "tap"\nproof = "passkey"',
    /line 4: rules\[1\].proof means nothing/,
  ],
  [
    '[passkeys]\n[[rules]]\nthen = "verify"\nconfirmations = "2"',
    /Rule 1 takes 2 confirmations, and only owner/,
  ],
  [`${TEAM}approvers = ["ops", "gone"]`, /Rule 1 takes 2 confirmations, and only ops/],
])("the gate does not start with %j", async ([config, why]) => {
  await expect(startGate({ config, practice: false })).rejects.toThrow(why);
});

test("a page's request works with no stated length, as a proxy may pass it on, up to the limit", async () => {
  const { origin, pathname, hash: fragment } = new URL(await (await passkeyGate()).invite());
  const read = (padding: number) =>
    fetch(`${origin}${pathname}/read`, {
      method: "POST",
      body: new Blob([JSON.stringify({ token: fragment.slice(1) }).padEnd(padding)]).stream(),
      duplex: "half",
    });
  expect((await read(0)).status).toBe(200);
  expect(await (await read(40_000)).json()).toMatchObject({ error: { cause: "unreadable" } });
});
