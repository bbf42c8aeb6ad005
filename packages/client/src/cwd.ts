import type { JsonObject } from "@countersign/call";

/**
 * Adds where a call runs to its arguments. A tool's own `cwd` becomes `tool_cwd` (and its
 * `tool_cwd` becomes `tool_tool_cwd`), so that neither can hide the other.
 */
export function withCwd(args: JsonObject, cwd: string): JsonObject {
  const own = Object.entries(args).map(
    ([name, value]) => [/^(?:tool_)*cwd$/.test(name) ? `tool_${name}` : name, value] as const,
  );
  return { ...Object.fromEntries(own), cwd };
}
