import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { liveStatus } from "../src/status.ts";

const manual = readFileSync(new URL("../../../docs/openclaw.md", import.meta.url), "utf8");
const SET_UP = JSON.parse(/```json\n([^`]+)/.exec(manual)[1]);

async function warnings({ openclaw = SET_UP, ...facts } = {}) {
  const { findings } = await liveStatus({
    config: {},
    openclaw,
    tools: SET_UP.plugins.entries.agentkit.config.hitl.protectedTools,
    gate: { url: "", check: async () => {} },
    people: new Map([["ana", ["telegram:1"]]]),
    hooks: [{ pluginId: "agentkit", hookName: "before_tool_call" }],
    rewritten: new Set(),
    ...facts,
  });
  return findings.filter(({ state }) => state !== "ok").map((f) => `${f.name}: ${f.detail}`);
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
});
