import {
  CHANNEL_NAMES,
  type Config,
  matrixOptionsOf,
  qqbotOptionsOf,
  telegramOptionsOf,
} from "@countersign/server/operator";
import { failed, type Finding, ok, runCheck } from "./findings.ts";
import type { Health } from "./probe.ts";

type ChannelName = (typeof CHANNEL_NAMES)[number];

const CHANNEL_TITLES = { telegram: "Telegram", matrix: "Matrix", qqbot: "QQ" } as const;

interface Login {
  /** As people know the bot. Absent where the platform did not say. */
  readonly bot: string | undefined;
  readonly problems: readonly string[];
}

/** Each entry reads its secret at once. Only the function that it returns calls the platform. */
const LOGINS: Record<ChannelName, (config: Config) => (() => Promise<Login>) | undefined> = {
  telegram(config) {
    const options = telegramOptionsOf(() => config);
    return (
      options &&
      (async () => {
        const { checkTelegram } = await import("@countersign/telegram");
        const { bot, problems } = await checkTelegram(options);
        return { bot: bot && `@${bot.username}`, problems };
      })
    );
  },
  matrix(config) {
    const options = matrixOptionsOf(() => config);
    return (
      options &&
      (async () => {
        const { checkMatrix } = await import("@countersign/matrix");
        const { userId, problems } = await checkMatrix(options);
        return { bot: userId, problems };
      })
    );
  },
  qqbot(config) {
    const options = qqbotOptionsOf(() => config);
    return (
      options &&
      (async () => {
        const { checkQqbot } = await import("@countersign/qqbot");
        return { bot: (await checkQqbot(options)).name, problems: [] };
      })
    );
  },
};

/** What the running gate says of each channel and, where `thorough`, what the platform says. */
export async function checkChannels(
  config: Config | undefined,
  health: Health | undefined,
  thorough: boolean,
): Promise<Finding[]> {
  const active = health?.state === "standby" ? undefined : health;
  const reports = CHANNEL_NAMES.map((channel) => {
    const name = CHANNEL_TITLES[channel];
    const state = active?.channels[channel];
    if (!config?.[channel]) return state === undefined ? [] : [reportedByGate(name, state)];
    return runCheck(name, async () => {
      if (active && !thorough) return [reportedByGate(name, state)];
      const logIn = LOGINS[channel](config);
      if (!thorough || !logIn) return [ok(name, "Configured.")];
      const { bot, problems } = await logIn();
      if (problems.length > 0) return problems.map((problem) => failed(name, problem));
      if (active && state !== "up") return [reportedByGate(name, state, bot)];
      return [ok(name, `${active ? "Connected" : "Can log in"} as ${bot}.`)];
    });
  });
  return (await Promise.all(reports.map(async (report) => report))).flat();
}

/** `bot` is given where the config's own login has just worked. */
function reportedByGate(name: string, state: string | undefined, bot?: string): Finding {
  if (state === "up") return ok(name, "Connected.");
  if (state === undefined) {
    return failed(name, "It is in the config, but the gate started without it. Restart the gate.");
  }
  return failed(
    name,
    bot === undefined
      ? "The gate is not connected to it. Its log has the cause, and so does `countersign doctor` on its machine."
      : `${bot} can log in, but the gate is not connected. Stop any other program that uses this bot, ` +
          "or restart the gate if the token is new. Its log has the cause.",
  );
}
