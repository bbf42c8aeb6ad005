import type { ChallengePresenter } from "@countersign/world/operator";
import { qrForTerminal } from "@countersign/world/qr";

/** Shows a World ID challenge on stderr, which keeps its link out of any saved report. */
export function atTerminal(practice: boolean): ChallengePresenter {
  return {
    // Ctrl-C ends the process, and nothing is stored before the proof is confirmed.
    signal: new AbortController().signal,
    present({ link, code }) {
      const how = practice
        ? "Practice: open this link on this machine, where a page stands in for World App."
        : "Scan this with World App, or open the link on the phone. Do not share either.";
      const wait = `The phone should show the code ${code}. Waiting for five minutes…`;
      // The code comes last, so that a short window scrolls the words away and not its corners.
      console.error([how, link, wait, ...qrForTerminal(link)].join("\n"));
    },
  };
}
