import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { saveConnection } from "@countersign/client";
import { describe, expect, test } from "vitest";
import { examine, site } from "../../../test/support/doctor.ts";
import { sandbox, startGate } from "../../../test/support/gate.ts";
import { install, settingsFile } from "../../../test/support/hooks.ts";

const TAP = 'otherwise = "tap"\n';
const realGate = (config = TAP) => startGate({ config, practice: false });

async function withoutGate(config) {
  const box = sandbox({ env: { COUNTERSIGN_URL: await site() } });
  if (config !== undefined) box.writeConfig(config);
  return box;
}

test("a sound gate is reported as well, and is left as it was", async () => {
  const gate = await realGate();
  const kept = join(gate.home, ".local/state/countersign/audit-checkpoint.json");
  await expect.poll(() => existsSync(kept)).toBe(true);
  const doctor = await gate.cli(["doctor"]);
  expect(doctor).toMatchObject({ status: 0, stderr: "" });
  // The checkpoint follows the log within seconds.
  const said = doctor.stdout.replace(/events 1 to [45]\./, "events 1 to N.");
  expect(said.replaceAll(gate.home, "~").replaceAll(gate.url, "URL"))
    .toBe(`ok       Config: ~/work/countersign.toml: 0 rules, 1 approver.
ok       Store: SQLite finds no damage in ~/.local/state/countersign/ledger.sqlite.
ok       Audit log: The chain of 5 events is unbroken, and the history's 0 rows match it. A signed checkpoint covers events 1 to N.
ok       Gate: Running at URL.
ok       Host token: This machine asks as local.
ok       Proofs: Off: no rule needs a proof.
ok       Hooks: None is installed for this user. \`countersign install codex\` or \`countersign install claude-code\` adds one.

All is well.
`);
  expect((await gate.cli(["status"])).stdout).toMatch(/Gate: Running[^]*\nAll is well\./);
  expect(await gate.get("/v1/history?tool=*")).toEqual([]);
});

describe("the config", () => {
  test("where there is none, nothing is made, and both ways to start are named", async () => {
    const box = await withoutGate();
    const report = await examine(box, "doctor");
    expect(report).toMatch(/^warning Config: .*countersign init.*countersign connect URL/m);
    expect(report).toMatch(/^failed Gate: Nothing answers.*blocked.*countersign serve/m);
    expect(existsSync(box.state)).toBe(false);
  });

  test("one that is elsewhere is asked for, and one that is wrong gets its line", async () => {
    const gate = await realGate();
    expect(await examine(gate, "status", { cwd: gate.home })).toMatch(
      /^warning Config: .*were not checked.*--config/m,
    );
    gate.writeConfig('\notherwize = "tap"');
    const report = await examine(gate, "status");
    expect(report).toMatch(/^failed Config: .*2.*otherwize.*otherwise/m);
    expect(report).toMatch(/^ok Gate: Running/m);
  });

  test("each likely slip gets a warning with its fix", async () => {
    const box = await withoutGate(`
      otherwise = "skip"
      listen = "0.0.0.0:7433"
      [[rules]]
      tool = "exec"
      args = { script = 'git status.*' }
      then = "skip"
      [[rules]]
      then = "tap"
      approvers = "nobody"`);
    chmodSync(join(box.cwd, "countersign.toml"), 0o666);
    await box.token("host", "laptop");
    const report = await examine(box, "status");
    expect(report).toMatch(/^warning Rules: Rule 1 .*also matches `;`\. List what may stand/m);
    expect(report).toMatch(/^warning Rules: .*runs unasked\. Set it to "tap" or "verify"/m);
    expect(report).toMatch(/^failed Config: Rule 2 names nobody.*add \[approvers\.nobody\]/m);
    expect(report).toMatch(/^failed Config: .*plain HTTP.*set public_url.*allow_http/m);
    expect(report).toMatch(/^failed Permissions: .*chmod go-w .*countersign\.toml/m);
  });
});

describe("the store", () => {
  test("one that is not there yet is not made by looking", async () => {
    const box = await withoutGate(TAP);
    expect(await examine(box, "doctor")).toMatch(/^warning Store: There is no ledger.*--state/m);
    expect(existsSync(box.state)).toBe(false);
  });

  test("one that was deleted fails, and no command makes another", async () => {
    const box = await withoutGate(TAP);
    await box.token("host", "laptop");
    rmSync(join(box.state, "ledger.sqlite"));
    expect(await examine(box, "doctor")).toMatch(/^failed Store: .*is missing.*restore it/m);
    expect(await box.cli(["tokens", "list"])).toMatchObject({ status: 1 });
    expect(existsSync(join(box.state, "ledger.sqlite"))).toBe(false);
  });

  test("damage that only a full reading finds is found by doctor", async () => {
    const box = await withoutGate(TAP);
    await box.token("host", "laptop");
    const file = join(box.state, "ledger.sqlite");
    const db = new DatabaseSync(file);
    db.exec("CREATE TABLE far (text); INSERT INTO far VALUES ('row')");
    const { rootpage } = db.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'far'").get();
    const { page_size } = db.prepare("PRAGMA page_size").get();
    db.close();
    const start = (rootpage - 1) * page_size;
    writeFileSync(file, readFileSync(file).fill(0xff, start, start + page_size));

    expect(await examine(box, "status")).toMatch(/^ok Store/m);
    expect(await examine(box, "doctor")).toMatch(/^failed Store: .*damaged.*restore it from a/m);
    writeFileSync(file, "This is not a ledger, however long it goes on. ".repeat(99));
    expect(await examine(box, "status")).toMatch(/^failed Store: .*cannot be opened.*--state/m);
  });
});

