import { resolve } from "node:path";
import { messageOf } from "@countersign/call";
import type { Log } from "@countersign/gate";
import { serviceOutput } from "@countersign/server/log";
import { isPractice, type Setup, SIGN_IN_MINUTES } from "@countersign/server/operator";
import { Service } from "@countersign/server/service";
import type { Command } from "commander";
import { quote } from "shlex";
import { choice, setupOf, wholeNumber } from "../flags.ts";
import { saveLocalHost, savePracticeApprover } from "../saved-tokens.ts";

const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
/** A stop that hangs, on a dead database say, must still end within five seconds. */
const STOP_TIMEOUT_MS = 4500;

interface Options {
  readonly port?: number;
  readonly practice?: boolean;
  readonly logLevel: (typeof LOG_LEVELS)[number];
}

export function define(command: Command): void {
  command
    .option(
      "--port <number>",
      "the port, or 0 for any free one (default: 7433)",
      wholeNumber(0, 65_535),
    )
    .option("--practice", "simulate World ID, and take only practice asks")
    .addOption(choice("--log-level <level>", "how much goes to stderr", LOG_LEVELS).default("info"))
    .action((options: Options) => serve(command, options));
}

async function serve(command: Command, options: Options): Promise<void> {
  const { log, print } = serviceOutput(options.logLevel);
  const load = async (): Promise<Setup> => {
    const { config, ...rest } = await setupOf(command);
    return {
      ...rest,
      config: { ...config, listen: { ...config.listen, port: options.port ?? config.listen.port } },
    };
  };
  const setup = await load();
  const practice = await isPractice(setup, options.practice ?? false);
  const service = await Service.start(setup, {
    practice,
    log,
    enrollCommand: (name) => ["countersign enroll", name, ...pathFlags(command)].join(" "),
  });

  const stopped = Promise.withResolvers<void>();
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => stopped.resolve());
  let reloading = Promise.resolve();
  process.on("SIGHUP", () => {
    reloading = reloading.then(() => reload(service, setup, load, log));
  });

  try {
    print(await welcome(service, setup, practice));
    await stopped.promise;
  } finally {
    setTimeout(() => process.exit(), STOP_TIMEOUT_MS).unref();
    await service.close();
  }
}

/** The flags that lead another command to this gate's config and state folder. */
function pathFlags(command: Command): string[] {
  return ["config", "state"].flatMap((name) => {
    const path: unknown = command.optsWithGlobals()[name];
    return typeof path === "string" ? [`--${name}`, quote(resolve(path))] : [];
  });
}

/** Saves what commands on this machine need, and resolves with the text that says how to go on. */
async function welcome(
  service: Service,
  { config, state }: Setup,
  practice: boolean,
): Promise<string> {
  const { tokens } = service.store;
  const [approver = "owner"] = Object.keys(config.approvers);
  if (service.isStandingBy) return `Countersign is standing by at ${service.url}`;

  await saveLocalHost(state, tokens, service.url);
  if (!practice) {
    // No link here: a service's output is a log, and the link is a secret.
    return `Countersign is listening at ${service.url}\nFor the web chat, run: countersign tokens link`;
  }
  await savePracticeApprover(state, tokens, approver);
  const self = process.env["npm_lifecycle_event"] === "start" ? "npm start --" : "countersign";
  return `Countersign is in practice mode: proofs are simulated, and real agents are refused.

Open the web chat (the link works once, within ${SIGN_IN_MINUTES} minutes):
  ${await service.signInLink(approver)}

Gate a command, from a second terminal:
  ${self} run --practice -- touch /tmp/hello

Set up a real gate:
  ${self} init
`;
}

async function reload(
  service: Service,
  { file }: Setup,
  load: () => Promise<Setup>,
  log: Log,
): Promise<void> {
  try {
    const next = await load();
    if (next.file !== file)
      throw new Error(
        `The gate started with ${file ?? "no config file"}. Put that back, or restart it.`,
      );
    await service.reload(next.config);
    log.info({}, "The config was reloaded.");
  } catch (error) {
    log.error(
      { cause: messageOf(error) },
      "The config was not reloaded; the old one stays in force.",
    );
  }
}
