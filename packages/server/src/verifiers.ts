import { existsSync } from "node:fs";
import type { Store, Verifier } from "@countersign/gate";
import {
  agentBook,
  type AgentBookSettings,
  createDelegationVerifier,
  createWorldVerifier,
  type Delegate,
  type PinReader,
  type WorldSettings,
} from "@countersign/world";
import { badConfig, type Setup } from "./config/load.ts";
import type { Config } from "./config/schema.ts";
import { findSecret, needSecret } from "./config/secrets.ts";
import { databaseUrlOf, ledgerFileOf, withStore } from "./state-folder.ts";

const DELEGATION = "agentkit";

/**
 * Nothing where the config has no `[world]`.
 * @throws {CountersignError} BAD_CONFIG, SECRET_MISSING, SECRET_UNREADABLE
 */
export function worldSettingsOf(config: Config): WorldSettings | undefined {
  const { world } = config;
  if (!world) return undefined;
  const { app_id: appId, rp_id: rpId, broker_url: brokerUrl } = world;
  const services = {
    environment: world.environment,
    bridgeUrl: world.bridge_url,
    portalUrl: world.portal_url,
    stagingToken: findSecret(config, "WORLD_STAGING_TOKEN"),
  };
  if (brokerUrl !== undefined) {
    return {
      ...services,
      appId,
      rpId,
      brokerUrl,
      brokerToken: findSecret(config, "WORLD_BROKER_TOKEN"),
    };
  }
  if (appId === undefined || rpId === undefined) {
    throw badConfig(
      "World ID is not ready. Under [world], set app_id and rp_id, or else broker_url; there is no default broker.",
    );
  }
  const signingKey = needSecret(config, "WORLD_SIGNING_KEY");
  if (!/^(0x)?[0-9a-f]{64}$/i.test(signingKey)) {
    throw badConfig("WORLD_SIGNING_KEY must be the 64 hex digits from the World Developer Portal.");
  }
  return { ...services, appId, rpId, signingKey: signingKey.toLowerCase() };
}

export function delegatesOf({ delegates }: Config): Delegate[] {
  return delegates.map(({ wallet, human_id }) => ({ wallet, humanId: human_id }));
}

export function agentBookOf({ agentbook }: Config): AgentBookSettings {
  return { rpcUrl: agentbook?.rpc_url, contractAddress: agentbook?.contract_address };
}

export function personVerifier(world: WorldSettings, store: Store, practice: boolean): Verifier {
  return createWorldVerifier(world, store.memory(world.id ?? "world", { practice }));
}

export function delegateVerifier(
  config: Config,
  store: Store,
  practice: boolean,
): Verifier | undefined {
  const delegates = delegatesOf(config);
  if (delegates.length === 0) return undefined;
  const book = agentBookOf(config);
  // Practice reaches no real service: there, each listed wallet is registered by its listed human.
  const pretend = async (wallet: string): Promise<bigint> =>
    BigInt(
      delegates.find((each) => each.wallet.toLowerCase() === wallet.toLowerCase())?.humanId ?? 1,
    );
  const id = practice ? `${DELEGATION}-practice` : DELEGATION;
  return createDelegationVerifier({
    id,
    memory: store.memory(id, { practice }),
    delegates,
    lookUpHuman: practice && book.rpcUrl === undefined ? pretend : agentBook(book),
  });
}

/** A real gate's pins, for a command that runs beside it. Reading them makes no ledger. */
export function pinsOf(setup: Setup): PinReader {
  return {
    async get(key) {
      if (databaseUrlOf(setup) === undefined && !existsSync(ledgerFileOf(setup))) return undefined;
      return withStore(setup, (store) => store.memory(DELEGATION, { practice: false }).get(key));
    },
  };
}
