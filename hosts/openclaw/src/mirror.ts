import { type Ask, type Json, type JsonObject, messageOf } from "@countersign/call";
import { PLUGIN_ID } from "./dialog.ts";
import type { Gate, Origin } from "./gate.ts";
import type { NativeApprovals } from "./sdk.ts";
import type { Source } from "./origin.ts";

const KINDS = ["exec", "plugin"] as const;
type Kind = (typeof KINDS)[number];

/** What OpenClaw says about the thing to approve. The rest of a request is routing. */
const SHOWN = {
  exec: ["command", "commandArgv", "cwd", "envKeys", "host", "nodeId", "warningText"],
  plugin: ["pluginId", "toolName", "title", "description", "detail"],
};

interface NativeApproval {
  readonly id: string;
  readonly expiresAtMs: number;
  readonly request: Readonly<Record<string, Json | undefined>>;
}

interface MirrorOptions {
  readonly native: NativeApprovals;
  readonly gate: Pick<Gate, "ask">;
  readonly originOf: (source: Source) => Origin | undefined;
  /** The arguments of a protected call that somebody has just allowed on our own card. */
  readonly allowedByPerson: (runId: string, toolCallId: string) => JsonObject | undefined;
  readonly warn: (text: string) => void;
}

/** Shows OpenClaw's own approvals as our cards, and passes on what a person answers. */
export function startMirror(options: MirrorOptions): { stop(): void } {
  const { native, gate } = options;
  const shown = new Map<string, AbortController>();
  const warn = (error: unknown): void =>
    options.warn(`An approval was not mirrored: ${messageOf(error)}`);

  function show(kind: Kind, approval: NativeApproval): void {
    const { id, request } = approval;
    const { pluginId, allowedDecisions: allowed } = request;
    const takesAllow =
      !Array.isArray(allowed) || allowed.length === 0 || allowed.includes("allow-once");
    if (shown.has(id) || pluginId === PLUGIN_ID || !takesAllow) return;
    const withdrawal = new AbortController();
    shown.set(id, withdrawal);
    answer(kind, approval, withdrawal.signal)
      .then((decision) => decision && native.request(`${kind}.approval.resolve`, { id, decision }))
      .catch(warn)
      .finally(() => shown.delete(id));
  }

  async function answer(
    kind: Kind,
    approval: NativeApproval,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { request } = approval;
    const text = (field: string): string | undefined =>
      typeof request[field] === "string" ? request[field] : undefined;
    const earlier =
      kind === "exec" && options.allowedByPerson(text("runId") ?? "", text("toolCallId") ?? "");
    if (earlier && earlier["command"] === request["command"]) return "allow-once";

    const origin = options.originOf({
      channel: text("turnSourceChannel"),
      accountId: text("turnSourceAccountId"),
      conversation: text("turnSourceTo"),
    });
    const call: Ask = {
      tool: `openclaw:${kind}`,
      args: Object.fromEntries(
        SHOWN[kind].flatMap((name) => (request[name] ? [[name, request[name]]] : [])),
      ),
      agent: text("agentId"),
      session: text("sessionKey"),
      // OpenClaw's own "always" is for good, which is wider than any trust of ours.
      decisions: ["allow-once"],
      timeoutSeconds: Math.max(1, (approval.expiresAtMs - Date.now()) / 1000),
    };
    const { outcome } = await gate.ask(call, { signal, origin });
    // A skip rule or a silence is nobody's answer, and leaves the approval to OpenClaw.
    return outcome === "allow-once" ? outcome : outcome === "denied" ? "deny" : undefined;
  }

  async function catchUp(): Promise<void> {
    const before = [...shown.keys()];
    const live = new Set<string>();
    for (const kind of KINDS) {
      for (const approval of await native.request<NativeApproval[]>(`${kind}.approval.list`, {})) {
        live.add(approval.id);
        show(kind, approval);
      }
    }
    for (const id of before) if (!live.has(id)) shown.get(id)?.abort();
  }

  native.listen({
    connected: (up) => void (up && catchUp().catch(warn)),
    event(name, payload) {
      const kind = KINDS.find((each) => name.startsWith(`${each}.approval.`));
      if (kind && name.endsWith(".requested")) show(kind, payload as NativeApproval);
      if (kind && name.endsWith(".resolved")) shown.get((payload as NativeApproval).id)?.abort();
    },
  });
  return {
    stop() {
      for (const withdrawal of shown.values()) withdrawal.abort();
    },
  };
}
