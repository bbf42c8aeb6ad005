import { ALLOWING_OUTCOMES, BLOCKING_OUTCOMES } from "@countersign/call";
import { EFFECTS } from "@countersign/effects";
import { clip, type HistoryItem } from "@countersign/renderer-sdk";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ApproverApi } from "../approver-api.ts";
import { ownContext } from "../command-context.ts";
import { choice, wholeNumber, wordFrom } from "../flags.ts";
import { localTime, printJsonArray, printJsonLines, printTable, summaryOf } from "../stdio.ts";

const DEFAULT_LIMIT = 50;
const PAGE_SIZE = 200;
const UNIT_MS: Readonly<Record<string, number>> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };

const OUTCOMES = [...ALLOWING_OUTCOMES, ...BLOCKING_OUTCOMES, "pending"];
const WHY_COLUMNS = ["DECIDED", "REQUESTER", "AGENT'S REASON", "WHY"];
const WHY_LENGTH = 60;

/** The parameters of `GET /v1/history`. */
type Query = Readonly<Record<string, string | number | undefined>>;

interface Options {
  readonly since?: number;
  readonly until?: number;
  readonly tool?: string;
  readonly agent?: string;
  readonly host?: string;
  readonly outcome?: string;
  readonly effect?: string;
  readonly order?: string;
  readonly limit?: number;
  readonly why?: boolean;
  readonly json?: boolean;
  readonly jsonl?: boolean;
}

export function define(command: Command, context = ownContext(command)): void {
  command
    .argument("[words...]", "only entries that hold each of these, in any case")
    .option(
      "--since <time>",
      "from this time on: 2h, 7d, 2026-01-31 or 2026-01-31T09:00",
      parseTime,
    )
    .option("--until <time>", "before this time", parseTime)
    .option("--tool <name>", "only this tool")
    .option("--agent <name>", "only this agent")
    .option("--host <name>", "only this host")
    .option("--outcome <outcomes>", `only these: ${OUTCOMES.join(", ")}`, anyOf(OUTCOMES))
    .option(
      "--effect <effects>",
      `only calls with one of these: ${EFFECTS.join(", ")}`,
      anyOf(EFFECTS),
    )
    .addOption(
      choice("--order <order>", "newest by when it was asked (default) or decided", [
        "asked",
        "decided",
      ]),
    )
    .option("--why", "add the time of the decision, the requester and the reasons")
    .option(
      "--limit <number>",
      `the most entries (default: ${DEFAULT_LIMIT}, or all with --json or --jsonl)`,
      wholeNumber(1, 1e9),
    )
    .option("--json", "print a JSON array")
    .addOption(new Option("--jsonl", "export a line of JSON for each entry").conflicts("json"))
    .action(async (words: string[], options: Options) => {
      const { json, jsonl, why, limit, since, until, tool, agent, host, outcome, effect, order } =
        options;
      const q = words.length > 0 ? words.join(" ") : undefined;
      const api = await context.api();
      const newest = (count: number): AsyncIterable<HistoryItem> =>
        readHistory(api, { since, until, tool, agent, host, outcome, effect, order, q }, count);
      if (json) return printJsonArray(newest(limit ?? Infinity));
      if (jsonl) return printJsonLines(newest(limit ?? Infinity));

      const shown = limit ?? DEFAULT_LIMIT;
      const rows = await Array.fromAsync(newest(shown + 1), (entry) => [
        ...rowOf(entry),
        ...(why ? whyOf(entry) : []),
      ]);
      printTable(
        ["TIME", "ID", "OUTCOME", "BY", "HOST", "AGENT", "CALL", ...(why ? WHY_COLUMNS : [])],
        rows.slice(0, shown),
        "The history has nothing like that.",
      );
      if (rows.length > shown)
        console.error(
          `These are the newest ${shown}, and there are more. Raise --limit, or use --json.`,
        );
    });
}

/** Newest first, a page at a time. */
async function* readHistory(
  api: Pick<ApproverApi, "get">,
  filter: Query,
  limit: number,
): AsyncGenerator<HistoryItem> {
  let before: number | undefined;
  for (let left = limit; left > 0;) {
    const fields = Object.entries({ ...filter, before, limit: Math.min(left, PAGE_SIZE) });
    const query = new URLSearchParams(
      fields.flatMap(([name, value]): [string, string][] =>
        value === undefined ? [] : [[name, String(value)]],
      ),
    );
    const page = await api.get<HistoryItem[]>(`/v1/history?${query.toString()}`);
    if (page.length === 0) return;
    yield* page;
    left -= page.length;
    before = page.at(-1)?.position ?? page.at(-1)?.seq;
  }
}

function rowOf(entry: HistoryItem): (string | undefined)[] {
  const mark = entry.practice ? " (practice)" : "";
  if (entry.kind === "note")
    return [
      localTime(entry.at),
      undefined,
      `note${mark}`,
      undefined,
      undefined,
      undefined,
      entry.text,
    ];
  const yeses = entry.confirmations.map(({ approver, kind }) =>
    approver ? `${approver} (${kind})` : kind,
  );
  const fellShort = entry.outcome === "denied" || entry.outcome === "expired";
  const names = fellShort ? [...entry.decidedBy, ...yeses.map((yes) => `yes from ${yes}`)] : yeses;
  const by = (names.length > 0 ? names : entry.decidedBy).join(", ") || undefined;
  return [
    localTime(entry.at),
    entry.id,
    entry.outcome + mark,
    by,
    entry.host,
    entry.agent,
    (entry.cut ? `(cut, of ${entry.cut.bytes} bytes) ` : "") + summaryOf(entry),
  ];
}

function whyOf(entry: HistoryItem): (string | undefined)[] {
  if (entry.kind === "note") return WHY_COLUMNS.map(() => undefined);
  const { decidedAt, requester, agentReason, denyReason, explanation } = entry;
  const texts = [requester, agentReason, denyReason ?? explanation];
  return [
    decidedAt === undefined ? undefined : localTime(decidedAt),
    ...texts.map((text) => text && clip(text, WHY_LENGTH)),
  ];
}

/** Takes words with commas between them, or the flag several times. */
function anyOf(words: readonly string[]): (typed: string, earlier?: string) => string {
  return (typed, earlier) =>
    [...(earlier ? [earlier] : []), ...typed.split(",").map(wordFrom(words))].join();
}

/** A time with no zone is in the machine's own, as the table shows it. */
function parseTime(typed: string): number {
  const text = typed.trim().toUpperCase();
  const [, count, unit = ""] =
    /^(\d{1,6}) ?(S(?:EC(?:OND)?S?)?|M(?:IN(?:UTE)?S?)?|H(?:OURS?)?|D(?:AYS?)?|W(?:EEKS?)?)(?: AGO)?$/.exec(
      text,
    ) ?? [];
  const ago = Number(count) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? Number.NaN);
  const written = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.length === 10 ? `${text}T00:00` : text)
    : Number.NaN;
  const time = Number.isNaN(ago) ? written : Date.now() - ago;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("Give an age such as 2h or 7d, or a date such as 2026-01-31.");
  return Math.max(0, time);
}
