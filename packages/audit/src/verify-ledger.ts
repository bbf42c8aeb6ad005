// Checks a live ledger: the log's chain, and then that the history says what the log says.
import type { AuditLog, EntryHashes, LoggedEvent } from "@countersign/gate";
import { Chain } from "./chain.ts";
import { auditFailure, type Checkpoint } from "./checkpoint.ts";

/** What the history is checked by. */
interface Event {
  readonly seq: number;
  readonly at: number;
  readonly type: string;
  readonly entry?: number;
  readonly approval?: string;
  readonly stored?: string;
  readonly state?: string;
  readonly before?: number;
  readonly through?: number;
}

/** One fault fails the check, so no more of them need to be kept than this. */
const MAX_DOUBTS = 10_000;

export interface LedgerReport {
  readonly events: number;
  /** How many of the history's entries match the log, and how many `history_days` has dropped. */
  readonly entries: number;
  readonly pruned: number;
  /** The time before which the log says that history was dropped, where any is gone. */
  readonly prunedBefore?: number;
  readonly imported: number;
}

/**
 * Safe beside a running gate, whose later commits it reads on to.
 * @throws {CountersignError} AUDIT_FAILED, naming the first bad event
 */
export async function verifyLedger(
  log: AuditLog,
  kept: readonly Checkpoint[],
  onProgress?: (events: number) => void,
): Promise<LedgerReport> {
  const chain = new Chain(kept);
  const history = new HistoryCheck(log);
  async function readOn(): Promise<void> {
    const { seq } = chain.head;
    for await (const page of log.events(seq > 0 ? { after: seq } : {})) {
      if (chain.takeRows(page)) await history.take(page);
      onProgress?.(chain.head.seq);
    }
    chain.end();
  }
  await readOn();
  await history.findUnlogged();
  // An entry and its event are one commit, so whatever has changed meanwhile is explained by now.
  // A doubt that only this second reading raises is of a commit that is later still.
  const doubts = history.doubts;
  await readOn();
  return { events: chain.head.seq, ...history.conclude(doubts) };
}

interface Fault {
  readonly seq: number;
  readonly problem: string;
}

class HistoryCheck {
  readonly #log: AuditLog;
  readonly #logged = new SeqSet();
  /** By entry: what is wrong with it, unless a later event says that it changed. */
  readonly #doubts = new Map<number, Fault>();
  #firstRewritten: Fault | undefined;
  #hasStarted = false;
  /** Entries that are gone, which pruning must explain: by their time, or by their place. */
  #missing: Event[] = [];
  #maxMissing = 2 * MAX_DOUBTS;
  #prunedThrough = -Infinity;
  #prunedBefore = -Infinity;
  #counts = { entries: 0, pruned: 0, imported: 0 };

  constructor(log: AuditLog) {
    this.#log = log;
  }

  get doubts(): ReadonlySet<Fault> {
    return new Set(this.#doubts.values());
  }

  async take(page: readonly LoggedEvent[]): Promise<void> {
    const events = page.map(({ event }) => parse(event));
    const rows = new Map<number, EntryHashes>();
    for await (const row of this.#log.entriesAt(events.flatMap(({ entry }) => entry ?? [])))
      rows.set(row.seq, row);
    for (const event of events) {
      // Not Math.max: a time that is no number would excuse every deletion.
      if (event.type === "pruned" && Number(event.before) > this.#prunedBefore)
        this.#prunedBefore = Number(event.before);
      if (event.type === "pruned" && Number(event.through) > this.#prunedThrough)
        this.#prunedThrough = Number(event.through);
      if (event.type === "log-started") this.#hasStarted = true;
      if (event.type === "imported") this.#counts.imported += 1;
      if (event.type === "imported" && this.#hasStarted) {
        const problem = `Event ${event.seq} imports entry ${event.entry} of the history after the log had started: it was added behind the gate's back.`;
        this.#firstRewritten ??= { seq: event.seq, problem };
      }
      if (event.entry !== undefined) this.#compare(event, event.entry, rows.get(event.entry));
    }
  }

  async findUnlogged(): Promise<void> {
    for await (const seq of this.#log.entrySeqs()) {
      if (this.#logged.has(seq) || this.#doubts.size > MAX_DOUBTS) continue;
      this.#doubts.set(seq, {
        seq: Infinity,
        problem: `Entry ${seq} of the history is in no event: it was added behind the gate's back.`,
      });
    }
  }

  conclude(earlier: ReadonlySet<Fault>): Omit<LedgerReport, "events"> {
    const gone = this.#missing.find(
      ({ at, entry = 0 }) => at >= this.#prunedBefore && entry > this.#prunedThrough,
    );
    const deleted = gone && {
      seq: gone.seq,
      problem: `Event ${gone.seq} is of entry ${gone.entry} of the history, which was deleted.`,
    };
    const unexplained = this.doubts.intersection(earlier);
    const faults = [this.#firstRewritten, deleted, ...unexplained].filter((each) => !!each);
    const [first] = faults.toSorted((a, b) => (a.seq < b.seq ? -1 : Number(a.seq > b.seq)));
    if (first) throw auditFailure(first.problem);
    return {
      ...this.#counts,
      ...(this.#counts.pruned > 0 && { prunedBefore: this.#prunedBefore }),
    };
  }

  #compare(event: Event, entry: number, row: EntryHashes | undefined): void {
    const { seq, stored, state, at } = event;
    const about = `Event ${seq} is of entry ${entry} of the history`;
    this.#doubts.delete(entry);
    if (stored !== undefined) {
      this.#counts[row ? "entries" : "pruned"] += 1;
      if (row) this.#logged.add(entry);
      else this.#keepMissing(event);
      // An echo's event names the approval that it echoes, which is no id of its own.
      const id = event.type === "verdict" ? undefined : event.approval;
      if (
        row &&
        (row.stored !== stored || row.at !== at || row.id !== (id ?? null) || !row.isConsistent)
      ) {
        this.#firstRewritten ??= { seq, problem: `${about}, whose call or time was rewritten.` };
      }
    }
    if (row && row.state !== state)
      this.#doubts.set(entry, {
        seq,
        problem: `${about}, whose outcome or approver was rewritten.`,
      });
  }

  /** Where there are many: what explains an entry also explains each earlier one of no later time. */
  #keepMissing(event: Event): void {
    if (this.#missing.push(event) <= this.#maxMissing) return;
    let latest = -Infinity;
    this.#missing = this.#missing
      .toReversed()
      .filter(({ at }, index) => {
        const isKept = index < MAX_DOUBTS || at > latest;
        latest = Math.max(latest, at);
        return isKept;
      })
      .toReversed();
    this.#maxMissing = 2 * this.#missing.length;
  }
}

function parse(text: string): Event {
  try {
    return JSON.parse(text) as Event;
  } catch {
    throw auditFailure(
      `Event ${Number.parseInt(text.slice('{"seq":'.length))} was edited and hashed anew: it is no JSON.`,
    );
  }
}

/** A bit for each number, in blocks, so that a million entries take little and a wild number no more. */
class SeqSet {
  readonly #blocks = new Map<number, number>();

  add(seq: number): void {
    const block = Math.floor(seq / 30);
    this.#blocks.set(block, (this.#blocks.get(block) ?? 0) | (1 << (seq - block * 30)));
  }

  has(seq: number): boolean {
    const block = Math.floor(seq / 30);
    return ((this.#blocks.get(block) ?? 0) & (1 << (seq - block * 30))) !== 0;
  }
}
