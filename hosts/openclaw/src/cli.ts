import { CountersignError, messageOf } from "@countersign/call";
import type { Finding } from "@countersign/call/setup";
import {
  agentkitGate,
  attachGateCommands,
  GateApi,
  givenApproverToken,
  pauseFinding,
} from "@countersign/cli/hosted-commands";
import { findConnection } from "@countersign/client";
import * as operator from "@countersign/server/operator";
import { attachAgentkitCommands } from "@countersign/world/commands";
import { agentBookOf, delegatesOf, walletDefinition } from "@countersign/world/definition";
import type { Command } from "commander";
import type { PluginApi } from "./api.ts";
import { peopleOf } from "./approvers.ts";
import { agentIds } from "./code-mode.ts";
import { HOST } from "./gate.ts";
import { callGateway } from "./sdk.ts";
import { gateConfig, stateFolder, withPluginKey } from "./settings.ts";
import { fingerprintOf, type LiveStatus } from "./status.ts";

const PROGRAM = "openclaw agentkit";
const IF_DOWN = `\`${PROGRAM} status\` says why.`;
/** Outlasts any approval that a command waits for. */
const TOKEN_LIFE_MS = 15 * 60_000;

/** `openclaw agentkit …`, which runs in a process of its own. */
export function defineCli(
  program: Command,
  api: PluginApi,
  isProtected: (tool: string) => boolean,
): void {
  const config = api.pluginConfig ?? {};
  const parent = program
    .command("agentkit")
    .description("the approval gate, and the AgentKit helpers")
    .option("--approver <name>", "who the commands act as (default: the first approver)");

  /** @param url Another gate than the plugin's, as `--gateway-url` names one. */
  async function connect(url?: string): Promise<{ approver: () => GateApi; host?: GateApi }> {
    const given = givenApproverToken();
    const elsewhere = url ?? config.url;
    // A token from the state folder goes to the embedded gate's own address, and no other.
    if (elsewhere) {
      const { url: address } = findConnection({ url: elsewhere });
      const approver = (): GateApi => new GateApi({ url: address, token: given }, IF_DOWN);
      const token = url === undefined ? config.token : undefined;
      return { approver, ...(token && { host: new GateApi({ url: address, token }, IF_DOWN) }) };
    }
    const setup = setupOf(api);
    const name = approverOf(setup, parent.opts()["approver"]);
    const lent = { role: "approver", name, practice: !!config.practice } as const;
    const expiresAt = Date.now() + TOKEN_LIFE_MS;
    const token =
      given ??
      (await operator.withStore(setup, ({ tokens }) => tokens.add({ ...lent, expiresAt })));
    const own = findConnection({ url: operator.localUrl(setup.config.listen), token });
    return { approver: () => new GateApi(own, IF_DOWN) };
  }
  const gateApi = async (): Promise<GateApi> => (await connect()).approver();

  attachAgentkitCommands(parent, {
    async setup(command) {
      const findings = command.name() === "status" ? await findingsOf(api, gateApi) : [];
      const registrar = {
        command: config.cli?.command ?? "agentkit",
        args: config.cli?.args ?? [],
        secretVariable: config.hitl?.humanApproval?.signingKeyEnvVar,
      };
      try {
        const setup = setupOf(api);
        const { config: gate } = setup;
        const agentBook = agentBookOf(gate);
        const pins = operator.verifierContext(walletDefinition, operator.siteOf(setup)).store;
        return { findings, registrar, delegates: delegatesOf(gate), agentBook, pins };
      } catch (error) {
        if (findings.length === 0) throw error;
        const broken = { name: "Settings", state: "failed", detail: messageOf(error) } as const;
        return { findings: [...findings, broken], registrar, delegates: [] };
      }
    },
    async gate(_, url) {
      const { approver, host } = await connect(url);
      return agentkitGate(approver, host);
    },
  });

  attachGateCommands(parent, {
    program: PROGRAM,
    config: async () => embeddedSetupOf(api, "explain` or `countersign replay").config,
    setup: async () => embeddedSetupOf(api, "enroll` or `countersign audit"),
    isPractice: async (_, asked) => asked || !!config.practice,
    secrets: (setup) => withPluginKey(config, operator.secretsOf(setup.config)),
    api: gateApi,
    host: {
      name: HOST,
      projectOf: (agent) =>
        api.runtime.agent.resolveAgentWorkspaceDir(
          api.config,
          agent ?? agentIds(api.config)[0] ?? "",
        ),
      whyUnasked: (tool) =>
        isProtected(tool)
          ? undefined
          : "That tool is not put to the gate, so it runs with no card. `openclaw agentkit status` says which are.",
    },
  });

  parent
    .command("link")
    .description("print a link that signs an approver in to the gate's page, once")
    .argument("[name]", "the approver (default: the first)")
    .action(async (name: string | undefined) => {
      const setup = embeddedSetupOf(api, "tokens link");
      const { listen, public_url: published } = setup.config;
      const url = (config.practice ? undefined : published) ?? operator.localUrl(listen);
      const approver = approverOf(setup, name);
      const link = await operator.withStore(setup, ({ tokens }) =>
        operator.signInLink(tokens, url, approver, config.practice),
      );
      // Not the console, which OpenClaw copies into its log.
      process.stdout.write(`${link}\n`);
    });
}

function setupOf(api: PluginApi): operator.Setup {
  const config = api.pluginConfig ?? {};
  const gate = gateConfig(config, peopleOf(config, api.config));
  return { config: operator.parseConfig(gate), state: stateFolder(api) };
}

function embeddedSetupOf(api: PluginApi, elsewhere: string): operator.Setup {
  if (!api.pluginConfig?.url) return setupOf(api);
  const message = `The gate runs elsewhere (url is set). Run \`countersign ${elsewhere}\` there.`;
  throw new CountersignError("GATE_ELSEWHERE", message);
}

function approverOf({ config }: operator.Setup, name: string | undefined): string {
  return operator.approverNamed(config, name ?? Object.keys(config.approvers)[0] ?? "");
}

async function findingsOf(
  { pluginConfig: config = {} }: PluginApi,
  gateApi: () => Promise<GateApi>,
): Promise<readonly Finding[]> {
  const failed = (detail: string): Finding => ({ name: "Gate", state: "failed", detail });
  let live: LiveStatus | { problem: string };
  try {
    live = await callGateway("agentkit.status");
  } catch (error) {
    const [cause = ""] = messageOf(error).split("\n");
    return [
      failed(
        /unknown method/i.test(cause)
          ? "Not in force: the gateway has not loaded the plugin, so tools run ungated. See its log."
          : `Not in force: OpenClaw's gateway does not answer (${cause}).`,
      ),
    ];
  }
  if ("problem" in live) return [failed(live.problem)];
  const findings = [...live.findings, ...(await pausesOf(gateApi))];
  if (live.fingerprint === fingerprintOf(config)) return findings;
  const detail = "The gateway still runs with older ones. Run `openclaw plugins reload agentkit`.";
  return [...findings, { name: "Settings", state: "failed", detail }];
}

async function pausesOf(gateApi: () => Promise<GateApi>): Promise<Finding[]> {
  let pauses: Parameters<typeof pauseFinding>[0][];
  try {
    pauses = await (await gateApi()).get("/v1/pauses");
  } catch (error) {
    // A gate elsewhere shows its pauses only to an approver.
    if (error instanceof CountersignError && error.code === "NO_TOKEN") return [];
    return [{ name: "Pause", state: "warning", detail: `Not known. ${messageOf(error)}` }];
  }
  return pauses.map((pause) => pauseFinding(pause, PROGRAM));
}
