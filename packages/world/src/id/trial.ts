// Proofs that allow nothing, by which `doctor` checks a setup.
import { CountersignError } from "@countersign/call";
import type { TrialResult, TrialTerminal } from "@countersign/gate/definition";
import { obtainProof, type Step, STEPS } from "./proof.ts";
import { anyHuman, matchingCode } from "./prover.ts";
import { TIMING, type WorldSettings } from "./settings.ts";
import { type ChallengePresenter, terminalPresenter } from "./terminal.ts";

const TITLES: Readonly<Record<Step, string>> = {
  signature: "Signature",
  bridge: "Bridge",
  phone: "Phone",
  checks: "Local checks",
  portal: "Portal",
};

type StepReport = { readonly step: Step } & (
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
  presenter: ChallengePresenter & { report?(report: StepReport): void },
): Promise<StepReport[]> {
  const reports: StepReport[] = [];
  const report = (next: StepReport): void => {
    reports.push(next);
    presenter.report?.(next);
  };
  const code = matchingCode();
  try {
    await obtainProof(
      settings,
      {
        prover: anyHuman(),
        description: `Code ${code}: a check of Countersign that allows nothing`,
        present: (link) => presenter.present({ link, code }),
        passed: (step, detail) => report({ step, state: "passed", detail }),
      },
      { ...TIMING, signal: presenter.signal },
    );
  } catch (error) {
    const [step, ...rest] = STEPS.slice(reports.length);
    if (!step || !(error instanceof CountersignError)) throw error;
    report({ step, state: "failed", code: error.code, detail: error.message });
    for (const later of rest) report({ step: later, state: "not-reached" });
  }
  return reports;
}

/** Takes a proof as far as it goes without a person. */
export async function problemBeforePhone(settings: WorldSettings): Promise<string | undefined> {
  const controller = new AbortController();
  const steps = await checkWorld(settings, {
    signal: controller.signal,
    present: () => controller.abort(),
  });
  const failure = steps.find((step) => step.state === "failed");
  return controller.signal.aborted ? undefined : failure?.detail;
}

/** Walks the operator through a whole proof, and prints each step as it ends. */
export async function runTrial(
  settings: WorldSettings,
  isPractice: boolean,
  { show, print }: TrialTerminal,
): Promise<TrialResult> {
  print("");
  const steps = await checkWorld(settings, {
    ...terminalPresenter(isPractice, show),
    report: (step) => print(formatStep(step)),
  });
  const failure = steps.find((step) => step.state === "failed");
  if (failure) return { finding: { state: "failed", detail: failure.detail }, steps };
  print(
    isPractice
      ? "That was practice, and shows nothing about World."
      : "World ID works. Next, bind each approver to their own: countersign enroll NAME",
  );
  return { finding: { state: "ok", detail: "The portal confirmed it." }, steps };
}

function formatStep(report: StepReport): string {
  const title = TITLES[report.step];
  switch (report.state) {
    case "passed":
      return `ok       ${title}: ${report.detail}`;
    case "failed":
      return `failed   ${title}: ${report.detail} (${report.code})`;
    case "not-reached":
      return `skipped  ${title}`;
  }
}
