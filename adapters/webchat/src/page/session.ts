import type { ChatReply } from "@countersign/renderer-sdk";
import { words } from "./words.ts";

// Two gates can share one origin under different paths.
const TOKEN_KEY = `countersign-token:${location.pathname}`;
const REQUEST_TIMEOUT_MS = 45_000;

/** A tab keeps one token for as long as it is loaded, and reloads when another tab changes it. */
let token = localStorage.getItem(TOKEN_KEY);

/** Its message is fit to show. */
export class Refused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function problemOf(error: unknown): string {
  return error instanceof Refused ? error.message : words.unreachable;
}

export function isSignedIn(): boolean {
  return token !== null;
}

/** Every path is relative, so that the page works under a proxy's sub-path. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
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
  throw new Refused(response.status, body.error?.message ?? words.unreachable);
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
export function forgetToken(): void {
  // Another tab may just have signed in again, which is what ended this tab's token.
  if (localStorage.getItem(TOKEN_KEY) === token) localStorage.removeItem(TOKEN_KEY);
  location.reload();
}

export function followOtherTabs(): void {
  addEventListener("storage", ({ key }) => key === TOKEN_KEY && location.reload());
}
