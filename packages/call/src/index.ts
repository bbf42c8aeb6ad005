export * from "./ask.ts";
export { digestOf } from "./digest.ts";
export { CountersignError, messageOf } from "./errors.ts";
export { canonicalJson, isJsonObject, type Json, type JsonObject } from "./json.ts";
export { isLoopback } from "./loopback.ts";
export { maskArgs, maskForRecord, maskProse, maskText } from "./mask.ts";
export { parseExactJson } from "./parse.ts";
export { patchInside } from "./patch.ts";
