import type { Capabilities } from "@countersign/renderer-sdk";

export const MATRIX_CAPABILITIES: Capabilities = {
  // An event holds 65,536 bytes. An edit has the text three times, and encryption adds a third.
  text: { maxLength: 8000, unit: "utf8-bytes" },
  markup: true,
  reactions: true,
  edits: true,
  images: true,
  files: true,
  links: true,
  // Each homeserver sets its own, often none for a bot, and says how long to wait.
  rates: {},
  // Clients keep "/" for commands of their own.
  commands: { prefix: "!" },
  defaultLocale: "en",
};
