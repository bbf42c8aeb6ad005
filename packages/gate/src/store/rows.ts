import { hash, randomUUID } from "node:crypto";
import { type Approval, type CallRecord, isHeld } from "../approval.ts";
import { type Pause, pauseKey } from "../pauses.ts";
import type { AskAnswered, SessionEvent } from "../session.ts";
import { discreetSummaryOf, storedCallOf } from "../stored-call.ts";
import { runsOf } from "../transition.ts";
import { conclusionOf } from "../verdict.ts";
import { append, type AuditEvent, hashOfText, NEW_ENTRY, stateOf } from "./audit-append.ts";
import {
  answerFields,
  approvalFields,
  callFields,
  endingFields,
  pauseFields,
  stampOf,
  yesFields,
} from "./audit-events.ts";
import type { Statement } from "./database.ts";
import { answerEntry, approvalEntry, LONG_CALL } from "./entries.ts";
import { addToIndex, indexed, indexNewEntry, updateIndex } from "./history-index.ts";
import type { StoredForm } from "./stored-form.ts";

// How events become rows. A block whose commit was not confirmed is written again, so its statements
// must be safe to run twice.

const INSERT_CALL =
  "INSERT INTO history (at, kind, id, host, agent, tool, outcome, detail, call) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
/** Only the active gate writes calls, and it corrects one before it writes the next. */
const LATEST_CALL = "SELECT seq FROM history WHERE kind <> 'note' ORDER BY seq DESC LIMIT 1";
/** A call on a card that is longer goes into `long_calls`. */
const MAX_INLINE_LENGTH = 16 * 1024;

