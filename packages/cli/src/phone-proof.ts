import type { WorldSettings } from "@countersign/world";
import { checkWorld, type ChallengePresenter, type StepReport } from "@countersign/world/operator";
import { qrForTerminal } from "@countersign/world/qr";

/** Shows a World ID challenge on stderr, which keeps its link out of any saved report. */
export function terminalPresenter(practice: boolean): ChallengePresenter {
  return {
    // Ctrl-C ends the process, and nothing is stored before the proof is confirmed.
    signal: new AbortController().signal,
    present({ link, code }) {
      const how = practice
        ? "Practice: open this link on this machine, where a page stands in for World App."
        : "Scan this with World App, or open the link on the phone. Do not share either.";
      const wait = `The phone should show the code ${code}. Waiting for five minutes…`;
      // The QR code comes last, so that in a short window the words scroll away and it stays whole.
      console.error([how, link, wait, ...qrForTerminal(link)].join("\n"));
    },
  };
}

const TITLES: Record<StepReport["step"], string> = {
  signature: "Signature",
  bridge: "Bridge",
  phone: "Phone",
  checks: "Local checks",
  portal: "Portal",
};

/**
 * Walks the operator through one proof that allows nothing. Prints each step as it ends, unless
 * `json` says that the caller will print the result.
 */
export async function checkWorldWithPhone(
  settings: WorldSettings,
  { practice, json }: { practice: boolean; json: boolean },
): Promise<StepReport[]> {
  const steps = await checkWorld(settings, {
    ...terminalPresenter(practice),
    report(step) {
      if (!json) console.log(formatStep(step));
    },
  });
  const ok = steps.every(({ state }) => state === "passed");
  if (ok && !json) {
    console.log(
      practice
        ? "That was practice, and shows nothing about World."
        : "World ID works. Next, bind each approver to their own: countersign enroll NAME",
    );
  }
  return steps;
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
