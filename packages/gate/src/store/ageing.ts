// How old the ledger's rows really are. Their times come from the system's clock, which can be wrong
// for a while, and what is pruned is gone for good. A gate cannot tell a clock that jumped from a
// long stop, so it counts neither until the new time has stood for some days.
import type { Due } from "./prune.ts";

const HOUR_MS = 60 * 60 * 1000;
export const DAY_MS = 24 * HOUR_MS;
/** A restart or a small correction, which is believed at once. */
const SMALL_JUMP_MS = HOUR_MS;
/** Long enough for a wrong date to outlast a weekend. */
export const DOUBT_DAYS = 3;
/** Longer than any call can wait, so no ask of that run is still on its way. */
const RUN_DAYS = 30;

/** Plain data, kept in the ledger. `seq` is always the newest entry of the history at that moment. */
export interface Ageing {
  /** The system's time at the last look. */
  readonly at: number;
  readonly seq: number;
  /** Not yet believed, oldest first. All go the same way, since opposite ones cancel. */
  readonly jumps: readonly Jump[];
  /** One a day: the entries up to `seq` were written by `at` and the rest after, whatever they say. */
  readonly marks: readonly Mark[];
  /** The entries after `seq` may be as young as `at`: a clock that was behind dated them. */
  readonly backdated: readonly Mark[];
}

interface Mark {
  readonly seq: number;
  readonly at: number;
}

interface Jump {
  readonly ms: number;
  readonly stoodMs: number;
  readonly seq: number;
}

interface Look extends Mark {
  /** How long this process has run since its last look, by a clock that nobody sets. */
  readonly ranMs: number;
  /** `history_days` */
  readonly days: number | undefined;
}

export function ageingFrom(last: Mark): Ageing {
  return { ...last, jumps: [], marks: [], backdated: [] };
}

export function age(before: Ageing, { at, seq, ranMs, days }: Look): Ageing {
  let ms = at - before.at - ranMs;
  const backdated = [...before.backdated];
  const open = [...before.jumps];
  for (let last; Math.abs(ms) > SMALL_JUMP_MS && (last = open.at(-1)) && last.ms * ms < 0;) {
    open.pop();
    if (last.ms < 0) backdated.push({ seq: last.seq, at });
    ms += last.ms;
    // A correction that went only part of the way leaves the rest in doubt.
    if (last.ms * ms > 0 && Math.abs(ms) > SMALL_JUMP_MS) {
      open.push({ ...last, ms });
      ms = 0;
    }
  }
  // A later stop counts for a day at most, so that two wrong dates do not vouch for each other.
  const stoodMs = ranMs + Math.min(Math.max(ms, 0), DAY_MS);
  const jumps = open
    .map((jump) => ({ ...jump, stoodMs: jump.stoodMs + stoodMs }))
    .filter((jump) => jump.stoodMs < DOUBT_DAYS * DAY_MS);
  if (Math.abs(ms) > SMALL_JUMP_MS) jumps.push({ ms, stoodMs: 0, seq: before.seq });

  const { earliest, latest } = timesOf({ at, jumps });
  const oldest = earliest - (days ?? Infinity) * DAY_MS;
  const marks = before.marks.filter((mark) => mark.at <= latest);
  if (latest - (marks.at(-1)?.at ?? -Infinity) >= DAY_MS) marks.push({ seq, at: latest });
  // Of those that are due, the last says all.
  const first =
    days === undefined
      ? -1
      : Math.max(
          marks.findLastIndex((mark) => mark.at < oldest),
          0,
        );
  return {
    at,
    seq,
    jumps,
    marks: marks.slice(first),
    backdated: backdated.filter((mark) => mark.at >= oldest),
  };
}

export function dueOf(ageing: Ageing, days: number | undefined): Due {
  const { earliest, latest } = timesOf(ageing);
  const runsBefore = earliest - RUN_DAYS * DAY_MS;
  const runs = {
    runsBefore: ageing.backdated.some(({ at }) => at >= runsBefore) ? undefined : runsBefore,
    latest: latest + DAY_MS,
  };
  if (days === undefined) return runs;
  const before = earliest - days * DAY_MS;
  const young = [...ageing.marks, ...ageing.backdated].filter(({ at }) => at >= before);
  const keepAfter = young.reduce((least, { seq }) => Math.min(least, seq), Infinity);
  const through = ageing.marks.findLast(({ at }) => at < before)?.seq;
  return { ...runs, history: { before, keepAfter, through } };
}

/** How far the system's clock is ahead of the time that is believed. */
export function doubtOf({ jumps }: Pick<Ageing, "jumps">): number {
  return jumps.reduce((sum, { ms }) => sum + ms, 0);
}

/** The true time is one of these two, or between them. */
function timesOf(ageing: Pick<Ageing, "at" | "jumps">): { earliest: number; latest: number } {
  const both = [ageing.at, ageing.at - doubtOf(ageing)];
  return { earliest: Math.min(...both), latest: Math.max(...both) };
}
