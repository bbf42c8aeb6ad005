import type { ChannelState } from "@countersign/renderer-sdk";
import {
  type Device,
  LocalTrust,
  type OlmMachine,
  UserId,
} from "@matrix-org/matrix-sdk-crypto-wasm";

export interface TrustContext {
  readonly state: ChannelState;
  readonly masterKeys: Readonly<Record<string, string>>;
  readonly warn: (message: string) => void;
}

type IdentityStatus = "pinned" | "changed" | "no-cross-signing";

/**
 * Which devices are really a person's. A homeserver can add devices and replace keys at will, so a
 * person is their cross-signing master key as first seen, and their devices are those it signed.
 */
export class Trust {
  readonly #machine: OlmMachine;
  readonly #context: TrustContext;

  constructor(machine: OlmMachine, context: TrustContext) {
    this.#machine = machine;
    this.#context = context;
  }

  async ownsDevice(userId: string, curve25519Key: string): Promise<boolean> {
    if ((await this.#identityStatusOf(userId)) !== "pinned") return false;
    using handles = new DisposableStack();
    const devices = await this.#devicesOf(userId, handles);
    return devices.some(
      (device) =>
        device.curve25519Key?.toBase64() === curve25519Key && device.isCrossSignedByOwner(),
    );
  }

  /** Keeps room keys from devices that are not the person's own, where there is a way to tell. */
  async screenDevicesOf(userId: string): Promise<void> {
    const status = await this.#identityStatusOf(userId);
    using handles = new DisposableStack();
    for (const device of await this.#devicesOf(userId, handles)) {
      const mayRead =
        status === "no-cross-signing" || (status === "pinned" && device.isCrossSignedByOwner());
      if (device.isBlacklisted() === mayRead) {
        await device.setLocalTrust(mayRead ? LocalTrust.Unset : LocalTrust.BlackListed);
      }
    }
  }

  async #identityStatusOf(userId: string): Promise<IdentityStatus> {
    const { state, masterKeys, warn } = this.#context;
    const current = await this.#masterKeyOf(userId);
    const remembered = await state.get(`master-key:${userId}`);
    const pinned = masterKeys[userId] ?? remembered ?? current;
    if (pinned === undefined) return "no-cross-signing";
    if (pinned !== remembered) await state.set(`master-key:${userId}`, pinned);
    if (pinned === current) return "pinned";
    warn(
      `The cross-signing identity of ${userId} has changed, so they cannot read encrypted cards ` +
        "or allow by command. If they reset it themselves, add this under [matrix.master_keys] " +
        `and restart: "${userId}" = "${current ?? "their master key"}"`,
    );
    return "changed";
  }

  /** Each handle holds the key store open until it is freed. */
  async #devicesOf(userId: string, handles: DisposableStack): Promise<Device[]> {
    using all = await this.#machine.getUserDevices(new UserId(userId));
    return all.devices().map((device) => handles.use(device));
  }

  async #masterKeyOf(userId: string): Promise<string | undefined> {
    using identity = await this.#machine.getIdentity(new UserId(userId));
    if (!identity) return undefined;
    const { keys } = JSON.parse(identity.masterKey) as { keys: Record<string, string> };
    return Object.values(keys)[0];
  }
}
