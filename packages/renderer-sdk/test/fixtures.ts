import {
  type ApprovalView,
  type Capabilities,
  drawCard,
  fitCard,
  type FitOptions,
  type Locale,
  type Message,
  TEXT_CAPABILITIES,
  type ViewState,
} from "../src/index.ts";

export const ID = "k7m2x9qd";
export const NOW = Date.UTC(2030, 0, 1, 12);

export const RICH: Capabilities = {
  ...TEXT_CAPABILITIES,
  text: { maxLength: 4096, unit: "utf16" },
  markup: true,
  buttons: { maxLabelLength: 40, maxDataBytes: 64, perRow: 2 },
  reactions: true,
  edits: true,
  images: true,
  files: true,
};

/** Short labels, few bytes, no files, and few replies. */
export const NARROW: Capabilities = {
  ...RICH,
  text: { maxLength: 2000, unit: "utf8-bytes" },
  buttons: { maxLabelLength: 10, maxDataBytes: 64, perRow: 2 },
  reactions: false,
  edits: false,
  files: false,
  replyBudget: 4,
  commands: { prefix: "!", approveIsTaken: true },
};

export const STATES: ViewState[] = [
  { kind: "pending" },
  { kind: "proving", by: "名".repeat(99), decision: "allow-once" },
  { kind: "failed", cause: "因".repeat(999) },
  { kind: "allowed", outcome: "allow-always", by: "名".repeat(99), proof: "any-human" },
  { kind: "denied", by: "名".repeat(99), reason: "理".repeat(999) },
  { kind: "expired" },
  { kind: "cancelled", cause: "gateway-restart" },
];

export function viewOf(changes: Partial<ApprovalView> = {}): ApprovalView {
  return {
    id: ID,
    createdAt: NOW,
    expiresAt: NOW + 600_000,
    tool: "exec",
    args: { cwd: "/srv/app", command: "git push" },
    agent: "main",
    offers: [
      { kind: "verify", decision: "allow-once" },
      { kind: "verify", decision: "allow-always" },
    ],
    trust: { minutes: 30, per: {} },
    attempts: 0,
    state: { kind: "pending" },
    ...changes,
  };
}

export function on(capabilities = TEXT_CAPABILITIES, locale: Locale = "en"): FitOptions {
  return { capabilities, locale, now: NOW };
}

export function fit(changes: Partial<ApprovalView> = {}, options = on()): Message[] {
  return fitCard(drawCard(viewOf(changes), options), options);
}

export function last<T>(items: readonly T[]): T {
  const item = items.at(-1);
  if (item === undefined) throw new Error("The list is empty.");
  return item;
}
