// How an event joins the audit log: as a statement of the commit that makes it true. The database
// itself links it to the one before, so any process can append without reading first.
import { hash, randomBytes } from "node:crypto";
import { escapeLine } from "@countersign/call";
import type { Statement } from "./database.ts";

/** What the first event holds in place of the hash of the one before. */
export const NO_HASH = "0".repeat(64);

export interface AuditEvent {
  readonly type:
    | "asked"
    | "yes"
    | "yes-dropped"
    | "verdict"
    | "correction"
    | "grant"
    | "grant-ended"
    | "paused"
    | "resumed"
    | "enrolment"
    | "token-added"
    | "token-ended"
    | "policy"
    | "key"
    | "pruned"
    | "restored"
    | "imported"
    | "log-started";
  readonly at: number;
  /** Absent: a new one. */
  readonly id?: string | undefined;
  /** On the event that adds an entry to the history: the hash of its call, or of a note's text. */
  readonly stored?: string | undefined;
  /** The hash of the outcome and the details that the history has from now on. */
  readonly state?: string | undefined;
  readonly [field: string]: unknown;
}

export interface Link {
  /** Selects the `seq` of the history's entry. Where there is none, nothing is appended. */
  readonly entry?: Statement | undefined;
  readonly onlyIf?: Statement | undefined;
}

/**
 * Keeps other writers from the log's end until this commit. The active gate has no need of it, since
 * each of its commits updates the same row.
 */
export const LOCK_LOG: Statement = ["UPDATE gate SET epoch = epoch"];

/** Ids grow with time, which keeps their index's writes on one page. */
export function eventId(at: number): string {
  return `${Math.floor(at).toString(36)}-${randomBytes(9).toString("hex")}`;
}

/** The entry that this commit has just added. Every other writer waits at `LOCK_LOG`. */
export const NEW_ENTRY: Statement = ["SELECT MAX(seq) FROM history"];

const NEXT_SEQ = "(SELECT COALESCE(MAX(seq), 0) + 1 FROM audit)";
const LAST_HASH = `COALESCE((SELECT hash FROM audit ORDER BY seq DESC LIMIT 1), '${NO_HASH}')`;

function textOfEvent(entry: string | undefined): string {
  return `'{"seq":' || ${NEXT_SEQ} || ',"prev":"' || ${LAST_HASH} || '",'
    ${entry ? `|| '"entry":' || (${entry}) || ','` : ""} || CAST(? AS TEXT)`;
}

/** Every ask runs this. With VALUES, SQLite needs no temporary table and no statement journal. */
const APPEND_FOR_NEW_ENTRY = `INSERT INTO audit (id, seq, hash, event) VALUES (?, ${NEXT_SEQ},
  (SELECT sha256_hex(event) FROM (SELECT ${textOfEvent(NEW_ENTRY[0])} AS event) next),
  ${textOfEvent(NEW_ENTRY[0])}) ON CONFLICT (id) DO NOTHING`;

/** Changes nothing where the log has an event with that id. */
export function append(event: AuditEvent, { entry, onlyIf }: Link = {}): Statement {
  const id = event.id ?? eventId(event.at);
  const fields = fieldsOf({ ...event, id });
  if (entry === NEW_ENTRY && !onlyIf) return [APPEND_FOR_NEW_ENTRY, id, fields, fields];
  const [entrySql, ...entryValues] = entry ?? [];
  const [condition, ...conditionValues] = onlyIf ?? ["TRUE"];
  return [
    `INSERT INTO audit (id, seq, hash, event)
     SELECT CAST(? AS TEXT), ${NEXT_SEQ}, sha256_hex(event), event
     FROM (SELECT ${textOfEvent(entrySql)} AS event) next
     WHERE event IS NOT NULL AND ${condition} ON CONFLICT (id) DO NOTHING`,
    id,
    ...entryValues,
    fields,
    ...conditionValues,
  ];
}

/** The event's JSON, from after its opening brace. It is one line, and safe on a terminal. */
export function fieldsOf({ id, at, type, ...rest }: AuditEvent): string {
  return escapeLine(JSON.stringify({ id, at, type, ...rest })).slice(1);
}

export function hashOfText(text: string): string {
  return hash("sha256", text);
}

/** Nothing for a pending approval, whose attempts change its details with no event. */
export function stateOf(outcome: string, detail: string): string | undefined {
  return outcome === "pending" ? undefined : hashOfText(`${outcome}\n${detail}`);
}
