import { z } from "zod";
import { flag, list, matching, table, text, webAddress } from "./values.ts";

const WHOAMI = "Send /agentkit whoami to the bot to learn it";

const telegramUser = matching(/^[1-9]\d{0,15}$/, `must be a number, not a @username. ${WHOAMI}`);
const telegramChat = matching(
  /^-?[1-9]\d{0,15}(:(topic:)?[1-9]\d{0,9})?$/i,
  `must be a chat's number, not a @name or a link. ${WHOAMI}`,
);
const matrixUser = matching(/^@[^\s:]+:\S+$/, 'must be a whole id, such as "@owner:example.org"');
const matrixRoom = matching(
  /^!\S+$/,
  'must be a room id such as "!abc:example.org", not a #alias. It is in the room\'s advanced settings',
);
const qqId = matching(/^[\w-]+$/, `must be an openid, not a name. ${WHOAMI}`);

/** An approver's identity on each channel. */
export const identities = table({
  telegram: list(telegramUser).default([]),
  matrix: list(matrixUser).default([]),
  qqbot: list(qqId).default([]),
});

export const telegram = table({
  chats: list(telegramChat).default([]),
  token_file: text.optional(),
  webhook: flag.default(false),
  api_root: webAddress.optional(),
});

export const matrix = table({
  homeserver: webAddress,
  rooms: list(matrixRoom).default([]),
  access_token_file: text.optional(),
  recovery_key_file: text.optional(),
  master_keys: z.record(z.string(), text, "must be a table").optional(),
});

export const qqbot = table({
  app_id: matching(/^\d+$/, "must be the bot's AppID, a number"),
  users: list(qqId).default([]),
  groups: list(qqId).default([]),
  channels: list(qqId).default([]),
  secret_file: text.optional(),
  api_root: webAddress.optional(),
  token_url: webAddress.optional(),
});
