import type { Capabilities } from "@countersign/renderer-sdk";

export const QQBOT_CAPABILITIES: Capabilities = {
  // QQ publishes no limit. OpenClaw's QQ plugin stays under 3,600 bytes, markup included.
  text: { maxLength: 3000, unit: "utf8-bytes" },
  markup: true,
  // No limit is published for a button's data either. 100 is the limit for a tappable command.
  buttons: { maxLabelLength: 10, maxDataBytes: 100, perRow: 2 },
  reactions: false,
  edits: false,
  images: true,
  files: true,
  links: true,
  // What a bot whose owner has not been verified may send unprompted.
  rates: {
    privateChat: { count: 20, perMs: 60_000 },
    sharedChat: { count: 20, perMs: 60_000 },
    overall: { count: 30, perMs: 60_000 },
  },
  replyBudget: 4,
  commands: { prefix: "/" },
  defaultLocale: "zh-CN",
};
