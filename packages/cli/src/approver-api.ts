import { randomUUID } from "node:crypto";
import { CountersignError, errorIn, messageOf } from "@countersign/call";
import { findConnection } from "@countersign/client";
import type { ChatReply } from "@countersign/webchat";
import { readPracticeApprover } from "./saved-tokens.ts";

const TIMEOUT_MS = 45_000;

/** The gate's HTTP routes, as an approver. */
export class ApproverApi {
  readonly url: string;
  readonly token: string;

  /** @throws {CountersignError} NO_TOKEN, INVALID_URL, PLAIN_HTTP */
  constructor(state: string, url?: string) {
    this.url = findConnection({ state, url }).url;
    this.token =
      process.env["COUNTERSIGN_APPROVER_TOKEN"]?.trim() || (readPracticeApprover(state) ?? "");
    if (!/^[!-~]+$/.test(this.token)) {
      throw new CountersignError(
        "NO_TOKEN",
        "This needs an approver's token. Make one with `countersign tokens add approver NAME`, " +
          "and set COUNTERSIGN_APPROVER_TOKEN in a shell that no agent can read.",
      );
    }
  }

  /** @throws {CountersignError} GATE_UNREACHABLE, and the gate's own code for a refusal */
  get<Body>(route: string): Promise<Body> {
    return this.#request(route, {});
  }

  /** Types a command into this approver's web chat. */
  async say(text: string): Promise<ChatReply[]> {
    const init = { method: "POST", body: JSON.stringify({ id: randomUUID(), text }) };
    return (await this.#request<{ replies: ChatReply[] }>("/v1/chat/messages", init)).replies;
  }

  async #request<Body>(route: string, init: RequestInit): Promise<Body> {
    const response = await fetch(this.url + route, {
      ...init,
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json" },
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      throw new CountersignError(
        "GATE_UNREACHABLE",
        `The gate at ${this.url} cannot be reached (${messageOf(error.cause ?? error)}). Start it with \`countersign serve\`, or correct COUNTERSIGN_URL.`,
      );
    });
    const body: unknown = await response.json().catch(() => undefined);
    if (response.ok && body) return body as Body;
    const fallback = `${this.url} does not answer as a gate does (HTTP ${response.status}). Check COUNTERSIGN_URL.`;
    throw errorIn(body) ?? new CountersignError("BAD_ANSWER", fallback);
  }
}
