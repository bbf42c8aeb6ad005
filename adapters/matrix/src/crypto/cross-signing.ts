import { type ChannelState, messageOf } from "@countersign/renderer-sdk";
import { type Account, AnyObject, type Api, path } from "../api.ts";
import { isPermanent, MatrixError, unreachable } from "../errors.ts";
import {
  publishedKeys,
  recoverSigningKeys,
  type SigningKeys,
  UNSIGNED_DEVICE,
} from "./account-keys.ts";
import type { Device } from "./device.ts";

/** Before Matrix 1.11, even an account's first cross-signing keys needed a password. */
const NEEDS_PASSWORD =
  "This homeserver asks for a password to set up cross-signing. Open the bot's account in " +
  "Element, set up recovery there, and set MATRIX_RECOVERY_KEY to the key that it shows.";

export interface CrossSigningContext {
  readonly api: Api;
  readonly state: ChannelState;
  readonly account: Account;
  readonly recoveryKey: string | undefined;
  readonly warn: (message: string) => void;
}

/**
 * Signs the bot's device, without which clients mark or hide its messages. An account's existing
 * identity is never replaced.
 */
export async function crossSign(device: Device, context: CrossSigningContext): Promise<void> {
  const published = await publishedKeys(context.api, context.account);
  if (published.deviceIsSigned) return;
  try {
    if (published.hasCrossSigning) await signWithExistingKeys(device, context);
    else await createIdentity(device, context);
    await device.refreshKeysOf(context.account.userId);
  } catch (error) {
    const wantsPassword = error instanceof MatrixError && error.status === 401 && !error.errcode;
    if (!wantsPassword && !isPermanent(error)) throw error;
    const why = wantsPassword ? NEEDS_PASSWORD : messageOf(error);
    context.warn(`The bot's device is not cross-signed. ${why}`);
  }
}

async function createIdentity(device: Device, context: CrossSigningContext): Promise<void> {
  const requests = await device.machine.bootstrapCrossSigning(false);
  // Kept apart from the device, so that a later login of the bot can be signed with them too.
  const keys = await device.machine.exportCrossSigningKeys();
  const exported = [keys?.masterKey, keys?.self_signing_key, keys?.userSigningKey];
  await context.state.set(stateKey(context.account), JSON.stringify(exported));
  await device.save();
  await context.api.request("publish the bot's cross-signing keys", AnyObject, {
    method: "POST",
    path: path`/v3/keys/device_signing/upload`,
    body: JSON.parse(requests.uploadSigningKeysRequest.body) as object,
  });
  await device.send([requests.uploadSignaturesRequest]);
}

async function signWithExistingKeys(device: Device, context: CrossSigningContext): Promise<void> {
  const { machine } = device;
  const keys = context.recoveryKey
    ? await recoverSigningKeys(context.api, context.account.userId, context.recoveryKey)
    : (JSON.parse((await context.state.get(stateKey(context.account))) ?? "[]") as SigningKeys);
  await device.refreshKeysOf(context.account.userId);
  // The library refuses keys that are not those of the published identity.
  const held = await machine.importCrossSigningKeys(...keys).catch(() => undefined);
  using own = await machine.getDevice(machine.userId, machine.deviceId);
  if (!held?.hasSelfSigning || !own) throw unreachable(UNSIGNED_DEVICE);
  await device.send([await own.verify()]);
}

function stateKey({ userId }: Account): string {
  return `cross-signing:${userId}`;
}
