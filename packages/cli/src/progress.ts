const FIRST_AFTER_MS = 1000;
/** A terminal's line is redrawn, where a log takes a new one each time. */
const EVERY_MS = { terminal: 200, log: 5000 };

/**
 * Runs `work`, and once it has taken a while shows how far it is, on standard error.
 * @param describe Words the count that `work` last reported.
 */
export async function withProgress<Result>(
  describe: (count: number) => string,
  work: (report: (count: number) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  const clear = stderr.isTTY ? "\r\u001B[K" : "";
  let dueAt = performance.now() + FIRST_AFTER_MS;
  let latest = 0;
  // Busy work starves the timer, and work that waits for its input reports nothing.
  const report = (count = latest): void => {
    latest = count;
    if (performance.now() < dueAt) return;
    dueAt = performance.now() + (stderr.isTTY ? EVERY_MS.terminal : EVERY_MS.log);
    stderr.write(stderr.isTTY ? clear + describe(count) : `${describe(count)}\n`);
  };
  const timer = setInterval(report, EVERY_MS.terminal);
  try {
    return await work(report);
  } finally {
    clearInterval(timer);
    stderr.write(clear);
  }
}
