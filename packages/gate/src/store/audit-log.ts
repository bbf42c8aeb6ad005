import { setImmediate as nextTurn } from "node:timers/promises";
import { tryParseJson } from "@countersign/call";
import {
  append,
  type AuditEvent,
  eventId,
  fieldsOf,
  hashOfText,
  LOCK_LOG,
  NO_HASH,
  stateOf,
} from "./audit-append.ts";
import type { Connection } from "./database.ts";
import { HISTORY_ROW } from "./entries.ts";

/** The last event that a checkpoint vouches for. An empty log's is 0. */
export interface Head {
  readonly seq: number;
  readonly hash: string;
}

export interface LoggedEvent extends Head {
  /** The very text that was hashed. */
  readonly event: string;
}

/** A row of the history, with the hashes that the log should have of it. */
export interface EntryHashes {
  readonly seq: number;
  readonly at: number;
  readonly id: string | null;
  readonly outcome: string | null;
  readonly stored: string;
  readonly state: string | undefined;
  /** Whether the columns that lists filter by say what its call says. */
  readonly isConsistent: boolean;
  readonly digest: string | undefined;
}

interface HistoryRow extends Pick<EntryHashes, "seq" | "at" | "id" | "outcome"> {
  readonly kind: string;
  readonly host: string | null;
  readonly agent: string | null;
  readonly tool: string | null;
  readonly detail: string;
  readonly call: string | null;
}

const PAGE_EVENTS = 1000;
/** A row can be as large as an ask. */
const PAGE_ENTRIES = 32;
const IMPORT_BATCH = 512;
const STARTED = "log-started";
const KEY = "key-";

/** The audit log as any process may read it. */
export class AuditLog {
  readonly #db: Connection;

  constructor(db: Connection) {
    this.#db = db;
  }

