import { messageOf } from "@countersign/renderer-sdk";
import { backoffMs, pause } from "@countersign/renderer-sdk/transport";
import { z } from "zod";
import type { ClientCrypto, MatrixLogin } from "./adapter.ts";
import { type Api, listOf, path, type RoomEvent, RoomEvents, StrippedEvent } from "./api.ts";
import type { Receiver, Session } from "./connection.ts";
import { EncryptedEvents } from "./encrypted-events.ts";
import { asChannelError, healthOf, isPermanent } from "./errors.ts";
import { deliver } from "./inbox.ts";

/** Keeps a server that will not hold a long poll from being asked in a tight loop. */
const IDLE_PAUSE_MS = 100;

/** The `/sync` loop of the bot's own login. The SDK's loop skips gaps and waits for no listener. */
export class SyncLoop implements Receiver {
  readonly #session: Session;
  readonly #invitations: Invitations;
  readonly #encrypted: EncryptedEvents;
  readonly #cursorKey: string;
  #since: string | undefined;
  #stored: string | undefined;
  #storing: Promise<void> | undefined;

  /** Resolves with a cursor in hand, so that no answer to a card can be taken for history. */
  static async open(
    session: Session,
    login: MatrixLogin,
    configured: readonly string[],
  ): Promise<SyncLoop> {
    const sync = new SyncLoop(session, login, configured);
    try {
      await sync.#invitations.joinConfigured();
      await session.destinations.refresh();
      sync.#since = sync.#stored = await session.port.state.get(sync.#cursorKey);
      if (sync.#since === undefined) await sync.#syncOnce(false);
      await sync.#storeCursor();
      return sync;
    } catch (error) {
      await sync.#encrypted.close();
      throw error;
    }
  }

  private constructor(session: Session, login: MatrixLogin, configured: readonly string[]) {
    this.#session = session;
    this.#invitations = new Invitations(session, configured, () => login.approvers ?? []);
    this.#encrypted = new EncryptedEvents(session, login);
    this.#cursorKey = `sync:${session.account.userId}`;
  }

  crypto(): Promise<ClientCrypto> {
    return this.#encrypted.encryption();
  }

  async run(): Promise<void> {
    const { port, destinations, signal } = this.#session;
    for (let failures = 0, connected = false; !signal.aborted;) {
      try {
        // Until a sync succeeds, skip the long poll, so that recovery is reported at once.
        const problem = await this.#syncOnce(connected);
        // The next Deny must not wait for the store. A cursor that lags only makes the homeserver
        // repeat events, and a repeat is recognised by its id.
        this.#storing ??= this.#storeCursor()
          .catch(() => {})
          .finally(() => (this.#storing = undefined));
        port.health(healthOf(problem ?? destinations.problem()));
        [failures, connected] = [0, true];
      } catch (error) {
        if (signal.aborted) break;
        port.health({ state: "down", problem: asChannelError(error).message });
        [failures, connected] = [failures + 1, false];
        await pause(backoffMs(failures, error), signal);
      }
    }
    await this.#storing;
    await this.#encrypted.close();
  }

  async #storeCursor(): Promise<void> {
    for (let since; (since = this.#since) !== this.#stored; this.#stored = since) {
      await this.#session.port.state.set(this.#cursorKey, since);
    }
  }

  /** The cursor moves only when every key and every input in the batch is stored. */
  async #syncOnce(wait: boolean): Promise<string | undefined> {
    const { api, account } = this.#session;
    const batch = await this.#fetch(wait);
    const problem = await this.#encrypted.receive(batch, await this.#readState(batch));
    // Join only once the bot's keys are published, so that it can read the first message.
    this.#invitations.answerWaiting();

    for (const [roomId, room] of Object.entries(batch.rooms.join)) {
      if (this.#since === undefined) break;
      const events = await timelineSince(api, roomId, room, this.#since);
      for (const event of afterJoining(events, account.userId)) {
        if (event.type === "m.room.encrypted") await this.#encrypted.deliver(roomId, event);
        else await deliver(this.#session, roomId, event);
      }
    }
    if (wait && batch.next_batch === this.#since) await pause(IDLE_PAUSE_MS, this.#session.signal);
    this.#since = batch.next_batch;
    return problem;
  }

  async #fetch(wait: boolean): Promise<SyncBatch> {
    const { api, warn } = this.#session;
    try {
      return await fetchBatch(api, this.#since, wait);
    } catch (error) {
      // A homeserver that was restored from a backup rejects our cursor. Start afresh then.
      if (this.#since === undefined || !isPermanent(error) || error.fault.kind !== "rejected")
        throw error;
      const fresh = await fetchBatch(api, undefined, false);
      warn("The homeserver refused the stored sync position. What was said meanwhile is skipped.");
      this.#since = undefined;
      return fresh;
    }
  }

  /** Says whether the batch shows an encrypted room that the bot is in, or is about to join. */
  async #readState({ rooms: { join, invite, leave } }: SyncBatch): Promise<boolean> {
    const { rooms, destinations } = this.#session;
    let encrypted = false;
    for (const roomId of Object.keys(leave)) destinations.observe(roomId);
    for (const [roomId, { state, timeline }] of Object.entries(join)) {
      const changes = [...state.events, ...timeline.events].filter(
        (e) => e.state_key !== undefined,
      );
      for (const event of changes) {
        if (await rooms.observe(roomId, event)) encrypted = true;
        destinations.observe(roomId, event);
      }
      if (changes.length > 0 && destinations.ids().includes(roomId)) await rooms.partnerIn(roomId);
    }
    await destinations.refresh();
    for (const [roomId, { invite_state: state }] of Object.entries(invite)) {
      if (!this.#invitations.consider(roomId, state.events)) continue;
      encrypted ||= state.events.some(({ type }) => type === "m.room.encryption");
    }
    return encrypted;
  }
}

const PAGE_SIZE = 100;

const STATE_TYPES = [
  "m.room.encryption",
  "m.room.history_visibility",
  "m.room.join_rules",
  "m.room.member",
  "m.room.power_levels",
  "m.room.tombstone",
];
const TIMELINE = { types: ["m.room.message", "m.room.encrypted", "m.reaction", ...STATE_TYPES] };
const NOTHING = { not_types: ["*"] };

function filter(timelineLimit: number): string {
  return JSON.stringify({
    presence: NOTHING,
    account_data: NOTHING,
    room: {
      ephemeral: NOTHING,
      account_data: NOTHING,
      state: { types: STATE_TYPES },
      timeline: { ...TIMELINE, limit: timelineLimit },
    },
  });
}

const JoinedRoom = z.object({
  state: z.object({ events: RoomEvents.default([]) }).prefault({}),
  timeline: z
    .object({
      events: RoomEvents.default([]),
      limited: z.boolean().default(false),
      prev_batch: z.string().optional(),
    })
    .prefault({}),
});
type JoinedRoom = z.output<typeof JoinedRoom>;

const InvitedRoom = z.object({
  invite_state: z.object({ events: listOf(StrippedEvent).default([]) }).prefault({}),
});

const UserIds = z.array(z.string()).default([]);

const SyncBatch = z.object({
  next_batch: z.string(),
  rooms: z
    .object({
      join: z.record(z.string(), JoinedRoom).default({}),
      invite: z.record(z.string(), InvitedRoom).default({}),
      leave: z.record(z.string(), z.unknown()).default({}),
    })
    .prefault({}),
  to_device: z.object({ events: z.array(z.unknown()).default([]) }).prefault({}),
  device_lists: z.object({ changed: UserIds, left: UserIds }).prefault({}),
  device_one_time_keys_count: z.record(z.string(), z.number()).default({}),
  device_unused_fallback_key_types: z.array(z.string()).nullish(),
});
export type SyncBatch = z.output<typeof SyncBatch>;

const MessagesPage = z.object({ chunk: RoomEvents, end: z.string().nullish() });

/** Waits for what follows `since`, unless told to return at once. */
function fetchBatch(api: Api, since: string | undefined, wait: boolean): Promise<SyncBatch> {
  return api.request("sync", SyncBatch, {
    method: "GET",
    path: path`/v3/sync`,
    query: {
      ...(since === undefined ? {} : { since }),
      filter: filter(since === undefined ? 1 : PAGE_SIZE),
      timeout: String(wait ? api.timeoutMs : 0),
    },
  });
}

/** A room's events after `since`, oldest first, with those that the homeserver left out. */
async function timelineSince(
  api: Api,
  roomId: string,
  { timeline }: JoinedRoom,
  since: string,
): Promise<RoomEvent[]> {
  if (!timeline.limited || timeline.prev_batch === undefined) return timeline.events;
  const gap: RoomEvent[] = [];
  try {
    // A page may be empty and still not be the last.
    for (let from = since; ;) {
      const page = await api.request(`catch up on ${roomId}`, MessagesPage, {
        method: "GET",
        path: path`/v3/rooms/${roomId}/messages`,
        query: {
          dir: "f",
          from,
          to: timeline.prev_batch,
          limit: String(PAGE_SIZE),
          filter: JSON.stringify(TIMELINE),
        },
      });
      gap.push(...page.chunk);
      if (!page.end || page.end === from) break;
      from = page.end;
    }
  } catch (error) {
    // The bot may have lost the right to read this room. That must not hold up the others.
    if (!isPermanent(error)) throw error;
  }
  return [...new Map([...gap, ...timeline.events].map((e) => [e.event_id, e])).values()];
}

/** Joining a room also delivers what was written before. A change of name is a "join" too. */
function afterJoining(events: readonly RoomEvent[], botId: string): RoomEvent[] {
  const joined = events.findLastIndex(
    (event) =>
      event.type === "m.room.member" &&
      event.state_key === botId &&
      event.content.membership === "join" &&
      event.unsigned?.prev_content?.membership !== "join",
  );
  return events.slice(joined + 1);
}

type InvitationAnswer = "join" | "decline";

/**
 * Joins the configured rooms, and those that an approver invites the bot to or upgrades one to. It
 * declines the rest.
 */
class Invitations {
  readonly #session: Session;
  readonly #rooms: readonly string[];
  readonly #approvers: () => readonly string[];
  readonly #waiting = new Map<string, InvitationAnswer>();
  readonly #upgradesTried = new Set<string>();

  constructor(session: Session, rooms: readonly string[], approvers: () => readonly string[]) {
    this.#session = session;
    this.#rooms = rooms;
    this.#approvers = approvers;
  }

  async joinConfigured(): Promise<void> {
    const joined = await this.#session.api.joinedRooms();
    const missing = this.#rooms.filter((roomId) => !joined.includes(roomId));
    await Promise.all(missing.map((roomId) => this.#answer(roomId, "join")));
  }

  /** Says whether the bot is going to join. */
  consider(roomId: string, state: readonly StrippedEvent[]): boolean {
    const { account, destinations, warn } = this.#session;
    const inviter = state.find(
      (event) => event.type === "m.room.member" && event.state_key === account.userId,
    )?.sender;
    const expected = [
      ...this.#rooms,
      ...destinations.ids(),
      ...destinations.awaited().map((room) => room.roomId),
    ];
    const welcome = expected.includes(roomId) || this.#approvers().some((id) => id === inviter);
    if (!welcome) {
      warn(
        `Declined an invitation from ${JSON.stringify(inviter)}, who is no approver's matrix id.`,
      );
    }
    this.#waiting.set(roomId, welcome ? "join" : "decline");
    return welcome;
  }

  /** Does not wait: a join goes through another homeserver, which must not hold up input. */
  answerWaiting(): void {
    // An upgraded room may be open to the bot with no invitation.
    for (const { roomId } of this.#session.destinations.awaited()) {
      if (!this.#upgradesTried.has(roomId)) this.#waiting.set(roomId, "join");
      this.#upgradesTried.add(roomId);
    }
    for (const [roomId, answer] of this.#waiting) void this.#answer(roomId, answer);
    this.#waiting.clear();
  }

  async #answer(roomId: string, answer: InvitationAnswer): Promise<void> {
    const { api, destinations, warn } = this.#session;
    const via = destinations.awaited().flatMap((room) => (room.roomId === roomId ? room.via : []));
    try {
      await api.call(`${answer} ${roomId}`, z.unknown(), (client) =>
        answer === "join" ? client.joinRoom(roomId, via) : client.leaveRoom(roomId),
      );
    } catch (error) {
      if (isPermanent(error)) warn(messageOf(error));
      else this.#waiting.set(roomId, answer);
    }
  }
}
