// Where a gate keeps its key and its latest checkpoint, and how it keeps that up to date.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { KeyFile, Notary } from "@countersign/audit";
import { CountersignError, messageOf } from "@countersign/call";
import type { Log, Store } from "@countersign/gate";
import type { Setup } from "./config/load.ts";
import { pathFrom } from "./config/secrets.ts";
import { STATE_FILES } from "./state-folder.ts";

/** An event is covered by the kept checkpoint this soon after its commit. */
const CHECKPOINT_EVERY_MS = 2000;
/** A store that is gone must not hold up a stop. */
const LAST_WITNESS_MS = 500;

export function keyFileOf({ config, state }: Setup): KeyFile {
  const named = config.audit_key_file;
  return new KeyFile(named === undefined ? join(state, STATE_FILES.keys) : pathFrom(config, named));
}

/**
 * Makes the key where the state folder has none. A file that the config names is shared with other
 * gates, so a missing one is a mistake.
 * @throws {CountersignError} BAD_KEY
 */
export async function openNotary(setup: Setup, store: Store): Promise<Notary> {
  const keyFile = keyFileOf(setup);
  if (setup.config.audit_key_file === undefined) await keyFile.createIfMissing();
  return Notary.open(store.audit, keyFile, join(setup.state, STATE_FILES.checkpoint));
}

/** Runs on a standby too, whose folder may be the one that a restore is made in. Returns its stop. */
export function keepWitness(store: Store): () => Promise<void> {
  let running: Promise<void> | undefined;
  // Whoever uses a failing store says so, and the next turn tries again.
  const update = (): Promise<void> => store.updateWitness().catch(() => {});
  const timer = setInterval(() => {
    running ??= update().finally(() => (running = undefined));
  }, CHECKPOINT_EVERY_MS).unref();
  return async () => {
    clearInterval(timer);
    await Promise.race([update(), sleep(LAST_WITNESS_MS, undefined, { ref: false })]);
  };
}

/** Runs while the gate is active, away from every request. Returns the function that stops it. */
export function keepCheckpoints(notary: Notary, log: Log): () => Promise<void> {
  if (notary.isNewcomer) {
    log.warn(
      {},
      "This gate signs with a key that its ledger has not had before, so services will refuse its receipts. Restore the old key, share it by audit_key_file, or give them what `countersign audit key` prints.",
    );
  }
  let said: string | undefined;
  let running: Promise<void> | undefined;
  const keep = (): Promise<void> =>
    (running ??= notary
      .keepCheckpoint()
      .then(
        () => void (said = undefined),
        (error: unknown) => {
          const cause = messageOf(error);
          const message =
            error instanceof CountersignError && error.code === "BAD_KEY"
              ? "The gate signs no receipt and no checkpoint until its key is back."
              : "The audit log's checkpoint was not renewed.";
          if (cause !== said) log.error({ cause }, message);
          said = cause;
        },
      )
      .finally(() => (running = undefined)));
  const timer = setInterval(() => void keep(), CHECKPOINT_EVERY_MS).unref();
  void keep();
  return async () => {
    clearInterval(timer);
    await running;
    await keep();
  };
}
