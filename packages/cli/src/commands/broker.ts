import { CountersignError } from "@countersign/call";
import { serviceOutput } from "@countersign/server/log";
import { assertSecretsPrivate, needSecret, secretsOf } from "@countersign/server/operator";
import { worldSettingsOf } from "@countersign/world/definition";
import { startBroker } from "@countersign/world/operator";
import type { Command } from "commander";
import { setupOf, wholeNumber } from "../flags.ts";

interface Options {
  readonly host: string;
  readonly port: number;
  readonly rate: number;
}

export function define(command: Command): void {
  command
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <number>", "the port, or 0 for any free one", wholeNumber(0, 65_535), 8788)
    .option("--rate <number>", "the most signatures in a minute", wholeNumber(1, 100_000), 120)
    .action(async ({ host, port, rate }: Options) => {
      const { config } = await setupOf(command);
      assertSecretsPrivate(config);
      // The broker may share its config with a gate, whose broker_url is this very server.
      const own = config.world?.app_id &&
        config.world.rp_id && { ...config.world, broker_url: undefined };
      const world = own ? worldSettingsOf({ world: own }, secretsOf(config)) : undefined;
      if (!world || world.brokerUrl !== undefined) {
        throw new CountersignError(
          "BAD_CONFIG",
          "A broker signs for one app. Set app_id and rp_id under [world], in countersign.toml or the file that --config names.",
        );
      }
      const { log, print } = serviceOutput("info");
      const broker = await startBroker({
        ...world,
        token: needSecret(config, "WORLD_BROKER_TOKEN"),
        host: host.trim() || "127.0.0.1",
        port,
        signaturesPerMinute: rate,
        report: (outcome) => log.info({ outcome }, "A request was answered."),
      });
      for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => void broker.close());
      print(`The broker is listening at ${broker.origin}`);
    });
}
