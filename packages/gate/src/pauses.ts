import type { CallRecord } from "./approval.ts";

/** Whose calls a pause is for. With no `host` it is every agent's, and with no `session` that host's. */
export interface PauseScope {
  readonly host?: string | undefined;
  readonly session?: string | undefined;
}

export interface Pause extends PauseScope {
  readonly by: string;
  readonly at: number;
  readonly practice: boolean;
  /** The approval that named the session, and its agent. */
  readonly id?: string | undefined;
  readonly agent?: string | undefined;
  /** Set by `pause_after_denials`. Such a pause ends by itself, and refuses only what needs a card. */
  readonly afterDenials?: { readonly count: number; readonly until: number } | undefined;
}

export type PauseEvent =
  | { readonly type: "paused"; readonly pause: Pause }
  | { readonly type: "resumed"; readonly pause: Pause; readonly by: string };

export function pauseKey({
  host,
  session,
  practice,
  afterDenials,
}: Omit<Pause, "by" | "at">): string {
  return JSON.stringify([host, session, practice, afterDenials !== undefined]);
}

export function isWithin(call: PauseScope, { host, session }: PauseScope): boolean {
  return (host ?? call.host) === call.host && (session ?? call.session) === call.session;
}

/** The pauses in force. */
export class Pauses {
  readonly #byKey = new Map<string, Pause>();

  /** It takes the place of one for the same calls. Those that had ended by then are forgotten. */
  add(pause: Pause): void {
    for (const [key, other] of this.#byKey) {
      if (!isInForce(other, pause.at)) this.#byKey.delete(key);
    }
    this.#byKey.set(pauseKey(pause), pause);
  }

  /** Spares a later pause that has taken this one's place. */
  remove(pause: Pause): void {
    if (this.#byKey.get(pauseKey(pause)) === pause) this.#byKey.delete(pauseKey(pause));
  }

  list(now: number): Pause[] {
    return [...this.#byKey.values()].filter((pause) => isInForce(pause, now));
  }

  /** Of several, one that an approver asked for, since it blocks more. */
  over(call: CallRecord, now: number): Pause | undefined {
    const found = this.list(now).filter((pause) => isWithin(call, pause));
    return found.find(({ afterDenials }) => !afterDenials) ?? found[0];
  }
}

export function isInForce({ afterDenials }: Pause, now: number): boolean {
  return now < (afterDenials?.until ?? Infinity);
}

export function setBack(pause: Pause, byMs: number): Pause {
  const { at, afterDenials } = pause;
  const moved = afterDenials && { ...afterDenials, until: afterDenials.until - byMs };
  return { ...pause, at: at - byMs, afterDenials: moved };
}
