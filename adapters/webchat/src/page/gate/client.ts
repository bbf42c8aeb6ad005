// Requests to the gate, and this browser's sign-in.
import type { ChatReply } from "@countersign/renderer-sdk";
import { format, words } from "../locale.ts";

// Two gates can share one origin under different paths.
const TOKEN_KEY = `countersign-token:${location.pathname}`;
const ENDED_KEY = `countersign-ended:${location.pathname}`;
const SIGN_IN_PATH = "v1/sign-in";
const REQUEST_TIMEOUT_MS = 45_000;

/** A tab keeps one token for as long as it is loaded, and reloads when another tab changes it. */
let token = localStorage.getItem(TOKEN_KEY);
let signingOut = false;

/** Its message can be shown to the person. */
export class Refusal extends Error {}
/** Something in front of the gate wants a sign-in of its own. Ours is still good. */
export class ProxyRefused extends Refusal {}

export function errorMessage(error: unknown): string {
  return error instanceof Refusal ? error.message : words.unreachable;
}

export function isSignedIn(): boolean {
  return token !== null;
}

/** Only tabs with the same sign-in may hear each other's events. */
export function streamName(): string {
  return `${TOKEN_KEY} ${token}`;
}

/** Every path is relative, so that the page works under a proxy's sub-path. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, {
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    // Not `Authorization`, which a proxy may need for its own.
    headers: {
      "Content-Type": "application/json",
      ...(token !== null && { "Countersign-Token": token }),
    },
    cache: "no-store",
    ...init,
  });
  if (response.ok) return response;
  throw await refusalOf(path, response, init.method === undefined);
}

async function refusalOf(path: string, response: Response, isRead: boolean): Promise<Refusal> {
  const { status } = response;
  const { error } = (await response.json().catch(() => ({}))) as {
    error?: { code?: string; message?: string };
  };
  if (error?.code === undefined) {
    return status === 401 || status === 403
      ? new ProxyRefused(format(words.proxyRefused, { status }))
      : new Refusal(words.unreachable);
  }
  if (error.code === "UNAUTHORIZED") {
    if (path === SIGN_IN_PATH) return new Refusal(words.signIn.refused);
    forgetToken();
  }
  if (error.code === "NOT_FOUND" && isRead) return new Refusal(words.notOffered);
  const worded: Readonly<Record<string, string>> = words.errors;
  const { code, message = code } = error;
  return new Refusal(worded[code] ?? format(words.otherError, { code, message }));
}

export async function get<Body>(path: string, superseded?: AbortSignal): Promise<Body> {
  const init = superseded && {
    signal: AbortSignal.any([superseded, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]),
  };
  return (await (await request(path, init)).json()) as Body;
}

export async function send<Body>(
  method: "POST" | "PUT" | "DELETE",
  path: string,
  body: object = {},
): Promise<Body> {
  return (await (await request(path, { method, body: JSON.stringify(body) })).json()) as Body;
}

export type ChatInput = { text: string } | { action: string };

export async function chat(input: ChatInput): Promise<ChatReply[]> {
  // `randomUUID` is missing on a page served over plain HTTP.
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = { id, ...input };
  return (await send<{ replies: ChatReply[] }>("POST", "v1/chat/messages", body)).replies;
}

/** Sent with this browser's earlier token, if it has one, which the gate then ends. */
export async function signIn(code: string, label: string): Promise<void> {
  ({ token } = await send<{ token: string }>("POST", SIGN_IN_PATH, { code, label }));
  localStorage.setItem(TOKEN_KEY, token);
}

/** Keeps the token unless the gate confirms its end: a token that still works is not signed out. */
export async function signOut(): Promise<void> {
  signingOut = true;
  try {
    await send("POST", "v1/sign-out");
  } catch (error) {
    signingOut = false;
    throw error;
  }
  forgetToken();
}

/** Starts over, so that nothing private stays on the page. */
function forgetToken(): void {
  // Another tab may just have signed in again, which is what ended this tab's token.
  if (localStorage.getItem(TOKEN_KEY) === token) localStorage.removeItem(TOKEN_KEY);
  if (!signingOut) sessionStorage.setItem(ENDED_KEY, "");
  location.reload();
}

/** Whether the gate ended this tab's sign-in just before it reloaded. Answers yes once. */
export function takeSignInEnded(): boolean {
  const ended = sessionStorage.getItem(ENDED_KEY) !== null;
  sessionStorage.removeItem(ENDED_KEY);
  return ended;
}

export function followOtherTabs(): void {
  addEventListener("storage", ({ key }) => key === TOKEN_KEY && location.reload());
}
