// What the active gate does for its ledger in the background.
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@countersign/call";
import type { Log } from "../api.ts";
import { age, type Ageing, ageingFrom, DAY_MS, DOUBT_DAYS, doubtOf, dueOf } from "./ageing.ts";
import type { Ledger } from "./ledger.ts";
import type { Store } from "./store.ts";

const EVERY_MS = 60 * 60 * 1000;

interface UpkeepOptions {
  readonly store: Store;
  readonly ledger: Ledger;
  readonly historyDays: () => number | undefined;
  readonly log: Log;
}

/**
 * Indexes old history, and prunes now and each hour. Resolves once the clock has been looked at,
 * which must be before the gate adds an entry by it, with the function that stops the rest.
 */
export async function startUpkeep(options: UpkeepOptions): Promise<() => void> {
  const { store, ledger, historyDays, log } = options;
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ledger.lost]);
  const warn = (message: string) => (error: unknown) => {
    if (!signal.aborted) log.warn({ cause: messageOf(error) }, message);
  };
  const notPruned = warn("Old history could not be removed.");
  const shelf = ledger.keyValueStore("ledger");
  let lookedAt: number | undefined;

  async function look(): Promise<Ageing> {
    const [kept, newest] = [await shelf.get("ageing"), await store.newest()];
    const [at, elapsed] = [Date.now(), performance.now()];
    const before = kept ? (JSON.parse(kept) as Ageing) : ageingFrom(newest ?? { at, seq: 0 });
    const ranMs = Math.round(elapsed - (lookedAt ?? elapsed));
    const ageing = age(before, { at, seq: newest?.seq ?? before.seq, ranMs, days: historyDays() });
    await shelf.set("ageing", JSON.stringify(ageing));
    lookedAt = elapsed;
    const days = Math.round((doubtOf(ageing) - doubtOf(before)) / DAY_MS);
    if (days > DOUBT_DAYS && doubtOf(ageing) > 0 && historyDays() !== undefined) {
      log.info(
        { days },
        `The date is much later than this ledger last saw. In case the clock is wrong, history_days counts that time only after ${DOUBT_DAYS} more days.`,
      );
    }
    return ageing;
  }

  async function keepPruning(first: Ageing | void): Promise<void> {
    for (let ageing = first; ; ageing = await look().catch(notPruned)) {
      if (ageing) await store.prune(dueOf(ageing, historyDays()), signal).catch(notPruned);
      if (!(await sleep(EVERY_MS, true, { signal, ref: false }).catch(() => false))) return;
    }
  }

  void keepPruning(await look().catch(notPruned));
  store
    .indexOldHistory(signal)
    .catch(warn("Old history could not be indexed. A search will try again."));
  return () => stopping.abort();
}
