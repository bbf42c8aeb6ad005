// The audit commands and the example service, as people run them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test } from "vitest";
import { sandbox, startGate } from "../../../test/support/gate.ts";
import { passkeyGate } from "../../passkeys/test/support.ts";

const ROOT = join(import.meta.dirname, "../../..");
const CALL = { tool: "deploy", args: { version: "1.4.2" } };
const tapGate = (options) =>
  startGate({ config: 'otherwise = "tap"', practice: false, ...options });
const failure = (cause) => ({
  status: 1,
  stderr: expect.stringMatching(new RegExp(`^countersign: .*${cause.source}.*\\n$`)),
});

async function receiptFor(gate, call = CALL) {
  const { id, verdict } = gate.ask(call);
  await gate.allow(await id);
  return (await verdict).receipt;
}

/** Saves what a command prints in the working folder of `into`. */
async function save(box, name, args, into = box) {
  const { status, stdout, stderr } = await box.cli(args);
  expect(status, stderr).toBe(0);
  writeFileSync(join(into.cwd, name), stdout);
  return stdout;
}

test("an export verifies on a machine with no gate, by a key and a checkpoint that were kept", async () => {
  const [gate, auditor] = [await tapGate({ ownProcess: true }), sandbox()];
  const early = await save(gate, "early.jsonl", ["audit", "export"], auditor);
  writeFileSync(join(auditor.cwd, "receipt"), await receiptFor(gate));
  await save(gate, "old.jwk", ["audit", "key"], auditor);
  await save(gate, "checkpoint", ["audit", "checkpoint"], auditor);
  await gate.cli(["audit", "key", "--rotate"]);
  await gate.reload('otherwise = "deny"');
  const text = await save(gate, "log.jsonl", ["audit", "export"], auditor);
  expect(text.match(/"type":"(key|policy)"/g)).toHaveLength(4);
  const keys = await (await fetch(`${gate.url}/v1/keys`)).text();
  writeFileSync(join(auditor.cwd, "keys.json"), `\uFEFF${keys}\r\n`);
  writeFileSync(join(auditor.cwd, "empty"), "");
  const firstCheckpoint = early.trim().split("\n").at(-1);
  writeFileSync(join(auditor.cwd, "first"), firstCheckpoint);
  writeFileSync(
    join(auditor.cwd, "daily"),
    `${firstCheckpoint}\r\n${text.trim().split("\n").at(-1)}\r\n`,
  );

  const verify = (args, how) => auditor.cli(["audit", "verify", ...args.split(" ")], how);
  const results = await Promise.all([
    verify("log.jsonl --key keys.json --checkpoint checkpoint"),
    verify("- --key keys.json", { input: early }),
    verify("log.jsonl"),
    verify("early.jsonl --key keys.json --checkpoint receipt"),
    verify("early.jsonl --key keys.json --checkpoint receipt --checkpoint first"),
    verify("log.jsonl --key keys.json --checkpoint daily"),
    verify("log.jsonl --key old.jwk"),
    verify("log.jsonl --key empty"),
    verify("log.jsonl --key checkpoint"),
    verify("log.jsonl --key keys.json --checkpoint keys.json"),
    verify("missing --key keys.json"),
    auditor.cli(["audit", "verify"]),
  ]);
  expect(results).toMatchObject([
    { status: 0, stdout: expect.stringMatching(/events is unbroken[^]*It holds your checkpoint/) },
    { status: 0, stdout: expect.stringContaining("is unbroken") },
    failure(/Add --key/),
    failure(/cut or rolled back/),
    failure(/cut or rolled back/),
    { status: 0, stdout: expect.stringContaining("It holds your 2 checkpoints") },
    failure(/none of the given keys/),
    failure(/empty is empty/),
    failure(/not a gate's/),
    failure(/no checkpoint/),
    failure(/cannot be read .ENOENT/),
    failure(/no ledger/),
  ]);
});

test("doctor and verify find a rewritten command, and a restored backup until it is owned up to", async () => {
  const gate = await tapGate();
  const [ledger, backup] = [join(gate.state, "ledger.sqlite"), join(gate.home, "backup")];
  await receiptFor(gate);
  await gate.stop();
  copyFileSync(ledger, backup);
  const again = await gate.serve({ practice: false });
  await receiptFor(again);
  await again.stop();
  expect((await gate.cli(["audit", "verify"])).stdout).toMatch(
    /the history's 2 rows match it. A signed checkpoint covers/,
  );

  {
    using db = new DatabaseSync(ledger);
    db.exec("UPDATE history SET call = replace(call, '1.4.2', '1.4.1') WHERE seq = 1");
  }
  expect((await gate.cli(["doctor"])).stdout).toMatch(
    /^failed +Audit log: Event \d+ is of entry 1 .* rewritten/m,
  );

  copyFileSync(backup, ledger);
  const restored = await gate.serve({ practice: false });
  for (let n = 0; n < 3; n++) expect(await receiptFor(restored)).toBeDefined();
  await restored.stop();
  const { stderr } = await gate.cli(["audit", "verify"]);
  expect(stderr).toMatch(/rolled back.*If you restored a backup/);
  rmSync(/delete (\S+)\.$/m.exec(stderr)[1]);
  expect((await gate.cli(["audit", "verify"])).status).toBe(0);
});

test("no command makes a key in place of a lost one, and the log still verifies by the public one", async () => {
  const gate = await tapGate();
  writeFileSync(join(gate.cwd, "receipt"), await receiptFor(gate));
  await save(gate, "gate.jwk", ["audit", "key"]);
  await gate.stop();
  rmSync(join(gate.state, "signing-keys.json"));
  expect(
    await gate.cli("audit verify --key gate.jwk --checkpoint receipt".split(" ")),
  ).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/key is not in .* A signed checkpoint covers/),
  });
  expect(await gate.cli(["audit", "key"])).toMatchObject(failure(/it is lost/));
});

