import { setTimeout as sleep } from "node:timers/promises";
import { startTelegramForOpenClaw } from "../test/fakes/openclaw-telegram.ts";
import { createOpenClaw } from "../test/slow/support/openclaw.ts";

/** OpenClaw spaces its sends to one chat a second apart. After this long, none is still queued. */
const REST_MS = 3500;
/** The first rounds load OpenClaw's approval and Telegram code. */
const WARM_UP_ROUNDS = 2;
/** No agent runs, so nothing calls it. */
const NO_MODEL = "http://127.0.0.1:9/v1";

/**
 * OpenClaw's own Telegram approvals, on the real gateway with no plugin of ours. A card's time
 * includes a second of OpenClaw's own pacing, since it sends a typing action first.
 */
export async function measureOpenClaw(
  rounds: number,
): Promise<{ askToCardMs: number[]; denyToVerdictMs: number[] }> {
  await using telegram = await startTelegramForOpenClaw();
  const owner = telegram.person();
  const id = String(owner.id);
  await using running = new AsyncDisposableStack();
  const openclaw = running.adopt(await createOpenClaw(NO_MODEL), (each) => each.close());
  openclaw.configure((config) => {
    config.commands = { ownerAllowFrom: [`telegram:${id}`] };
    config.channels = {
      telegram: {
        ...telegram.channelFor(owner),
        execApprovals: { enabled: true, approvers: [id] },
      },
    };
  });
  await openclaw.start();
  const operator = running.adopt(await openclaw.operator(), (each) => each.close());
  await telegram.polled();

  const askToCardMs: number[] = [];
  const denyToVerdictMs: number[] = [];
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    await sleep(REST_MS);
    const title = `Round ${round}.`;
    const sent = telegram.nextCall("sendMessage").then(() => performance.now());
    const askedAt = performance.now();
    const approval = await operator.request("plugin.approval.request", {
      pluginId: "bench",
      title,
      description: "git push origin main",
      allowedDecisions: ["allow-once", "deny"],
      twoPhase: true,
      agentId: "main",
      sessionKey: "agent:main:main",
      turnSourceChannel: "telegram",
      turnSourceTo: id,
      turnSourceAccountId: "default",
    });
    const verdict = operator.request("plugin.approval.waitDecision", { id: approval.id });
    const card = await owner.chat.waitFor(title);
    askToCardMs.push((await sent) - askedAt);

    await sleep(REST_MS);
    const deny = card.buttons.find(({ text }) => text.includes("Deny"))?.callback_data ?? "";
    const tappedAt = performance.now();
    owner.press(card, deny);
    const { decision } = await verdict;
    denyToVerdictMs.push(performance.now() - tappedAt);
    if (decision !== "deny") throw new Error(`OpenClaw answered a Deny tap with ${decision}.`);
  }
  return {
    askToCardMs: askToCardMs.slice(WARM_UP_ROUNDS),
    denyToVerdictMs: denyToVerdictMs.slice(WARM_UP_ROUNDS),
  };
}
