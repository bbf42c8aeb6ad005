import { HOOK_USAGE, runHook } from "@countersign/hooks/hook";
import type { Command } from "commander";
import { stateDirOf } from "../flags.ts";

/** For `help hook`, and for flags typed before `hook`. Otherwise main.ts starts the hook itself. */
export function define(command: Command): void {
  command
    .configureHelp({ formatHelp: () => `${HOOK_USAGE}\n` })
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => runHook([...command.args, "--state", stateDirOf(command)]));
}
