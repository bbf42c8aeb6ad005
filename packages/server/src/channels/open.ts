import type { Log } from "@countersign/gate";
import type { Adapter } from "@countersign/renderer-sdk";
import type { Config } from "../config/schema.ts";
import { matrixOptionsOf, qqbotOptionsOf, telegramOptionsOf } from "./settings.ts";

export interface Channels {
  readonly adapters: readonly Adapter[];
  readonly telegramWebhook: ((request: Request) => Promise<Response>) | undefined;
}

/** The configured bots, not yet started. A platform's SDK loads only where it is configured. */
export async function openChannels(config: () => Config, log: Log): Promise<Channels> {
  const [forTelegram, forMatrix, forQq] = [
    telegramOptionsOf(config),
    matrixOptionsOf(config),
    qqbotOptionsOf(config),
  ];
  const warningsOf = (channel: string): { warn(message: string): void } => ({
    warn: (message) => log.warn({ channel }, message),
  });

  const telegram =
    forTelegram && (await import("@countersign/telegram")).createTelegram(forTelegram);
  const matrix =
    forMatrix &&
    (await import("@countersign/matrix")).createMatrix(
      Object.assign(forMatrix, warningsOf("matrix")),
    );
  const qqbot =
    forQq &&
    (await import("@countersign/qqbot")).createQqbot(Object.assign(forQq, warningsOf("qqbot")));
  return {
    adapters: [telegram, matrix, qqbot].filter((adapter) => !!adapter),
    telegramWebhook: telegram && ((request) => telegram.fetch(request)),
  };
}
