// The history, and what can be counted in it.
import { setImmediate as nextTurn } from "node:timers/promises";
import { ALLOWING_OUTCOMES, BLOCKING_OUTCOMES } from "@countersign/call";
import { oneOf, table, text, wholeNumber } from "@countersign/call/setup";
import { EFFECTS, readCallIfBrief } from "@countersign/effects";
import {
  type HistoryEntry,
  type HistoryFilter,
  searchWords,
  summarizeStored,
  withInertMasks,
} from "@countersign/gate";
import {
  type AskingShape,
  type AskingShapes,
  type DayCounts,
  explainEnding,
  explainNote,
  type HistoryItem,
  historySummary,
  type Locale,
  wording,
} from "@countersign/renderer-sdk";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { policyOf } from "../config/schema.ts";
import { ShapeTally } from "../shapes/tally.ts";
import { attemptJson } from "./approver.ts";
import { jsonList, takingTurns } from "./lists.ts";
import { authenticate, type Backend, checked, type Env } from "./request.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_SEARCH = { length: 200, words: 12 };
/** Each is judged again, and these are enough to tell which shapes are common. */
const SAMPLED_CARDS = 1000;
/** A longer call could take seconds to judge, while a Deny waits. Few are, so they hide no common shape. */
const MAX_JUDGED_LENGTH = 64 * 1024;

const name = text.refine((value) => !value.includes("\0"), "must not hold NUL");
const time = text
  .transform((value) =>
    /^\d+$/.test(value)
      ? Number(value)
      : /^\d{4}-\d\d-\d\d/.test(value)
        ? Date.parse(value)
        : undefined,
  )
  .pipe(z.int("must be milliseconds since 1970, or a time such as 2026-01-31T09:00Z"));
const search = z
  .string()
  .trim()
  .max(MAX_SEARCH.length, { error: `is over ${MAX_SEARCH.length} characters`, abort: true })
  .refine((q) => searchWords(q).length <= MAX_SEARCH.words, `has over ${MAX_SEARCH.words} words`);
const anyOf = <const Word extends string>(words: readonly Word[]): z.ZodType<Word[]> =>
  text.transform((list): unknown[] => list.split(",")).pipe(z.array(oneOf(words)));
const days = wholeNumber(1, 366).default(14);

const HistoryQuery = table({
  limit: wholeNumber(1, 1000).optional(),
  before: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional(),
  order: oneOf(["asked", "decided"]).optional(),
  q: search.optional(),
  since: time.optional(),
  until: time.optional(),
  tool: name.optional(),
  agent: name.optional(),
  host: name.optional(),
  outcome: anyOf([...ALLOWING_OUTCOMES, ...BLOCKING_OUTCOMES, "pending"]).optional(),
  effect: anyOf(EFFECTS).optional(),
});
const DaysQuery = table({
  days,
  zone: text.refine(isTimeZone, "must be a time zone, such as Europe/Paris").default("UTC"),
});
const ShapesQuery = table({ days, top: wholeNumber(1, 50).default(10) });

export function historyRoutes(backend: Backend): Hono<Env> {
  const { store, config } = backend;

  /** A practice gate shows no real call, and work ends once its reader has left. */
  async function scopeOf(c: Context<Env>): Promise<Scope> {
    await authenticate(c, backend, "approver");
    return { onlyPractice: !!backend.practice, signal: c.req.raw.signal };
  }

  return new Hono<Env>()
    .get("/v1/history", async (c) => {
      const scope = await scopeOf(c);
      const { q, effect, outcome, ...rest } = checked(c.req.query(), HistoryQuery);
      const outcomes = outcome?.length === 1 ? outcome[0] : outcome;
      const filter = { ...rest, ...scope, text: q, effects: effect, outcome: outcomes };
      return jsonList(c, store.readHistory(filter), (entry) => historyJson(entry, config().locale));
    })
    .get("/v1/stats/days", async (c) => {
      const scope = await scopeOf(c);
      return c.json(await countByDay(backend, scope, checked(c.req.query(), DaysQuery)));
    })
    .get("/v1/stats/shapes", async (c) => {
      const scope = await scopeOf(c);
      return c.json(await askingShapes(backend, scope, checked(c.req.query(), ShapesQuery)));
    })
    .get("/v1/stats/agents", async (c) => c.json(await store.agents(await scopeOf(c))));
}

type Scope = Pick<HistoryFilter, "onlyPractice" | "signal">;

function historyJson(entry: HistoryEntry, locale: Locale = "en"): HistoryItem {
  if (entry.kind === "note") return { ...entry, explanation: explainNote(entry.text, locale) };
  const summary = entry.summary ?? summarizeStored(entry);
  const cut = entry.cut && { bytes: entry.cut.bytes };
  const call = { ...entry, cut, attempts: entry.attempts.map(attemptJson) };
  return {
    ...call,
    summary: historySummary(summary, locale),
    effects: (entry.cut ?? summary).effects,
    decidedAt: entry.outcome === "pending" ? undefined : (entry.endedAt ?? entry.at),
    explanation: explainEnding(entry, locale),
  };
}

async function countByDay(
  { store }: Backend,
  scope: Scope,
  { days: count, zone }: z.infer<typeof DaysQuery>,
): Promise<DayCounts[]> {
  // Swedish dates are written as ISO 8601's are.
  const dates = new Intl.DateTimeFormat("sv-SE", { timeZone: zone });
  const today = Date.parse(dates.format(Date.now()));
  const byDate = new Map(
    Array.from({ length: count }, (_, index) => {
      const date = new Date(today - (count - 1 - index) * DAY_MS).toISOString().slice(0, 10);
      return [date, { date, cards: 0, passes: 0, blocks: 0 }];
    }),
  );
  // No zone's first day begins earlier.
  const since = today - count * DAY_MS;
  for await (const { at, cards, passes, blocks } of store.countCalls({ ...scope, since })) {
    const day = byDate.get(dates.format(at));
    if (!day) continue;
    day.cards += cards;
    day.passes += passes;
    day.blocks += blocks;
  }
  return [...byDate.values()];
}

/** Today's rules judge the cards, so a shape leaves the list once its rule is added. */
async function askingShapes(
  { store, config: current }: Backend,
  scope: Scope,
  { days: count, top }: z.infer<typeof ShapesQuery>,
): Promise<AskingShapes> {
  const config = current();
  const { locale = "en" } = config;
  const { rules } = policyOf(config);
  const tally = new ShapeTally(top);
  const since = Date.now() - count * DAY_MS;
  const newest = store.readHistory({ ...scope, since, onlyCards: true, limit: SAMPLED_CARDS });
  let cards = 0;
  for await (const entry of takingTurns(newest)) {
    if (entry.kind !== "ask") continue;
    const { host, tool, args, agent, session, requester, project, home, links } = entry;
    cards += 1;
    if (JSON.stringify([args, links]).length > MAX_JUDGED_LENGTH) continue;
    const ask = withInertMasks({ tool, args, agent, session, requester, project, home, links });
    const reading = readCallIfBrief(ask);
    const judgement = reading && rules.judge(host, ask, reading);
    if (judgement && judgement.action !== "deny") tally.add({ host, ask, judgement });
  }
  const shapes: AskingShape[] = [];
  for (const { noRule, ...shape } of tally.shapes(config, locale)) {
    const why = noRule && wording(locale).history.noRule(noRule);
    shapes.push({ ...shape, noRule: why } as AskingShape);
    await nextTurn();
  }
  return { cards, shapes };
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
