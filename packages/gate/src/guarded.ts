import { messageOf } from "@countersign/call";
import type { Log } from "./api.ts";

/** Runs someone else's callback, whose failure must not stop a committed result halfway. */
export function guarded(log: Log, callback: () => void): void {
  try {
    callback();
  } catch (error) {
    log.error({ cause: messageOf(error) }, "A listener of the gate failed.");
  }
}
