export { MASK } from "./masking/candidate.ts";
export type { Spelling } from "./masking/copies.ts";
export {
  fragmentMasker,
  type Mask,
  maskArgs,
  maskForRecord,
  maskText,
  recordedSecrets,
  recordMasker,
  secretsMasker,
} from "./masking/mask.ts";
export { compilePathPattern, type PathPattern, problemWithGlob } from "./paths/path-pattern.ts";
export { readCall, readCallIfBrief, type Reading } from "./read-call.ts";
export { LIMITS } from "./shell/script.ts";
export * from "./step.ts";
export { type Action, summarize, type Summary, type Verb } from "./summary/summary.ts";
