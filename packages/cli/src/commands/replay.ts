import { posix } from "node:path";
import { CountersignError } from "@countersign/call";
import { revealLine } from "@countersign/renderer-sdk";
import { type Config, missingProof, type TallyRow } from "@countersign/server/operator";
import { type Command, InvalidArgumentError } from "commander";
import { ownContext } from "../command-context.ts";
import { wholeNumber } from "../flags.ts";
import { pluralize } from "../pluralize.ts";
import { withProgress } from "../progress.ts";
import { findFiles, STDIN } from "../replay/lines.ts";
import { replayFiles, type Report, type ReportOptions } from "../replay/report.ts";
import { printJson, printTable } from "../stdio.ts";

type Options = ReportOptions & { readonly json?: boolean };

const MAX_NAMED_FILES = 10;

const EDIT_AND_CHECK =
  "An agent that may both edit and run checks can run anything. Skip both only in a sandbox.";

export function define(command: Command, context = ownContext(command)): void {
  const { program } = context;
  const ofHistory = `${program} history --jsonl | ${program} replay -`;
  command
    .argument(
      "<files...>",
      "JSON lines of asks, `history --jsonl`, or Claude Code's or Codex's transcripts; a folder of them; or - for stdin",
    )
    .option(
      "--host <name>",
      "the name on the token that asks (default: as recorded, or local)",
      trim,
    )
    .option("--agent <name>", "the agent that asks (default: as recorded)", trim)
    .option(
      "--home <folder>",
      "the home folder of a transcript's agent (default: the one that holds its project, or yours)",
      absolutePath,
    )
    .option("--top <number>", "how many shapes to list", wholeNumber(1, 200), 10)
    .option("--json", "print the same as data")
    .addHelpText(
      "after",
      `\nReads the config file, and asks no gate. Nothing runs. Try: ${context.host ? ofHistory : `${program} replay ~/.claude/projects ~/.codex/sessions`}`,
    )
    .action(async (given: string[], options: Options) => {
      const config = await context.config();
      if (given.includes(STDIN) && process.stdin.isTTY) {
        throw new CountersignError(
          "NO_INPUT",
          `- reads JSON lines on standard input. Try: ${ofHistory}`,
        );
      }
      const report = await withProgress(
        (calls) => `Replayed ${pluralize(calls, "call")} so far…`,
        async (onCall) => replayFiles(await findFiles(given), config, { ...options, onCall }),
      );
      printWarnings(report, config);
      if (report.calls === 0) {
        throw new CountersignError(
          "NO_INPUT",
          "There is no call to replay. Give JSON lines of asks, `history --jsonl`, or a transcript of Claude Code or Codex.",
        );
      }
      if (options.json) return printJson(report);
      printCounts(report);
      printShapes(report);
    });
}

function printWarnings(report: Report, config: Config): void {
  const { problems, unreadableLines, filesWithoutCalls: empty } = report;
  const nameOf = (file: string): string => (file === STDIN ? "Standard input" : file);
  const [moreLines, moreFiles] = [
    unreadableLines - problems.length,
    empty.length - MAX_NAMED_FILES,
  ];
  const lacksProof = report.asked > 0 && missingProof(config) !== undefined;
  const warnings = [
    ...problems.map(({ file, line, problem }) => `${nameOf(file)}, line ${line}: ${problem}`),
    moreLines > 0 && `${pluralize(moreLines, "more line")} could not be read.`,
    ...empty.slice(0, MAX_NAMED_FILES).map((file) => `${nameOf(file)} has no tool calls.`),
    moreFiles > 0 && `${pluralize(moreFiles, "more file")} had no tool calls.`,
    lacksProof &&
      "The config lacks a proof that it needs. A call that needs one is counted as a card.",
  ].filter((warning) => warning !== false);
  for (const warning of warnings) console.error(revealLine(warning));
  if (warnings.length > 0) console.error();
}

function printCounts(report: Report): void {
  const { calls, files, delegated, repeated, unreadableLines, cards, cardsPer100 } = report;
  const outcomes = (["skipped", "denied", "refused", "asked"] as const).map(
    (outcome) => `${number(report[outcome])} ${outcome}`,
  );
  if (delegated > 0) outcomes.push(`${number(delegated)} delegated`);
  console.log(
    `${pluralize(calls, "call")} in ${pluralize(files, "file")}: ${outcomes.join(", ")}.`,
  );
  if (unreadableLines > 0) console.log(`${pluralize(unreadableLines, "line")} could not be read.`);
  if (repeated > 0)
    console.log(`Left out: ${pluralize(repeated, "call")} that another file has too.`);
  for (const refusal of report.refusals)
    console.log(revealLine(`${number(refusal.calls)} refused. ${refusal.why}`));

  const figure = (key: keyof Report["cards"]): string =>
    `${cardsPer100[key].toFixed(1).padStart(5)}  (${pluralize(cards[key], "card")})`;
  console.log(`\nCards for each 100 calls
  without trust  ${figure("withoutTrust")}
  with trust     ${figure("withTrust")}, if you take the widest trust on every card`);
}

/** The shapes are printed as TOML with comments, so that any part of them can be pasted. */
function printShapes({ shapes, alwaysAsk }: Report): void {
  if (shapes.length > 0)
    console.log("\nThe commonest shapes that ask. Read a rule before you add it to your config:");
  for (const shape of shapes) {
    const comments = [
      `${pluralize(shape.calls, "call")}: ${labelOf(shape)}`,
      (shape.kind === "edit" || shape.kind === "check") && EDIT_AND_CHECK,
      shape.above !== undefined && `Put it above rule ${shape.above}, which asks about this.`,
      shape.noRule !== undefined && `No rule is suggested: ${shape.noRule}.`,
    ].filter((comment) => comment !== false);
    console.log();
    for (const comment of comments) console.log(`# ${revealLine(comment)}`);
    if (shape.rule) console.log(shape.rule);
  }
  if (alwaysAsk.length === 0) return;
  console.log("\nThe commonest steps that have no shape. No skip is suggested for them:\n");
  printTable(
    ["CALLS", "WHY", "STEP"],
    alwaysAsk.map((row) => [number(row.calls), whyOf(row), row.text]),
    "",
  );
}

function labelOf({ kind, text }: TallyRow): string {
  if (kind === "edit") return "edits in the project";
  if (kind === "check") return "the project's tests, builds and linters";
  return kind === "fetch" ? `fetch ${text}` : text;
}

function whyOf({ kind, effects }: TallyRow): string {
  if (kind === "grave") return `grave: ${effects.join(", ")}`;
  return kind === "unread" ? "unread text" : "inline code, or words that vary";
}

function number(count: number): string {
  return count.toLocaleString("en");
}

function trim(text: string): string {
  return text.trim();
}

/** It may be a folder of another machine, so it need not exist. */
function absolutePath(text: string): string {
  if (posix.isAbsolute(text.trim())) return posix.resolve(text.trim());
  throw new InvalidArgumentError("Give an absolute path, such as /home/ada.");
}
