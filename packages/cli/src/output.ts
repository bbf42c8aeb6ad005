import { once } from "node:events";
import { escapeLines, type JsonObject } from "@countersign/call";
import { clip, revealLine } from "@countersign/renderer-sdk";

const SUMMARY_LENGTH = 100;

/** JSON that is safe on a terminal: what could move the cursor or turn the text is escaped. */
export function toJson(value: unknown, indent?: number): string {
  return escapeLines(JSON.stringify(value, undefined, indent));
}

export function printJson(value: unknown): void {
  console.log(toJson(value, 2));
}

/** As `printJson`, an item at a time. A failure leaves the array open, so no reader takes it as whole. */
export async function printJsonArray(items: AsyncIterable<unknown>): Promise<void> {
  let isEmpty = true;
  for await (const item of items) {
    await write(`${isEmpty ? "[" : ","}\n  ${toJson(item, 2).replaceAll("\n", "\n  ")}`);
    isEmpty = false;
  }
  await write(isEmpty ? "[]\n" : "\n]\n");
}

export async function printJsonLines(items: AsyncIterable<unknown>): Promise<void> {
  for await (const item of items) await write(`${toJson(item)}\n`);
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Columns under headings, or `empty` where there is no row. Every cell is made safe to print. */
export function printTable(
  headings: readonly string[],
  rows: readonly (string | undefined)[][],
  empty: string,
): void {
  if (rows.length === 0) return console.log(empty);
  const cells = [headings, ...rows.map((row) => row.map((cell) => revealLine(cell ?? "-")))];
  const widths = headings.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  for (const row of cells)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    );
}

/** A call in one line, to find it by. A cut shows as an ellipsis; the card has the whole. */
export function summaryOf({ tool, args }: { tool: string; args: JsonObject }): string {
  const { command } = args;
  return clip(
    `${tool} ${typeof command === "string" ? command : JSON.stringify(args)}`,
    SUMMARY_LENGTH,
  );
}

/** In the machine's own time zone, as `2026-01-31 09:00:00`. */
export function localTime(milliseconds: number): string {
  return new Date(milliseconds).toLocaleString("sv-SE");
}
