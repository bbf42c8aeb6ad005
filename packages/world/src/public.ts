// `countersign-gate/world`: what docs/reference/library.md promises.
import type { Verifier, VerifierMemory } from "@countersign/gate/verifier";
import type { WorldSettings } from "./id/settings.ts";
import { createWorldVerifier as createWithTiming } from "./id/verifier.ts";

export type { AttemptHandle, Verifier, VerifierMemory } from "@countersign/gate/verifier";
export {
  agentBook,
  type AgentBookSettings,
  type Delegate,
  type HumanLookup,
} from "./agentkit/agentbook.ts";
export { createDelegationVerifier, type DelegationSettings } from "./agentkit/verifier.ts";
export type { WorldSettings };

/**
 * Proves a yes with World ID: the approver's own where `memory` holds their enrolment, and
 * otherwise any verified human's. IDKit and the QR encoder load with the first attempt.
 * @throws {CountersignError} UNSAFE_URL
 */
export function createWorldVerifier(settings: WorldSettings, memory: VerifierMemory): Verifier {
  return createWithTiming(settings, memory);
}
