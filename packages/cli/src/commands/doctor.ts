import type { Trial } from "@countersign/gate/definition";
import { parseConfig, PROOFS, secretsOf, type Setup } from "@countersign/server/operator";
import { type Command, Option } from "commander";
import { runChecks } from "../doctor/run-checks.ts";
import {
  type Finding,
  nothingFailed,
  printFindings,
  runCheck,
  summarize,
} from "../doctor/findings.ts";
import { printJson, showSecret } from "../stdio.ts";

interface Options {
  readonly practice?: boolean;
  readonly json?: boolean;
}

const PROOF = "Proof";

export function define(command: Command): void {
  for (const { id, trial } of PROOFS) if (trial) command.option(`--${id}`, trial.description);
  command
    .addOption(
      new Option("--practice", "as --world, with a simulated World ID").implies({ world: true }),
    )
    .option("--json", "print {ok, findings: [{name, state, detail}]}, and with --world its steps")
    .addHelpText(
      "after",
      "\nChecks all that `status` does, logs in to each channel, calls World's bridge and\n" +
        "AgentBook, and runs each installed hook. It sends no card, and is safe beside a\n" +
        "running gate. Exits with 1 if a check fails; a warning does not count.",
    )
    .action(async (options: Options) => {
      const { findings, setup } = await runChecks(command, true);
      if (!options.json) printFindings(findings);
      const trial = PROOFS.find(({ id }) => Reflect.get(options, id))?.trial;
      const { proof = [], steps } = trial ? await tryProof(trial, setup, options) : {};
      const all = [...findings, ...proof];
      process.exitCode = nothingFailed(all) ? 0 : 1;
      if (options.json) return printJson({ ok: nothingFailed(all), findings: all, steps });
      // Steps print themselves as they end.
      if (!steps) printFindings(proof);
      console.log(`\n${summarize(all)}`);
    });
}

async function tryProof(
  trial: Trial<object>,
  setup: Setup | undefined,
  { practice, json }: Options,
): Promise<{ proof: Finding[]; steps: readonly object[] | undefined }> {
  let steps: readonly object[] | undefined;
  const proof = await runCheck(PROOF, async () => {
    const config = setup?.config ?? parseConfig({});
    const services = practice
      ? await (await import("@countersign/practice")).startPractice({ locale: config.locale })
      : undefined;
    const context = { config, secrets: secretsOf(config), practice: services?.settings };
    const terminal = { show: showSecret, print: json ? () => {} : console.log };
    const result = await trial.run(context, terminal).finally(() => services?.close());
    steps = result.steps;
    return [{ name: PROOF, ...result.finding }];
  });
  return { proof, steps };
}
