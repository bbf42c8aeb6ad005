import { CountersignError, isJsonObject, tryParseJson } from "@countersign/call";
import type { VerifierMemory } from "@countersign/gate/verifier";
import type { SessionId } from "./purpose.ts";

/** A World ID session names one person to one relying party, and to nobody else. */
export interface Enrolment {
  readonly sessionId: SessionId;
  readonly rpId: string;
}

const PREFIX = "enrolment:";

export function enrolmentKey(approver: string): string {
  return PREFIX + approver;
}

export async function enrolledApprovers(memory: VerifierMemory): Promise<string[]> {
  const keys = await memory.keys();
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

/** A damaged record is an error: reading it as "not enrolled" would let any human approve. */
export function parseEnrolment(stored: string): Enrolment {
  const record = tryParseJson(stored);
  if (isJsonObject(record)) {
    const { sessionId, rpId } = record;
    if (typeof rpId === "string" && isSessionId(sessionId)) return { sessionId, rpId };
  }
  throw new CountersignError(
    "ENROLMENT_DAMAGED",
    "The approver's enrolment cannot be read. On the gate's machine, run `countersign enroll NAME --replace`.",
  );
}

function isSessionId(value: unknown): value is SessionId {
  return typeof value === "string" && /^session_[0-9a-f]{128}$/.test(value);
}
