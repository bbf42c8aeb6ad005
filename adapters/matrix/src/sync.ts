import { z } from "zod";
import { type Api, path } from "./api.ts";
import { isLasting } from "./errors.ts";
import { listOf, type RoomEvent, RoomEvents, StrippedEvent } from "./events.ts";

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

const Batch = z.object({
  next_batch: z.string(),
  rooms: z
    .object({
      join: z.record(z.string(), JoinedRoom).default({}),
      invite: z.record(z.string(), InvitedRoom).default({}),
    })
    .prefault({}),
  to_device: z.object({ events: z.array(z.unknown()).default([]) }).prefault({}),
  device_lists: z.object({ changed: UserIds, left: UserIds }).prefault({}),
  device_one_time_keys_count: z.record(z.string(), z.number()).default({}),
  device_unused_fallback_key_types: z.array(z.string()).nullish(),
});
export type Batch = z.output<typeof Batch>;

const Page = z.object({ chunk: RoomEvents, end: z.string().nullish() });

/** Waits for what follows `since`, unless told to return at once. */
export function fetchBatch(api: Api, since: string | undefined, wait: boolean): Promise<Batch> {
  return api.request("sync", Batch, {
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
export async function timelineSince(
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
      const page = await api.request(`catch up on ${roomId}`, Page, {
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
    if (!isLasting(error)) throw error;
  }
  return [...new Map([...gap, ...timeline.events].map((e) => [e.event_id, e])).values()];
}

/** Joining a room also delivers what was written before. A change of name is a "join" too. */
export function afterJoining(events: readonly RoomEvent[], botId: string): RoomEvent[] {
  const joined = events.findLastIndex(
    (event) =>
      event.type === "m.room.member" &&
      event.state_key === botId &&
      event.content.membership === "join" &&
      event.unsigned?.prev_content?.membership !== "join",
  );
  return events.slice(joined + 1);
}
