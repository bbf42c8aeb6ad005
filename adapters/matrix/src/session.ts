import type { AdapterPort } from "@countersign/renderer-sdk";
import type { Account, Api } from "./api.ts";
import type { Place } from "./content.ts";
import type { ClientCrypto } from "./options.ts";
import type { Rooms } from "./rooms.ts";

/** What sending and receiving share, from logging in until the adapter stops. */
export interface Session {
  readonly api: Api;
  readonly account: Account;
  readonly port: AdapterPort;
  readonly rooms: Rooms;
  readonly signal: AbortSignal;
  readonly warn: (message: string) => void;
  /** Where recent commands were typed, by input id, so that answers can follow them. */
  readonly places: Map<string, Place & { readonly roomId: string }>;
}

/** Where events come from: the adapter's own sync, or a client that someone else runs. */
export interface Source {
  /** Resolves only when the session stops. */
  run(): Promise<void>;
  /** @throws {ChannelError} where the bot cannot encrypt. */
  crypto(): Promise<ClientCrypto>;
}
