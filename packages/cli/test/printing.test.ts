import { startGate as embed } from "@countersign/server";
import { expect, onTestFinished, test } from "vitest";
import { embeddedGate } from "../../../hosts/openclaw/src/gate.ts";
import { scriptedGate } from "../../client/test/scripted-gate.ts";
import { MAIN, sandbox } from "../../../test/support/gate.ts";
import { openTerminal } from "../../../test/support/terminal.ts";

const TOOL = "a\u009b2J\u202eb\u200e\u2028\u{e0041}中";
const RAW = /[\u009b\u202e\u200e\u2028\u{e0041}]/u;
const CALL = { tool: TOOL, args: {}, timeoutSeconds: 0.05 };

test("the gate's log escapes a tool's name, and its JSON keeps the value", async () => {
  const box = sandbox();
  box.writeConfig('otherwise = "tap"');
  const server = box.start(["serve", "--port", "0"]);
  await expect.poll(() => server.stdout).toContain("listening");
  await box.cli(["ask"], { input: JSON.stringify(CALL) });
  await expect.poll(() => server.stderr).toContain("An approval ended");
  expect(server.stderr).not.toMatch(RAW);
  const line = server.stderr.split("\n").find((each) => each.includes("A call waits"));
  expect(JSON.parse(line).tool).toBe(TOOL);
});

test("an embedder's log, whose format is unknown, gets the escapes in the values", async () => {
  const written = [];
  const write = (fields, text) => written.push({ ...fields, text });
  const log = { debug: write, info: write, warn: write, error: write };
  const gate = await embed({
    state: sandbox().state,
    config: { listen: 0, otherwise: "tap" },
    log,
  });
  onTestFinished(() => gate.close());
  await gate.ask("app", CALL);
  expect(JSON.stringify(written)).not.toMatch(RAW);
  expect(written.find(({ tool }) => tool).tool).toBe(
    String.raw`a\u009b2J\u202eb\u200e\u2028\udb40\udc41中`,
  );
});

test("OpenClaw's log escapes a tool's name, and its JSON keeps the value", async () => {
  const lines = [];
  const write = (line) => lines.push(line);
  const { home } = sandbox();
  const api = {
    pluginConfig: { practice: true, gate: { listen: 0, otherwise: "tap" } },
    logger: { debug: write, info: write, warn: write, error: write },
    runtime: { state: { resolveStateDir: () => home } },
  };
  const gate = await embeddedGate(api, new Map([["owner", []]]), {});
  onTestFinished(() => gate.close());
  await gate.ask(CALL, { signal: new AbortController().signal });
  expect(lines.join()).not.toMatch(RAW);
  const [, fields] = /^agentkit: A call waits for approval\. (.*)$/m.exec(lines.join("\n"));
  expect(JSON.parse(fields).tool).toBe(TOOL);
});

test.for([
  ["a verdict", ["ask"], { allowed: false, outcome: "denied", reason: TOOL }],
  ["a hook's denial", ["hook", "claude-code"], { allowed: false, outcome: "denied", reason: TOOL }],
  ["a missing program", ["run", TOOL], {}],
  ["an unknown option", ["run", `--${TOOL}`], {}],
])("%s cannot steer the terminal", async ([, args, answer]) => {
  const gate = await scriptedGate(({ verdict }) => verdict(answer));
  const box = sandbox({ env: { COUNTERSIGN_URL: gate.url, COUNTERSIGN_TOKEN: "t" } });
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd: "/", tool_use_id: "t" };
  const input = JSON.stringify({ ...CALL, ...event, tool_name: "Read", tool_input: {} });
  const { stdout, stderr } = await box.cli(args, { input });
  expect(stderr).toContain("2J");
  expect(stdout + stderr).not.toMatch(RAW);
});

async function pendingAs(fields) {
  const gate = await scriptedGate(({ line, verdict }) => {
    line({ event: "pending", id: "k7m2x9qa", expiresAt: Date.now(), ...fields });
    verdict();
  });
  return sandbox({ env: { COUNTERSIGN_URL: gate.url, COUNTERSIGN_TOKEN: "t" } });
}

test("a person at a terminal is told an approval's id, and a program is not", async () => {
  const box = await pendingAs({});
  const { stderr } = await box.cli(["run", "true"]);
  expect(stderr).toContain("Waiting for approval");
  expect(stderr).not.toContain("k7m2x9qa");
  const terminal = openTerminal([MAIN, "run", "true"], box);
  await terminal.exited;
  expect(terminal.text()).toContain("Waiting for approval k7m2x9qa");
});

test("a program is told the id that a delegate must sign for", async () => {
  const box = await pendingAs({ delegated: true });
  expect((await box.cli(["run", "true"])).stderr).toContain("Waiting for approval k7m2x9qa");
});