export function statementsFor(event: SessionEvent, now: number): Statement[] {
  const logged = (type: AuditEvent["type"], fields: object): AuditEvent => ({
    ...stampOf(event, now),
    type,
    ...fields,
  });
  switch (event.type) {
    case "ask-answered": {
      const { call, outcome } = event;
      const [detail, form] = [answerDetail(event), storedCallOf(call).unseen];
      const hashes = { stored: form.hash, state: stateOf(outcome, detail) };
      return [
        [INSERT_CALL, now, "ask", null, ...hostAgentTool(call), outcome, detail, form.text],
        indexNewEntry(answerEntry(call, outcome, event), form, now),
        append(logged("verdict", { ...answerFields(event), ...hashes }), { entry: NEW_ENTRY }),
      ];
    }
    case "answer-corrected": {
      const { answer, truth } = event;
      const { outcome } = truth;
      const cause = outcome === "cancelled" ? "host-disconnected" : undefined;
      const detail = JSON.stringify({ askId: answer.askId, reason: truth.reason, cause });
      const { host } = answer.call;
      const isIt = `seq = (${LATEST_CALL}) AND host = ? AND detail = ?`;
      const correct = `UPDATE history SET outcome = ?, detail = ? WHERE ${isIt}`;
      const entry: Statement = [`SELECT seq FROM history WHERE ${isIt}`, host, detail];
      const fields = {
        ...callFields(answer.call),
        outcome,
        cause,
        state: stateOf(outcome, detail),
      };
      return [
        [correct, outcome, detail, host, answerDetail(answer)],
        ...updateIndex(
          answerEntry(answer.call, outcome, truth),
          storedCallOf(answer.call).unseen,
          entry,
        ),
        append(logged("correction", fields), { entry }),
      ];
    }
    case "approval-restored":
      return outcomeStatements(event.before, logged("correction", endingFields(event.before)));
    case "yes-taken-back":
      return demandOwnYes(event.call, [event.callKey]);
    case "approval-opened": {
      const { approval } = event;
      const { id, call } = approval;
      const form = formOf(approval);
      const fields = { ...approvalFields(approval), stored: form.hash };
      const isLong = form.text.length > MAX_INLINE_LENGTH;
      const apart: Statement = [`INSERT INTO long_calls VALUES ((${NEW_ENTRY[0]}), ?)`, form.text];
      return [
        [
          INSERT_CALL,
          now,
          "approval",
          id,
          ...hostAgentTool(call),
          "pending",
          detailOf(approval),
          isLong ? LONG_CALL : form.text,
        ],
        ...(isLong ? [apart] : []),
        ...indexApproval(approval),
        append(logged("asked", fields), { entry: NEW_ENTRY }),
      ];
    }
    case "attempt-started":
    case "attempt-ended":
      return event.approval.ending ? [] : [update(event.approval, "pending")];
    case "yes-counted":
    case "yes-dropped": {
      const { approval, confirmations } = event;
      const fields = { ...approvalFields(approval), by: confirmations.map(yesFields) };
      const type = event.type === "yes-counted" ? "yes" : "yes-dropped";
      return [update(approval, "pending"), append(logged(type, fields))];
    }
    case "approval-ended":
      return outcomeStatements(event.approval, logged("verdict", endingFields(event.approval)));
    case "grant-created": {
      const { id: grant, host, approver, expiresAt, project, practice } = event.grant;
      const reach = project === undefined ? "session" : "project";
      const fields = { grant, host, approver, reach, expiresAt, ...(practice && { practice }) };
      return [
        ["INSERT INTO grants VALUES (?, ?)", grant, JSON.stringify(event.grant)],
        append(logged("grant", fields)),
      ];
    }
    case "grant-ended": {
      const { grant, cause } = event;
      const onlyIf: Statement = ["EXISTS (SELECT 1 FROM grants WHERE id = ?)", grant.id];
      const approver = cause.kind === "revoked" ? cause.by : undefined;
      const ended = logged("grant-ended", { grant: grant.id, cause: cause.kind, approver });
      return [
        ...(approver === undefined
          ? [append(ended, { onlyIf })]
          : note(`${approver} revoked grant ${grant.id}.`, grant.practice, ended, onlyIf)),
        ["DELETE FROM grants WHERE id = ?", grant.id],
      ];
    }
    case "paused":
      return pauseStatements(
        event.pause,
        logged("paused", { ...pauseFields(event.pause), approver: event.pause.by }),
      );
    case "pause-restored": {
      const onlyIf: Statement = [
        "NOT EXISTS (SELECT 1 FROM pauses WHERE key = ?)",
        ...shortKeys(pauseKey(event.pause)),
      ];
      const fields = { ...pauseFields(event.pause), outcome: "paused" };
      return [append(logged("correction", fields), { onlyIf }), storePause(event.pause)];
    }
    case "resumed": {
      const { pause, by } = event;
      const resumed = logged("resumed", { ...pauseFields(pause), approver: by });
      return [
        ...note(`${by} resumed ${whoseCalls(pause)}.`, pause.practice, resumed),
        ["DELETE FROM pauses WHERE key = ?", ...shortKeys(pauseKey(pause))],
      ];
    }
    case "policy-applied":
      return [
        append(
          logged("policy", {
            policy: event.digest,
            approvers: event.approvers,
            cause: event.cause,
          }),
        ),
      ];
    case "clock-set-back":
      return [
        ...event.grants.map((grant): Statement => [
          "UPDATE grants SET detail = ? WHERE id = ?",
          JSON.stringify(grant),
          grant.id,
        ]),
        ...event.pauses.map(storePause),
      ];
    case "streak-counted":
      return storeStreak(event, event.streak);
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
    case "standings-changed":
    case "challenge-presented":
      return [];
  }
}

/** Stores how an approval stands, with the event that says so. */
function outcomeStatements(approval: Approval, event: AuditEvent): Statement[] {
  const { id, ending, parking } = approval;
  const { outcome, reason } = ending
    ? conclusionOf(ending)
    : ({ outcome: "pending", reason: "" } as const);
  const statements = [
    update(approval, outcome),
    ...indexApproval(approval),
    append({ ...event, state: stateOf(outcome, detailOf(approval)) }, { entry: rowOf(approval) }),
  ];
  if (parking) {
    const hold = "INSERT INTO held VALUES (?) ON CONFLICT DO NOTHING";
    statements.push([isHeld(approval) ? hold : "DELETE FROM held WHERE id = ?", id]);
  }
  if (outcome === "denied") statements.push(...rememberDenial(approval, reason, event.at));
  const isOwnYes = outcome === "allow-once" || outcome === "allow-always";
  if (isOwnYes && approval.terms.requirement !== "delegate") {
    statements.push(...storeStreak(approval.call, 0));
  }
  return statements;
}

function storeStreak(
  { host, session }: Pick<CallRecord, "host" | "session">,
  streak: number,
): Statement[] {
  if (session === undefined) return [];
  const key = shortKeys(host, session);
  const removal: Statement = ["DELETE FROM denial_streaks WHERE host = ? AND session = ?", ...key];
  if (streak === 0) return [removal];
  return [removal, ["INSERT INTO denial_streaks VALUES (?, ?, ?)", ...key, streak]];
}

