import { CountersignError } from "@countersign/call";
import { startPractice } from "@countersign/practice";
import {
  approverNamed,
  isPractice,
  type Setup,
  withStore,
  worldSettingsOf,
} from "@countersign/server/operator";
import type { WorldSettings } from "@countersign/world";
import { enrol, removeEnrolment } from "@countersign/world/operator";
import { type Command, Option } from "commander";
import { printJson } from "../stdio.ts";
import { setupOf } from "../flags.ts";
import { terminalPresenter } from "../phone-proof.ts";

interface Options {
  readonly replace?: boolean;
  readonly remove?: boolean;
  readonly practice?: boolean;
  readonly json?: boolean;
}

const OUTCOMES = {
  enrolled: (name: string): string =>
    `Enrolled. From now on only that World ID proves for ${name}.`,
  replaced: (name: string): string =>
    `Replaced. From now on only the new World ID proves for ${name}. To end trust already given, send /agentkit revoke all.`,
  removed: (name: string): string =>
    `Removed. Any verified human's proof counts for ${name} again.`,
};

export function define(command: Command): void {
  command
    .argument("<name>", "the approver")
    .option("--replace", "bind another World ID in place of the enrolled one")
    .addOption(
      new Option("--remove", "let any verified human's proof count again").conflicts("replace"),
    )
    .option("--practice", "enrol a simulated World ID, which counts only in practice")
    .option("--json", "print JSON")
    .action(async (name: string, options: Options) => {
      const setup = await setupOf(command);
      const practice = await isPractice(setup, options.practice ?? false);
      // An approver who has left the config can still be enrolled.
      const approver = options.remove
        ? name.trim().toLowerCase()
        : approverNamed(setup.config, name);
      const outcome = options.remove
        ? await remove(setup, approver, practice)
        : await bind(setup, approver, practice, options.replace ?? false);
      if (options.json) return printJson({ approver, outcome, practice });
      console.log(OUTCOMES[outcome](approver) + (practice ? " This counts only in practice." : ""));
    });
}

async function bind(
  setup: Setup,
  approver: string,
  practice: boolean,
  replace: boolean,
): Promise<"enrolled" | "replaced"> {
  const services = practice ? await startPractice() : undefined;
  try {
    const world = services?.settings ?? realWorld(setup);
    return await withStore(setup, (store) =>
      enrol(world, store.memory(verifierId(practice), { practice }), {
        ...terminalPresenter(practice),
        approver,
        replace,
      }),
    );
  } finally {
    await services?.close();
  }
}

async function remove(setup: Setup, approver: string, practice: boolean): Promise<"removed"> {
  await withStore(setup, (store) =>
    removeEnrolment(store.memory(verifierId(practice), { practice }), approver),
  );
  return "removed";
}

/** Enrolments are stored by verifier id, which keeps practice enrolments apart from real ones. */
function verifierId(practice: boolean): string {
  return practice ? "world-practice" : "world";
}

function realWorld({ config }: Setup): WorldSettings {
  const world = worldSettingsOf(config);
  if (world) return world;
  throw new CountersignError(
    "BAD_CONFIG",
    "Enrolling takes World ID, and the config has no World settings. Add [world] with app_id and rp_id, or try it with --practice.",
  );
}
