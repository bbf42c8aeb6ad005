import type { Config } from "./schema.ts";

export const CHANNEL_NAMES = ["telegram", "matrix", "qqbot"] as const;

/**
 * What is likely a slip but must not stop the gate. A rule may name an approver who is gone:
 * refusing that config on a reload would keep the old one, and the approver with it.
 */
export function configWarnings(config: Config): string[] {
  const warnings: string[] = [];
  for (const [index, { approvers = [], action }] of config.rules.entries()) {
    for (const name of approvers.filter((each) => !Object.hasOwn(config.approvers, each))) {
      warnings.push(
        `Rule ${index + 1} names ${name}, who is no approver. Add [approvers.${name}], or correct the name.`,
      );
    }
    if (action === "delegate" && config.delegates.length === 0) {
      warnings.push(
        `Rule ${index + 1} delegates, but no wallet is listed, so its calls are refused. Add [[delegates]].`,
      );
    }
  }
  const { telegram, matrix, qqbot } = config;
  const places = {
    telegram: ["chats", telegram?.chats],
    matrix: ["rooms", matrix?.rooms],
    qqbot: ["users", qqbot && [...qqbot.users, ...qqbot.groups, ...qqbot.channels]],
  } as const;
  for (const channel of CHANNEL_NAMES) {
    const [key, chats] = places[channel];
    if (chats?.length === 0)
      warnings.push(`No card goes to ${channel}. List a chat in ${channel}.${key}.`);
    if (chats && Object.values(config.approvers).every((ids) => ids[channel].length === 0)) {
      warnings.push(
        `Nobody can answer on ${channel}. Send the bot /agentkit whoami, and set ${channel} under [approvers.NAME].`,
      );
    }
  }
  return warnings;
}
