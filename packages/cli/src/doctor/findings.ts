import { styleText } from "node:util";
import { messageOf } from "@countersign/call";
import { reveal } from "@countersign/renderer-sdk";
import type { Finding } from "@countersign/world/commands";

export type { Finding };

export const ok = (name: string, detail: string): Finding => ({ name, state: "ok", detail });

export const warning = (name: string, detail: string): Finding => ({
  name,
  state: "warning",
  detail,
});

export const failed = (name: string, detail: string): Finding => ({
  name,
  state: "failed",
  detail,
});

/** A check that throws has failed, and the others still report. */
export async function runCheck(
  name: string,
  check: () => Finding[] | Promise<Finding[]>,
): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [failed(name, messageOf(error))];
  }
}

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

export function pluralize(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
