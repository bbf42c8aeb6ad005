import { styleText } from "node:util";
import { reveal } from "@countersign/renderer-sdk";
import type { Finding } from "./finding.ts";

const COLOURS = { ok: "green", warning: "yellow", failed: "red" } as const;
const MARGIN = 9;

export function isWell(findings: readonly Finding[]): boolean {
  return findings.every(({ state }) => state !== "failed");
}

export function printFindings(findings: readonly Finding[]): void {
  for (const { name, state, detail } of findings) {
    const text = reveal(`${name}: ${detail}`).replaceAll("\n", `\n${" ".repeat(MARGIN)}`);
    console.log(styleText(COLOURS[state], state.padEnd(MARGIN)) + text);
  }
}

export function tally(findings: readonly Finding[]): string {
  const count = (wanted: Finding["state"]): number =>
    findings.filter(({ state }) => state === wanted).length;
  const [failures, warnings] = [count("failed"), count("warning")];
  if (failures + warnings === 0) return "All is well.";
  return `${failures === 0 ? "Nothing failed" : counted(failures, "failure")}, ${counted(warnings, "warning")}.`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
