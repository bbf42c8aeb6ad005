export type { WorldSettings } from "./id/settings.ts";
export { createWorldVerifier } from "./id/verifier.ts";
