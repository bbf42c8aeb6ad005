import { type Adapter, type Capabilities, PlatformClock } from "@countersign/renderer-sdk";
import { reportingChanges, splitHealth } from "@countersign/renderer-sdk/transport";
import { Api, type Credentials } from "./api.ts";
import { stayConnected } from "./connection.ts";
import { failedAs, isTokenRefusal } from "./errors.ts";
import { parseConfiguredChats } from "./ids.ts";
import { Inbox } from "./inbox.ts";
import { PostingMonitor } from "./monitor.ts";
import { Sender } from "./sender.ts";

/** One a second, in the short bursts that Slack allows. */
const CHAT_RATE = { count: 10, perMs: 10_000 };

export const SLACK_CAPABILITIES: Capabilities = {
  // Even with every character escaped in JSON, this stays within what Slack takes as blocks.
  text: { maxLength: 4000, unit: "utf8-bytes" },
  markup: true,
  // Slack takes 75 characters for a label, and shows about 30.
  buttons: { maxLabelLength: 30, maxDataBytes: 2000, perRow: 3 },
  reactions: false,
  edits: true,
  images: true,
  files: true,
  links: true,
  rates: {
    privateChat: CHAT_RATE,
    sharedChat: CHAT_RATE,
    // Slack allows 50 edits a minute, and each card is posted before it is edited.
    overall: { count: 100, perMs: 60_000 },
  },
  // A slash command belongs to one app in a workspace, and `/approve` is often another's.
  commands: { prefix: "/", approveIsTaken: true },
  defaultLocale: "en",
};

export interface SlackOptions extends Credentials {
  /** Where cards go: member IDs, for direct messages, and channel IDs. */
  readonly chats?: readonly string[] | undefined;
  /** Names this bot in storage and in approvers' identities. By default, `slack`. */
  readonly id?: string | undefined;
}

/**
 * The Slack channel, over Socket Mode. It needs an app to itself: Slack gives each tap to only one
 * of an app's connections.
 *
 * ```ts
 * createSlack({ botToken, appToken, chats: ["U012AB3CD"] });
 * ```
 * @throws {CountersignError} BAD_CONFIG
 */
export function createSlack(options: SlackOptions): Adapter {
  const api = new Api(options);
  const chats = parseConfiguredChats(options.chats);
  const clock = new PlatformClock();
  const sender = new Sender(api, clock);
  let running:
    | { controller: AbortController; monitor: PostingMonitor; ended: Promise<unknown> }
    | undefined;

  /** A failed send is often the first sign of a revoked token or a closed chat. */
  function watched<Result>(chatId: string, call: Promise<Result>): Promise<Result> {
    return call.catch((error: unknown) => {
      if (failedAs(error, "unreachable")) running?.monitor.noteRefusal(chatId);
      else if (isTokenRefusal(error)) running?.monitor.recheck();
      throw error;
    });
  }

  return {
    id: options.id ?? "slack",
    capabilities: SLACK_CAPABILITIES,
    chats: () => chats,

    async start(port) {
      if (running) return;
      const controller = new AbortController();
      const signal = (api.signal = controller.signal);
      const portOf = splitHealth(reportingChanges(port, signal), {
        posting: undefined,
        socket: undefined,
        store: { state: "up" },
      });
      const monitor = new PostingMonitor(api, chats, portOf("posting"));
      const onChannelChanged = (channel: string): void => {
        port.wake(channel);
        monitor.recheck();
      };
      const inbox = new Inbox({
        api,
        sender,
        clock,
        port: portOf("store"),
        signal,
        onChannelChanged,
      });
      const ended = Promise.all([
        stayConnected({ api, inbox, port: portOf("socket"), signal }),
        monitor.run(signal),
      ]);
      running = { controller, monitor, ended };
    },

    async stop() {
      const stopping = running;
      running = undefined;
      stopping?.controller.abort();
      await stopping?.ended;
    },

    send: (chatId, message, how) => watched(chatId, sender.send(chatId, message, how)),
    edit: (chatId, id, message) => watched(chatId, sender.edit(chatId, id, message)),
    remove: (_chatId, id) => sender.remove(id),
    privateChat: (userId) => sender.privateChat(userId),
  };
}
