// The library publishes public.ts, whose `createWorldVerifier` takes no timing.
export { agentBook } from "./agentkit/agentbook.ts";
export { createDelegationVerifier } from "./agentkit/verifier.ts";
export { createWorldVerifier } from "./id/verifier.ts";
