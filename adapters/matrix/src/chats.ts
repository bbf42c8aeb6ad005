import type { ChannelState, Chat } from "@countersign/renderer-sdk";
import PQueue from "p-queue";
import { z } from "zod";
import type { Api, StrippedEvent } from "./api.ts";
import { isPermanent, unreachable } from "./errors.ts";
import { userLink } from "./render.ts";

const MEGOLM = "m.megolm.v1.aes-sha2";
const SHARED_FOR_MS = 60_000;

interface RoomFacts {
  readonly encrypted: boolean;
  readonly private: boolean;
}

/** What the bot knows of its rooms: which are encrypted, and which only one person can read. */
export class Rooms {
  readonly #api: Api;
  readonly #state: ChannelState;
  readonly #botId: string;
  readonly #configured: readonly string[];
  /** The configured rooms, or the upgrades that have taken their places. */
  #destinations: readonly string[];
  /** By room: the one person who could read it when we last looked. */
  readonly #partners = new Map<string, string>();
  /** Spares a busy room a look-up for each message. Privacy is never taken from a cache. */
  readonly #shared = new Map<string, { readonly facts: RoomFacts; readonly until: number }>();
  readonly #opening = new PQueue({ concurrency: 1 });

  constructor(api: Api, state: ChannelState, botId: string, configured: readonly string[]) {
    this.#api = api;
    this.#state = state;
    this.#botId = botId;
    this.#configured = this.#destinations = configured;
  }

  setDestinations(roomIds: readonly string[]): void {
    this.#destinations = roomIds;
  }

  /** Takes note of an event from the homeserver, and says whether it shows encryption. */
  async observe(roomId: string, event: StrippedEvent): Promise<boolean> {
    if (event.state_key === undefined) return false;
    this.#shared.delete(roomId);
    if (event.type !== "m.room.encryption" || event.state_key !== "") return false;
    await this.#state.set(`encrypted:${roomId}`, "yes");
    return true;
  }

  /** A failed look-up throws, and a room that was once encrypted stays so, whatever we are told. */
  async isEncrypted(roomId: string): Promise<boolean> {
    if (await this.#wasEncrypted(roomId)) return true;
    if ((await this.#api.roomState(roomId, "m.room.encryption")) === undefined) return false;
    await this.#state.set(`encrypted:${roomId}`, "yes");
    return true;
  }

  /**
   * Whether plaintext is out of place in this room. Once the operator has chosen an encrypted room,
   * a homeserver must gain nothing by making up an unencrypted one.
   */
  async needsEncryption(roomId?: string): Promise<boolean> {
    const chosen = [...new Set([...this.#configured, ...this.#destinations])];
    if (roomId !== undefined && chosen.includes(roomId)) return false;
    const encrypted = await Promise.all(chosen.map((id) => this.#wasEncrypted(id)));
    return encrypted.includes(true);
  }

  /** The room as it was last seen. */
  chatOf(id: string): Chat {
    const userId = this.#partners.get(id);
    return userId === undefined ? { id, private: false } : { id, private: true, userId };
  }

  /** The room in which `senderId` has just written. */
  async describe(roomId: string, senderId: string): Promise<RoomFacts> {
    const cached = this.#shared.get(roomId);
    if (cached && cached.until > performance.now()) return cached.facts;
    const encrypted = await this.isEncrypted(roomId);
    const partner = await this.partnerIn(roomId);
    const facts = { encrypted, private: partner === senderId };
    if (partner === undefined) {
      this.#shared.set(roomId, { facts, until: performance.now() + SHARED_FOR_MS });
    } else if ((await this.#state.get(`private:${partner}`)) !== roomId) {
      await this.#state.set(`private:${partner}`, roomId);
    }
    return facts;
  }

  /** The one person besides the bot who can read the room, as of now. */
  async partnerIn(roomId: string): Promise<string | undefined> {
    const partner = await this.#lookUpPartner(roomId).catch((error: unknown) => {
      if (isPermanent(error)) return undefined;
      throw error;
    });
    if (partner === undefined) this.#partners.delete(roomId);
    else this.#partners.set(roomId, partner);
    return partner;
  }

  privateChat(userId: string): Promise<string> {
    return this.#opening.add(async () => {
      const remembered = await this.#state.get(`private:${userId}`);
      for (const roomId of new Set([...this.#destinations, remembered])) {
        if (roomId === undefined || (await this.partnerIn(roomId)) !== userId) continue;
        // Clients hide a room once it has been upgraded.
        if (!(await this.#api.roomState(roomId, "m.room.tombstone"))) return roomId;
      }
      const roomId = await this.#create(userId);
      await this.#state.set(`private:${userId}`, roomId);
      return roomId;
    });
  }

  async #lookUpPartner(roomId: string): Promise<string | undefined> {
    const members = await this.#api.members(roomId);
    const botIsIn = members.some(({ userId, joined }) => userId === this.#botId && joined);
    if (members.length !== 2 || !botIsIn) return undefined;
    const [joining, history] = await Promise.all([
      this.#api.roomState(roomId, "m.room.join_rules"),
      this.#api.roomState(roomId, "m.room.history_visibility"),
    ]);
    if ((joining?.join_rule ?? "invite") !== "invite") return undefined;
    if (history?.history_visibility === "world_readable") return undefined;
    if ((await this.needsEncryption(roomId)) && !(await this.isEncrypted(roomId))) return undefined;
    return members.find(({ userId }) => userId !== this.#botId)?.userId;
  }

  async #create(userId: string): Promise<string> {
    const encrypted = await this.needsEncryption();
    const encryption = { type: "m.room.encryption", state_key: "", content: { algorithm: MEGOLM } };
    try {
      const roomId = await this.#api.call(`invite ${userId}`, z.string(), (client) =>
        client.createRoom({
          preset: "trusted_private_chat",
          is_direct: true,
          invite: [userId],
          initial_state: encrypted ? [encryption] : [],
        }),
      );
      if (encrypted) await this.#state.set(`encrypted:${roomId}`, "yes");
      return roomId;
    } catch (error) {
      if (!isPermanent(error)) throw error;
      throw unreachable(
        `The homeserver will not let the bot invite ${userId}. They must message ${this.#botId} first.`,
        userLink(this.#botId),
      );
    }
  }

  async #wasEncrypted(roomId: string): Promise<boolean> {
    return (await this.#state.get(`encrypted:${roomId}`)) !== undefined;
  }
}
