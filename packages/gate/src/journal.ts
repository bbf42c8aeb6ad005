import { CountersignError } from "@countersign/call";
import PQueue from "p-queue";
import type { Approval, CallRecord } from "./approval.ts";
import { type SessionEvent, sessionKey } from "./session.ts";
import type { Ledger } from "./store/ledger.ts";
import { StoreBusy } from "./store/lock-wait.ts";
import { breathe } from "./turns.ts";
import { refusal } from "./verdict.ts";

/** A backlog is written in parts, since SQLite holds the gate's thread for each commit. */
const EVENTS_PER_COMMIT = 64;

/** The events of one command, which are stored together or not at all. */
interface Batch {
  readonly events: readonly SessionEvent[];
  readonly at: number;
}

interface Commit extends Batch {
  /** The approvals that the events change, as they stood before. */
  readonly before: readonly Approval[];
  /** Asked once the events are stored: a block may have come between. */
  readonly stillHolds: () => Promise<boolean>;
}

/** A block took effect while this work waited for the store, and changed what the work must do. */
export class Overtaken extends CountersignError {
  constructor() {
    super("STORE_FAILED", storeFailed().message);
  }
}

/**
 * Writes events to the store, in order. What only blocks (a Deny, an expiry, a revocation) is kept
 * until it is written, and need not wait for that. What could let a call run is written after all of
 * those, and takes effect only once it is stored.
 */
export class Journal {
  readonly #ledger: Pick<Ledger, "commit">;
  readonly #now: () => number;
  readonly #onFailure: (error: unknown) => void;
  readonly #writes = new PQueue({ concurrency: 1 });
  readonly #unsaved: Batch[] = [];
  readonly #endings = new Map<string, Approval>();
  readonly #streaks = new Map<string, number>();
  #nextSave = Promise.resolve();
  #writingSince = Infinity;
  #isFailing = false;
  #isBehind = false;

  constructor(
    ledger: Pick<Ledger, "commit">,
    now: () => number,
    onFailure: (error: unknown) => void,
  ) {
    this.#ledger = ledger;
    this.#now = now;
    this.#onFailure = onFailure;
  }

  /** Whether something has taken effect that is not stored. */
  get isBehind(): boolean {
    return this.#isBehind;
  }

  /** Whether the latest write failed. */
  get isFailing(): boolean {
    return this.#isFailing;
  }

  get isIdle(): boolean {
    return this.#unsaved.length === 0 && this.#writingSince === Infinity;
  }

  /** On the clock of `performance.now()`. Infinite between writes. */
  get writingSince(): number {
    return this.#writingSince;
  }

  /** An approval that has ended, though the store may not say so yet. */
  unsavedEnding(id: string): Approval | undefined {
    return this.#endings.get(id);
  }

  /** The count of denials in that call's session, where the store may not have it yet. */
  unsavedStreak({ host, session = "" }: CallRecord): number | undefined {
    return this.#streaks.get(sessionKey({ host, session }));
  }

  /** Takes events that only block. `save` writes them. */
  keep(batch: Batch): void {
    this.#unsaved.push(batch);
    this.#index(batch);
  }

  /** Notes that all which is kept has taken effect, whether or not it is stored. */
  tookEffect(): void {
    this.#isBehind = this.#unsaved.length > 0;
  }

