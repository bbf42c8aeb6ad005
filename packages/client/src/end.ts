import { post, type RequestOptions } from "./post.ts";

/**
 * Cancels the run's approvals, and makes the gate refuse later asks that name it.
 * @throws {CountersignError} where the gate did not confirm it.
 */
export function endRun(id: string, options: RequestOptions = {}): Promise<void> {
  return end("runs", id, options);
}

/**
 * Cancels the session's approvals and ends its trust.
 * @throws {CountersignError} where the gate did not confirm it.
 */
export function endSession(id: string, options: RequestOptions = {}): Promise<void> {
  return end("sessions", id, options);
}

async function end(kind: string, id: string, options: RequestOptions): Promise<void> {
  await Array.fromAsync(post(`/v1/${kind}/${encodeURIComponent(id)}/end`, "{}", options));
}
