// Work that grows with a call runs beside the gate's own thread, where no Deny waits for it.
import { extname } from "node:path";
import PQueue from "p-queue";
import type { Tinypool } from "tinypool";
import { CountersignError, type ErrorCode, messageOf } from "./errors.ts";

/** An error loses its class between threads, so ours go as data. */
type Outcome<Result> =
  | { readonly result: Result }
  | { readonly code: ErrorCode; readonly message: string };

/** More than most machines have cores: a light job must not wait for a heavy one to end. */
const MAX_THREADS = 4;
/** A job of this size takes some tens of milliseconds at worst. */
const MAX_LIGHT_SIZE = 64 * 1024;
/** No host waits as long for a silent gate. A job that hangs would hold its line for ever. */
const TIME_LIMIT_MS = 60_000;
const IDLE_MS = 5 * 60_000;

/** Jobs wait here, since the pool replaces a dead thread only when it is given a new job. */
const jobs = new PQueue({ concurrency: MAX_THREADS });
const heavyJobs = new PQueue({ concurrency: MAX_THREADS - 1 });
/** Most gates never meet a large call, so nothing starts before one comes. */
let pool: Promise<Tinypool> | undefined;

/**
 * Runs a module's default export, made by `threadEntry`, on another thread. Job and result are copied.
 * @param entry The module's name, without its extension. It lies beside `importer`, also once built.
 * @param size Of the job's call, in bytes or characters.
 * @throws {CountersignError} what the job throws, or GATE_FAILED.
 */
export async function inThread<Job, Result>(
  entry: string,
  importer: string,
  job: Job,
  size: number,
): Promise<Result> {
  const filename = new URL(entry + extname(new URL(importer).pathname), importer).href;
  const run = (): Promise<Outcome<Result>> => jobs.add(() => runNow(filename, job));
  const outcome = await (size > MAX_LIGHT_SIZE ? heavyJobs.add(run) : run());
  if ("result" in outcome) return outcome.result;
  throw new CountersignError(outcome.code, outcome.message);
}

async function runNow<Result>(filename: string, job: unknown): Promise<Outcome<Result>> {
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    return await (await (pool ??= startPool())).run(job, { filename, signal });
  } catch (error) {
    const cause = signal.aborted
      ? `it took over ${TIME_LIMIT_MS / 1000} seconds`
      : messageOf(error);
    return { code: "GATE_FAILED", message: `The gate's worker thread failed (${cause}).` };
  }
}

async function startPool(): Promise<Tinypool> {
  const { Tinypool } = await import("tinypool");
  const threads = new Tinypool({
    minThreads: 0,
    maxThreads: MAX_THREADS,
    idleTimeout: IDLE_MS,
    // No thread starts under some of a program's own flags, such as `--input-type`.
    execArgv: [],
  });
  // A thread failed with no job yet, as when it cannot start. Unheard, that would end the process.
  return threads.on("error", () => threads.cancelPendingTasks());
}

export function threadEntry<Job, Result>(
  work: (job: Job) => Result,
): (job: Job) => Outcome<Result> {
  return (job) => {
    try {
      return { result: work(job) };
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      return { code: error.code, message: error.message };
    }
  };
}
