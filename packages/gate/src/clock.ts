/** Two machines that share a store never agree on the time exactly, and clocks are often nudged. */
export const CLOCK_TOLERANCE_MS = 2000;

/**
 * The system's time, which here runs backwards only when told to. Until then it keeps counting from
 * where it was, so nothing lives longer than it was given. It follows a jump ahead at once, since
 * that looks the same as waking from a suspend.
 */
export class Clock {
  #offset = Number.NEGATIVE_INFINITY;

  readonly now = (): number => {
    const elapsed = performance.now();
    this.#offset = Math.max(this.#offset, Date.now() - elapsed);
    return Math.round(elapsed + this.#offset);
  };

  /** Follows a system clock that was set back, and returns by how much. Every deadline must move too. */
  followBack(): number {
    const byMs = this.now() - Date.now();
    if (byMs <= CLOCK_TOLERANCE_MS) return 0;
    this.#offset -= byMs;
    return byMs;
  }
}
