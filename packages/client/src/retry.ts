import { type Ask, canonicalJson, type Pending, type Verdict } from "@countersign/call";

/** What our own hosts allow an upgrade or a failover. */
export const HOST_RETRY_SECONDS = 60;
const RETRY_EVERY_MS = 250;

export interface TryOptions {
  readonly signal?: AbortSignal | undefined;
  readonly onPending?: ((pending: Pending) => void) | undefined;
}

/**
 * Asks again where the gate went away while the call had a card. A call that never had one fails at
 * once: nobody is about to answer it, and its agent should hear that the gate is down.
 * @param body The ask as JSON, which its caller can no longer change.
 */
export async function withRetries(
  body: string,
  {
    retrySeconds = 0,
    signal,
    onPending,
  }: TryOptions & { readonly retrySeconds?: number | undefined },
  tryOnce: (body: string, options: TryOptions) => Promise<Verdict>,
): Promise<Verdict> {
  // Not `performance`, which every hook process would have to load.
  const startedAt = process.uptime();
  let retryOf: Ask["retryOf"];
  /** Why the latest card ended, until there is another. */
  let loss: Verdict | undefined;
  let giveUp: NodeJS.Timeout | undefined;
  const timeUp = new AbortController();
  const onCard = (pending: Pending): void => {
    retryOf = { id: pending.id, expiresAt: (retryOf ?? pending).expiresAt };
    loss = undefined;
    clearTimeout(giveUp);
    onPending?.(pending);
  };

  try {
    let verdict = await tryOnce(body, { signal, onPending: onCard });
    while (isGateAway(verdict) && retryOf && retrySeconds > 0) {
      if (!loss) {
        loss = verdict;
        const leftMs = Math.min(retrySeconds * 1000, retryOf.expiresAt - Date.now());
        giveUp = setTimeout(() => timeUp.abort(), Math.max(leftMs, 0));
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_EVERY_MS));
      verdict = await tryOnce(retryBody(body, retryOf, process.uptime() - startedAt), {
        signal: signal ? AbortSignal.any([signal, timeUp.signal]) : timeUp.signal,
        onPending: onCard,
      });
      if (timeUp.signal.aborted) return loss ?? verdict;
    }
    return verdict;
  } finally {
    clearTimeout(giveUp);
  }
}

export function isGateAway(verdict: Verdict): boolean {
  return !verdict.allowed && verdict.cause === "gate-away";
}

/** Its agent stops waiting no later than it would have. */
function retryBody(body: string, retryOf: Ask["retryOf"], waitedSeconds: number): string {
  const call = JSON.parse(body) as Ask;
  const park = call.park && {
    ...call.park,
    afterSeconds: Math.max(call.park.afterSeconds - waitedSeconds, 0),
  };
  return canonicalJson({ ...call, park, retryOf });
}
