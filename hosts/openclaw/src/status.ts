import { hash } from "node:crypto";
import { canonicalJson, messageOf } from "@countersign/call";
import type { Finding } from "@countersign/call/setup";
import type { OpenClawConfig, PluginConfig } from "./api.ts";
import type { People } from "./approvers.ts";
import { runsScriptsInNode, SCRIPT_TOOL } from "./code-mode.ts";
import { PLUGIN_ID } from "./dialog.ts";
import type { Gate } from "./gate.ts";
import { LONGEST_WAIT_MS, waitMsFor } from "./calls.ts";
import type { RegisteredHook } from "./sdk.ts";
import { modeOf, narrowings, ownRules } from "./settings.ts";

/** With any of these, an agent can edit OpenClaw's config, and so turn the gate off. */
const POWERFUL_TOOLS = [
  "exec",
  "process",
  "write",
  "edit",
  "apply_patch",
  "gateway",
  "plugins",
  "automations",
  "openclaw",
  "terminal",
];

/** Tools that OpenClaw's catalog leaves out: wrappers, those that come and go, and its backends' own. */
const UNCATALOGUED_TOOLS = new Set(
  `${SCRIPT_TOOL} wait tool_search tool_search_code tool_describe tool_call
  agents_wait github_identity_status github_publish structured_output transcripts
  monitor power_shell glob grep notebook_edit spawn_agent update_plan`.split(/\s+/),
);

export interface LiveStatus {
  readonly findings: readonly Finding[];
  /** Tells whether the gateway runs with the settings that are in the file now. */
  readonly fingerprint: string;
}

interface Facts {
  readonly config: PluginConfig;
  readonly openclaw: OpenClawConfig;
  readonly tools: readonly string[];
  readonly gate: Pick<Gate, "url" | "check">;
  readonly people: People;
  /** Undefined where OpenClaw does not show them. */
  readonly hooks: readonly RegisteredHook[] | undefined;
  readonly rewritten: ReadonlySet<string>;
  /** The names of OpenClaw's tools. */
  readonly catalog: () => Promise<readonly string[]>;
}

/** Secrets are left out, since a terminal and the gateway may resolve them differently. */
export function fingerprintOf({ hitl, ...rest }: PluginConfig): string {
  const humanApproval = { ...hitl?.humanApproval, signingKey: undefined };
  return hash(
    "sha256",
    canonicalJson({ ...rest, token: undefined, hitl: { ...hitl, humanApproval } }),
  );
}

/** What the running gateway knows about whether protected calls really wait. */
export async function liveStatus(facts: Facts): Promise<LiveStatus> {
  const problem = await facts.gate.check().then(() => undefined, messageOf);
  const findings: Finding[] = [inForce(facts, problem), ...(await checkNames(facts))];
  if (facts.rewritten.size > 0) {
    const detail = `Another plugin changed a call to ${[...facts.rewritten].join(", ")} after it was allowed, and that ran. Remove the plugin.`;
    findings.push({ name: "Rewrites", state: "failed", detail });
  }
  for (const [name, detail] of warnings(facts)) {
    if (detail) findings.push({ name, state: "warning", detail });
  }
  return { findings, fingerprint: fingerprintOf(facts.config) };
}

function inForce({ tools, hooks, gate }: Facts, problem: string | undefined): Finding {
  const failed = (detail: string): Finding => ({ name: "Gate", state: "failed", detail });
  if (hooks && !toolHookers(hooks).includes(PLUGIN_ID)) {
    return failed(
      "Not in force: OpenClaw has not taken our hook, so tools run ungated. See its log.",
    );
  }
  if (problem !== undefined) return failed(`Protected tools are blocked. ${problem}`);
  const covered = tools.includes("*") ? "every tool" : tools.join(", ");
  return { name: "Gate", state: "ok", detail: `In force for ${covered}, at ${gate.url}/` };
}

