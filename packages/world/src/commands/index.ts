import { CountersignError } from "@countersign/call";
import { type Command, Option } from "commander";
import { WORLD_CHAIN } from "../agentkit/agentbook.ts";
import type { AgentkitHost } from "./host.ts";
import { print } from "./print.ts";

export type { Finding } from "@countersign/call/setup";
export type { AgentkitGate, AgentkitHost, AgentkitSetup, PendingApproval } from "./host.ts";

/**
 * Adds the AgentKit helpers to `parent` as subcommands. Each loads when it runs, throws a
 * `CountersignError` for bad input, and sets the exit status to 1 when its answer is no.
 */
export function attachAgentkitCommands(parent: Command, host: AgentkitHost): void {
  const reporting = (name: string, description: string): Command =>
    parent.command(name).description(description).option("--json", "print JSON");

  reporting("status", "say whether World ID and delegation are ready").action(
    async (_, command) => {
      const { status } = await import("./setup.ts");
      print(await status(await host.setup(command)), command);
    },
  );

  reporting("register", "register a wallet in AgentBook, through World's own program")
    .option("--wallet <address>", "the wallet (default: the listed delegate)")
    .option("--dry-run", "show what would run, and run nothing; --json does the same")
    .action(async (options, command) => {
      const { register } = await import("./setup.ts");
      print(await register(await host.setup(command), options), command);
    });

  withGate(reporting("approvals", "list the pending approvals")).action(
    async (options, command) => {
      const { approvals } = await import("./approve.ts");
      print(await approvals(await host.gate(command, options.gatewayUrl)), command);
    },
  );

  withKey(withGate(reporting("approve", "answer an approval, with a wallet or with World ID")))
    .option("--approval-id <id>", "the approval (default: the only pending one)")
    .option("--resource <url>", "the approval's one-use resource, instead of asking the gate")
    .addOption(
      new Option("--decision <decision>", "the answer")
        .choices(["allow-once", "allow-always", "allow-project", "deny"])
        .default("allow-once"),
    )
    .action(async (options, command) => {
      const { approve } = await import("./approve.ts");
      print(await approve(() => host.gate(command, options.gatewayUrl), options), command);
    });

  withKey(reporting("request", "fetch a resource that AgentKit protects"))
    .requiredOption("--resource <url>", "the resource")
    .action(async (options, command) => {
      const { request } = await import("./request.ts");
      print(await request(options), command);
    });

  withAgentBook(reporting("verify-header", "check an AgentKit header against a resource"))
    .requiredOption("--resource <url>", "the resource that the header should be for")
    .addOption(new Option("--header <value>", "the header").conflicts("headerFile"))
    .option("--header-file <path>", "read the header from a file, or from stdin with -")
    .action(async (options, command) => {
      const { verifyHeader } = await import("./verify.ts");
      print(await verifyHeader(await host.setup(command), options), command);
    });

  withAgentBook(parent.command("verifier-server"))
    .description("serve a protected resource on loopback, to try a wallet against")
    .option("--host <host>", "the loopback address", "127.0.0.1")
    .option("--port <port>", "the port (default: any free one)")
    .option("--resource-path <path>", "the resource's path", "/protected")
    .option("--network <chain>", "the chain", WORLD_CHAIN)
    .option("--statement <text>", "the sentence that is signed", "Sign in to a test resource.")
    .action(async (options, command) => {
      const { verifierServer } = await import("./verify.ts");
      print(await verifierServer(await host.setup(command), options), command);
    });

  withKey(reporting("verifier-request", "try a wallet against verifier-server"))
    .requiredOption("--server <url>", "the address that verifier-server printed")
    .action(async (options, command) => {
      const { verifierRequest } = await import("./request.ts");
      print(await verifierRequest(options), command);
    });

  for (const command of [parent, ...parent.commands]) refuseInlineKey(command);
}

function withGate(command: Command): Command {
  return command.option("--gateway-url <url>", "the gate's address");
}

function withKey(command: Command): Command {
  return command.option(
    "--private-key-file <path>",
    "read the wallet's key from a file, or from stdin with -",
  );
}

/** If the option were unknown, the parser's error would quote `--private-key=KEY` whole. */
function refuseInlineKey(command: Command): void {
  command.addOption(new Option("--private-key [key]").hideHelp()).on("option:private-key", () => {
    throw new CountersignError(
      "INVALID_OPTION",
      "--private-key is refused: other users can see it in the process list. Use --private-key-file PATH, or - for stdin.",
    );
  });
}

function withAgentBook(command: Command): Command {
  return command
    .option("--agentbook-rpc-url <url>", "the RPC service that reads AgentBook")
    .option("--agentbook-contract-address <address>", "AgentBook's address")
    .option("--local-trust-verified-signer", "skip AgentBook: any good signature passes");
}
