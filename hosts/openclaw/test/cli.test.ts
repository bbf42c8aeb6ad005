import { Command } from "commander";
import { expect, onTestFinished, test, vi } from "vitest";
import { scriptedGate } from "../../../packages/client/test/scripted-gate.ts";
import { defineCli } from "../src/cli.ts";

function run(pluginConfig, ...args) {
  const program = new Command().exitOverride().enablePositionalOptions();
  defineCli(program, { pluginConfig });
  return program.parseAsync(["agentkit", ...args], { from: "user" });
}

test("the helpers send no token over plain HTTP off loopback", async () => {
  vi.stubEnv("COUNTERSIGN_APPROVER_TOKEN", "t");
  vi.stubEnv("COUNTERSIGN_STATE", import.meta.dirname);
  onTestFinished(() => vi.unstubAllEnvs());
  const gate = await scriptedGate();
  gate.close();
  // Our own port, under a spelling that does not count as loopback.
  const url = gate.url.replace("127.0.0.1", "[::ffff:7f00:1]");
  const refusal = { code: "PLAIN_HTTP" };
  await expect(run({}, "approvals", "--gateway-url", url)).rejects.toMatchObject(refusal);
  await expect(run({ url }, "approvals")).rejects.toMatchObject(refusal);
});

test("a wallet's key on the command line is refused, and not quoted", async () => {
  const key = "5e".repeat(32);
  const { message } = await run({}, "approve", `--private-key=${key}`).catch((error) => error);
  expect(message).toContain("--private-key-file");
  expect(message).not.toContain(key);
});
