export { agentBook } from "./agentkit/agentbook.ts";
export type { PinReader } from "./agentkit/pins.ts";
export type { AgentBookSettings, Delegate, HumanLookup } from "./agentkit/settings.ts";
export { createDelegationVerifier, type DelegationSettings } from "./agentkit/verifier.ts";
export type { WorldSettings } from "./id/settings.ts";
export { createWorldVerifier } from "./id/verifier.ts";
export { enrolledApprovers } from "./id/enrolments.ts";
