import { z } from "zod";
import { type Api, createApi, expectShape, type QqbotLogin } from "./api.ts";

interface QqbotProfile {
  readonly id: string;
  readonly name: string;
  /** Opens the bot's page in QQ, from which a person starts a private chat. */
  readonly link: string | undefined;
}

const me = z.object({
  id: z.string(),
  username: z.string(),
  share_url: z
    .url({ protocol: /^https$/ })
    .optional()
    .catch(undefined),
});

/**
 * Logs in and says who the bot is. It sends no message and opens no gateway session, so it is safe
 * beside a running gate.
 * @throws {ChannelError} whose message names the fix.
 */
export async function checkQqbot(login: QqbotLogin): Promise<QqbotProfile> {
  return fetchProfile(createApi(login));
}

export async function fetchProfile(api: Api): Promise<QqbotProfile> {
  const { id, username, share_url } = expectShape(me, await api.call("GET", "/users/@me"), "bot");
  return { id, name: username, link: share_url };
}
