import { CountersignError } from "@countersign/call";
import type { VerifierMemory } from "@countersign/gate/verifier";
import { enrolmentKey } from "./enrolments.ts";
import { obtainProof } from "./proof.ts";
import { matchingCode, plainName } from "./purpose.ts";
import type { WorldSettings } from "./settings.ts";
import { TIMING } from "./timing.ts";

/** A proof made at a terminal, outside any approval. */
export interface Sitting {
  readonly signal: AbortSignal;
  /** Shows the link, which is a secret, and the code that the phone will show too. */
  present(challenge: { readonly link: string; readonly code: string }): void | Promise<void>;
}

/**
 * Binds an approver to the World ID of whoever answers. An earlier enrolment holds until the new
 * proof is confirmed, so a failed replacement never opens the gate to any human.
 */
export async function enrol(
  settings: WorldSettings,
  memory: VerifierMemory,
  request: Sitting & { readonly approver: string; readonly replace: boolean },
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
      purpose: { kind: "new-session" },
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

/** Afterwards any verified human's proof counts for this approver again. */
export async function removeEnrolment(memory: VerifierMemory, approver: string): Promise<void> {
  const key = enrolmentKey(approver);
  if ((await memory.get(key)) === undefined) {
    throw new CountersignError("NOT_ENROLLED", `${approver} is not enrolled, so nothing changed.`);
  }
  await memory.change(
    key,
    undefined,
    `The World ID enrolled for ${approver} was removed`,
    approver,
  );
}