  /** Resolves once all that is kept has had one more try. */
  save(): Promise<void> {
    if (this.#writes.size === 0) this.#nextSave = this.#writes.add(() => this.#writeUnsaved());
    return this.#nextSave;
  }

  /** Writes even where nothing is kept. Resolves with whether that worked. */
  async probe(): Promise<boolean> {
    if (this.isIdle) this.keep({ events: [], at: this.#now() });
    await this.save();
    return !this.#isFailing;
  }

  /**
   * Call it only while the journal is idle. A block that is written again in the same commit could
   * hide from the store that these events had landed once before.
   * @throws {CountersignError} STORE_FAILED, or `Overtaken`, when the events must not take effect.
   */
  commit({ events, at, before, stillHolds }: Commit): Promise<void> {
    return this.#writes.add(async () => {
      const result = await this.#write({ events, at });
      if (result === "stored" && (await stillHolds())) return;
      // A commit that reports failure may still have landed, so undo all that it claims.
      if (result !== "refused") {
        const batch = { events: events.flatMap((event) => undo(event, at, before)), at };
        this.#unsaved.unshift(batch);
        this.#index(batch);
        this.#isBehind = true;
      }
      throw result === "stored" ? new Overtaken() : storeFailed();
    });
  }

  async #writeUnsaved(): Promise<void> {
    // After a failure, only a write can show that the store is back.
    if (this.#isFailing && this.#unsaved.length === 0) this.keep({ events: [], at: this.#now() });
    while (this.#unsaved.length > 0) {
      const began = performance.now();
      const part = firstPartOf(this.#unsaved);
      const isLast = part.count === this.#unsaved.length;
      if ((await this.#write(part)) !== "stored") return;
      this.#unsaved.splice(0, part.count);
      if (!isLast) await breathe(began);
    }
    this.#isBehind = false;
    this.#endings.clear();
    this.#streaks.clear();
  }

  async #write({ events, at }: Batch): Promise<"stored" | "refused" | "unconfirmed"> {
    this.#writingSince = performance.now();
    try {
      await this.#ledger.commit(events, at);
      this.#isFailing = false;
      return "stored";
    } catch (error) {
      this.#isFailing = true;
      this.#onFailure(error);
      return error instanceof StoreBusy ? "refused" : "unconfirmed";
    } finally {
      this.#writingSince = Infinity;
    }
  }

  #index({ events }: Batch): void {
    for (const event of events) {
      if (event.type === "approval-ended") this.#endings.set(event.approval.id, event.approval);
      if (event.type === "streak-counted") this.#streaks.set(sessionKey(event), event.streak);
    }
  }
}

function firstPartOf(batches: readonly Batch[]): Batch & { readonly count: number } {
  const part = { events: [] as SessionEvent[], at: 0, count: 0 };
  for (const { events, at } of batches) {
    if (part.events.length >= EVENTS_PER_COMMIT) break;
    part.events = part.events.concat(events);
    part.at = at;
    part.count += 1;
  }
  return part;
}

export function storeFailed(): CountersignError {
  return new CountersignError(
    "STORE_FAILED",
    "The gate could not write to its store. Check its disk or database, then try again.",
  );
}

export function onlyBlocks(event: SessionEvent): boolean {
  switch (event.type) {
    case "approval-ended":
      return event.approval.ending?.state !== "allowed";
    case "attempt-ended":
    case "grant-ended":
    case "run-ended":
    case "answer-corrected":
    case "yes-taken-back":
    case "yes-dropped":
    case "policy-applied":
    case "clock-set-back":
    case "standings-changed":
    case "paused":
    case "streak-counted":
    case "revocation-applied":
      return true;
    default:
      return false;
  }
}

function undo(event: SessionEvent, at: number, live: readonly Approval[]): SessionEvent[] {
  switch (event.type) {
    case "grant-created":
      return [{ type: "grant-ended", grant: event.grant, cause: { kind: "not-stored" } }];
    case "ask-answered":
      return [{ type: "answer-corrected", answer: event, truth: refusal(storeFailed().message) }];
    case "yes-counted":
    case "approval-ended": {
      const before = live.find(({ id }) => id === event.approval.id);
      return before ? [{ type: "approval-restored", before }] : [];
    }
    case "resumed":
      return [{ type: "pause-restored", pause: event.pause }];
    case "approval-opened": {
      // Its host is refused, and so waits no longer.
      const ending = { state: "cancelled", at, cause: "host-disconnected" } as const;
      return [{ type: "approval-ended", approval: { ...event.approval, ending } }];
    }
    default:
      return [];
  }
}
