import type { ChannelState } from "@countersign/renderer-sdk";
import {
  DeviceId,
  initAsync,
  OlmMachine,
  RequestType,
  ToDeviceRequest,
  UserId,
} from "@matrix-org/matrix-sdk-crypto-wasm";
import { type Account, AnyObject, type Api, path, type Request } from "../api.ts";
import { unreachable } from "../errors.ts";
import { publishedKeys } from "./account-keys.ts";
import { KeyStore } from "./store.ts";

const STATE_KEY = "crypto";
const NEW_LOGIN = "Log the bot in afresh, set MATRIX_ACCESS_TOKEN to the new token, then restart.";

const ENDPOINTS: Partial<Record<RequestType, string>> = {
  [RequestType.KeysUpload]: path`/v3/keys/upload`,
  [RequestType.KeysQuery]: path`/v3/keys/query`,
  [RequestType.KeysClaim]: path`/v3/keys/claim`,
  [RequestType.SignatureUpload]: path`/v3/keys/signatures/upload`,
};

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

interface Outgoing {
  readonly id: string | undefined;
  readonly type: RequestType;
  readonly body: string;
}

interface Saved extends Account {
  readonly snapshot: string;
}

/**
 * The bot's device: its keys, and their way to the store and the homeserver. Keys are saved before
 * anything made with them leaves, so a crash can never wind a ratchet back. Use it one call at a time.
 */
export class Device {
  readonly machine: OlmMachine;
  readonly #api: Api;
  readonly #state: ChannelState;
  readonly #account: Account;
  readonly #store: KeyStore;
  #savedSnapshot: string | undefined;

  static async open(api: Api, state: ChannelState, account: Account): Promise<Device> {
    const { userId, deviceId } = account;
    if (deviceId === undefined) {
      throw unreachable(`This access token has no device, so it cannot encrypt. ${NEW_LOGIN}`);
    }
    const saved = JSON.parse((await state.get(STATE_KEY)) ?? "null") as Saved | null;
    const published = (await publishedKeys(api, account)).deviceKey;
    await initAsync();
    const store = new KeyStore();
    if (saved?.userId === userId && saved.deviceId === deviceId)
      await store.restore(saved.snapshot);
    const ids = [new UserId(userId), new DeviceId(deviceId)] as const;
    const machine = await OlmMachine.initialize(...ids, store.name, undefined, SILENT);
    const device = new Device(api, state, account, store, machine);
    if (published !== undefined && published !== machine.identityKeys.ed25519.toBase64()) {
      await device.close();
      throw unreachable(
        `The device ${deviceId} has encryption keys that this gate does not hold: its token came ` +
          `from another client, or the gate's state was lost. ${NEW_LOGIN}`,
      );
    }
    return device;
  }

  private constructor(
    api: Api,
    state: ChannelState,
    account: Account,
    store: KeyStore,
    machine: OlmMachine,
  ) {
    this.#api = api;
    this.#state = state;
    this.#account = account;
    this.#store = store;
    this.machine = machine;
  }

  async save(): Promise<void> {
    const snapshot = await this.#store.snapshot();
    if (snapshot === this.#savedSnapshot) return;
    await this.#state.set(
      STATE_KEY,
      JSON.stringify({ ...this.#account, snapshot } satisfies Saved),
    );
    this.#savedSnapshot = snapshot;
  }

  /** Sends what the library has waiting: our keys, and its questions about other people's. */
  async flush(): Promise<void> {
    await this.send(await this.machine.outgoingRequests());
  }

  async refreshKeysOf(userId: string): Promise<void> {
    await this.send([this.machine.queryKeysForUsers([new UserId(userId)])]);
  }

  async send(requests: readonly Outgoing[]): Promise<void> {
    if (requests.length > 0) await this.save();
    for (const outgoing of requests) {
      const request = toRequest(outgoing);
      if (!request) continue;
      const reply = await this.#api.request("exchange encryption keys", AnyObject, request);
      if (outgoing.id === undefined) continue;
      await this.machine.markRequestAsSent(outgoing.id, outgoing.type, JSON.stringify(reply));
    }
  }

  async close(): Promise<void> {
    this.machine.close();
    await this.#store.discard();
  }
}

/** `undefined` for key backup and interactive verification, which the bot never begins. */
function toRequest(outgoing: Outgoing): Request | undefined {
  const body = JSON.parse(outgoing.body) as object;
  if (outgoing instanceof ToDeviceRequest) {
    const to = path`/v3/sendToDevice/${outgoing.event_type}/${outgoing.txn_id}`;
    return { method: "PUT", path: to, body };
  }
  const endpoint = ENDPOINTS[outgoing.type];
  return endpoint === undefined ? undefined : { method: "POST", path: endpoint, body };
}