function pauseStatements(pause: Pause, event: AuditEvent): Statement[] {
  const { by, practice, afterDenials } = pause;
  const text = afterDenials
    ? `Denials in a row (${afterDenials.count}) paused ${whoseCalls(pause)}.`
    : `${by} paused ${whoseCalls(pause)}.`;
  const isNew = "NOT EXISTS (SELECT 1 FROM pauses WHERE detail = ?)";
  return [
    ...note(text, practice, event, [isNew, JSON.stringify(pause)]),
    ["DELETE FROM pauses WHERE ends_at < ?", pause.at],
    storePause(pause),
  ];
}

function storePause(pause: Pause): Statement {
  return [
    `INSERT INTO pauses VALUES (?, ?, ?)
     ON CONFLICT (key) DO UPDATE SET ends_at = excluded.ends_at, detail = excluded.detail`,
    ...shortKeys(pauseKey(pause)),
    pause.afterDenials?.until ?? null,
    JSON.stringify(pause),
  ];
}

function whoseCalls({ host, session }: Pause): string {
  if (host === undefined) return "all agents";
  return session === undefined ? `the host ${host}` : `the session ${session} of ${host}`;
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
  statements.push([inSession, ...shortKeys(call.host, call.session), ...values]);
  return [...statements, ...demandOwnYes(call, [approval.bareKey])];
}

/** Stored as denials of long ago: no trust covers those calls, but none is refused unasked. */
export function demandOwnYes({ host, session }: CallRecord, keys: readonly string[]): Statement[] {
  if (session === undefined) return [];
  const insert = `INSERT INTO session_denials VALUES (?, ?, ?, '""', 0, 0) ON CONFLICT DO NOTHING`;
  return keys.map((key) => [insert, ...shortKeys(host, session), key]);
}

/** Long names are hashed: PostgreSQL refuses a key past 2,700 bytes, and would on every retry. */
export function shortKeys(...names: string[]): string[] {
  return names.map((name) => (name.length > 256 ? hash("sha256", name) : name));
}

/** Has the active gate end the trust of a host, or the trust that an approver gave. */
export function revocation(role: "host" | "approver", name: string): Statement {
  return ["INSERT INTO revocations VALUES (?, ?, ?)", randomUUID(), role, name];
}

/**
 * A line in the history, and the event that it tells of.
 * @param onlyIf A condition that keeps a repeated commit from writing the note twice.
 */
export function note(
  text: string,
  practice: boolean,
  event: AuditEvent,
  onlyIf: Statement = ["TRUE"],
): Statement[] {
  const [condition, ...values] = onlyIf;
  const detail = JSON.stringify({ text, practice });
  const insert = `INSERT INTO history (at, kind, detail)
    SELECT CAST(? AS BIGINT), 'note', CAST(? AS TEXT)
    WHERE ${condition} AND NOT EXISTS (SELECT 1 FROM audit WHERE id = ?)`;
  const entry: Statement = [
    `SELECT seq FROM history WHERE seq = (${NEW_ENTRY[0]}) AND detail = ?`,
    detail,
  ];
  return [
    [insert, event.at, detail, ...values, event.id ?? null],
    addToIndex(indexed({ kind: "note", text, practice }), entry),
    append({ ...event, stored: hashOfText(detail) }, { entry, onlyIf }),
  ];
}

function formOf(approval: Approval): StoredForm {
  return storedCallOf(approval.call).seen;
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

function answerDetail({ askId, reason, cause, grantId }: AskAnswered): string {
  return JSON.stringify({ askId, reason, cause, grantId });
}

function detailOf(approval: Approval): string {
  return JSON.stringify({ ...approval, call: undefined, summary: storedSummary(approval) });
}

/** A summary is masked as its card is, and cut too short to be masked again. */
function storedSummary(approval: Approval): Approval["summary"] {
  return discreetSummaryOf(approval) ? undefined : approval.summary;
}

function indexApproval(approval: Approval): Statement[] {
  const stored = { ...approval, summary: storedSummary(approval) };
  return updateIndex(approvalEntry(stored), formOf(approval), rowOf(approval));
}

function rowOf({ id }: Approval): Statement {
  return ["SELECT seq FROM history WHERE id = ?", id];
}
