export const WORLD_CHAIN = "eip155:480";
export const ADDRESS = /^0x[0-9a-f]{40}$/i;

/** A wallet whose signature allows a `delegate` call. */
export interface Delegate {
  readonly wallet: string;
  /** Whose registration counts. Default: that of the first human seen for the wallet. */
  readonly humanId?: string | undefined;
}

/** Where to ask who registered a wallet. Each part defaults to that of the network. */
export interface AgentBookSettings {
  /** Default: World Chain. */
  readonly network?: string | undefined;
  readonly rpcUrl?: string | undefined;
  readonly contractAddress?: string | undefined;
}

/**
 * The human id that registered a wallet, or `undefined` when none did.
 * @throws {CountersignError} AGENTBOOK_OUTAGE
 */
export type HumanLookup = (wallet: string, signal?: AbortSignal) => Promise<bigint | undefined>;

export function findDelegate(delegates: readonly Delegate[], wallet: string): Delegate | undefined {
  return delegates.find((delegate) => delegate.wallet.toLowerCase() === wallet.toLowerCase());
}

export function formatHumanId(humanId: bigint): string {
  return `0x${humanId.toString(16)}`;
}
