import type { ChatEvent } from "@countersign/renderer-sdk";
import { forgetToken, Refused, request } from "./session.ts";

/** The gate sends a heartbeat every 15 seconds. */
const SILENCE_LIMIT_MS = 40_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** Follows the gate's events for as long as the page is open. `EventSource` cannot send a token. */
export async function stayConnected(listener: {
  onEvent(event: ChatEvent): void;
  onOffline(): void;
}): Promise<void> {
  let retryMs = FIRST_RETRY_MS;
  for (;;) {
    try {
      for await (const event of readEvents()) {
        retryMs = FIRST_RETRY_MS;
        listener.onEvent(event);
      }
    } catch (error) {
      if (error instanceof Refused && error.status === 401) return forgetToken();
    }
    listener.onOffline();
    await pause(retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }
}

async function* readEvents(): AsyncGenerator<ChatEvent> {
  const connection = new AbortController();
  const { signal } = connection;
  const hangUp = (): void => connection.abort();
  let watchdog = setTimeout(hangUp, SILENCE_LIMIT_MS);
  try {
    const { body } = await request("v1/chat/events", { signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let partial = "";
    for (let read = await reader?.read(); read?.done === false; read = await reader?.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_LIMIT_MS);
      const lines = read.value.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length)) as ChatEvent;
      }
    }
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
}

/** Ends early when the network or the tab comes back. */
async function pause(ms: number): Promise<void> {
  const over = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, ms);
    addEventListener("online", resolve, { signal: over.signal });
    document.addEventListener("visibilitychange", resolve, { signal: over.signal });
  });
  over.abort();
}
