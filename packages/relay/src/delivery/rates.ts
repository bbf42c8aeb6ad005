import type { Capabilities, Rate } from "@countersign/renderer-sdk";
import { isDispensable, type Lane } from "./queue.ts";

/** Without it, a burst of cards could spend a minute's rate and keep a QR code waiting. */
const KEPT_FROM_CARDS = 1 / 4;
/** Without it, a burst of answers or of closing edits could do the same to the next card. */
const KEPT_FOR_CARDS = 1 / 6;
const STRANGERS_SHARE = 1 / 4;

/** Times are those of `performance.now()`. This one has always passed. */
export const AT_ONCE = -Infinity;

/** Holds calls to a declared rate, and keeps any one kind of message from using all of it. */
export class RateWindow {
  readonly #rate: Rate | undefined;
  /** The calls within one window, oldest first. */
  #calls: { readonly at: number; readonly lane: Lane }[] = [];

  constructor(rate: Rate | undefined) {
    this.#rate = rate;
  }

  /**
   * The earliest time for a call in this lane.
   * @param leavesOne It is one of a host's many cards, and leaves a call for another host's.
   */
  opensAt(lane: Lane, leavesOne: boolean): number {
    if (!this.#rate) return AT_ONCE;
    const { count, perMs } = this.#rate;
    const allBut = (share: number): number => count - Math.floor(count * share);
    const fewerThan = (most: number, counts: (of: Lane) => boolean = () => true): number => {
      const allowed = leavesOne ? Math.max(most - 1, 1) : most;
      const last = this.#calls.filter((call) => counts(call.lane)).at(-allowed);
      return last ? last.at + perMs : AT_ONCE;
    };

    const limits = [fewerThan(count)];
    if (lane === "card" || lane === "stranger") {
      limits.push(fewerThan(allBut(KEPT_FROM_CARDS), (of) => of === "card" || of === "stranger"));
    }
    if (lane === "stranger") {
      limits.push(fewerThan(Math.ceil(count * STRANGERS_SHARE), (of) => of === "stranger"));
    }
    if (lane !== "card" && lane !== "answer") {
      // Where cards fill the window themselves, the rest still get what is kept from cards.
      const ownShare = fewerThan(Math.ceil(count * KEPT_FROM_CARDS), (of) => of !== "card");
      limits.push(Math.min(fewerThan(allBut(KEPT_FOR_CARDS)), ownShare));
    }
    return Math.max(...limits);
  }

  record(lane: Lane, now: number): void {
    if (!this.#rate) return;
    const since = now - this.#rate.perMs;
    this.#calls = [...this.#calls.filter(({ at }) => at > since), { at: now, lane }];
  }
}

/** How a call ended. `none`: it failed in some other way, or the step made no call. */
export type Outcome =
  | { readonly kind: "accepted" | "none" }
  | { readonly kind: "rate-limited"; readonly until: number };

type Allowance = Capabilities["allowance"];

/** The share of the burst that dispensable messages leave alone: more than one approval needs. */
const RESERVE = 1 / 2;

/**
 * Estimates what is left of a platform's allowance, which all of the bot's chats share. A server
 * may enforce another or none, so the estimate starts with its first refusal, and ends when it takes
 * a call that the estimate ruled out. Only dispensable messages wait for the estimate alone.
 */
export class AllowanceMeter {
  readonly #allowance: Allowance;
  /** When the whole burst is back. Undefined while no limit has shown itself. */
  #fullAt: number | undefined;
  #closedUntil = AT_ONCE;
  #inFlight = 0;
  #refusals = 0;

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
  }

  isShort(now: number): boolean {
    return this.opensAt("extra") > now;
  }

  /** The earliest time for a call in this lane. */
  opensAt(lane: Lane): number {
    const reserve = (this.#allowance?.burst ?? 0) * RESERVE;
    // Calls that overlap would race for the last slot, and the less urgent one might win.
    if (!isDispensable(lane) && this.#inFlight === 0) return this.#closedUntil;
    const needed = 1 + this.#inFlight + (isDispensable(lane) ? reserve : 0);
    return Math.max(this.#closedUntil, this.#refilledTo(needed));
  }

  /** Notes that a call has begun. Call the result when it has ended. */
  begin(): (outcome: Outcome, now: number) => void {
    const refusalsBefore = this.#refusals;
    this.#inFlight += 1;
    return (outcome, now) => {
      this.#inFlight -= 1;
      if (!this.#allowance) return;
      const { burst, everyMs } = this.#allowance;
      if (outcome.kind === "rate-limited") {
        this.#refusals += 1;
        this.#closedUntil = outcome.until;
        this.#fullAt = outcome.until + (burst - 1) * everyMs;
      }
      // A refusal that came meanwhile has counted this call already.
      if (outcome.kind !== "accepted" || this.#refusals !== refusalsBefore) return;
      // Half a slot is left for error, as a server may round its waits up.
      const isEnforced = this.#fullAt !== undefined && this.#refilledTo(0.5) <= now;
      this.#fullAt = isEnforced ? Math.max(this.#fullAt ?? now, now) + everyMs : undefined;
    };
  }

  /** When this many calls are left. */
  #refilledTo(calls: number): number {
    if (!this.#allowance || this.#fullAt === undefined) return AT_ONCE;
    const { burst, everyMs } = this.#allowance;
    return this.#fullAt - (burst - calls) * everyMs;
  }
}
