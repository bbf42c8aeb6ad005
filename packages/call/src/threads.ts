// Work that grows with a call runs beside the gate's own thread, where no Deny waits for it.
import { extname } from "node:path";
import type { Tinypool } from "tinypool";
import { CountersignError, type ErrorCode, messageOf } from "./errors.ts";

/** An error loses its class between threads, so ours go as data. */
type Outcome<Result> =
  | { readonly result: Result }
  | { readonly code: ErrorCode; readonly message: string };

/** More than most machines have cores: a light job must not wait for a heavy one to end. */
const MAX_THREADS = 4;
const IDLE_MS = 5 * 60_000;

let pool: Promise<Tinypool> | undefined;

/**
 * Runs a module's default export, made by `threadEntry`, on another thread. Job and result are copied.
 * @param entry The module's name, without its extension. It lies beside `importer`, also once built.
 * @throws {CountersignError} what the job throws, or GATE_FAILED.
 */
export async function inThread<Job, Result>(
  entry: string,
  importer: string,
  job: Job,
): Promise<Result> {
  // Most gates never meet a large call, so nothing starts before one comes.
  pool ??= import("tinypool").then(
    ({ Tinypool }) =>
      new Tinypool({ minThreads: 0, maxThreads: MAX_THREADS, idleTimeout: IDLE_MS }),
  );
  const filename = new URL(entry + extname(new URL(importer).pathname), importer).href;
  const outcome: Outcome<Result> = await (
    await pool
  )
    .run(job, { filename })
    .catch((error: unknown) => ({
      code: "GATE_FAILED",
      message: `The gate's worker thread failed (${messageOf(error)}).`,
    }));
  if ("result" in outcome) return outcome.result;
  throw new CountersignError(outcome.code, outcome.message);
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
