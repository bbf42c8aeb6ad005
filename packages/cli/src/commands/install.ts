import { styleText } from "node:util";
import { confirm } from "@clack/prompts";
import { CountersignError } from "@countersign/call";
import { findConnection } from "@countersign/client";
import {
  type HookHost,
  HOST_NAMES,
  isInProject,
  lastingPath,
  namesVersion,
  parseHost,
  planInstall,
} from "@countersign/hooks";
import type { Command } from "commander";
import { manualPath } from "../manual.ts";
import { stateDirOf } from "../flags.ts";

interface Options {
  readonly remove?: boolean;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly practice?: boolean;
}

const NEXT_STEP: Record<HookHost, string> = {
  codex:
    "Start Codex, and trust Countersign's three hooks when it asks, or under /hooks.\n" +
    "Until you do, Codex skips them and runs every tool unasked. A changed hook needs trust again.",
  "claude-code":
    "Start Claude Code again. To let it work alone, start it with\n" +
    "`claude --permission-mode acceptEdits --allowedTools Bash`.",
};

export function define(command: Command): void {
  command
    .argument("<agent>", "codex or claude-code")
    .showHelpAfterError()
    .option("--remove", "take the hooks out")
    .option("--dry-run", "show the change and write nothing")
    .option("-y, --yes", "write without asking")
    .option("--practice", "accept verdicts from a practice gate, where proofs are simulated")
    .action((agent: string, options: Options) =>
      options.remove
        ? remove(parseHost(agent), options)
        : install(parseHost(agent), stateDirOf(command), options),
    );
}

async function install(host: HookHost, state: string, options: Options): Promise<void> {
  if (process.platform === "win32") {
    throw new CountersignError("NO_POSIX_SHELL", "The hook needs /bin/sh. Install it inside WSL.");
  }
  // The paths are absolute, because a hook runs in the agent's folder, with the agent's PATH.
  const launcher = [
    lastingPath(process.execPath, "node", process.argv0),
    ...process.argv.slice(1, 2).map((script) => lastingPath(script, "countersign")),
  ];
  const practice = options.practice === true;
  const { url, token } = findConnection({ state });

  const { file, problem, change } = await planInstall(host, { launcher, state, practice });
  const isInstalled = !change || (await confirmAndApply(file, change, options));
  if (isInstalled) console.log(change ? `Wrote ${file}.` : `${file} already has the hooks.`);
  if (problem) {
    console.log(`\n${styleText("red", problem)}`);
    // A setup script must not go on as if the agent were gated.
    process.exitCode = 1;
  }
  if (!isInstalled) return;
  const versioned = launcher.find(namesVersion);
  const inProject = launcher.findLast(isInProject);
  const notes = [
    practice &&
      "Practice: the hook accepts simulated proofs until you install it without --practice.",
    token === undefined &&
      `There is no host token for ${url}, so every call will be blocked.\n` +
        "Start a gate here with `countersign serve`, or run `countersign connect URL`.",
    launcher.some((path) => path.includes("/_npx/")) &&
      "The hook runs from npx's cache, and blocks every call once that is cleared.\n" +
        `Install Countersign globally, as ${manualPath("guides/getting-started.md")} shows, and run this again.`,
    inProject !== undefined &&
      `The hook runs ${inProject}, where an agent can change it.\n` +
        "Install it outside this project, and run this again.",
    versioned !== undefined &&
      `The hook runs ${versioned}, and blocks every call once that version is removed.\n` +
        "Run this again after you upgrade it.",
    `${NEXT_STEP[host]}\nThen check with \`countersign doctor\`.`,
  ];
  for (const note of notes) if (note) console.log(`\n${note}`);
}

async function remove(host: HookHost, options: Options): Promise<void> {
  const { file, change } = await planInstall(host, "remove");
  if (!change) return console.log(`${file} has no hooks of Countersign's.`);
  if (!(await confirmAndApply(file, change, options))) return;
  console.log(`Wrote ${file}. ${HOST_NAMES[host]} no longer asks the gate.`);
}

/** Shows the change, then makes it unless that is declined. Resolves with whether it was made. */
async function confirmAndApply(
  file: string,
  change: { readonly diff: string; apply(): Promise<void> },
  { dryRun, yes }: Options,
): Promise<boolean> {
  for (const line of change.diff.split(/\r?\n/)) {
    console.log(/^[+-]/.test(line) ? styleText(line[0] === "+" ? "green" : "red", line) : line);
  }
  const asks = !dryRun && !yes && process.stdin.isTTY;
  const declined = asks && (await confirm({ message: `Write this to ${file}?` })) !== true;
  if (declined) process.exitCode = 1;
  if (dryRun || declined) {
    console.log("Nothing was written.");
    return false;
  }
  await change.apply();
  return true;
}
