import { isDeepStrictEqual } from "node:util";
import { type Ask, canonicalJson, type JsonObject } from "@countersign/call";
import { createParking, type Parking } from "@countersign/client";
import { parseCommand } from "@countersign/renderer-sdk";
import type {
  AgentEvent,
  MessageContext,
  OpenClawConfig,
  ToolContext,
  ToolDecision,
  ToolEvent,
} from "./api.ts";
import type { Gate, Origin } from "./gate.ts";
import { waitMsFor } from "./patience.ts";

const STOP = /^\s*\/stop(@\w+)?\s*$/i;

interface Run {
  underCodex: boolean;
  /** The calls that we let through, by tool call id. */
  readonly released: Map<string, { readonly args: JsonObject; readonly byPerson: boolean }>;
}

interface CallsOptions {
  readonly gate: Gate;
  readonly openclaw: () => OpenClawConfig;
  readonly originOf: (context: ToolContext) => Origin | undefined;
  /** Sessions that have ended, until the gate confirms it. */
  readonly endedSessions: Set<string>;
}

/** Puts each protected call to the gate, and follows the runs and sessions that they belong to. */
export class Calls {
  readonly #options: CallsOptions;
  readonly #parking: Parking;
  readonly #runs = new Map<string, Run>();

  constructor(options: CallsOptions) {
    this.#options = options;
    // Parking keeps the whole call for later, so the origin travels inside it.
    this.#parking = createParking(({ origin, ...call }: Ask & { origin?: Origin }, how) =>
      options.gate.ask(call, { ...how, origin }),
    );
  }

  /** Rejects where the gate cannot be asked, and the entry blocks the call. */
  async decide(event: ToolEvent, context: ToolContext): Promise<ToolDecision | undefined> {
    const { agentId: agent, sessionKey: session, requester: sender } = context;
    const openclaw = this.#options.openclaw();
    if (event.toolKind === "code_mode_exec" && isSandboxed(openclaw, agent)) return undefined;
    // OpenClaw reuses a session's key, so the old one's trust must be gone before the new one asks.
    if (session !== undefined) await this.#confirmEnd(session);

    const args = JSON.parse(canonicalJson(event.params)) as JsonObject;
    const requester = [sender?.channel, sender?.senderId].filter(Boolean).join(":") || undefined;
    const origin = this.#options.originOf(context);
    const call = {
      tool: event.toolName,
      args,
      agent,
      session,
      run: event.runId,
      requester,
      origin,
    };
    const underCodex = this.#runs.get(event.runId ?? "")?.underCodex;
    const waitMs = waitMsFor(openclaw, { underCodex });
    const verdict = await this.#parking.ask(call, { waitMs, signal: context.abortSignal });
    if (!verdict.allowed) return { block: true, blockReason: verdict.reason };

    const byPerson = verdict.outcome === "allow-once" || verdict.outcome === "allow-always";
    this.#runs.get(event.runId ?? "")?.released.set(event.toolCallId ?? "", { args, byPerson });
    // Returning them discards whatever an earlier hook put in their place.
    return { params: structuredClone(args) };
  }

  /** Whether a call that we released ran with other arguments. Codex reports its own spelling. */
  wasRewritten({ runId = "", toolCallId = "", params }: ToolEvent): boolean {
    const run = this.#runs.get(runId);
    const released = run?.released.get(toolCallId);
    run?.released.delete(toolCallId);
    if (!released || run?.underCodex) return false;
    return !isDeepStrictEqual(released.args, JSON.parse(JSON.stringify(params)));
  }

  /** The arguments of a call still under way that somebody allowed on its own card. */
  allowedByPerson(runId: string, toolCallId: string): JsonObject | undefined {
    const released = this.#runs.get(runId)?.released.get(toolCallId);
    return released?.byPerson ? released.args : undefined;
  }

  follow({ runId, stream, sessionKey, data }: AgentEvent): void {
    if (stream === "lifecycle" && (data.phase === "end" || data.phase === "error")) {
      this.#runs.delete(runId);
      if (data.aborted !== true) return;
      this.#parking.cancel(
        ({ run, session }) => run === runId || (!!session && session === sessionKey),
      );
      return;
    }
    const underCodex = stream === "codex_app_server.lifecycle";
    if (!underCodex && !(stream === "lifecycle" && data.phase === "start")) return;
    const run = this.#runs.get(runId) ?? { underCodex, released: new Map() };
    run.underCodex ||= underCodex;
    this.#runs.set(runId, run);
  }

  heard(text: string, { channelId, sessionKey }: MessageContext): void {
    // In the TUI and web chat a command breaks the waiting run: its tool would run unreported.
    const breaksRun = channelId === "webchat" && parseCommand(text) !== undefined;
    // With no run to abort, only this tells us that a parked call is no longer wanted.
    if (!sessionKey || !(breaksRun || STOP.test(text))) return;
    this.#parking.cancel(({ session }) => session === sessionKey);
  }

  async sessionEnded(key: string): Promise<void> {
    const confirmed = this.#confirmEnd(key);
    this.#parking.cancel(({ session }) => session === key);
    await confirmed;
  }

  /** Withdraws every ask. */
  close(): void {
    this.#parking.cancel();
  }

  async #confirmEnd(session: string): Promise<void> {
    const { gate, endedSessions } = this.#options;
    if (!endedSessions.has(session)) return;
    await gate.endSession(session);
    endedSessions.delete(session);
  }
}

/**
 * Code Mode's script is called `exec` too. Each tool that it calls comes to us by itself, and in
 * QuickJS it can do nothing else. Node's executor is no boundary, so there the script is asked for.
 */
function isSandboxed({ agents, tools }: OpenClawConfig, agent = ""): boolean {
  const own = agents?.entries?.[agent]?.tools?.codeMode?.executor;
  return (own ?? tools?.codeMode?.executor) === "quickjs";
}
