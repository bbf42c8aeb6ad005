import type { MatrixOptions } from "@countersign/matrix";
import type { QqbotOptions } from "@countersign/qqbot";
import type { TelegramOptions } from "@countersign/telegram";
import type { Config } from "../config/schema.ts";
import { findSecret, needSecret } from "../config/secrets.ts";

export const TELEGRAM_WEBHOOK_PATH = "/telegram/webhook";

// Each takes the config as a function, since the approvers change on a reload. Each gives nothing
// where its channel is not configured, and throws SECRET_MISSING where its secret is.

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
