// OpenClaw runs tools ungated when a plugin fails to load. So this file imports nothing until it is
// needed, cannot throw, and blocks the protected tools by itself whenever the rest is not running.
import type { PluginApi, PluginConfig, ToolContext, ToolDecision, ToolEvent } from "./api.ts";
import type { Plugin } from "./plugin.ts";

/** Just short of the six minutes after which OpenClaw aborts a run as stalled. */
const HOOK_LIMIT_MS = 330_000;
/** The names under which OpenClaw reports these tools. */
const ALIASES = new Map([
  ["bash", "exec"],
  ["apply-patch", "apply_patch"],
  ["cron", "automations"],
]);
/** OpenClaw's own lists also take patterns and groups, whose members only it knows. */
const NOT_ONE_TOOL = /[*?,\s]|^group:|^bundle-mcp$/;
const EVERY_TOOL = "*";
const SCRIPT_TOOL = "code_mode_exec";
/** These only find, call or wait for other tools, each of which comes to the gate by itself. */
const WRAPPERS = new Set(["tool_search", "tool_describe", "tool_call", "wait"]);
/** The conversation goes on after these. Any other reason, even an unknown one, ends trust. */
const SESSION_GOES_ON = new Set(["compaction", "restart", "shutdown"]);

interface Shared {
  running?: Promise<Plugin> | undefined;
  /** Sessions that have ended, until the gate confirms it. */
  readonly ended: Set<string>;
}

// One process loads this module twice: one copy runs the service, and the other the tool hooks.
const shared = ((globalThis as Record<symbol, Shared>)[Symbol.for("countersign.openclaw")] ??= {
  ended: new Set(),
});

const describe = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

function broken(error: unknown): never {
  const [cause] = describe(error).split("\n");
  throw new Error(`The plugin's files are missing or damaged. Install it again. (${cause})`);
}

const messageTool = (): Promise<typeof import("./message-tool.ts")> =>
  import("./message-tool.ts").catch(broken);

/**
 * Whoever wrote a setting for the gate meant to be protected, so only `enabled: false` turns that
 * off. A wallet and its registrar serve the AgentKit helpers too, and say nothing of the gate.
 */
function isOn(config: PluginConfig = {}): boolean {
  const { hitl = {}, walletAddress: _wallet, cli: _registrar, ...others } = config;
  return Object.keys({ ...hitl, ...others }).length > 0 && hitl.enabled !== false;
}

/** Throws where it cannot tell which tools are meant, and then every tool is blocked. */
function protectedTools(config: PluginConfig = {}): string[] {
  if (!isOn(config)) return [];
  const written = config.hitl?.protectedTools ?? [];
  const names = written.map((name) => name.trim().toLowerCase()).filter(Boolean);
  if (names.length === 0) return [EVERY_TOOL];
  const unclear = names.find((name) => name !== EVERY_TOOL && NOT_ONE_TOOL.test(name));
  if (unclear !== undefined) {
    throw new Error(
      `hitl.protectedTools lists ${JSON.stringify(unclear)}, which is not one tool's name. ` +
        "Every tool is blocked until it names each one, or is left out.",
    );
  }
  return names.map((name) => ALIASES.get(name) ?? name);
}

/** Listing `exec` protects Code Mode's scripts too, which OpenClaw also calls that. */
function isProtected(config: PluginConfig | undefined, tool: string): boolean {
  const name = tool.toLowerCase();
  const names = name === SCRIPT_TOOL ? [name, "exec"] : [name];
  return protectedTools(config).some((listed) =>
    listed === EVERY_TOOL ? !WRAPPERS.has(name) : names.includes(listed),
  );
}

async function start(api: PluginApi, inGateway: boolean): Promise<Plugin> {
  const tools = protectedTools(api.pluginConfig);
  const { startPlugin } = await import("./plugin.ts").catch(broken);
  return startPlugin(api, { tools, endedSessions: shared.ended, inGateway });
}

async function running(api: PluginApi): Promise<Plugin> {
  // A gate elsewhere needs no service, so it also serves an agent that runs with --local.
  if (api.pluginConfig?.url && isOn(api.pluginConfig)) shared.running ??= start(api, false);
  if (shared.running) return shared.running;
  throw new Error(
    isOn(api.pluginConfig)
      ? "It starts with OpenClaw's gateway, and an agent outside the gateway cannot reach it."
      : "It is off, so tools run ungated. Set plugins.entries.agentkit.config.hitl.enabled to true.",
  );
}

