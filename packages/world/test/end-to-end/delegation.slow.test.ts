import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { expect, onTestFinished, test } from "vitest";
import { signChallenge } from "../../src/agentkit/challenge.ts";
import { startAgentBook } from "../../../../test/fakes/agentbook.ts";
import { sandbox, startGate } from "../../../../test/support/gate.ts";
import { allThatIsKept } from "../../../../test/support/world.ts";

const key = generatePrivateKey();
const wallet = privateKeyToAccount(key);

async function startBook() {
  const book = await startAgentBook();
  onTestFinished(book.close);
  book.register(wallet.address, 42n);
  const config = `otherwise = "delegate"
[agentbook]
rpc_url = "${book.url}"
[[delegates]]
wallet = "${wallet.address.toLowerCase()}"
human_id = "0x2a"`;
  return { book, config };
}

/** A real gate. Its sandbox holds a host's token and no approver's, as a wallet's program would. */
async function startDelegating(options) {
  const { book, config } = await startBook();
  const gate = await startGate({ practice: false, config, ...options });
  const approve = (id, input = key, ...more) =>
    gate.cli(["agentkit", "approve", "--approval-id", id, "--private-key-file", "-", ...more], {
      input,
    });
  return { book, gate, approve };
}

const refused = (cause) => ({ status: 1, stdout: expect.stringMatching(cause) });

test("a listed wallet's signature releases its own call once, and the wallet is kept nowhere", async () => {
  const { gate, approve } = await startDelegating({ ownProcess: true });
  const [signed, other] = [gate.ask(), gate.ask({ args: { command: "pwd" } })];
  expect(await approve((await signed.id).toUpperCase(), `${key}\r\n`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No person was asked"),
  });
  expect(await signed.verdict).toMatchObject({
    allowed: true,
    outcome: "allow-once",
    practice: false,
  });
  expect(await gate.pending()).toMatchObject([{ id: await other.id }]);
  expect((await approve(await signed.id)).stderr).toContain("No pending approval");

  const [entry] = await gate.get("/v1/history?outcome=allow-once");
  expect(entry.confirmations).toEqual([{ kind: "delegate", verifier: "agentkit" }]);
  expect(await gate.get("/v1/grants")).toEqual([]);
  expect(allThatIsKept(gate).toLowerCase()).not.toContain(wallet.address.slice(2).toLowerCase());
});

test("an unlisted wallet, an unregistered one, another human's and an outage each leave the call waiting", async () => {
  const { book, gate, approve } = await startDelegating();
  const { id, verdict } = gate.ask();
  expect(await approve(await id, generatePrivateKey())).toMatchObject(
    refused("not one of this gate's delegates"),
  );
  book.register(wallet.address, 0n);
  expect(await approve(await id)).toMatchObject(refused("registered"));
  book.register(wallet.address, 7n);
  expect(await approve(await id)).toMatchObject(refused("another human"));
  book.register(wallet.address, 42n);
  book.outage = { status: 502, body: {} };
  expect(await approve(await id)).toMatchObject(refused("outage"));
  await gate.pending(1);

  book.outage = undefined;
  expect(await approve(await id)).toMatchObject({ status: 0 });
  expect(await verdict).toMatchObject({ allowed: true });
});

test("a header counts at its own approval's resource alone, and once", async () => {
  const { gate, approve } = await startDelegating();
  const ids = [await gate.ask().id, await gate.ask().id];
  await expect.poll(async () => (await gate.request(`/v1/delegations/${ids[1]}`)).status).toBe(200);
  const [own, other] = await Promise.all(
    ids.map(async (id) => (await gate.get(`/v1/delegations/${id}`)).resourceUrl),
  );
  const unsigned = await fetch(own);
  const agentkit = await signChallenge(
    (await unsigned.json()).challenge.info,
    "eip155:480",
    wallet,
  );
  const send = async (url) => (await fetch(url, { headers: { agentkit } })).status;
  expect([unsigned.status, await send(other), await send(own), await send(own)]).toEqual([
    401, 403, 200, 404,
  ]);

  const overTls = await approve(ids[1], key, "--resource", other.replace("http:", "https:"));
  expect(overTls.stderr).toContain("No TLS certificate is pinned");
  expect((await gate.say(`/approve ${ids[1]} allow-once`))[0].text).toContain("Not allowed");
  expect(await gate.pending()).toMatchObject([{ id: ids[1] }]);
});

test("an approver lists a delegated call and denies it, and cannot allow it without the key", async () => {
  const { gate } = await startDelegating();
  const env = { COUNTERSIGN_APPROVER_TOKEN: gate.approverToken };
  const agentkit = (...args) => gate.cli(["agentkit", ...args, "--gateway-url", gate.url], { env });
  const { id, verdict } = gate.ask();
  await id;
  expect(JSON.parse((await agentkit("approvals", "--json")).stdout)).toMatchObject([
    { id: await id, requirement: "delegate", tool: "exec", args: { command: "ls" } },
  ]);
  expect((await agentkit("approve")).stderr).toContain("--private-key-file is needed");
  expect(await agentkit("approve", "--decision", "deny")).toMatchObject({ status: 0 });
  expect(await verdict).toMatchObject({ outcome: "denied" });
});

test("the helpers read the config, and a wallet can be tried with no gate", async () => {
  const box = sandbox();
  box.writeConfig((await startBook()).config);
  const status = await box.cli(["agentkit", "status", "--state", box.state]);
  expect(status).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Registered by the listed human[^]*No TLS certificate is pinned/),
  });
  const dryRun = await box.cli(["agentkit", "register", "--dry-run"], { env: { PATH: box.cwd } });
  expect(dryRun.stdout).toMatch(new RegExp(`register ${wallet.address}\n.*is not installed`, "i"));

  const server = box.start(["agentkit", "verifier-server"]);
  await expect.poll(() => server.stdout).toMatch(/--server \S+\n/);
  const [, origin] = /--server (\S+)/.exec(server.stdout);
  const request = (...args) =>
    box.cli(["agentkit", "verifier-request", "--server", origin, ...args], { input: key });
  expect([(await request("--private-key-file", "-")).status, (await request()).status]).toEqual([
    0, 1,
  ]);
});
