import { type Adapter, type Capabilities, ChannelError } from "@countersign/renderer-sdk";
import { reportingChanges, splitHealth } from "@countersign/renderer-sdk/transport";
import { createApi, type QqbotLogin } from "./api.ts";
import { bareIds, parseChatId, People, type Scene, toChat } from "./chats.ts";
import { fetchProfile } from "./check.ts";
import { runGateway } from "./connection.ts";
import { refusedWith } from "./errors.ts";
import { createInbox } from "./inbox.ts";
import { Sender } from "./sender.ts";
import { Webhook } from "./webhook.ts";

export const QQBOT_CAPABILITIES: Capabilities = {
  // QQ publishes no limit. OpenClaw's QQ plugin stays under 3,600 bytes, markup included.
  text: { maxLength: 3000, unit: "utf8-bytes" },
  markup: true,
  // QQ does not say what its markdown keeps of blank space, so none is relied on.
  alters: { characters: "\t", spaceRuns: true },
  // No limit is published for a button's data either. 100 is the limit for a tappable command.
  buttons: { maxLabelLength: 10, maxDataBytes: 100, perRow: 2 },
  reactions: false,
  edits: false,
  images: true,
  files: true,
  links: true,
  // What a bot whose owner has not been verified may send unprompted.
  rates: {
    privateChat: { count: 20, perMs: 60_000 },
    sharedChat: { count: 20, perMs: 60_000 },
    overall: { count: 30, perMs: 60_000 },
  },
  replyBudget: 4,
  commands: { prefix: "/" },
  defaultLocale: "zh-CN",
};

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
  /** Receives by `adapter.fetch`, at the address that you give QQ's console, and opens no socket. */
  readonly webhook?: boolean | undefined;
  /** Receives warnings for the operator about things that did not fail. */
  readonly warn?: ((message: string) => void) | undefined;
}

export interface QqbotAdapter extends Adapter {
  /** Serves the webhook. Without the option `webhook` it answers 404. */
  fetch(request: Request): Promise<Response>;
}

/**
 * A QQ bot as a channel: private chats (`user:OPENID`), groups (`group:OPENID`) and guild text
 * channels (`channel:ID`). By default it connects out to QQ's gateway, and needs no public address.
 *
 * ```ts
 * const adapter = createQqbot({ appId: "102000001", secret, users: [ownerOpenid] });
 * ```
 */
export function createQqbot(options: QqbotOptions): QqbotAdapter {
  const api = createApi(options);
  const warn = (message: string): void => options.warn?.(message);
  const sender = new Sender(api, warn);
  const webhook = options.webhook ? new Webhook(api, options.secret, warn) : undefined;
  const people = new People(
    () => options.people ?? [],
    () => bareIds("user", options.users),
  );
  let running: { readonly controller: AbortController; readonly ended: Promise<void> } | undefined;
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
          toChat({ scene, id }),
        ),
      );
    },

    async start(port) {
      await people.load(port.state);
      const controller = new AbortController();
      const { signal } = controller;
      const portOf = splitHealth(reportingChanges(port, signal), {
        connection: undefined,
        store: { state: "up" },
      });
      const inbox = createInbox({ api, port: portOf("store"), sender, people, signal });
      const ended = webhook
        ? webhook.run(portOf("connection"), inbox, signal)
        : runGateway(api, portOf("connection"), inbox, signal);
      running = { controller, ended };
    },

    async stop() {
      running?.controller.abort();
      api.abort();
      await running?.ended;
    },

    async send(chatId, message, sendOptions) {
      const address = parseChatId(chatId);
      try {
        return await sender.send(address, message, sendOptions, (id) =>
          people.mentionIdIn(address, id),
        );
      } catch (error) {
        if (address.scene !== "user" || !refusedWith(error, "unreachable")) throw error;
        throw await noPrivateChat(error.message);
      }
    },

    fetch: async (request) => webhook?.answer(request) ?? new Response(null, { status: 404 }),

    isWithheld: (messageId) => sender.isUnderReview(messageId),

    async remove(chatId, messageId) {
      await sender.remove(parseChatId(chatId), messageId);
    },

    async privateChat(userId) {
      const known = people.privateId(userId);
      const address = { scene: "user", id: known ?? userId } as const;
      if (known || sender.windows.isOpen(address)) return toChat(address).id;
      throw await noPrivateChat(
        "This person has not written to the bot in private, or their private openid is not listed with their other ids.",
      );
    },
  };
}
