import type { Adapter } from "@countersign/renderer-sdk";
import { MATRIX_CAPABILITIES } from "./capabilities.ts";
import { type Connected, Connection } from "./connection.ts";
import { asChannelError, temporary } from "./errors.ts";
import type { MatrixOptions } from "./options.ts";
import { assertUsable } from "./usable.ts";

/**
 * A Matrix channel. Give it a login, and it syncs and encrypts by itself; or give it the client of
 * a bot that you already run, and it only listens and sends.
 *
 * ```ts
 * createMatrix({ homeserver: "https://matrix.example.org", accessToken, rooms: [roomId] });
 * createMatrix({ client, rooms: [roomId] });
 * ```
 */
export function createMatrix(options: MatrixOptions): Required<Omit<Adapter, "isWithheld">> {
  assertUsable(options);
  let connection: Connection | undefined;

  async function once<T>(work: (connected: Connected) => Promise<T>): Promise<T> {
    if (!connection) throw temporary("The Matrix adapter is not running. Call start() first.");
    try {
      return await work(await connection.connected());
    } catch (error) {
      throw asChannelError(error);
    }
  }

  return {
    id: options.id ?? "matrix",
    capabilities: MATRIX_CAPABILITIES,
    chats: () => options.rooms.map((id) => ({ id, private: connection?.isPrivate(id) ?? false })),
    start(port) {
      connection ??= new Connection(options, port);
      return Promise.resolve();
    },
    async stop() {
      const stopping = connection?.stop();
      connection = undefined;
      await stopping;
    },
    send: (roomId, message, how) => once(({ sender }) => sender.send(roomId, message, how)),
    edit: (roomId, eventId, message) => once(({ sender }) => sender.edit(roomId, eventId, message)),
    remove: (roomId, eventId) => once(({ session }) => session.api.redact(roomId, eventId)),
    privateChat: (userId) => once(({ session }) => session.rooms.privateChat(userId)),
  };
}
