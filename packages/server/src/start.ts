import { resolve } from "node:path";
import { type Ask, CountersignError, type Verdict } from "@countersign/call";
import type { AskOptions, Log, RuleFunction } from "@countersign/gate";
import type { Approvers } from "@countersign/relay";
import type { Adapter } from "@countersign/renderer-sdk";
import type { ChannelDefinition } from "@countersign/renderer-sdk/definition/types";
import { parseConfig } from "./config/load.ts";
import { createLog, escaping } from "./log.ts";
import { Service } from "./service.ts";

export interface GateOptions {
  /** The folder that holds the ledger. */
  readonly state: string;
  /** What `countersign.toml` would hold, as data. Secrets still come from the environment or files. */
  readonly config?: object | undefined;
  /** Simulates World ID, and takes only asks that say `practice: true`. */
  readonly practice?: boolean | undefined;
  /** Decides in place of the config's `rules` and `otherwise`. */
  readonly rules?: RuleFunction | undefined;
  /** Channels of your own, which a table of the config turns on as it does ours. */
  readonly channels?: readonly ChannelDefinition[] | undefined;
  /** Adapters that you have made already, and that need nothing of the config. */
  readonly adapters?: readonly Adapter[] | undefined;
  /** The approvers' ids on those adapters: by approver, then by adapter id. Asked afresh each time. */
  readonly identities?: (() => Approvers) | undefined;
  /** By default, warnings go to standard error. */
  readonly log?: Log | undefined;
  /** What the log tells an approver to type to enrol, where your program has its own command. */
  readonly enrollCommand?: ((approver: string) => string) | undefined;
}

export interface RunningGate {
  /** Where the gate listens, for programs on this machine. */
  readonly url: string;
  readonly practice: boolean;
  /**
   * Resolves with the one verdict for this call. Run it only when `allowed` is true.
   * @throws {CountersignError} for an ask that is not valid, and STANDBY while another gate is active
   */
  ask(host: string, ask: Ask, options?: AskOptions): Promise<Verdict>;
  /** Cancels the run's approvals, and refuses its later asks. */
  endRun(host: string, run: string): Promise<void>;
  /** Ends the session's approvals and trust. */
  endSession(host: string, session: string): Promise<void>;
  /** A link that signs this approver in to the web chat, once. */
  signInLink(approver: string): Promise<string>;
  /** Takes new rules, approvers, limits and channels' secrets. Cancels the waiting calls that they deny or make stricter. A bad config changes nothing. */
  reload(config: object): Promise<void>;
  /** Cancels what is pending, and releases the port and the ledger. */
  close(): Promise<void>;
}

/**
 * Runs a whole gate inside this process: rules, ledger, channels, web chat and HTTP routes.
 *
 * ```ts
 * const gate = await startGate({ state: "state", config: { otherwise: "tap" } });
 * console.log(await gate.signInLink("owner"));
 * const verdict = await gate.ask("my-app", { tool: "deploy", args: { to: "production" } });
 * ```
 * @throws {CountersignError} BAD_CONFIG, SECRET_MISSING, UNSAFE_PERMISSIONS, STORE_UNAVAILABLE,
 * LEDGER_LOST, GATE_RUNNING, CANNOT_LISTEN
 */
export async function startGate(options: GateOptions): Promise<RunningGate> {
  const { state, config = {}, channels, practice = false, log = createLog("warn") } = options;
  if (typeof state !== "string" || state === "") {
    throw new CountersignError("BAD_CONFIG", "startGate needs `state`, a folder for its ledger.");
  }
  const setup = { config: parseConfig(config, { channels }), state: resolve(state) };
  const service = await Service.start(setup, { ...options, practice, log: escaping(log) });
  return {
    url: service.url,
    practice,
    ask: (host, ask, how) => service.ask(host, ask, how),
    endRun: async (host, run) => service.active().gate.endRun(host, run),
    endSession: async (host, session) => service.active().gate.endSession(host, session),
    signInLink: (approver) => service.signInLink(approver),
    reload: async (next) => service.reload(parseConfig(next, { channels })),
    close: () => service.close(),
  };
}
