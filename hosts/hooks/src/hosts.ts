import { CountersignError } from "@countersign/call";

export const HOOK_HOSTS = ["codex", "claude-code"] as const;
export type HookHost = (typeof HOOK_HOSTS)[number];

export const HOST_NAMES: Record<HookHost, string> = {
  codex: "Codex",
  "claude-code": "Claude Code",
};

/** The folder and the variables that the host would be started with. */
export interface SpawnContext {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** What both hosts allow a hook whose entry names no `timeout`. */
export const DEFAULT_TIMEOUT_SECONDS = 600;
/** The longest that the gate lets a call wait. */
export const MAX_TIMEOUT_SECONDS = 86_400;

/** Where the installed shell line puts the host's process id. */
export const CALLER_VARIABLE = "COUNTERSIGN_CALLER";

/** @throws {CountersignError} UNKNOWN_HOST */
export function parseHost(name: string | undefined): HookHost {
  const host = HOOK_HOSTS.find((known) => known === name?.trim().toLowerCase());
  if (host) return host;
  throw new CountersignError("UNKNOWN_HOST", `Name one agent: ${HOOK_HOSTS.join(" or ")}.`);
}
