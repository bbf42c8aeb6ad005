// Approval cards in a grammY bot that you already have: no gate, no database and no World ID.
// Run it with TELEGRAM_BOT_TOKEN and OWNER_ID (your Telegram user id), then send it /deploy.
import { randomUUID } from "node:crypto";
import { ApprovalChannel } from "countersign-gate/renderer";
import { createTelegram } from "countersign-gate/telegram";
import { Bot } from "grammy";

const { TELEGRAM_BOT_TOKEN = "", OWNER_ID = "", TELEGRAM_API_ROOT: apiRoot } = process.env;
const bot = new Bot(TELEGRAM_BOT_TOKEN, { client: apiRoot ? { apiRoot } : {} });

// This comes before your own handlers, which get every update that does not answer a card.
const approvals = new ApprovalChannel(createTelegram({ bot, chats: [OWNER_ID] }), {
  async onAnswer({ intent, senderId }) {
    if (senderId !== OWNER_ID) return "forbidden";
    if (intent.kind === "allow") {
      await approvals.update(intent.id, { kind: "allowed", outcome: intent.decision });
      console.log("Deploying.");
    } else if (intent.kind === "deny") {
      await approvals.update(intent.id, { kind: "denied", reason: intent.reason });
    }
    return undefined;
  },
});

bot.command("deploy", () =>
  approvals.send({
    id: randomUUID(),
    createdAtMs: Date.now(),
    expiresAtMs: Date.now() + 600_000,
    request: { command: "./deploy.sh production", allowedDecisions: ["allow-once", "deny"] },
  }),
);
bot.on("message", (ctx) => ctx.reply("Send /deploy to try an approval."));

// Only the message: a whole grammY error can hold the bot's token.
bot.catch(({ message }) => console.error(message));
await approvals.start();
await bot.start();
