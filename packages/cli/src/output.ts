import type { JsonObject } from "@countersign/call";
import { clip, revealLine } from "@countersign/renderer-sdk";

const SUMMARY_LENGTH = 100;

/** JSON that is safe on a terminal: what could move the cursor or turn the text is escaped. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replaceAll(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printJson(value: unknown): void {
  console.log(toJson(value, 2));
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
