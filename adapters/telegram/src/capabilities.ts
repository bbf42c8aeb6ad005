import type { Capabilities } from "@countersign/renderer-sdk";

export const TELEGRAM_CAPABILITIES: Capabilities = {
  text: { maxLength: 4096, unit: "utf16" },
  markup: true,
  // One to a row: a phone clips labels that share a row, and Deny should not sit beside an allow.
  buttons: { maxLabelLength: 40, maxDataBytes: 64, perRow: 1 },
  reactions: false,
  edits: true,
  images: true,
  files: true,
  links: true,
  rates: {
    // One a second, in the short bursts that Telegram allows: one approval takes up to eight calls.
    privateChat: { count: 10, perMs: 10_000 },
    sharedChat: { count: 20, perMs: 60_000 },
    overall: { count: 30, perMs: 1000 },
  },
  commands: { prefix: "/" },
  defaultLocale: "en",
};
