import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { profileToml } from "../../../packages/cli/src/init/profiles.ts";
import { startModel, type ToolCall } from "../../fakes/openclaw-model.ts";
import { startTelegramForOpenClaw } from "../../fakes/openclaw-telegram.ts";
import { startTelegram } from "../../../adapters/telegram/test/fake.ts";
import { sandbox } from "../../support/gate.ts";
import { closingWith } from "./closing.ts";
import { eventually, installPlugin } from "./openclaw-stage.ts";
import { createOpenClaw, freePort } from "./openclaw.ts";
import { packedTarball } from "./pack.ts";

export type Desk = Awaited<ReturnType<typeof openDesk>>;

const manual = readFileSync(new URL("../../../docs/guides/openclaw.md", import.meta.url), "utf8");
const RECIPE = JSON.parse(/```json\n([^`]+)/.exec(manual)?.[1] ?? "");
const OWNER = 1_234_567;

/** A real gateway that is set up as the manual says. Its gate can later move out, to a bot of its own. */
export async function openDesk() {
  await using opening = new AsyncDisposableStack();
  const closing = closingWith(opening);
  const model = closing(await startModel());
  const telegram = closing(await startTelegramForOpenClaw());
  const gateBot = closing(await startTelegram({ rateLimits: false }));
  const openclaw = closing(await createOpenClaw(model.url));
  const owner = telegram.person({ id: OWNER });
  const [second, app] = ["second", "app"].map((name) => join(openclaw.home, name));
  for (const folder of [second, app]) mkdirSync(folder);

  await installPlugin(openclaw, await packedTarball());
  const listen = await freePort();
  openclaw.configure((config) => {
    const { commands, tools, plugins } = structuredClone(RECIPE);
    Object.assign(config, { commands, tools });
    config.plugins.entries.agentkit = plugins.entries.agentkit;
    config.plugins.entries.agentkit.config.gate = { listen };
    config.channels = { telegram: { ...telegram.channelFor(owner), streaming: { mode: "off" } } };
    config.agents.entries = {
      main: { default: true, workspace: openclaw.workspace },
      coder: { workspace: second, cwd: app },
    };
  });
  await openclaw.start();
  const operator = closing(await openclaw.operator());

  const box = sandbox({
    env: { TELEGRAM_BOT_TOKEN: gateBot.token },
    onEnd: (end) => opening.defer(end),
  });
  box.writeConfig(`${profileToml("careful")}
    [approvers.owner]
    telegram = ${OWNER}
    [telegram]
    chats = [${OWNER}]
    api_root = "${gateBot.apiRoot}"`);
  const port = await freePort();
  const serve = () => box.serve({ practice: false, port });
  let gate = await serve();

  /** A model that makes these calls, one a turn. */
  const inTurn = (...calls: ToolCall[]) => model.script((_, turn) => calls[turn] && [calls[turn]]);

  const opened = opening.move();
  return {
    openclaw,
    operator,
    model,
    telegram,
    /** In OpenClaw's chat. */
    owner,
    /** The same person, in the chat of the gate elsewhere. */
    approver: gateBot.person({ id: OWNER }),
    folders: { second, app },
    inTurn,
    /** Sets the agent these calls from the owner's chat. Resolves with what it was told of each. */
    async prompt(this: void, ...calls: ToolCall[]) {
      const script = inTurn(...calls);
      owner.say(script.prompt);
      await eventually(() => owner.chat.messages.some(({ text }) => text === script.farewell));
      return script.results;
    },
    get gate() {
      return gate;
    },
    async restartGate(this: void) {
      await gate.stop();
      gate = await serve();
    },
    async moveGateElsewhere() {
      openclaw.configure((config) => {
        const connection = { url: gate.url, token: gate.hostToken };
        config.plugins.entries.agentkit.config = { ...connection, hitl: { enabled: true } };
      });
      await vi.waitUntil(
        async () => {
          const status = await operator.request("agentkit.status").catch(() => undefined);
          return status?.findings?.[0].detail.includes(gate.url);
        },
        { timeout: 170_000, interval: 250 },
      );
    },
    close: () => opened.disposeAsync(),
  };
}

/** Most of OpenClaw's tools are called through this one. */
export const wrapped = (id: string, args: object = {}) => ({
  name: "tool_call",
  args: { id, args },
});
