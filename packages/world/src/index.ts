export { agentBook, type AgentBookSettings, type Delegate } from "./agentkit/agentbook.ts";
export type { PinReader } from "./agentkit/pins.ts";
export { createDelegationVerifier } from "./agentkit/verifier.ts";
export { enrolledApprovers } from "./id/prover.ts";
export type { WorldSettings } from "./id/settings.ts";
export { createWorldVerifier } from "./id/verifier.ts";