test("a receipt does not pass for a call that JSON.parse would read as its own", async () => {
  const gate = await tapGate();
  const env = { COUNTERSIGN_RECEIPT: await receiptFor(gate, { tool: "pay", args: { sum: 1 } }) };
  await save(gate, "gate.jwk", ["audit", "key"]);
  const check = async (args) => {
    const input = `{"tool": "pay", "args": ${args}}`;
    return (await gate.cli("audit receipt --key gate.jwk --call -".split(" "), { input, env }))
      .status;
  };
  const calls = ['{"sum": 1}', '{"sum": 900, "sum": 1}', '{"sum": 1.00000000000000000001}'];
  expect(await Promise.all(calls.map(check))).toEqual([0, 1, 1]);
});

test("a script that run starts checks its own receipt from the shell, once, by the approver's passkey", async () => {
  const gate = await passkeyGate();
  const phone = await gate.enrol();
  await save(gate, "gate.jwk", ["audit", "key"]);
  await save(gate, "owner.json", ["enroll", "owner", "--list", "--json"]);
  const run = gate.start(["run", "--", "printenv", "COUNTERSIGN_RECEIPT"]);
  const [{ id, tool, args }] = await gate.pending();
  await phone.open(await gate.challenge(id));
  const env = { COUNTERSIGN_RECEIPT: (await run.done).stdout, HOME: sandbox().home };

  const flags =
    "audit receipt --key gate.jwk --call - --max-age 300 --passkeys owner.json --seen used".split(
      " ",
    );
  const check = (call, more) =>
    gate.cli(flags, { input: JSON.stringify(call), env: { ...env, ...more } });
  expect(await check({ tool, args: { ...args, cwd: "/" } })).toMatchObject(
    failure(/for another call/),
  );
  expect(await check({ tool, args }, { COUNTERSIGN_RECEIPT: "" })).toMatchObject(
    failure(/no receipt/),
  );
  expect(await check({ tool, args })).toMatchObject({
    status: 0,
    stdout: "The receipt holds: allowed by owner.\n",
  });
  expect(await check({ tool, args })).toMatchObject(failure(/used before/));
});

test("the example endpoint deploys only on a fresh receipt for those arguments, and only once", async () => {
  const gate = await tapGate();
  const GATE_KEY = (await gate.cli(["audit", "key"])).stdout;
  // Beside it stands a package of our name, which is the source.
  const installed = join(gate.cwd, "node_modules/countersign-gate");
  mkdirSync(installed, { recursive: true });
  writeFileSync(
    join(installed, "package.json"),
    '{"type": "module", "exports": {"./receipts": "./receipts.js"}}',
  );
  writeFileSync(
    join(installed, "receipts.js"),
    `export * from ${JSON.stringify(join(ROOT, "packages/receipts/src/index.ts"))};`,
  );
  writeFileSync(
    join(gate.cwd, "endpoint.mts"),
    readFileSync(join(ROOT, "examples/deploy-endpoint.ts")),
  );
  async function endpoint(env) {
    const child = spawn(process.execPath, ["endpoint.mts"], {
      cwd: gate.cwd,
      env: { GATE_KEY, PORT: "0", ...env },
    });
    onTestFinished(() => child.kill());
    const [url] = /http\S+/.exec(String(await once(child.stdout, "data")));
    return async (version, receipt) => {
      const headers = receipt ? { "countersign-receipt": receipt } : {};
      const response = await fetch(`${url}/deploy?version=${version}`, { method: "POST", headers });
      return `${response.status} ${await response.text()}`;
    };
  }
  const [deploy, impatient] = [await endpoint(), await endpoint({ MAX_AGE_SECONDS: "0" })];
  const receipt = await receiptFor(gate);
  expect(await deploy("1.4.2")).toMatch(/^403 RECEIPT_MALFORMED/);
  expect(await deploy("6.6.6", receipt)).toMatch(/^403 RECEIPT_OTHER_CALL/);
  expect(await impatient("1.4.2", receipt)).toMatch(/^403 RECEIPT_STALE/);
  expect((await Promise.all([1, 2].map(() => deploy("1.4.2", receipt)))).toSorted()).toEqual([
    "200 Deployed.",
    "409 That yes has been used. Ask again.",
  ]);
  expect(await (await endpoint())("1.4.2", receipt)).toMatch(/^409/);
});