/** A misspelt name protects nothing, and the tool that was meant runs unasked. */
async function checkNames({ tools, catalog }: Facts): Promise<Finding[]> {
  const name = "Protected tools";
  const listed = tools.filter((tool) => tool !== "*" && !UNCATALOGUED_TOOLS.has(tool));
  if (listed.length === 0) return [];
  let known: Set<string>;
  try {
    known = new Set((await catalog()).map((tool) => tool.toLowerCase()));
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    const detail = `Their names cannot be checked: OpenClaw did not list its tools (${cause}).`;
    return [{ name, state: "failed", detail }];
  }
  const missing = listed.filter((tool) => !known.has(tool));
  const ofServers = missing.filter((tool) => tool.includes("__"));
  const unknown = missing.filter((tool) => !ofServers.includes(tool));
  const findings: Finding[] = [];
  if (unknown.length > 0) {
    const detail = `OpenClaw has no tool named ${unknown.join(", ")}. Correct hitl.protectedTools, or leave it out to gate every tool.`;
    findings.push({ name, state: "failed", detail });
  }
  if (ofServers.length > 0) {
    const detail = `OpenClaw does not list an MCP server's tools, so check the spelling of ${ofServers.join(", ")}.`;
    findings.push({ name, state: "warning", detail });
  }
  return findings;
}

function warnings({ config, openclaw, tools, people, hooks }: Facts): [string, string | false][] {
  const others = toolHookers(hooks ?? []).filter((id) => id !== PLUGIN_ID);
  const covers = (tool: string): boolean =>
    tools.includes("*") || tools.includes(tool) || (tool === SCRIPT_TOOL && tools.includes("exec"));
  const open = POWERFUL_TOOLS.filter((tool) => !covers(tool));
  const named = ownRules(config).flatMap((rule) => [Object(rule).tool ?? []].flat());
  const unlisted = named.filter((tool) => !/[*?:]/.test(tool) && !covers(tool));
  const waitMs = waitMsFor(openclaw);
  const { mode, ask = "off" } = openclaw.tools?.exec ?? {};
  const asksItself = covers("exec") && (mode === "ask" || mode === "auto" || ask !== "off");
  return [
    [
      "Practice",
      !!config.practice && "Proofs are simulated, and the calls that they allow really run.",
    ],
    ["Other plugins", !hooks && "This OpenClaw does not show which plugins hook tool calls."],
    [
      "Other plugins",
      others.length > 0 &&
        `${others.join(", ")} can change a call after it is allowed. The gate has to trust them.`,
    ],
    [
      "Unprotected tools",
      open.length > 0 &&
        `An agent that has ${open.join(", ")} can edit OpenClaw's config and turn the gate off. Protect or deny them.`,
    ],
    [
      "Mode",
      !config.url &&
        !config.hitl?.mode &&
        !Object(config.gate).otherwise &&
        modeOf(config) === "delegation" &&
        'A wallet is set, so its signature allows calls and no person is asked. To be asked, set hitl.mode to "tap" or "human-approval".',
    ],
    [
      "Code Mode",
      runsScriptsInNode(openclaw) &&
        `A script in Node's executor can get around the gate${covers(SCRIPT_TOOL) ? ", so it takes a card of its own" : ""}. Set tools.codeMode to {"enabled": "auto", "executor": "quickjs"}.`,
    ],
    [
      "Rules",
      unlisted.length > 0 &&
        `No rule applies to ${unlisted.join(", ")} until hitl.protectedTools lists it.`,
    ],
    [
      "Approvers",
      !config.url &&
        people.values().every((ids) => ids.length === 0) &&
        "Nobody can answer in a chat. Set commands.ownerAllowFrom, or approvers.",
    ],
    [
      "Hook timeout",
      waitMs < LONGEST_WAIT_MS &&
        `plugins.entries.agentkit.hooks lets a call wait ${waitMs / 1000} s. After that the agent must repeat it.`,
    ],
    [
      "Second prompt",
      asksItself &&
        !config.mirror &&
        "tools.exec has OpenClaw ask again for a command that was allowed here. Turn that off, or set mirror.",
    ],
    ...narrowings(config).map((note): [string, string] => ["Settings", note]),
  ];
}

function toolHookers(hooks: readonly RegisteredHook[]): string[] {
  const found = hooks.filter(({ hookName }) => hookName === "before_tool_call");
  return [...new Set(found.map(({ pluginId }) => pluginId))];
}
