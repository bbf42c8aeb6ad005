import { escapeLines, messageOf } from "@countersign/call";
import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { manualPath } from "./manual.ts";

type Load = () => Promise<{ define(command: Command): void }>;

/** The commands, by heading in the help. A command's code loads only when it runs. */
const COMMANDS: Record<string, Record<string, [summary: string, load: Load]>> = {
  "Run the gate:": {
    serve: ["run the gate (the default)", () => import("./commands/serve.ts")],
    init: ["write a config, and check each answer", () => import("./commands/init.ts")],
    status: ["say whether the gate and its channels are up", () => import("./commands/status.ts")],
    doctor: ["check the whole set-up, and name each fix", () => import("./commands/doctor.ts")],
    explain: ["show which rule decides an ask, and why", () => import("./commands/explain.ts")],
    replay: ["count the cards that past calls would raise", () => import("./commands/replay.ts")],
    tokens: [
      "add, list and revoke tokens; make a sign-in link",
      () => import("./commands/tokens.ts"),
    ],
    enroll: [
      "bind an approver to their own passkey or World ID",
      () => import("./commands/enroll.ts"),
    ],
    audit: [
      "export and verify the audit log; check a receipt",
      () => import("./commands/audit.ts"),
    ],
    backup: [
      "copy the SQLite ledger, even while the gate runs",
      () => import("./commands/backup.ts"),
    ],
    migrate: ["move the SQLite ledger to PostgreSQL", () => import("./commands/migrate.ts")],
    broker: ["sign World ID requests for gates elsewhere", () => import("./commands/broker.ts")],
  },
  "Gate an agent:": {
    run: ["run one command, once it is allowed", () => import("./commands/run.ts")],
    ask: ["put an ask on stdin to the gate", () => import("./commands/ask.ts")],
    install: ["add the hook to Codex or Claude Code", () => import("./commands/install.ts")],
    hook: ["the hook itself, which the agent runs", () => import("./commands/hook.ts")],
    mcp: ["gate the tools of an MCP server", () => import("./commands/mcp.ts")],
    connect: [
      "save the address and token of a gate elsewhere",
      () => import("./commands/connect.ts"),
    ],
  },
  "Answer:": {
    tui: ["approve and deny in this terminal", () => import("./commands/tui.ts")],
    approvals: ["list the pending approvals", () => import("./commands/approvals.ts")],
    deny: ["deny an approval", () => import("./commands/deny.ts")],
    pause: ["block every call, of all agents or one session", () => import("./commands/pause.ts")],
    resume: ["end a pause", () => import("./commands/resume.ts")],
    grants: ["list the trust that is in force", () => import("./commands/grants.ts")],
    history: ["list past calls and their outcomes", () => import("./commands/history.ts")],
  },
  "Tools:": {
    render: [
      "print what a channel would be sent for a payload",
      () => import("./commands/render.ts"),
    ],
    agentkit: ["wallets, AgentBook and delegation", () => import("./commands/agentkit.ts")],
  },
};

const LOADERS = new Map(
  Object.values(COMMANDS).flatMap((group) =>
    Object.entries(group).map(([name, [, load]]) => [name, load]),
  ),
);

export function createProgram(): Command {
  const program = withPathOptions(new Command("countersign"))
    .description("An approval gate for AI agents: a risky tool call waits for a person's yes.")
    .version(manifest.version)
    .addHelpText("after", () => `\nThe manual is in ${manualPath()}`)
    .configureOutput({ outputError: (text, write) => write(safeToQuote(text)) })
    .helpCommand(false)
    .enablePositionalOptions()
    .hook("preSubcommand", (_, command) => defineCommand(command));
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const [name, [summary]] of Object.entries(group)) {
      // Not positional below the top, so that `tokens add host NAME --state DIR` works.
      withPathOptions(program.command(name).description(summary).enablePositionalOptions(false));
    }
  }
  return program;
}

/** Gives one of the program's commands its own options and its action. */
export async function defineCommand(command: Command): Promise<void> {
  (await LOADERS.get(command.name())?.())?.define(command);
}

export async function runProgram(args: readonly string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => process.exit(process.exitCode ?? 1));
  try {
    await createProgram().parseAsync(withCommand(args), { from: "user" });
  } catch (error) {
    const { reveal } = await import("@countersign/renderer-sdk/text");
    console.error(`countersign: ${reveal(messageOf(error))}`);
    process.exitCode = 1;
  }
}

/** The parser's complaints quote what was typed, which may be a misplaced key or token. */
function safeToQuote(complaint: string): string {
  return escapeLines(complaint.replaceAll(/[0-9a-f]{32,}/gi, "…"));
}

function withPathOptions(command: Command): Command {
  return command
    .option("--config <file>", "the config (default: countersign.toml here)")
    .option("--state <dir>", "the state folder (default: ~/.local/state/countersign)");
}

function withCommand(args: readonly string[]): string[] {
  const [first = "-", ...rest] = args;
  if (first.toLowerCase() === "help") return [...rest, "--help"];
  if (!first.startsWith("-")) return [first.toLowerCase(), ...rest];
  const isOwnFlag = ["-h", "--help", "-V", "--version"].includes(first);
  const names = args.filter((_, index) => !["--config", "--state"].includes(args[index - 1] ?? ""));
  return isOwnFlag || names.some((name) => LOADERS.has(name)) ? [...args] : ["serve", ...args];
}
