// Replays files, and adds up what became of their calls.
import { clip } from "@countersign/renderer-sdk";
import {
  type Config,
  type ShapeRow,
  ShapeTally,
  type TallyRow,
} from "@countersign/server/operator";
import type { Problem } from "./lines.ts";
import { type Overrides, type Place, RecordReader } from "./records.ts";
import { Replay } from "./replay.ts";

/** Text from agents is masked, and not yet escaped. */
export interface Report {
  readonly files: number;
  readonly calls: number;
  readonly skipped: number;
  readonly denied: number;
  readonly refused: number;
  readonly delegated: number;
  readonly asked: number;
  readonly cards: { readonly withoutTrust: number; readonly withTrust: number };
  readonly cardsPer100: Report["cards"];
  /** The commonest shapes that ask. */
  readonly shapes: readonly ShapeRow[];
  /** The commonest steps that have no shape, and so get no rule. */
  readonly alwaysAsk: readonly TallyRow[];
  readonly refusals: readonly { readonly why: string; readonly calls: number }[];
  /** Calls that an earlier file has too. They are in no other count. */
  readonly repeated: number;
  readonly unreadableLines: number;
  /** The first few of them. */
  readonly problems: readonly (Place & Problem)[];
  readonly filesWithoutCalls: readonly string[];
}

export interface ReportOptions extends Overrides {
  /** How many shapes to list. */
  readonly top: number;
  readonly onCall?: (calls: number) => void;
}

const MAX_PROBLEMS = 10;
const MAX_TEXT = 160;

export async function replayFiles(
  files: readonly string[],
  config: Config,
  options: ReportOptions,
): Promise<Report> {
  using replay = new Replay(config);
  const reader = new RecordReader(options);
  const counts = { skipped: 0, denied: 0, refused: 0, delegated: 0, asked: 0 };
  const tally = new ShapeTally(options.top);
  const refusals = new Map<string, number>();
  const problems: (Place & Problem)[] = [];
  const filesWithoutCalls: string[] = [];
  let [calls, repeated, unreadableLines] = [0, 0, 0];

  for (const file of files) {
    const before = calls + repeated;
    let lastBadLine = 0;
    for await (const record of reader.read(file)) {
      const result = "problem" in record ? record : replay.take(record);
      if ("problem" in result) {
        // One line can hold several calls.
        if (record.line === lastBadLine) continue;
        lastBadLine = record.line;
        unreadableLines += 1;
        if (problems.length < MAX_PROBLEMS)
          problems.push({ file, line: record.line, problem: clip(result.problem, MAX_TEXT) });
      } else if (result.kind === "repeated") {
        repeated += 1;
      } else {
        counts[result.kind] += 1;
        calls += 1;
        options.onCall?.(calls);
        if (result.kind === "refused")
          refusals.set(result.why, (refusals.get(result.why) ?? 0) + 1);
        if (result.kind === "asked") tally.add(result);
      }
    }
    if (calls + repeated === before) filesWithoutCalls.push(file);
  }

  const withTrust = replay.trusted().reduce((cards) => cards - 1, counts.asked);
  const per100 = (cards: number): number => Math.round((1000 * cards) / (calls || 1)) / 10;
  return {
    files: files.length,
    calls,
    ...counts,
    cards: { withoutTrust: counts.asked, withTrust },
    cardsPer100: { withoutTrust: per100(counts.asked), withTrust: per100(withTrust) },
    shapes: [...tally.shapes(config)],
    alwaysAsk: tally.alwaysAsk(),
    refusals: Array.from(refusals, ([why, count]) => ({ why, calls: count })),
    repeated,
    unreadableLines,
    problems,
    filesWithoutCalls,
  };
}
