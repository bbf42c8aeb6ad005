import type { Log } from "@countersign/gate";
import type { MatrixOptions } from "@countersign/matrix";
import type { QqbotOptions } from "@countersign/qqbot";
import type { Adapter } from "@countersign/renderer-sdk";
import type { TelegramOptions } from "@countersign/telegram";
import type { Config } from "./config/schema.ts";
import { findSecret, needSecret } from "./config/secrets.ts";

export const TELEGRAM_WEBHOOK_PATH = "/telegram/webhook";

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

// The three functions below take the config as a function, since a reload changes the approvers.
// Each returns nothing for a channel that is not configured, and can throw SECRET_MISSING.

export function telegramOptionsOf(
  current: () => Config,
): Extract<TelegramOptions, { token: string }> | undefined {
  const config = current();
  const { telegram } = config;
  return (
    telegram && {
      token: needSecret(config, "TELEGRAM_BOT_TOKEN"),
      chats: telegram.chats,
      apiRoot: telegram.api_root,
      webhookUrl: telegram.webhook ? `${config.public_url}${TELEGRAM_WEBHOOK_PATH}` : undefined,
    }
  );
}

export function matrixOptionsOf(
  current: () => Config,
): Extract<MatrixOptions, { accessToken: string }> | undefined {
  const config = current();
  const { matrix } = config;
  return (
    matrix && {
      homeserver: matrix.homeserver,
      accessToken: needSecret(config, "MATRIX_ACCESS_TOKEN"),
      recoveryKey: findSecret(config, "MATRIX_RECOVERY_KEY"),
      rooms: matrix.rooms,
      masterKeys: matrix.master_keys,
      get approvers() {
        return Object.values(current().approvers).flatMap((ids) => ids.matrix);
      },
    }
  );
}

export function qqbotOptionsOf(current: () => Config): QqbotOptions | undefined {
  const config = current();
  const { qqbot } = config;
  return (
    qqbot && {
      appId: qqbot.app_id,
      secret: needSecret(config, "QQBOT_SECRET"),
      apiRoot: qqbot.api_root,
      tokenUrl: qqbot.token_url,
      users: qqbot.users,
      groups: qqbot.groups,
      channels: qqbot.channels,
      get people() {
        return Object.values(current().approvers).map((ids) => ids.qqbot);
      },
    }
  );
}
