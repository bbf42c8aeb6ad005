import { type Ask, canonicalJson, digestOf, type Pending, type Verdict } from "@countersign/call";
import { faultVerdict, withdrawn } from "./ask.ts";

/** How long a verdict waits for the repeat that collects it. */
const LAPSE_MS = 120_000;

export type AskFunction = (
  call: Ask,
  options: { readonly signal: AbortSignal; readonly onPending: (pending: Pending) => void },
) => Promise<Verdict>;

/** Not a verdict yet: the call is blocked for now, and `reason` tells the agent to repeat it. */
export interface Parked {
  readonly allowed: false;
  readonly outcome: "parked";
  readonly reason: string;
}

export interface ParkingOptions {
  /** How long the agent can wait for this call. */
  readonly waitMs: number;
  /** Withdraws the ask while this call waits. Once it is parked, only `cancel` does. */
  readonly signal?: AbortSignal | undefined;
  /** Also called when a repeat joins an ask that is still pending. */
  readonly onPending?: ((pending: Pending) => void) | undefined;
}

export interface Parking {
  /** Asks, or takes over the parked ask for an identical call. It never rejects. */
  ask(call: Ask, options: ParkingOptions): Promise<Verdict | Parked>;
  /** Withdraws matching asks and drops their unspent verdicts. Call it on Stop and session end. */
  cancel(matches?: (call: Ask) => boolean): void;
}

interface Place {
  readonly key: string;
  readonly call: Ask;
  readonly withdrawal: AbortController;
  /** The one call that may collect the verdict. Absent while the ask is parked. */
  waiter?: { readonly options: ParkingOptions; readonly wake: () => void } | undefined;
  pending?: Pending;
  answer?: { readonly verdict: Verdict; readonly at: number; readonly lapse: NodeJS.Timeout };
}

/**
 * For an agent that cannot wait as long as a person may take. The ask stays open after the agent
 * is answered, and its verdict is spent on one identical repeat in the same session.
 */
export function createParking(askGate: AskFunction): Parking {
  const places = new Set<Place>();

  function open(key: string, call: Ask, digest: string): Place {
    const place: Place = { key, call, withdrawal: new AbortController() };
    const onPending = (pending: Pending): void => {
      place.pending = pending;
      place.waiter?.options.onPending?.(pending);
    };
    places.add(place);
    // Started a tick later, so that the first waiter is in place for `onPending`.
    void Promise.resolve()
      .then(() => askGate(call, { signal: place.withdrawal.signal, onPending }))
      .catch((error: unknown) => faultVerdict(error, digest))
      .then((verdict) => {
        const lapse = setTimeout(() => close(place), LAPSE_MS).unref();
        place.answer = { verdict, at: Date.now(), lapse };
        place.waiter?.wake();
      });
    return place;
  }

  function close(place: Place): void {
    places.delete(place);
    clearTimeout(place.answer?.lapse);
    if (!place.answer) place.withdrawal.abort();
    place.waiter?.wake();
  }

  function findParked(key: string): Place | undefined {
    // Timers stand still while a machine sleeps, so the clock is checked as well.
    return places
      .values()
      .filter(({ answer }) => !answer || Date.now() - answer.at < LAPSE_MS)
      .find((place) => place.key === key && !place.waiter);
  }

  async function wait(place: Place, options: ParkingOptions): Promise<void> {
    const { promise, resolve: wake } = Promise.withResolvers<void>();
    const withdraw = (): void => close(place);
    const patience = setTimeout(wake, options.waitMs);
    place.waiter = { options, wake };
    options.signal?.addEventListener("abort", withdraw);
    try {
      if (place.answer) wake();
      else if (place.pending) options.onPending?.(place.pending);
      await promise;
    } catch (error) {
      close(place);
      throw error;
    } finally {
      clearTimeout(patience);
      options.signal?.removeEventListener("abort", withdraw);
    }
  }

  return {
    async ask(original, options) {
      let digest = "";
      try {
        const call = JSON.parse(canonicalJson(original)) as Ask;
        digest = digestOf(call);
        if (options.signal?.aborted) return withdrawn(digest);
        const key = keyOf(call, digest);
        const place = findParked(key) ?? open(key, call, digest);
        await wait(place, options);
        place.waiter = undefined;
        if (!places.has(place) || options.signal?.aborted) {
          close(place);
          return withdrawn(digest);
        }
        if (!place.answer) return parked(place.pending);
        close(place);
        return place.answer.verdict;
      } catch (error) {
        return faultVerdict(error, digest);
      }
    },
    cancel(matches = () => true) {
      for (const place of places) if (matches(place.call)) close(place);
    },
  };
}

/** A repeat may come in a later run. Where no session is named, the run stands in for it. */
function keyOf({ session, run, agent, requester, practice }: Ask, digest: string): string {
  const scope = session === undefined ? { run } : { session };
  return canonicalJson({ ...scope, agent, requester, practice, digest });
}

function parked(pending: Pending | undefined): Parked {
  const approval = pending ? `approval ${pending.id}` : "approval";
  return {
    allowed: false,
    outcome: "parked",
    reason:
      `The call has not run: it is still waiting for ${approval}. Repeat the identical call, ` +
      "with the same arguments, to keep waiting. Once allowed, it runs only if repeated within two minutes.",
  };
}
