import { CountersignError } from "@countersign/call";
import type { Sitting } from "./enrol.ts";
import { obtainProof, STEPS, type Step } from "./proof.ts";
import { anyHuman, matchingCode } from "./purpose.ts";
import type { WorldSettings } from "./settings.ts";
import { TIMING } from "./timing.ts";

export type StepReport = { readonly step: Step } & (
  | { readonly state: "passed"; readonly detail: string }
  /** `detail` names the cause and the fix. */
  | { readonly state: "failed"; readonly detail: string; readonly code: string }
  | { readonly state: "not-reached" }
);

/**
 * Makes one proof by the same code as an approval, and reports each step as it ends. It allows
 * nothing and stores nothing.
 */
export async function checkWorld(
  settings: WorldSettings,
  sitting: Sitting & { report?(report: StepReport): void },
): Promise<StepReport[]> {
  const reports: StepReport[] = [];
  const report = (next: StepReport): void => {
    reports.push(next);
    sitting.report?.(next);
  };
  const code = matchingCode();
  try {
    await obtainProof(
      settings,
      {
        purpose: anyHuman(),
        description: `Code ${code}: a check of Countersign that allows nothing`,
        present: (link) => sitting.present({ link, code }),
        passed: (step, detail) => report({ step, state: "passed", detail }),
      },
      { ...TIMING, signal: sitting.signal },
    );
  } catch (error) {
    const [step, ...rest] = STEPS.slice(reports.length);
    if (!step || !(error instanceof CountersignError)) throw error;
    report({ step, state: "failed", code: error.code, detail: error.message });
    for (const later of rest) report({ step: later, state: "not-reached" });
  }
  return reports;
}
