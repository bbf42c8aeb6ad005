import { type Ask, digestOf, patchInside } from "@countersign/call";
import { withCwd } from "@countersign/client";
import { showAsDiff } from "./edits.ts";
import type { ToolEvent } from "./event.ts";
import type { HookHost } from "./hosts.ts";

export async function toAsk(host: HookHost, event: ToolEvent): Promise<Ask> {
  const { tool, input, cwd, session, run } = event;
  // A sub-agent keeps its host's name, so no rule misses it; as a requester it shares no trust.
  const about = { tool, agent: host, session, run, requester: event.subAgent };
  return host === "codex"
    ? { ...about, args: withCwd(input, cwd), ...linkFirings(event) }
    : { ...about, args: withCwd(await showAsDiff(tool, input), cwd) };
}

/** Codex reports a patch sent through the shell twice. The gate, not a file, remembers the first. */
function linkFirings(event: ToolEvent): Pick<Ask, "echo" | "echoOf"> {
  if (event.tool === "apply_patch") return { echoOf: event.parentCallId };
  const patch = patchInside({ tool: event.tool, args: withCwd(event.input, event.cwd) });
  return patch && event.callId ? { echo: { id: event.callId, digest: digestOf(patch) } } : {};
}
