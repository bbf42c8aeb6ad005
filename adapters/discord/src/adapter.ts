import type { Adapter, AdapterPort, Capabilities } from "@countersign/renderer-sdk";
import { reportingChanges, splitHealth } from "@countersign/renderer-sdk/transport";
import { Api, type Credentials } from "./api.ts";
import { Chats } from "./chats.ts";
import { Gateway } from "./gateway.ts";
import { Inbox } from "./inbox.ts";
import { Monitor } from "./monitor.ts";
import { Replies } from "./replies.ts";
import { Sender } from "./sender.ts";

const COMBINING_ACCENTS = String.fromCharCode(
  ...Array.from({ length: 0x70 }, (_, at) => 0x300 + at),
);

export const DISCORD_CAPABILITIES: Capabilities = {
  // A message holds 2,000 characters, markup included.
  text: { maxLength: 1900, unit: "utf16" },
  markup: true,
  // A tab passes for spaces, and Discord drops accents once a message has 150 of them.
  alters: { characters: `\t${COMBINING_ACCENTS}` },
  // One to a row, and no longer than Discord advises, since a phone clips labels.
  buttons: { maxLabelLength: 38, maxDataBytes: 64, perRow: 1 },
  reactions: false,
  edits: true,
  images: true,
  files: true,
  links: true,
  rates: {
    // About one a second. The finer limits come in Discord's headers, and the SDK keeps to them.
    privateChat: { count: 10, perMs: 10_000 },
    sharedChat: { count: 10, perMs: 10_000 },
    overall: { count: 40, perMs: 1000 },
  },
  // In a server, a typed command arrives only as a slash command, and ours is /agentkit.
  commands: { prefix: "/", approveIsTaken: true },
  defaultLocale: "en",
};

export interface DiscordOptions extends Credentials {
  /** Where cards go: the ids of users, channels or threads, as text. */
  readonly chats?: readonly string[] | undefined;
  /** Names this bot in storage and in approvers' identities. By default, `discord`. */
  readonly id?: string | undefined;
}

/**
 * The Discord channel. It connects to Discord's gateway, so it needs no public address.
 *
 * ```ts
 * createDiscord({ token: process.env.DISCORD_BOT_TOKEN, chats: ["123456789012345678"] });
 * ```
 * @throws {CountersignError} INVALID_OPTION, for a malformed token or chat id.
 */
export function createDiscord(options: DiscordOptions): Required<Omit<Adapter, "react">> {
  const api = new Api(options);
  const chats = new Chats(api, options.chats);
  const replies = new Replies(api);
  const sender = new Sender(api, chats, replies);
  let running: { controller: AbortController; ended: Promise<unknown> } | undefined;

  function listen(port: AdapterPort, signal: AbortSignal): Promise<unknown> {
    const portOf = splitHealth(port, {
      gateway: undefined,
      store: { state: "up" },
      reach: undefined,
    });
    const monitor = new Monitor(api, chats, portOf("reach"));
    const inbox = new Inbox({ api, chats, replies, signal, port: portOf("store") });
    const gateway = new Gateway({
      api,
      signal,
      state: port.state,
      health: (health) => portOf("gateway").health(health),
      onEvent(event, botId) {
        monitor.notice(event.t);
        return inbox.take(event, botId);
      },
    });
    return Promise.all([gateway.run(), monitor.run(signal)]);
  }

  return {
    id: options.id ?? "discord",
    capabilities: DISCORD_CAPABILITIES,
    chats: () => chats.list(),

    async start(port) {
      if (running) return;
      const controller = new AbortController();
      const { signal } = controller;
      api.signal = signal;
      running = { controller, ended: listen(reportingChanges(port, signal), signal) };
    },

    async stop() {
      const stopping = running;
      running = undefined;
      stopping?.controller.abort();
      await stopping?.ended;
    },

    send: (chatId, message, sendOptions) => sender.send(chatId, message, sendOptions),
    isWithheld: (messageId) => sender.wasAltered(messageId),
    edit: (chatId, messageId, message) => sender.edit(chatId, messageId, message),
    remove: (chatId, messageId) => sender.remove(chatId, messageId),
    privateChat: (userId) => chats.privateChat(userId),
  };
}
