import type { ChatEvent, ChatReply } from "@countersign/renderer-sdk";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { words } from "./locale.ts";

// Two gates can share one origin under different paths.
const TOKEN_KEY = `countersign-token:${location.pathname}`;
const REQUEST_TIMEOUT_MS = 45_000;
/** The gate sends a heartbeat every 15 seconds. */
const SILENCE_LIMIT_MS = 40_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** A tab keeps one token for as long as it is loaded, and reloads when another tab changes it. */
let token = localStorage.getItem(TOKEN_KEY);

/** The gate answered with an error. Its message can be shown to the person. */
export class RequestRefused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function errorMessage(error: unknown): string {
  return error instanceof RequestRefused ? error.message : words.unreachable;
}

export function isSignedIn(): boolean {
  return token !== null;
}

/** Every path is relative, so that the page works under a proxy's sub-path. */
async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, {
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    headers: {
      "Content-Type": "application/json",
      ...(token !== null && { Authorization: `Bearer ${token}` }),
    },
    cache: "no-store",
    ...init,
  });
  if (response.ok) return response;
  const body = (await response.json().catch(() => ({}))) as { error?: { message?: string } };
  throw new RequestRefused(response.status, body.error?.message ?? words.unreachable);
}

export async function get<Body>(path: string): Promise<Body> {
  return (await (await request(path)).json()) as Body;
}

export function post(path: string, body: object = {}): Promise<Response> {
  return request(path, { method: "POST", body: JSON.stringify(body) });
}

export async function chat(input: { text: string } | { action: string }): Promise<ChatReply[]> {
  // `randomUUID` is missing on a page served over plain HTTP.
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const response = await post("v1/chat/messages", { id, ...input });
  return ((await response.json()) as { replies: ChatReply[] }).replies;
}

/** Sent with this browser's earlier token, if it has one, which the gate then ends. */
export async function signIn(code: string): Promise<void> {
  ({ token } = (await (await post("v1/sign-in", { code })).json()) as { token: string });
  localStorage.setItem(TOKEN_KEY, token);
}

/** Keeps the token unless the gate confirms its end: a token that still works is not signed out. */
export async function signOut(): Promise<void> {
  await post("v1/sign-out");
  forgetToken();
}

/** Starts over, so that nothing private stays on the page. */
function forgetToken(): void {
  // Another tab may just have signed in again, which is what ended this tab's token.
  if (localStorage.getItem(TOKEN_KEY) === token) localStorage.removeItem(TOKEN_KEY);
  location.reload();
}

export function followOtherTabs(): void {
  addEventListener("storage", ({ key }) => key === TOKEN_KEY && location.reload());
}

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
      if (error instanceof RequestRefused && error.status === 401) return forgetToken();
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
  // Any bytes count, since one large card can take a slow link longer than the limit.
  const restartWatchdog = new TransformStream<string, string>({
    transform(text, output) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_LIMIT_MS);
      output.enqueue(text);
    },
  });
  try {
    const { body } = await request("v1/chat/events", { signal });
    // Safari cannot iterate over a stream, so this uses a reader.
    const reader = body
      ?.pipeThrough(new TextDecoderStream())
      .pipeThrough(restartWatchdog)
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    for (let read = await reader?.read(); read?.done === false; read = await reader?.read()) {
      yield JSON.parse(read.value.data) as ChatEvent;
    }
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
}

/** Waits that long, or until the network or the tab comes back. */
function pause(ms: number): Promise<unknown> {
  const signal = AbortSignal.timeout(ms);
  return new Promise((resolve) => {
    signal.addEventListener("abort", resolve);
    addEventListener("online", resolve, { signal });
    document.addEventListener("visibilitychange", resolve, { signal });
  });
}