describe("the gate", () => {
  const health = (fields) => (response) =>
    response
      .writeHead(503)
      .end(JSON.stringify({ ok: false, practice: false, channels: {}, ...fields }));

  test.for([
    ["stands by", health({ state: "standby" }), /standing by.*the active gate/],
    ["cannot write", health({ state: "store-failing" }), /cannot write.*disk or database/],
    ["is a web page", (response) => response.end("<h1>"), /does not answer as a gate.*proxy/],
  ])("one that %s fails", async ([, respond, fix]) => {
    const box = sandbox({ env: { COUNTERSIGN_URL: await site(respond) } });
    expect(/^failed Gate: .*/m.exec(await examine(box, "status"))?.[0]).toMatch(fix);
  });

  test("one in practice mode is warned of, and a damaged connection is named", async () => {
    const gate = await startGate();
    expect(await examine(gate, "status")).toMatch(/^warning Gate: .*practice.*without --practice/m);
    writeFileSync(join(gate.state, "connection.json"), "{");
    expect(await examine(gate, "status")).toMatch(
      /^failed .*connection\.json.*countersign connect/m,
    );
  });

  test("a public_url that leads to no gate fails", async () => {
    const gate = await realGate(`${TAP}public_url = "${await site()}"`);
    expect(await examine(gate, "doctor")).toMatch(/^failed Public address: .*The proxy must pass/m);
  });

  test("a laptop needs no config, but a host's token that the gate knows", async () => {
    const gate = await realGate();
    const laptop = sandbox();
    saveConnection(laptop.state, { url: gate.url, token: await gate.token("host", "laptop") });
    expect(await examine(laptop, "status")).toBe(
      `ok Config: None here: the rules are the gate's.
ok Gate: Running at ${gate.url}.
ok Host token: This machine asks as laptop.`,
    );
    expect(
      await examine(laptop, "status", { env: { COUNTERSIGN_TOKEN: gate.approverToken } }),
    ).toMatch(/^failed Host token: COUNTERSIGN_TOKEN is an approver's.*tokens add host/m);
    expect(await examine(sandbox(), "status", { env: { COUNTERSIGN_URL: gate.url } })).toMatch(
      /^failed Host token: None is saved.*tokens add host.*countersign connect http/m,
    );
  });
});

describe("the gate's OS user", () => {
  test("an agent's folder in its home is warned of", async () => {
    const gate = await realGate();
    mkdirSync(join(gate.home, ".openclaw"));
    expect(await examine(gate, "status")).toMatch(/^warning OS user: OpenClaw .*guides\/team\.md/m);
  });

  test("an ask with its own token is warned of, until that token is revoked", async () => {
    const gate = await realGate(`${TAP}[[rules]]\ntool = "exec"\nthen = "deny"`);
    await gate.ask().verdict;
    expect(await examine(gate, "status")).toMatch(/^warning OS user: .*tokens revoke local/m);
    await gate.cli(["tokens", "revoke", "local"]);
    expect(await examine(gate, "doctor")).not.toMatch(/^(warning|failed)/m);
  });
});

describe("an installed hook", () => {
  test("is run, with no card, and doctor fails loudly once it would not block", async () => {
    const gate = await realGate();
    await install(gate, "claude-code");
    const report = await examine(gate, "doctor");
    expect(report).toMatch(/^ok Claude Code hook: Ran the one in .*settings\.json/m);
    expect(report).toMatch(/^warning OS user: Claude Code is set up under the gate's own/m);
    expect(report).not.toMatch(/^(failed|warning Claude)/m);
    expect(await gate.get("/v1/history?tool=*")).toEqual([]);

    const file = settingsFile(gate, "claude-code");
    writeFileSync(
      file,
      readFileSync(file, "utf8")
        .replace("exit 2; }", "exit 1; }")
        .replace("--timeout 86400", "--timeout 86400 >/dev/null"),
    );
    const { status, stdout } = await gate.cli(["doctor"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^failed +Claude Code hook: The hook would NOT block.*install claude-code/m,
    );
    expect(stdout).toMatch(/\n1 failure, 1 warning\.\n$/);

    await install(gate, "claude-code");
    expect(await gate.cli(["doctor"])).toMatchObject({ status: 0 });
  });

  test("that takes practice verdicts, or asks another gate than the one checked, is warned of", async () => {
    const box = await withoutGate();
    await install(box, "claude-code", "--practice", "--state", "it's elsewhere");
    const report = await examine(box, "doctor");
    expect(report).toMatch(/^warning Claude Code hook: .*simulated proofs.*without --practice/m);
    expect(report).toMatch(
      /^warning Claude Code hook: .*work\/it's elsewhere, which was not checked/m,
    );
  });
});