  async head(): Promise<Head> {
    const [last] = await this.#db.query<Head>(
      "SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1",
    );
    return last ? { seq: last.seq, hash: last.hash } : { seq: 0, hash: NO_HASH };
  }

  /** Whether the log still has that event in that place. */
  async holds({ seq, hash }: Head): Promise<boolean> {
    const rows = await this.#db.query("SELECT 1 FROM audit WHERE seq = ? AND hash = ?", seq, hash);
    return seq === 0 || rows.length > 0;
  }

  /** Oldest first, a page at a time. */
  async *events({
    after = Number.MIN_SAFE_INTEGER,
    upTo = Number.MAX_SAFE_INTEGER,
  } = {}): AsyncGenerator<LoggedEvent[]> {
    const next = `SELECT seq, hash, event FROM audit WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT ${PAGE_EVENTS}`;
    for (let last: number | undefined = after; last !== undefined; await nextTurn()) {
      const page: LoggedEvent[] = await this.#db.query(next, last, upTo);
      if (page.length > 0) yield page;
      last = page[PAGE_EVENTS - 1]?.seq;
    }
  }

  /** The `seq` of each of the history's entries, oldest first. */
  async *entrySeqs(): AsyncGenerator<number> {
    const next = `SELECT seq FROM history WHERE seq > ? ORDER BY seq LIMIT ${PAGE_EVENTS}`;
    for (let last: number | undefined = Number.MIN_SAFE_INTEGER; last !== undefined;) {
      const page: { seq: number }[] = await this.#db.query(next, last);
      yield* page.map(({ seq }) => seq);
      last = page[PAGE_EVENTS - 1]?.seq;
    }
  }

  /** Those of these entries that the history has. */
  async *entriesAt(seqs: readonly number[]): AsyncGenerator<EntryHashes> {
    const select = `SELECT ${HISTORY_ROW} FROM history WHERE seq IN (${Array(PAGE_ENTRIES).fill("?").join(", ")}) ORDER BY seq`;
    for (let from = 0; from < seqs.length; from += PAGE_ENTRIES) {
      const some = Array.from({ length: PAGE_ENTRIES }, (_, at) => seqs[from + at] ?? null);
      yield* (await this.#db.query<HistoryRow>(select, ...some)).map(hashesOf);
    }
  }

  /** Logs a public key that signs for this log, once for each key. */
  recordKey(key: { readonly kid: string }): Promise<void> {
    return this.#record({ type: "key", id: KEY + key.kid, at: Date.now(), key });
  }

  async keyIds(): Promise<string[]> {
    // The range is for the index, and holds in any collation.
    const select = `SELECT id FROM audit WHERE id > 'kex' AND id < 'kez' AND id LIKE '${KEY}%'`;
    return (await this.#db.query<{ id: string }>(select)).map(({ id }) => id.slice(KEY.length));
  }

  async #record(event: AuditEvent): Promise<void> {
    await this.#db.write([LOCK_LOG, append(event)]);
  }

  /** Until it has, the history may have entries that the log lacks. */
  async hasStarted(): Promise<boolean> {
    return (await this.#db.query("SELECT 1 FROM audit WHERE id = ?", STARTED)).length > 0;
  }

  /**
   * For whoever holds the gate's lock, so that no older gate changes an entry once it is imported.
   * Nothing is ever imported after this, so no entry can be slipped in as old.
   */
  async start(): Promise<void> {
    if (await this.hasStarted()) return;
    await this.importHistory();
    await this.#record({ type: STARTED, id: STARTED, at: Date.now() });
  }

  /** Logs the entries that an older version wrote. It can be stopped, and goes on from there. */
  async importHistory(): Promise<void> {
    if (await this.hasStarted()) return;
    const logged = new Set<unknown>();
    for await (const page of this.events()) {
      for (const { event } of page) logged.add(Object(tryParseJson(event)).entry);
    }
    const batch: number[] = [];
    const flush = async (): Promise<void> =>
      this.#import(await Array.fromAsync(this.entriesAt(batch.splice(0))));
    for await (const seq of this.entrySeqs()) {
      if (!logged.has(seq) && batch.push(seq) === IMPORT_BATCH) await flush();
    }
    await flush();
  }

  /** One statement for many, since a round trip for each would take minutes on a long history. */
  async #import(entries: readonly EntryHashes[]): Promise<void> {
    if (entries.length === 0) return;
    const head = await this.head();
    let { seq, hash } = head;
    const values = entries.flatMap(
      ({ seq: entry, at, id: approval, outcome, digest, stored, state }) => {
        const id = eventId(at);
        const fields = fieldsOf({
          type: "imported",
          id,
          at,
          approval: approval ?? undefined,
          digest,
          outcome: outcome ?? undefined,
          stored,
          state,
        });
        const event = `{"seq":${++seq},"prev":"${hash}","entry":${entry},${fields}`;
        hash = hashOfText(event);
        return [seq, id, hash, event];
      },
    );
    const insert = `INSERT INTO audit (seq, id, hash, event) VALUES ${entries.map(() => "(?, ?, ?, ?)").join(", ")}`;
    const stillLast =
      "UPDATE gate SET epoch = epoch WHERE (SELECT COALESCE(MAX(seq), 0) FROM audit) = ?";
    const written = await this.#db.write([[insert, ...values]], [stillLast, head.seq]);
    if (!written) await this.#import(entries);
  }
}

function hashesOf({
  seq,
  at,
  id,
  kind,
  outcome,
  detail,
  call,
  ...columns
}: HistoryRow): EntryHashes {
  const said = Object(tryParseJson(call ?? "")) as Record<string, string | undefined>;
  const isNote = call === null;
  const isConsistent =
    kind === (isNote ? "note" : id === null ? "ask" : "approval") &&
    isNote === (outcome === null) &&
    (["host", "agent", "tool"] as const).every((name) => columns[name] === (said[name] ?? null));
  const state = outcome === null ? undefined : stateOf(outcome, detail);
  return {
    seq,
    at,
    id,
    outcome,
    stored: hashOfText(call ?? detail),
    state,
    isConsistent,
    digest: said["digest"],
  };
}
