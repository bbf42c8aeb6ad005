import type { ToolCall } from "./ask.ts";
import { canonicalJson } from "./json.ts";

// An `import` of a built-in runs all of its lazy getters, which every hook process would pay for.
const { hash } = process.getBuiltinModule("node:crypto");

/**
 * What a yes is for: SHA-256, in hex, of `{tool, args}` as RFC 8785 JSON.
 * @throws {CountersignError} NOT_EXACT_JSON
 */
export function digestOf({ tool, args }: ToolCall): string {
  return hash("sha256", canonicalJson({ tool, args }));
}
