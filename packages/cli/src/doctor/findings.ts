import { styleText } from "node:util";
import type { Finding } from "@countersign/call/setup";
import { reveal } from "@countersign/renderer-sdk";
import { pluralize } from "../pluralize.ts";

export { failed, type Finding, ok, runCheck, warning } from "@countersign/call/setup";

const COLOURS = { ok: "green", warning: "yellow", failed: "red" } as const;
const MARGIN = 9;

export function nothingFailed(findings: readonly Finding[]): boolean {
  return findings.every(({ state }) => state !== "failed");
}

export function printFindings(findings: readonly Finding[]): void {
  for (const { name, state, detail } of findings) {
    const text = reveal(`${name}: ${detail}`).replaceAll("\n", `\n${" ".repeat(MARGIN)}`);
    console.log(styleText(COLOURS[state], state.padEnd(MARGIN)) + text);
  }
}

export function summarize(findings: readonly Finding[]): string {
  const count = (wanted: Finding["state"]): number =>
    findings.filter(({ state }) => state === wanted).length;
  const [failures, warnings] = [count("failed"), count("warning")];
  if (failures + warnings === 0) return "All is well.";
  return `${failures === 0 ? "Nothing failed" : pluralize(failures, "failure")}, ${pluralize(warnings, "warning")}.`;
}
