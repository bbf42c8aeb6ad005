import { messageOf } from "@countersign/renderer-sdk";
import { z } from "zod";
import { isLasting } from "./errors.ts";
import type { StrippedEvent } from "./events.ts";
import type { Session } from "./session.ts";

type Answer = "join" | "decline";

/** Joins the configured rooms and those that an approver invites the bot to, and declines the rest. */
export class Invitations {
  readonly #session: Session;
  readonly #rooms: readonly string[];
  readonly #approvers: () => readonly string[];
  readonly #waiting = new Map<string, Answer>();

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
    const { account, warn } = this.#session;
    const inviter = state.find(
      (event) => event.type === "m.room.member" && event.state_key === account.userId,
    )?.sender;
    const welcome = this.#rooms.includes(roomId) || this.#approvers().some((id) => id === inviter);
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
    for (const [roomId, answer] of this.#waiting) void this.#answer(roomId, answer);
    this.#waiting.clear();
  }

  async #answer(roomId: string, answer: Answer): Promise<void> {
    const { api, warn } = this.#session;
    try {
      await api.call(`${answer} ${roomId}`, z.unknown(), (client) =>
        answer === "join" ? client.joinRoom(roomId) : client.leaveRoom(roomId),
      );
    } catch (error) {
      if (isLasting(error)) warn(messageOf(error));
      else this.#waiting.set(roomId, answer);
    }
  }
}
