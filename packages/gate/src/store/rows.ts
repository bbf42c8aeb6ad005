import { hash, randomUUID } from "node:crypto";
import { maskForRecord, type Outcome } from "@countersign/call";
import type { Approval, CallRecord } from "../approval.ts";
import type { HistoryEntry } from "../history.ts";
import type { SessionEvent } from "../session.ts";
import { conclusionOf } from "../verdict.ts";
import type { Statement } from "./database.ts";

// How events become rows, and rows become approvals and history again.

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
      return [[INSERT_CALL, now, "ask", null, ...whose(call), outcome, detail, recordOf(call)]];
    }
    case "approval-opened": {
      const { id, call } = event.approval;
      const detail = detailOf(event.approval);
      return [
        [INSERT_CALL, now, "approval", id, ...whose(call), "pending", detail, recordOf(call)],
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
      return [removal, note(`${cause.by} revoked grant ${grant.id}.`, grant.practice, now)];
    }
    case "proof-spent":
      return event.hashes.map((hash) => ["INSERT INTO spent VALUES (?)", hash]);
    case "run-ended":
      return [
        [
          "INSERT INTO ended_runs VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
          ...runKey(event.host, event.run),
          now,
        ],
      ];
    case "challenge-presented":
      return [];
  }
}

function endingStatements(approval: Approval, now: number): Statement[] {
  const { ending, call } = approval;
  if (!ending) return [];
  const { outcome, reason } = conclusionOf(ending);
  if (outcome !== "denied" || call.run === undefined) return [update(approval, outcome)];
  const remember = "INSERT INTO denials VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
  return [
    update(approval, outcome),
    [remember, ...runKey(call.host, call.run), call.digest, JSON.stringify(reason), now],
  ];
}

/** Long names are hashed: PostgreSQL refuses a key past 2,700 bytes, and would on every retry. */
export function runKey(host: string, run: string): string[] {
  return [host, run].map((name) => (name.length > 256 ? hash("sha256", name) : name));
}

/** Has the active gate end the trust of a host, or the trust that an approver gave. */
export function revocation(role: "host" | "approver", name: string): Statement {
  return ["INSERT INTO revocations VALUES (?, ?, ?)", randomUUID(), role, name];
}

export function note(text: string, practice: boolean, now: number): Statement {
  const detail = JSON.stringify({ text, practice });
  return ["INSERT INTO history (at, kind, detail) VALUES (?, 'note', ?)", now, detail];
}

function recordOf(call: CallRecord): string {
  return JSON.stringify({ ...call, args: maskForRecord(call.args) });
}

function whose(call: CallRecord): [string, string | null, string] {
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
    ...(ending?.state === "cancelled" && { cause: ending.cause }),
  };
}
