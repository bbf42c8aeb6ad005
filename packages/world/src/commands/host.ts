import type { Finding } from "@countersign/call/setup";
import type { Command } from "commander";
import type { AgentBookSettings, Delegate } from "../agentkit/agentbook.ts";
import type { PinReader } from "../agentkit/pins.ts";

/**
 * What the program that offers the AgentKit helpers supplies. Each method gets the running
 * subcommand, from which it can read that program's own options.
 */
export interface AgentkitHost {
  setup(command: Command): Promise<AgentkitSetup>;
  /** `url` is `--gateway-url`, where it was given. */
  gate(command: Command, url: string | undefined): Promise<AgentkitGate>;
}

export interface AgentkitSetup {
  readonly delegates: readonly Delegate[];
  readonly agentBook?: AgentBookSettings | undefined;
  /** The program that registers a wallet. Default: `agentkit`, from the PATH. */
  readonly registrar?: Registrar | undefined;
  /** The gate's memory of whom each wallet is pinned to. */
  readonly pins?: PinReader | undefined;
  /** The host's own lines for `status`, such as whether World ID is ready. */
  readonly findings: readonly Finding[];
}

interface Registrar {
  readonly command: string;
  readonly args: readonly string[];
  /** Holds a secret under a name that the user chose, so the program must not inherit it. */
  readonly secretVariable?: string | undefined;
}

export interface AgentkitGate {
  /** Where a wallet signs for that approval, if it waits for one. Takes no approver's rights. */
  resourceOf(id: string): Promise<string | undefined>;
  pending(): Promise<PendingApproval[]>;
  /** Sends a text command as the approver, and resolves with the replies. */
  say(text: string): Promise<{ readonly text: string; readonly link?: string | undefined }[]>;
  /** How an approval that is no longer pending ended, such as `allow-once` or `denied`. */
  outcomeOf(id: string): Promise<string | undefined>;
}

export interface PendingApproval {
  readonly id: string;
  readonly tool: string;
  /** Masked, as on the card. */
  readonly args: object;
  readonly requirement: "tap" | "verify" | "verify-once" | "delegate";
  readonly expiresAt: number;
  /** Why its latest attempt failed, if it did. */
  readonly failure?: string | undefined;
}

/** What a helper has to say, for a person and for `--json`. */
export interface Report {
  readonly ok: boolean;
  readonly lines: readonly string[];
  readonly json: unknown;
}
