import { isLasting } from "./errors.ts";
import type { RoomEvent } from "./events.ts";
import { readEvent } from "./input.ts";
import type { Session } from "./session.ts";

const MAX_PLACES = 500;

/** How an event reached us, when it came encrypted. */
export interface Seal {
  /** Stays the same when a homeserver plays the ciphertext again as a new event. */
  readonly id: string;
  readonly authentic: boolean;
}

/** Reports an event as input, if it is any. Resolves once that is committed. */
export async function deliver(
  session: Session,
  roomId: string,
  event: RoomEvent,
  seal?: Seal,
): Promise<void> {
  const { rooms, places, port } = session;
  const reading = readEvent(event, session.account.userId);
  const beforeJoining = (event.unsigned?.membership ?? "join") !== "join";
  if (!reading || beforeJoining) return;

  const room = await rooms.describe(roomId, event.sender).catch((error: unknown) => {
    if (!isLasting(error)) throw error;
    return { encrypted: true, private: false };
  });
  const typed = reading.content.kind === "text";
  // A reaction says only "that event", and the homeserver decides which event has which id.
  const forgeable = seal
    ? !(seal.authentic && typed)
    : room.encrypted || (await rooms.needsEncryption(roomId));

  const id = seal?.id ?? event.event_id;
  if (typed) places.set(id, { roomId, eventId: event.event_id, thread: reading.thread });
  const [oldest] = places.keys();
  if (places.size > MAX_PLACES && oldest) places.delete(oldest);

  await port.receive({
    id,
    chat: { id: roomId, private: room.private },
    senderId: event.sender,
    ...(forgeable && { forgeable }),
    content: reading.content,
  });
}
