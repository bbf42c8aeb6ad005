import type { Command } from "commander";
import type { Report } from "./host.ts";

export function print(report: Report, command: Command): void {
  const asJson = command.optsWithGlobals().json === true;
  printLines(asJson ? [JSON.stringify(report.json)] : report.lines);
  if (!report.ok) process.exitCode = 1;
}

/** Lines quote agents and other servers, so anything that could steer a terminal is spelt out. */
export function printLines(lines: readonly string[]): void {
  for (const line of lines) console.log(line.replaceAll(/[\p{Cc}\p{Bidi_Control}]/gu, escape));
}

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
