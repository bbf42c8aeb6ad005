import { expect, test } from "vitest";
import { MAIN, sandbox, startGate } from "../../../test/support/gate.ts";
import { KEYS, openTerminal, openTui } from "../../../test/support/terminal.ts";

test("it says when the gate is away, and carries on when it returns", async () => {
  const gate = await startGate({ ownProcess: true });
  const tui = await openTui(gate);
  const lost = gate.ask({ args: { command: "echo before" } });
  await tui.shows("[ Deny ]");
  await gate.stop("SIGKILL");
  await tui.shows(`No answer from ${gate.url}`);
  tui.press(KEYS.enter);
  await tui.shows("The gate did not answer");

  const restarted = await gate.serve({ port: new URL(gate.url).port });
  await tui.shows(new RegExp(`Cancelled, did not run  ${await lost.id}[^]*A restart`));
  tui.press(KEYS.tab);
  await tui.shows(/Nothing is waiting[^]*Cancelled, did not run.*\n {2}A restart/);
  const { verdict } = restarted.ask({ args: { command: "echo after" } });
  await tui.shows(/│ echo after[^]*\[ Deny \]/);
  tui.press(KEYS.enter);
  expect(await verdict).toMatchObject({ outcome: "denied" });
});

test("a token that the gate refuses ends it, with the terminal restored", async () => {
  const gate = await startGate();
  const env = { ...gate.env, COUNTERSIGN_APPROVER_TOKEN: "not-a-token" };
  const tui = openTerminal([MAIN, "tui"], { ...gate, env });
  expect(await tui.exited).toBe(1);
  expect(tui.text()).toContain("refused this terminal");
  expect(tui.emulator.buffer.active.type).toBe("normal");
});

test("a host's token is refused, and shown no call", async () => {
  const gate = await startGate();
  await gate.ask({ args: { command: "echo private" } }).id;
  const env = { ...gate.env, COUNTERSIGN_APPROVER_TOKEN: gate.hostToken };
  const tui = openTerminal([MAIN, "tui"], { ...gate, env });
  expect(await tui.exited).toBe(1);
  expect(tui.text()).toContain("refused this terminal");
  expect(tui.text()).not.toContain("echo private");
});

test("without a terminal or a token, it names what is missing", async () => {
  const { cli } = sandbox({ env: { COUNTERSIGN_URL: "http://127.0.0.1:9" } });
  const piped = await cli(["tui"], { env: { COUNTERSIGN_APPROVER_TOKEN: "token" } });
  expect(piped).toMatchObject({ status: 1, stderr: expect.stringContaining("needs a terminal") });
  expect((await cli(["tui"])).stderr).toContain("COUNTERSIGN_APPROVER_TOKEN");
});
