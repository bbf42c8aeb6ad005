import type { Notary } from "@countersign/audit";
import {
  Gate,
  type Ledger,
  type Log,
  type RuleFunction,
  startUpkeep,
  type Store,
} from "@countersign/gate";
import type { OpenedVerifier } from "@countersign/gate/definition";
import type { Practice } from "@countersign/practice";
import { type Approvers, Relay } from "@countersign/relay";
import type { Adapter } from "@countersign/renderer-sdk";
import { createGateWebchat, type GateWebchat } from "@countersign/webchat";
import type { Access } from "./access.ts";
import { keepCheckpoints } from "./audit.ts";
import { Channels } from "./channels.ts";
import { type Config, policyOf } from "./config/schema.ts";
import { logEvent } from "./log.ts";
import type { Metrics } from "./metrics.ts";
import { webchatAccess } from "./webchat-access.ts";

/** What lasts as long as the process, whether it is the active gate or stands by. */
export interface GateDependencies {
  readonly config: () => Config;
  readonly store: Store;
  readonly access: Access;
  readonly notary: Notary;
  /** Present exactly in practice mode. */
  readonly practice: Practice | undefined;
  /** By the names that `proof` uses. */
  readonly verifiers: Readonly<Record<string, OpenedVerifier>>;
  readonly rules: RuleFunction | undefined;
  readonly adapters: readonly Adapter[];
  /** Each approver's ids on the channels in `adapters`. */
  readonly identities: (() => Approvers) | undefined;
  readonly log: Log;
  readonly metrics: Metrics;
}

/** Everything that runs while this gate holds the lock. */
export interface ActiveGate {
  readonly gate: Gate;
  readonly relay: Relay;
  readonly channels: Channels;
  readonly webchat: GateWebchat;
  /** Cancels what is pending, and closes its cards. */
  close(): Promise<void>;
}

export async function openActiveGate(ledger: Ledger, deps: GateDependencies): Promise<ActiveGate> {
  const { config, store, verifiers, log } = deps;
  const practice = deps.practice !== undefined;
  const openedWith = config();
  const channels = await Channels.open(config, log);
  const webchat = createGateWebchat({
    approvers: () => Object.keys(config().approvers),
    ...webchatAccess(deps),
    practice,
    locale: config().locale,
  });

  await deps.access.endTokensOfRemoved(openedWith);
  await deps.notary.recordKey();
  const historyDays = (): number | undefined => config().history_days;
  const stopUpkeep = await startUpkeep({ store, ledger, historyDays, log });
  const gate = await Gate.open({
    ledger,
    policy: policyOf(openedWith, deps.rules),
    verifiers,
    practice,
    issueReceipt: (release) => deps.notary.receipt(release),
    onDecided: (decided) => deps.metrics.count(decided),
    log,
  });
  gate.subscribe((event) => logEvent(log, event));

  const relay = await Relay.start({
    gate,
    adapters: [webchat, ...channels.adapters, ...deps.adapters],
    approvers: () => approversOf(deps),
    keyValueStore: (name) => ledger.keyValueStore(name),
    locale: config().locale,
    remind: config().remind,
    history: (limit) => store.history({ limit, onlyPractice: practice }),
    simulateScan: deps.practice && (async (link, person) => deps.practice?.scan({ link, person })),
    log,
  }).catch(async (error: unknown) => {
    await gate.close();
    throw error;
  });

  // A reload during this start had no active gate to reconfigure, so apply it now.
  for (let applied = openedWith; applied !== config(); relay.refresh()) {
    applied = config();
    // If this fails, the next reload tries it again first.
    await deps.access.endTokensOfRemoved(applied).catch(() => {});
    await gate.reconfigure(policyOf(applied, deps.rules));
    await channels.renew(relay);
  }

  const stopCheckpoints = keepCheckpoints(deps.notary, log);
  return {
    gate,
    relay,
    webchat,
    channels,
    async close() {
      stopUpkeep();
      await gate.close();
      await Promise.all([relay.stop(), stopCheckpoints()]);
    },
  };
}

function approversOf({ config, identities }: GateDependencies): Approvers {
  const more = identities?.();
  return Object.fromEntries(
    Object.entries(config().approvers).map(([name, configured]) => {
      const ids: Record<string, readonly string[]> = { ...configured };
      for (const [channel, added] of Object.entries(more?.[name] ?? {})) {
        ids[channel] = [...(ids[channel] ?? []), ...(added ?? [])];
      }
      return [name, { ...ids, webchat: [name] }];
    }),
  );
}
