// Enrolment at a terminal, and how a challenge is shown there.
import { CountersignError } from "@countersign/call";
import { qrForTerminal } from "@countersign/call/qr";
import { enrolmentKey, type VerifierMemory } from "@countersign/gate/verifier";
import { obtainProof } from "./proof.ts";
import { matchingCode, plainName } from "./prover.ts";
import { TIMING, type WorldSettings } from "./settings.ts";

/** Shows a challenge at a terminal, and can stop the wait for its answer. */
export interface ChallengePresenter {
  readonly signal: AbortSignal;
  /** Shows the link, which is a secret, and the code that the phone will show too. */
  present(challenge: { readonly link: string; readonly code: string }): void | Promise<void>;
}

export function terminalPresenter(
  practice: boolean,
  show: (lines: readonly string[]) => void,
): ChallengePresenter {
  return {
    // Ctrl-C ends the process, and nothing is stored before the proof is confirmed.
    signal: new AbortController().signal,
    present({ link, code }) {
      const how = practice
        ? "Practice: open this link on this machine, where a page stands in for World App."
        : "Scan this with World App, or open the link on the phone. Do not share either.";
      const wait = `The phone should show the code ${code}. Waiting for five minutes…`;
      // The QR code comes last, so that in a short window the words scroll away and it stays whole.
      show([how, link, wait, ...qrForTerminal(link)]);
    },
  };
}

/**
 * Binds an approver to the World ID of whoever answers. An earlier enrolment holds until the new
 * proof is confirmed, so a failed replacement never opens the gate to any human.
 */
export async function enrol(
  settings: WorldSettings,
  memory: VerifierMemory,
  request: ChallengePresenter & { readonly approver: string; readonly replace: boolean },
): Promise<"enrolled" | "replaced"> {
  const { approver } = request;
  const key = enrolmentKey(approver);
  const before = await memory.get(key);
  if (before !== undefined && !request.replace) {
    throw new CountersignError(
      "ALREADY_ENROLLED",
      `${approver} is already enrolled. To bind another World ID, add --replace.`,
    );
  }

  const code = matchingCode();
  const { sessionId, rpId } = await obtainProof(
    settings,
    {
      prover: { kind: "enrolling" },
      description: `Code ${code}: enrol as the approver ${plainName(approver)}`,
      present: (link) => request.present({ link, code }),
    },
    { ...TIMING, signal: request.signal },
  );

  if ((await memory.get(key)) !== before) {
    throw new CountersignError(
      "ENROLMENT_CHANGED",
      `The enrolment of ${approver} was changed meanwhile, so this one was not stored. Check the history, then try again.`,
    );
  }
  const note =
    before === undefined
      ? `${approver} enrolled a World ID`
      : `The World ID enrolled for ${approver} was replaced`;
  await memory.change(key, JSON.stringify({ sessionId, rpId }), note, approver);
  return before === undefined ? "enrolled" : "replaced";
}
