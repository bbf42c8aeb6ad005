/**
 * Wall-clock time that never runs backwards: after the system's clock is set back, it keeps
 * counting from where it was, so nothing lives longer than it was given.
 */
export function steadyClock(): () => number {
  let offset = Number.NEGATIVE_INFINITY;
  return () => {
    const elapsed = performance.now();
    offset = Math.max(offset, Date.now() - elapsed);
    return Math.round(elapsed + offset);
  };
}
