import { CountersignError, isJsonObject, type JsonObject, parseExactJson } from "@countersign/call";

export interface ToolEvent {
  readonly kind: "tool";
  readonly tool: string;
  readonly input: JsonObject;
  readonly cwd: string;
  readonly session: string;
  readonly run: string | undefined;
  readonly subAgent: string | undefined;
  readonly callId: string | undefined;
  /** Codex: the shell call that this patch came out of. */
  readonly parentCallId: string | undefined;
  /** Codex: a recorded review, in which nothing executes. */
  readonly reviewOnly: boolean;
}

export type HookEvent =
  | ToolEvent
  | { readonly kind: "run-end" | "session-end"; readonly id: string }
  | { readonly kind: "nothing" };

/** Above any `limits.ask_depth`: the gate applies that limit, and names it. */
const MAX_DEPTH = 900;

/**
 * Reads what Codex or Claude Code writes to a hook. The two share this shape.
 * @throws {CountersignError} INVALID_HOOK_INPUT, INVALID_JSON, NOT_EXACT_JSON, TOO_DEEP
 */
export function parseEvent(stdin: Uint8Array): HookEvent {
  const fields = parseExactJson(stdin, MAX_DEPTH);
  if (!isJsonObject(fields)) throw invalid("must be one JSON object");

  const optional = (name: string): string | undefined => {
    const value = fields[name] ?? "";
    if (typeof value !== "string") throw invalid(`needs text in ${name}`);
    return value || undefined;
  };
  const required = (name: string): string => {
    const value = optional(name);
    if (value === undefined) throw invalid(`has no ${name}`);
    return value;
  };
  const run = optional("turn_id") ?? optional("prompt_id");

  switch (required("hook_event_name")) {
    case "PreToolUse": {
      const input = fields["tool_input"];
      if (!isJsonObject(input)) throw invalid("needs an object in tool_input");
      const agentId = optional("agent_id");
      return {
        kind: "tool",
        tool: required("tool_name"),
        input,
        cwd: required("cwd"),
        session: required("session_id"),
        run,
        subAgent: agentId && `${optional("agent_type") ?? "default"} sub-agent ${agentId}`,
        callId: optional("tool_use_id"),
        parentCallId: optional("parent_tool_use_id"),
        reviewOnly: fields["review_only"] === true,
      };
    }
    case "Interrupt":
    case "Stop":
      return run === undefined ? { kind: "nothing" } : { kind: "run-end", id: run };
    case "SubagentStop":
      return { kind: "nothing" };
    case "SessionStart":
      // A cleared session starts with no trust, whatever its id. A compaction or a fork keeps it.
      if (optional("source") !== "clear") return { kind: "nothing" };
      return { kind: "session-end", id: required("session_id") };
    case "SessionEnd":
      return { kind: "session-end", id: required("session_id") };
    default:
      throw invalid("names a hook_event_name that this hook is not for");
  }
}

function invalid(problem: string): CountersignError {
  return new CountersignError(
    "INVALID_HOOK_INPUT",
    `The hook's input ${problem}. Run \`countersign doctor\` to check the hook.`,
  );
}
