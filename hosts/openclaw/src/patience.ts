import type { OpenClawConfig } from "./api.ts";

/** OpenClaw aborts a run that has shown no progress for six minutes. */
export const LONGEST_WAIT_MS = 300_000;
/** Codex gives up after nine seconds, which include starting the process that asks us. */
const CODEX_WAIT_MS = 4000;

/** How long a call may wait before OpenClaw gives up on it. After that, its ask is parked. */
export function waitMsFor(openclaw: OpenClawConfig, { underCodex = false } = {}): number {
  // The operator's limit replaces the one that we registered.
  const { timeouts, timeoutMs } = openclaw.plugins?.entries?.agentkit?.hooks ?? {};
  const limit = timeouts?.before_tool_call ?? timeoutMs ?? Infinity;
  return Math.min(underCodex ? CODEX_WAIT_MS : LONGEST_WAIT_MS, Math.max(limit / 2, limit - 5000));
}
