import { randomUUID } from "node:crypto";
import {
  type Adapter,
  type AdapterPort,
  type Capabilities,
  ChannelError,
  type Locale,
} from "@countersign/renderer-sdk";
import { Room } from "./room.ts";
import { createRoutes } from "./routes.ts";

export const WEBCHAT_CAPABILITIES: Capabilities = {
  // A page scrolls, so a card holds even the largest ask whole, with every character spelled out.
  text: { maxLength: 16 * 1024 * 1024, unit: "utf16" },
  markup: false,
  buttons: { maxLabelLength: 80, maxDataBytes: 1024, perRow: 4 },
  reactions: false,
  edits: true,
  images: true,
  files: false,
  links: true,
  rates: {},
  inlineReplies: true,
  callsOnRequest: true,
  commands: { prefix: "/" },
  defaultLocale: "en",
};

export interface WebchatOptions {
  /** Each has one private chat, whose id is their name. Asked afresh each time. */
  readonly approvers: () => readonly string[];
  /** The approver whose bearer token this is. Asked again at each heartbeat of an open stream. */
  readonly authenticate: (request: Request) => Promise<string | undefined>;
  readonly practice: boolean;
  readonly locale?: Locale | undefined;
}

export interface Webchat extends Adapter {
  /** Serves the page and `/v1/chat/*`. The caller checks Host and Origin first. */
  fetch(request: Request): Promise<Response>;
}

/** The chat that the gate serves itself, to its own page and to any other client of its API. */
export function createWebchat(options: WebchatOptions): Webchat {
  const locale = options.locale ?? WEBCHAT_CAPABILITIES.defaultLocale;
  const rooms = new Map<string, Room>();
  let port: AdapterPort | undefined;

  function room(approver: string): Room {
    const found = rooms.get(approver) ?? new Room();
    rooms.set(approver, found);
    return found;
  }

  const routes = createRoutes({ ...options, locale, room, port: () => port });

  return {
    id: "webchat",
    capabilities: WEBCHAT_CAPABILITIES,
    chats: () => options.approvers().map((id) => ({ id, private: true })),
    fetch: async (request) => routes.fetch(request),
    privateChat: async (userId) => userId,

    async start(given) {
      port = given;
      port.health({ state: "up" });
    },

    async stop() {
      port = undefined;
      for (const each of rooms.values()) each.close();
    },

    async send(chatId, message) {
      if (!rooms.get(chatId)?.isWatched) {
        throw new ChannelError(
          { kind: "unreachable", routine: true },
          `${chatId} has no web chat open.`,
        );
      }
      const id = randomUUID();
      room(chatId).put(id, message);
      return id;
    },

    // After a restart the room is empty, so an edit of an unknown message adds it.
    edit: async (chatId, messageId, message) => room(chatId).put(messageId, message),
    remove: async (chatId, messageId) => rooms.get(chatId)?.remove(messageId),
  };
}
