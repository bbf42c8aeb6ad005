import { once } from "node:events";
import { untilStored } from "@countersign/renderer-sdk/transport";
import PQueue from "p-queue";
import { Anything } from "./api.ts";
import { deliver } from "./deliver.ts";
import { asChannelError, unreachable } from "./errors.ts";
import { RoomEvent } from "./events.ts";
import type { ClientCrypto, MatrixClientLike } from "./options.ts";
import type { Session, Source } from "./session.ts";

/**
 * Listens to a client that its owner runs. A second sync would take that client's encryption keys
 * from it, so the cursor, invitations and decryption stay the owner's.
 */
export class BorrowedClient implements Source {
  readonly #client: MatrixClientLike;
  readonly #startedAt = Date.now();
  readonly #inOrder = new PQueue({ concurrency: 1 });
  readonly #session = Promise.withResolvers<Session>();

  constructor(client: MatrixClientLike, signal: AbortSignal) {
    this.#client = client;
    const listener = (roomId: string, event: unknown): void => this.#hear(roomId, event);
    client.on("room.event", listener);
    signal.addEventListener("abort", () => client.off("room.event", listener), { once: true });
  }

  attach(session: Session): this {
    this.#session.resolve(session);
    return this;
  }

  async run(): Promise<void> {
    const { port, signal } = await this.#session.promise;
    if (signal.aborted) return;
    port.health({ state: "up" });
    await once(signal, "abort");
    await this.#inOrder.onIdle();
  }

  async crypto(): Promise<ClientCrypto> {
    const { api } = await this.#session.promise;
    const { crypto } = this.#client;
    if (!crypto) {
      throw unreachable("The room is encrypted, and this client is not. Give it a crypto store.");
    }
    // Its requests can fail with errors that hold the token, so they too go through `call`.
    return {
      encryptMedia: (file) => crypto.encryptMedia(file),
      encryptRoomEvent: (roomId, type, content) =>
        api.call(`encrypt for ${roomId}`, Anything, () =>
          crypto.encryptRoomEvent(roomId, type, content),
        ),
    };
  }

  #hear(roomId: string, raw: unknown): void {
    const event = RoomEvent.safeParse(raw).data;
    if (!event) return;
    // A client with no stored cursor replays history. An age needs no agreement between clocks.
    const age = event.unsigned?.age;
    const sentAt = age === undefined ? event.origin_server_ts : Date.now() - age;
    if (sentAt >= this.#startedAt) void this.#inOrder.add(() => this.#deliver(roomId, event));
  }

  /** The owner's cursor has moved on, so nobody but us can deliver this event again. */
  async #deliver(roomId: string, event: RoomEvent): Promise<void> {
    const session = await this.#session.promise;
    const store = async (): Promise<void> => {
      await session.rooms.observe(roomId, event);
      await deliver(session, roomId, event);
    };
    await untilStored(session, store, (error) => asChannelError(error).message);
  }
}
