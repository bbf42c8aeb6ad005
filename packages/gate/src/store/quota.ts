// What each host may add to the ledger, so that no one of them fills the disk for the others. Its
// allowance comes back evenly over a day: a host that has stopped flooding works again in seconds.
import { CountersignError } from "@countersign/call";
import type { SessionEvent } from "../session.ts";
import type { Connection, Statement } from "./database.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** A restart forgets at most this much of a host's use, and few commits write a page for it. */
const SAVE_EVERY_BYTES = 1024 * 1024;
/** What the indexes and the audit log's hashes add to the text of an event. */
const OVERHEAD_BYTES = 256;
/** The history tells of a host's refusals this often, since each entry takes space too. */
const RECORD_EVERY_MS = 60 * 60 * 1000;
const SHELF = "ledger/quota";

interface Use {
  bytes: number;
  at: number;
  unsaved?: number;
  recordedAt?: number;
}

interface OverQuota {
  /** For the agent. */
  readonly reason: string;
  /** Whether this refusal goes into the history. The others leave nothing in the ledger. */
  readonly isRecorded: boolean;
}

export class Quota {
  readonly #uses: Map<string, Use>;

  static async load(db: Connection): Promise<Quota> {
    const select = "SELECT key, value FROM shelves WHERE shelf = ?";
    const rows = await db.query<{ key: string; value: string }>(select, SHELF);
    return new Quota(new Map(rows.map(({ key, value }) => [key, JSON.parse(value) as Use])));
  }

  private constructor(uses: Map<string, Use>) {
    this.#uses = uses;
  }

  /** Call it before each ask. `isExempt` is asked only of a host that is over. */
  refusal(
    host: string,
    bytesPerDay: number,
    now: number,
    isExempt?: () => boolean,
  ): OverQuota | undefined {
    const use = this.#refilled(host, bytesPerDay, now);
    if (use.bytes < bytesPerDay || isExempt?.()) return undefined;
    const isRecorded = Math.abs(now - (use.recordedAt ?? -Infinity)) >= RECORD_EVERY_MS;
    if (isRecorded) use.recordedAt = now;
    const seconds = Math.floor(((use.bytes / bytesPerDay - 1) * DAY_MS) / 1000) + 1;
    const reason =
      `This host's calls have used up its ${bytesPerDay} bytes a day in the gate's ledger ` +
      `(limits.daily_bytes_per_host). Wait ${seconds} s, and then make fewer or smaller calls.`;
    return { reason, isRecorded };
  }

  /**
   * A host whose asks are refused can still end its runs, but not without limit: each leaves a row.
   * @throws {CountersignError} TOO_LARGE
   */
  assertMayEndRuns(host: string, bytesPerDay: number, now: number): void {
    if (this.#refilled(host, bytesPerDay, now).bytes < 2 * bytesPerDay) return;
    throw new CountersignError(
      "TOO_LARGE",
      `This host has added twice its ${bytesPerDay} bytes a day to the gate's ledger (limits.daily_bytes_per_host). End the run later.`,
    );
  }

  /** Counts an event against the host that caused it, once its statements have landed. */
  charge(event: SessionEvent, statements: readonly Statement[], now: number): void {
    const host = hostCharged(event);
    if (host === undefined) return;
    let bytes = OVERHEAD_BYTES;
    for (const [, ...values] of statements) {
      // A statement may name one text twice.
      for (const value of new Set(values)) {
        if (typeof value === "string") bytes += Buffer.byteLength(value);
      }
    }
    const use = this.#useOf(host, now);
    use.bytes += bytes;
    use.unsaved = (use.unsaved ?? 0) + bytes;
  }

  /** For the next commit. */
  takeUnsaved(): Statement[] {
    const statements: Statement[] = [];
    for (const [host, use] of this.#uses) {
      if ((use.unsaved ?? 0) < SAVE_EVERY_BYTES) continue;
      use.unsaved = 0;
      statements.push([
        "INSERT INTO shelves VALUES (?, ?, ?) ON CONFLICT (shelf, key) DO UPDATE SET value = excluded.value",
        SHELF,
        host,
        JSON.stringify(use),
      ]);
    }
    return statements;
  }

  #refilled(host: string, bytesPerDay: number, now: number): Use {
    const use = this.#useOf(host, now);
    use.bytes = Math.max(0, use.bytes - (Math.max(0, now - use.at) * bytesPerDay) / DAY_MS);
    use.at = now;
    return use;
  }

  #useOf(host: string, now: number): Use {
    const use = this.#uses.get(host) ?? { bytes: 0, at: now };
    this.#uses.set(host, use);
    return use;
  }
}

function hostCharged(event: SessionEvent): string | undefined {
  if (event.type === "ask-answered") return event.call.host;
  if (event.type === "approval-opened") return event.approval.call.host;
  return event.type === "run-ended" ? event.host : undefined;
}
