import type { Approval, ApproverGate, Pause, PauseRequest } from "@countersign/gate";
import QuickLRU from "quick-lru";
import { keyOf } from "../keys.ts";

/** How far `Input.sentAt` may be off: platforms give whole seconds, and so does the check of their clock. */
const CLOCK_ERROR_MS = 3000;

const RESUMES_REMEMBERED = 1000;

// All of a gate's channels share these two. A restart forgets them, which can only keep a pause.
/** When the late command that began a pause was sent. */
const pausesSentAt = new WeakMap<Pause, number>();
/** When each approver last resumed each session, or all, on a clock that nobody can set. */
const resumesSentAt = new WeakMap<ApproverGate, QuickLRU<string, number>>();

/**
 * When an input was sent, on the gate's clock, so that a late command spares what its sender never
 * saw. Where the clocks leave doubt, a command that blocks acts, and one that unblocks does not.
 */
export class SendTime {
  /** Infinite for input that came in good time, which follows everything. */
  readonly #at: number;
  /** The same moment by `performance.now()`. */
  readonly #steadyAt: number;
  readonly #gate: ApproverGate;

  constructor(sentAt: number | undefined, gate: ApproverGate) {
    this.#gate = gate;
    // Go by its age, since the gate's clock is a moment late in following the system's back.
    const ageMs = sentAt !== undefined && sentAt > 0 ? Date.now() - sentAt : 0;
    this.#at = ageMs > CLOCK_ERROR_MS ? gate.now() - ageMs : Infinity;
    this.#steadyAt = this.isLate ? performance.now() - ageMs : Infinity;
  }

  get isLate(): boolean {
    return this.#at !== Infinity;
  }

  /** Whether the call may have been asked by then. A host's retry is of a call that was asked earlier. */
  mayFollow({ createdAt, insisted }: Pick<Approval, "createdAt" | "insisted">): boolean {
    return insisted === "retry" || createdAt <= this.#at + CLOCK_ERROR_MS;
  }

  surelyFollows(pause: Pause): boolean {
    return beganAt(pause) + CLOCK_ERROR_MS <= this.#at;
  }

  /** Dates a pause from this input, so that a resume which was held up behind it still ends it. */
  backdate(pause: Pause, replaced: readonly Pause[]): void {
    if (this.isLate) pausesSentAt.set(pause, Math.max(this.#at, ...replaced.map(beganAt)));
  }

  noteResume(request: PauseRequest): void {
    const resumes = resumesSentAt.get(this.#gate) ?? new QuickLRU({ maxSize: RESUMES_REMEMBERED });
    resumesSentAt.set(
      this.#gate,
      resumes.set(keyFor(request), Math.min(this.#steadyAt, performance.now())),
    );
  }

  /** Whether the approver who asks for this pause has surely taken it back since, as on another channel. */
  isResumedSince({ of, approver }: PauseRequest): boolean {
    return [of, undefined].some((scope) => {
      const at = resumesSentAt.get(this.#gate)?.get(keyFor({ of: scope, approver }));
      return at !== undefined && this.#steadyAt + CLOCK_ERROR_MS < at;
    });
  }
}

function keyFor({ of, approver }: PauseRequest): string {
  return keyOf(approver, of?.call.host, of?.call.session);
}

function beganAt(pause: Pause): number {
  return pausesSentAt.get(pause) ?? pause.at;
}
