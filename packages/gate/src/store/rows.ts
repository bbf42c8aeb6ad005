import { hash, randomUUID } from "node:crypto";
import { maskForRecord, type Outcome } from "@countersign/call";
import { type Approval, type CallRecord, isHeld } from "../approval.ts";
import type { HistoryEntry } from "../history.ts";
import type { SessionEvent } from "../session.ts";
import { runsOf } from "../transition.ts";
import { conclusionOf, HOST_LEFT } from "../verdict.ts";
import type { Statement } from "./database.ts";

// How events become rows, and rows become approvals and history again. A block whose commit was
// not confirmed is written again, so its statements must be safe to run twice.

export interface HistoryRow {
  readonly seq: number;
  readonly at: number;
  readonly kind: "ask" | "approval" | "note";
  readonly outcome: Outcome | "pending";
  readonly detail: string;
  readonly call: string;
}

const INSERT_CALL =
  "INSERT INTO history (at, kind, id, host, agent, tool, outcome, detail, call) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";

export function statementsFor(event: SessionEvent, now: number): Statement[] {
  switch (event.type) {
    case "ask-answered": {
      const { call, outcome, reason, grantId } = event;
      const detail = JSON.stringify({ reason, grantId });
      return [
        [
          INSERT_CALL,
          now,
          "ask",
          null,
          ...hostAgentTool(call),
          outcome,
          detail,
          maskedCallJson(call),
        ],
      ];
    }
    case "answer-unclaimed": {
      const latest = "SELECT MAX(seq) FROM history WHERE host = ?";
      const detail = JSON.stringify({ reason: HOST_LEFT.reason, cause: "host-disconnected" });
      const correct = `UPDATE history SET outcome = ?, detail = ? WHERE seq = (${latest})`;
      return [[correct, HOST_LEFT.outcome, detail, event.host]];
    }
    case "approval-opened": {
      const { id, call } = event.approval;
      const detail = detailOf(event.approval);
      return [
        [
          INSERT_CALL,
          now,
          "approval",
          id,
          ...hostAgentTool(call),
          "pending",
          detail,
          maskedCallJson(call),
        ],
      ];
    }
    case "attempt-started":
    case "attempt-ended":
      return event.approval.ending ? [] : [update(event.approval, "pending")];
    case "approval-ended":
      return endingStatements(event.approval, now);
    case "grant-created":
      return [["INSERT INTO grants VALUES (?, ?)", event.grant.id, JSON.stringify(event.grant)]];
    case "grant-ended": {
      const { grant, cause } = event;
      const removal: Statement = ["DELETE FROM grants WHERE id = ?", grant.id];
      if (cause.kind !== "revoked") return [removal];
      const noteOnce = `INSERT INTO history (at, kind, detail)
        SELECT CAST(? AS BIGINT), 'note', CAST(? AS TEXT) FROM grants WHERE id = ?`;
      const text = `${cause.by} revoked grant ${grant.id}.`;
      return [
        [noteOnce, now, JSON.stringify({ text, practice: grant.practice }), grant.id],
        removal,
      ];
    }
    case "proof-spent":
      return event.hashes.map((hash) => ["INSERT INTO spent VALUES (?)", hash]);
    case "run-ended":
      return [
        [
          "INSERT INTO ended_runs VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
          ...shortKeys(event.host, event.run),
          now,
        ],
      ];
    case "revocation-applied":
      return [["DELETE FROM revocations WHERE id = ?", event.id]];
    case "ask-joined":
    case "challenge-presented":
      return [];
  }
}

function endingStatements(approval: Approval, now: number): Statement[] {
  const { id, ending, parking } = approval;
  if (!ending) return [];
  const { outcome, reason } = conclusionOf(ending);
  const statements = [update(approval, outcome)];
  if (parking) {
    const hold = "INSERT INTO held VALUES (?) ON CONFLICT DO NOTHING";
    statements.push([isHeld(approval) ? hold : "DELETE FROM held WHERE id = ?", id]);
  }
  if (outcome === "denied") statements.push(...rememberDenial(approval, reason, now));
  return statements;
}

function rememberDenial(approval: Approval, why: string, now: number): Statement[] {
  const { call, callKey } = approval;
  const reason = JSON.stringify(why);
  const runs = runsOf(approval);
  const inRun = "INSERT INTO denials VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
  const statements = runs.map((run): Statement => [
    inRun,
    ...shortKeys(call.host, run),
    callKey,
    reason,
    now,
  ]);
  if (call.session === undefined) return statements;
  const inSession = `INSERT INTO session_denials VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT (host, session, call_key)
    DO UPDATE SET reason = excluded.reason, at = excluded.at, had_run = excluded.had_run`;
  const values = [callKey, reason, approval.ending?.at ?? now, Number(runs.length > 0)];
  return [...statements, [inSession, ...shortKeys(call.host, call.session), ...values]];
}

/** Long names are hashed: PostgreSQL refuses a key past 2,700 bytes, and would on every retry. */
export function shortKeys(...names: string[]): string[] {
  return names.map((name) => (name.length > 256 ? hash("sha256", name) : name));
}

/** Has the active gate end the trust of a host, or the trust that an approver gave. */
export function revocation(role: "host" | "approver", name: string): Statement {
  return ["INSERT INTO revocations VALUES (?, ?, ?)", randomUUID(), role, name];
}

export function note(text: string, practice: boolean, now: number): Statement {
  const detail = JSON.stringify({ text, practice });
  return ["INSERT INTO history (at, kind, detail) VALUES (?, 'note', ?)", now, detail];
}

function maskedCallJson(call: CallRecord): string {
  return JSON.stringify({ ...call, args: maskForRecord(call.args) });
}

function hostAgentTool(call: CallRecord): [string, string | null, string] {
  return [call.host, call.agent ?? null, call.tool];
}

function update(approval: Approval, outcome: string): Statement {
  return [
    "UPDATE history SET outcome = ?, detail = ? WHERE id = ?",
    outcome,
    detailOf(approval),
    approval.id,
  ];
}

function detailOf(approval: Approval): string {
  return JSON.stringify({ ...approval, call: undefined });
}

export function approvalOf(row: Pick<HistoryRow, "detail" | "call">): Approval {
  return { ...JSON.parse(row.detail), call: JSON.parse(row.call) } as Approval;
}

export function entryOf(row: HistoryRow): HistoryEntry {
  const { seq, at, outcome } = row;
  if (row.kind === "note")
    return { seq, at, kind: "note", ...JSON.parse(row.detail) } as HistoryEntry;

  const { reason: agentReason, ...call } = JSON.parse(row.call) as CallRecord;
  const entry = {
    seq,
    at,
    kind: "ask",
    ...call,
    agentReason,
    outcome,
    confirmations: [],
    attempts: [],
  } as const;
  if (row.kind === "ask") return { ...entry, ...(JSON.parse(row.detail) as { reason: string }) };

  const { id, attempts, ending } = JSON.parse(row.detail) as Omit<Approval, "call">;
  return {
    ...entry,
    id,
    attempts,
    ...(ending && { endedAt: ending.at, reason: conclusionOf(ending).reason }),
    ...(ending?.state === "allowed" && {
      confirmations: ending.confirmations,
      grantId: ending.grantId,
    }),
    ...(ending?.state === "denied" && { deniedBy: ending.by }),
    ...(ending?.state === "cancelled" && {
      cause: ending.cause,
      confirmations: ending.confirmations ?? [],
    }),
  };
}
