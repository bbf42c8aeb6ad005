import {
  type Adapter,
  type AdapterPort,
  ChannelError,
  type Health,
} from "@countersign/renderer-sdk";
import { reportingChanges } from "@countersign/renderer-sdk/transport";
import { createApi, type QqbotLogin } from "./api.ts";
import { QQBOT_CAPABILITIES } from "./capabilities.ts";
import { fetchProfile } from "./check.ts";
import { isRefused } from "./faults.ts";
import { runGateway } from "./gateway.ts";
import { createInbox } from "./inbox.ts";
import { People } from "./people.ts";
import { bareIds, chatAt, placeOf, type Scene } from "./place.ts";
import { Sender } from "./sender.ts";

const WITHOUT_FILES = { ...QQBOT_CAPABILITIES, files: false };

/** The lists are read afresh each time they are needed, so a getter can follow a changing config. */
export interface QqbotOptions extends QqbotLogin {
  /** Names this channel instance. Default: `qqbot`. */
  readonly id?: string | undefined;
  /** The openids of the private chats that get every card. */
  readonly users?: readonly string[] | undefined;
  /** The openids of the groups that get every card. */
  readonly groups?: readonly string[] | undefined;
  /** The ids of the guild text channels that get every card. */
  readonly channels?: readonly string[] | undefined;
  /** Each person's ids, one list a person. It leads from a tap in a group to their private chat. */
  readonly people?: readonly (readonly string[])[] | undefined;
  /** Told of what the operator should know, though nothing failed. */
  readonly warn?: ((message: string) => void) | undefined;
}

/**
 * A QQ bot as a channel: private chats (`user:OPENID`), groups (`group:OPENID`) and guild text
 * channels (`channel:ID`). It connects out to QQ's gateway, so it needs no public address.
 *
 * ```ts
 * const adapter = createQqbot({ appId: "102000001", secret, users: [ownerOpenid] });
 * ```
 */
export function createQqbot(options: QqbotOptions): Adapter {
  const api = createApi(options);
  const sender = new Sender(api, (message) => options.warn?.(message));
  const people = new People(
    () => options.people ?? [],
    () => bareIds("user", options.users),
  );
  let running: { readonly stopper: AbortController; readonly ended: Promise<void> } | undefined;
  let openLink: string | undefined;

  async function noPrivateChat(message: string): Promise<ChannelError> {
    openLink ??= (await fetchProfile(api).catch(() => undefined))?.link;
    return new ChannelError({ kind: "unreachable", openLink }, message);
  }

  return {
    id: options.id ?? "qqbot",

    get capabilities() {
      // A guild channel takes no files, so with one configured a long call goes in parts.
      return options.channels?.length ? WITHOUT_FILES : QQBOT_CAPABILITIES;
    },

    chats() {
      const { users: user, groups: group, channels: channel } = options;
      return (["user", "group", "channel"] satisfies Scene[]).flatMap((scene) =>
        [...new Set(bareIds(scene, { user, group, channel }[scene]))].map((id) =>
          chatAt({ scene, id }),
        ),
      );
    },

    async start(port) {
      await people.load(port.state);
      const stopper = new AbortController();
      const { signal } = stopper;
      const part = healthByPart(reportingChanges(port, signal));
      const inbox = createInbox({ api, port: part("inbox"), sender, people, signal });
      running = { stopper, ended: runGateway(api, part("gateway"), inbox, signal) };
    },

    async stop() {
      running?.stopper.abort();
      api.abort();
      await running?.ended;
    },

    async send(chatId, message, sendOptions) {
      const place = placeOf(chatId);
      try {
        return await sender.send(place, message, sendOptions, (id) => people.idIn(place, id));
      } catch (error) {
        if (place.scene !== "user" || !isRefused(error, "unreachable")) throw error;
        throw await noPrivateChat(error.message);
      }
    },

    isWithheld: (messageId) => sender.isUnderReview(messageId),

    async remove(chatId, messageId) {
      await sender.remove(placeOf(chatId), messageId);
    },

    async privateChat(userId) {
      const known = people.privateId(userId);
      const place = { scene: "user", id: known ?? userId } as const;
      if (known || sender.windows.isOpen(place)) return chatAt(place).id;
      throw await noPrivateChat(
        "This person has not written to the bot in private, or their private openid is not listed with their other ids.",
      );
    },
  };
}

/** The connection and the storage of input fail apart, so neither's recovery may hide the other. */
function healthByPart(port: AdapterPort): (part: string) => AdapterPort {
  const latest = new Map<string, Health>();
  return (part) => ({
    ...port,
    health(health) {
      latest.set(part, health);
      port.health([...latest.values()].find(({ state }) => state === "down") ?? health);
    },
  });
}