async function decide(
  api: PluginApi,
  event: ToolEvent,
  context: ToolContext,
): Promise<ToolDecision | undefined> {
  try {
    const { pluginConfig: config } = api;
    const asks = isProtected(config, event.toolKind === SCRIPT_TOOL ? SCRIPT_TOOL : event.toolName);
    const isMessage = isOn(config) && event.toolName.toLowerCase() === "message";
    const messages = isMessage ? await messageTool() : undefined;
    const guarded = messages?.guardMessage(event.params, context);
    if (!asks || (guarded && "block" in guarded)) return guarded;
    // In groups and under Codex, this tool is how the agent answers at all.
    if (
      messages?.isPlainReply(event.params, context) &&
      !protectedTools(config).includes("message")
    ) {
      return { params: event.params };
    }
    return await (await running(api)).decide({ ...event, ...guarded }, context);
  } catch (error) {
    const advice = "Tell the user to run `openclaw agentkit status`. Do not repeat the call.";
    const blockReason = `The approval gate is not working, so the call did not run. ${describe(error)} ${advice}`;
    return { block: true, blockReason };
  }
}

function registrations(api: PluginApi): (() => void)[] {
  const tell = (news: (plugin: Plugin) => void | Promise<void>): Promise<void> =>
    running(api)
      .then(news)
      .catch((error: unknown) => api.logger.debug(`agentkit: ${describe(error)}`));
  const notRunning = (error: unknown): string => `The gate is not running. ${describe(error)}`;
  const stop = async (): Promise<void> => {
    const stopping = shared.running;
    shared.running = undefined;
    await (await stopping?.catch(() => undefined))?.close();
  };

  return [
    // Last of all hooks, because the last params returned are the ones that run.
    () =>
      api.on("before_tool_call", (event, context) => decide(api, event, context), {
        priority: -Infinity,
        timeoutMs: HOOK_LIMIT_MS,
      }),
    () => api.on("after_tool_call", (event) => tell((plugin) => plugin.ran(event))),
    () => api.on("model_call_started", ({ runId }) => tell((plugin) => plugin.modelCalled(runId))),
    () =>
      api.on("gateway_start", (_event, { abortSignal }) =>
        abortSignal?.addEventListener("abort", () => void tell((plugin) => plugin.drain())),
      ),
    () =>
      api.on("session_end", async ({ sessionKey, reason = "" }) => {
        if (!sessionKey || SESSION_GOES_ON.has(reason)) return;
        shared.ended.add(sessionKey);
        await tell((plugin) => plugin.sessionEnded(sessionKey));
      }),
    () =>
      api.on("message_received", ({ content = "" }, context) =>
        tell((plugin) => plugin.heard(content, context)),
      ),
    () =>
      api.on("message_sent", async (event, context) => {
        if (isOn(api.pluginConfig)) (await messageTool()).recordDelivery(event, context);
      }),
    () =>
      api.on("before_dispatch", ({ content = "" }, context) =>
        running(api).then(
          (plugin) => plugin.claim(content, context),
          () => undefined,
        ),
      ),
    () =>
      api.registerService({
        id: "agentkit",
        reload: { configPrefixes: ["commands.ownerAllowFrom"] },
        async start() {
          await stop();
          if (!isOn(api.pluginConfig)) return;
          await (shared.running = start(api, true)).catch((error: unknown) => {
            api.logger.error(`agentkit: Protected tools are blocked. ${notRunning(error)}`);
          });
        },
        stop,
      }),
    ...["agentkit", "countersign"].map(
      (name) => () =>
        api.registerCommand({
          name,
          description: "Answer and list approvals, pause and resume",
          acceptsArgs: true,
          // The gate knows its approvers, who need not be allowed OpenClaw's other commands.
          requireAuth: false,
          handler: (command) =>
            running(api).then(
              (plugin) => plugin.command(command),
              () => ({ text: "The gate is not running. `openclaw agentkit status` says why." }),
            ),
        }),
    ),
    () =>
      api.registerInteractiveHandler({
        channel: "telegram",
        namespace: "cs",
        handler: (tap) =>
          running(api)
            .then((plugin) => plugin.tap(tap))
            .catch(() => tap.respond.reply({ text: "The gate did not take that. Try again." }))
            .then(() => ({ handled: true })),
      }),
    () =>
      api.registerGatewayMethod(
        "agentkit.status",
        ({ respond }) =>
          running(api)
            .then((plugin) => plugin.status())
            .catch((error: unknown) => ({ problem: notRunning(error) }))
            .then((status) => respond(true, status)),
        { scope: "operator.read" },
      ),
    () =>
      api.registerCli(
        async ({ program }) =>
          (await import("./cli.ts").catch(broken)).defineCli(program, api, (tool) =>
            isProtected(api.pluginConfig, tool),
          ),
        {
          descriptors: [
            { name: "agentkit", description: "The approval gate", hasSubcommands: true },
          ],
        },
      ),
  ];
}

export default {
  id: "agentkit",
  name: "Countersign",
  register(api: PluginApi): void {
    for (const register of registrations(api)) {
      try {
        register();
      } catch (error) {
        console.error(`agentkit: A part of the plugin was not registered: ${describe(error)}`);
      }
    }
  },
};
