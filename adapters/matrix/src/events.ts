import { z } from "zod";

/** Anyone in a room chooses the content of their events, so a bad field is only a missing one. */
export function lenient<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.optional().catch(undefined);
}

/** A list in which one bad item spoils no other. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(lenient(item)).transform((items) => items.filter((each) => each !== undefined));
}

/** An event without its id, as an invitation shows a room's state. */
export const StrippedEvent = z.looseObject({
  type: z.string(),
  sender: z.string(),
  state_key: z.string().optional(),
  content: z.record(z.string(), z.unknown()),
});
export type StrippedEvent = z.output<typeof StrippedEvent>;

export const RoomEvent = StrippedEvent.extend({
  event_id: z.string(),
  origin_server_ts: z.number(),
  unsigned: lenient(
    z.object({
      age: lenient(z.number()),
      membership: lenient(z.string()),
      prev_content: lenient(z.object({ membership: lenient(z.string()) })),
    }),
  ),
});
export type RoomEvent = z.output<typeof RoomEvent>;

export const RoomEvents = listOf(RoomEvent);
