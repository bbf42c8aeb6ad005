import { Attachment, EncryptedAttachment } from "@matrix-org/matrix-sdk-crypto-wasm";
import { createClient } from "matrix-js-sdk";
import { OnlySignedDevicesIsolationMode } from "matrix-js-sdk/lib/crypto-api/index.js";
import { logger as globalLogger } from "matrix-js-sdk/lib/logger.js";
import { vi } from "vitest";
import { matches } from "./matrix.ts";

const WAIT = { timeout: 30_000, interval: 20 };

const quiet = () => undefined;
const logger = {
  log: quiet,
  trace: quiet,
  debug: quiet,
  info: quiet,
  warn: quiet,
  error: quiet,
  getChild: () => logger,
};
Object.assign(globalLogger, logger);

/**
 * A new device of `name`, run by matrix-js-sdk, the library inside Element Web. With `signed`, it
 * sets up a new cross-signing identity, and reads only what cross-signed devices send.
 */
export async function startElement(matrix, name, { signed = true } = {}) {
  const login = matrix.login(name);
  let storageKey;
  if (signed) matrix.keys.identities.delete(login.userId);
  const client = createClient({
    baseUrl: matrix.url,
    ...login,
    logger,
    cryptoCallbacks: { getSecretStorageKey: ({ keys }) => [Object.keys(keys)[0], storageKey] },
  });
  await client.initRustCrypto({ useIndexedDB: false });
  const crypto = client.getCrypto();
  await client.startClient();
  await vi.waitUntil(() => client.isInitialSyncComplete(), WAIT);
  await vi.waitUntil(() => matrix.tokens.get(login.accessToken).keys, WAIT);
  if (signed) {
    await crypto.bootstrapCrossSigning({ setupNewCrossSigning: true });
    await vi.waitUntil(async () => {
      await crypto.userHasCrossSigningKeys(login.userId);
      const status = await crypto.getDeviceVerificationStatus(login.userId, login.deviceId);
      return status.crossSigningVerified;
    }, WAIT);
    crypto.setDeviceIsolationMode(new OnlySignedDevicesIsolationMode());
  }

  /** The bot's messages as Element shows them. One that it cannot read has `failure`. */
  function messages(roomId) {
    const events = client.getRoom(roomId)?.getLiveTimeline().getEvents() ?? [];
    return events
      .filter((event) => event.getSender() === matrix.bot.userId && !event.isRedacted())
      .filter((event) => event.getType() === "m.room.message" && !event.isRelation("m.replace"))
      .map((event) => ({
        id: event.getId(),
        text: event.getContent().body,
        content: event.getContent(),
        failure: event.decryptionFailureReason ?? undefined,
      }));
  }

  async function send(roomId, content) {
    await vi.waitUntil(() => crypto.isEncryptionEnabledInRoom(roomId), WAIT);
    // Element learns of a new device from its sync, a moment after a test has made it.
    await crypto.userHasCrossSigningKeys(matrix.bot.userId, true);
    return (await client.sendEvent(roomId, "m.room.message", content)).event_id;
  }

  const stop = () => client.stopClient();
  return {
    ...login,
    client,
    messages,
    say: (roomId, body, { replyTo } = {}) =>
      send(roomId, {
        msgtype: "m.text",
        body,
        ...(replyTo && { "m.relates_to": { "m.in_reply_to": { event_id: replyTo } } }),
      }),
    react: (roomId, eventId, key) =>
      client.sendEvent(roomId, "m.reaction", {
        "m.relates_to": { rel_type: "m.annotation", event_id: eventId, key },
      }),

    waitForMessage: (roomId, pattern) =>
      vi.waitFor(() => {
        const shown = messages(roomId);
        const match = shown.findLast(({ text, failure }) => !failure && matches(text, pattern));
        if (match) return match;
        throw new Error(`No ${pattern} in:\n${shown.map(({ text }) => text).join("\n---\n")}`);
      }, WAIT),

    download({ content: { file } }) {
      const sealed = new EncryptedAttachment(
        matrix.media.get(file.url).bytes,
        JSON.stringify(file),
      );
      return Buffer.from(Attachment.decrypt(sealed));
    },

    /** Puts the identity into secret storage, and gives the recovery key as Element shows it. */
    async setUpRecovery() {
      const key = await crypto.createRecoveryKeyFromPassphrase();
      storageKey = key.privateKey;
      await crypto.bootstrapSecretStorage({ createSecretStorageKey: () => Promise.resolve(key) });
      return key.encodedPrivateKey;
    },

    stop,
    [Symbol.dispose]: stop,
  };
}
