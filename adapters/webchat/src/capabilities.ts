import type { Capabilities } from "@countersign/renderer-sdk";

export const WEBCHAT_CAPABILITIES: Capabilities = {
  // A page scrolls, so a card holds even the largest ask whole, with every character spelled out.
  text: { maxLength: 16 * 1024 * 1024, unit: "utf16" },
  markup: false,
  buttons: { maxLabelLength: 80, maxDataBytes: 1024, perRow: 4 },
  reactions: false,
  edits: true,
  images: true,
  files: false,
  links: true,
  rates: {},
  inlineReplies: true,
  callsOnRequest: true,
  commands: { prefix: "/" },
  defaultLocale: "en",
};
