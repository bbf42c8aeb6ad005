import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { liveStatus } from "../src/status.ts";

const manual = readFileSync(new URL("../../../docs/guides/openclaw.md", import.meta.url), "utf8");
const SET_UP = JSON.parse(/```json\n([^`]+)/.exec(manual)[1]);

async function warnings({ openclaw = SET_UP, ...facts } = {}) {
  const { findings } = await liveStatus({
    config: SET_UP.plugins.entries.agentkit.config,
    openclaw,
    tools: ["*"],
    catalog: async () => ["exec", "write", "Deploy"],
    gate: { url: "", check: async () => {} },
    people: new Map([["ana", ["telegram:1"]]]),
    hooks: [{ pluginId: "agentkit", hookName: "before_tool_call" }],
    rewritten: new Set(),
    ...facts,
  });
  return findings
    .filter(({ state }) => state !== "ok")
    .map((f) => `${f.state === "failed" ? "failed " : ""}${f.name}: ${f.detail}`);
}

test("the manual's set-up leaves nothing to warn of", async () => {
  expect(await warnings()).toEqual([]);
});

test("each other tool that can run a command or edit the config is named", async () => {
  expect(await warnings({ tools: ["exec"] })).toEqual([
    expect.stringContaining(
      "process, write, edit, apply_patch, gateway, plugins, automations, openclaw, terminal can",
    ),
  ]);
});

test.for([
  [{}, true],
  [{ tools: { codeMode: { enabled: true } } }, true],
  [{ tools: { codeMode: false } }, false],
  [{ tools: { codeMode: { executor: "node" } } }, false],
  [{ ...SET_UP, agents: { entries: { a: { tools: { codeMode: { executor: "node" } } } } } }, true],
])("Code Mode under %j is warned of: %s", async ([openclaw, warned]) => {
  expect(await warnings({ openclaw })).toEqual(
    warned ? [expect.stringMatching(/^Code Mode: .*quickjs/)] : [],
  );
});

test("a rule for scripts applies wherever exec is protected", async () => {
  const config = { rules: [{ tool: "code_mode_exec", then: "deny" }] };
  expect(await warnings({ config })).toEqual([]);
  expect((await warnings({ config, tools: ["exec"] })).join()).not.toContain("Rules:");
});

test("a name that OpenClaw does not have fails, and one of an MCP server is a warning", async () => {
  const tools = ["*", "exec", "deploy", "monitor", "wirte", "github__push"];
  expect(await warnings({ tools })).toEqual([
    expect.stringMatching(/^failed Protected tools: OpenClaw has no tool named wirte\./),
    expect.stringMatching(/^Protected tools: .*spelling of github__push/),
  ]);
});

test("names that cannot be checked fail", async () => {
  const catalog = () => Promise.reject(new Error("unauthorized"));
  expect(await warnings({ tools: ["*", "exec"], catalog })).toEqual([
    expect.stringMatching(/^failed .*cannot be checked.*unauthorized/),
  ]);
});

test("a wallet that allows only because no mode is set is pointed out", async () => {
  const config = { walletAddress: "0x12" };
  expect(await warnings({ config })).toEqual([expect.stringContaining("no person is asked")]);
  expect(await warnings({ config: { ...config, hitl: { mode: "delegation" } } })).toEqual([]);
});
