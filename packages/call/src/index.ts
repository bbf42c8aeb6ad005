export * from "./ask.ts";
export { asPasted, type GateSecret, withoutSecrets } from "./environment.ts";
export { CountersignError, type ErrorCode, messageOf } from "./errors.ts";
export { escapeLine, escapeLines } from "./escape.ts";
export {
  errorIn,
  exponentialBackoffMs,
  isLoopback,
  readAtMost,
  readRequest,
  within,
} from "./io.ts";
export {
  canonicalJson,
  isJsonObject,
  type Json,
  type JsonObject,
  parseExactJson,
  tryParseJson,
  leavesOf,
} from "./json.ts";
export { patchInside } from "./patch.ts";
