// What a channel's or a verifier's definition is made of. It loads zod, so the hook never imports it.
export { askSecret, checkAnswer } from "./answers.ts";
export { type Finding, failed, ok, runCheck, warning } from "./findings.ts";
export type * from "./types.ts";
export * from "./values.ts";
