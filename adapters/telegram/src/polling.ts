import { messageOf } from "@countersign/renderer-sdk";
import { backoffMs, pause, untilStored } from "@countersign/renderer-sdk/transport";
import type { Update } from "grammy/types";
import { nonsense } from "./client.ts";
import { refusedWith, TelegramError } from "./faults.ts";
import { ALLOWED_UPDATES, deliver, NOT_STORED, type Session } from "./inbox.ts";
import { IN_USE_ELSEWHERE, releaseOwnWebhook } from "./webhook.ts";

const LONG_POLL_SECONDS = 30;
const GRACE_MS = 10_000;
/** Keeps a server that answers at once from being asked in a tight loop. */
const SHORTEST_EMPTY_POLL_MS = 100;
const PARTING_CALL_MS = 1000;

/**
 * Long polling, until the session ends. It is not grammY's `bot.start()`, which confirms an update
 * whose handler failed, deletes any webhook that it finds, and gives up on a 409.
 */
export async function poll(session: Session): Promise<void> {
  const { client, port, signal } = session;
  /** Asking from here confirms every earlier update, so it moves only past committed ones. */
  let offset = 0;
  let confirmed = 0;
  let failures = 0;
  let waitSeconds = 0;

  while (!signal.aborted) {
    try {
      const { username } = await client.me(signal);
      const updates = await fetchUpdates(session, offset, waitSeconds);
      [confirmed, failures, waitSeconds] = [offset, 0, LONG_POLL_SECONDS];
      port.health({ state: "up" });
      for (const update of updates) {
        // Held until it is stored: asked again, Telegram may have dropped a tap.
        const store = (): Promise<unknown> => deliver(session, update, username);
        if (!(await untilStored(session, store, () => NOT_STORED))) break;
        offset = update.update_id + 1;
      }
    } catch (error) {
      if (signal.aborted) break;
      const conflict = error instanceof TelegramError && error.status === 409;
      port.health({ state: "down", problem: conflict ? IN_USE_ELSEWHERE : messageOf(error) });
      // A poll that returns at once shows that we are back, but not that a rival has gone.
      waitSeconds = conflict ? LONG_POLL_SECONDS : 0;
      await pause(backoffMs(++failures, error), signal);
    }
  }

  if (offset !== confirmed) {
    await client
      .call("getUpdates", { offset, limit: 1 }, { timeoutMs: PARTING_CALL_MS })
      .catch(() => {});
  }
}

async function fetchUpdates(session: Session, offset: number, timeout: number): Promise<Update[]> {
  const { client, signal } = session;
  const began = performance.now();
  const updates = await client
    .call<Update[]>(
      "getUpdates",
      { offset, timeout, allowed_updates: ALLOWED_UPDATES },
      { signal, timeoutMs: timeout * 1000 + GRACE_MS },
    )
    .catch(async (error: unknown) => {
      if (!refusedWith(error, /webhook is active/)) throw error;
      await releaseOwnWebhook(session);
      return [];
    });
  if (!Array.isArray(updates) || !updates.every(isUpdate)) throw nonsense("getUpdates");
  const spare = SHORTEST_EMPTY_POLL_MS - (performance.now() - began);
  if (timeout > 0 && updates.length === 0 && spare > 0) await pause(spare, signal);
  return updates;
}

function isUpdate(update: Update | null): boolean {
  return Number.isInteger(update?.update_id);
}
