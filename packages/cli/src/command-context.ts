import { CountersignError } from "@countersign/call";
import type { Secrets } from "@countersign/call/setup";
import type { Config, Setup } from "@countersign/server/operator";
import type { Command } from "commander";
import type { GateApi } from "./approver-api.ts";
import { setupOf, stateDirOf } from "./flags.ts";

/** What a command needs of the program that offers it: ours, or a host with a gate inside. */
export interface CommandContext {
  /** What a person types before the command's name. */
  readonly program: string;
  config(): Promise<Config>;
  /** For a command that needs the state folder. */
  setup(): Promise<Setup>;
  isPractice(setup: Setup, asked: boolean): Promise<boolean>;
  /** Where the program has secrets that the config does not name. */
  secrets?(setup: Setup): Secrets;
  api(): Promise<GateApi>;
  /** Set where every ask comes from one host. */
  readonly host?: {
    readonly name: string;
    projectOf(agent: string | undefined): string;
    /** Why the host runs that tool without asking the gate, if it does. */
    whyUnasked(tool: string): string | undefined;
  };
}

export function ownContext(command: Command): CommandContext {
  return {
    program: "countersign",
    async config() {
      const { config, file } = await setupOf(command);
      if (file !== undefined) return config;
      throw new CountersignError(
        "NO_CONFIG",
        "There is no countersign.toml here. Name the gate's config with --config, or write one with `countersign init`.",
      );
    },
    setup: () => setupOf(command),
    isPractice: async (setup, asked) =>
      (await import("@countersign/server/operator")).isPractice(setup, asked),
    api: async () => new (await import("./approver-api.ts")).ApproverApi(stateDirOf(command)),
  };
}
