import { randomUUID } from "node:crypto";
import { asPasted, CountersignError, errorIn, messageOf } from "@countersign/call";
import { type Connection, findConnection } from "@countersign/client";
import type { ChatReply } from "@countersign/webchat";
import { readPracticeApprover } from "./saved-tokens.ts";

const TIMEOUT_MS = 45_000;
const START_IT = "Start it with `countersign serve`, or correct COUNTERSIGN_URL.";

/** The gate's HTTP routes, under one token. */
export class GateApi {
  readonly url: string;
  readonly token: string;
  readonly #ifDown: string;

  /**
   * @param connection From `findConnection`, which refuses plain HTTP off loopback.
   * @param ifDown What to do where the gate does not answer.
   * @throws {CountersignError} NO_TOKEN
   */
  constructor({ url, token = "" }: Connection, ifDown = START_IT) {
    // `fetch` would quote any other token in its own complaint.
    if (!/^[!-~]+$/.test(token)) {
      throw new CountersignError(
        "NO_TOKEN",
        "This needs an approver's token. Make one with `countersign tokens add approver NAME`, " +
          "and set COUNTERSIGN_APPROVER_TOKEN in a shell that no agent can read.",
      );
    }
    this.url = url;
    this.token = token;
    this.#ifDown = ifDown;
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
        `The gate at ${this.url} cannot be reached (${messageOf(error.cause ?? error)}). ${this.#ifDown}`,
      );
    });
    const body: unknown = await response.json().catch(() => undefined);
    if (response.ok && body) return body as Body;
    const fallback = `${this.url} does not answer as a gate does (HTTP ${response.status}). Check that address.`;
    throw errorIn(body) ?? new CountersignError("BAD_ANSWER", fallback);
  }
}

export function givenApproverToken(): string | undefined {
  return asPasted(process.env["COUNTERSIGN_APPROVER_TOKEN"] ?? "") || undefined;
}

/** The gate that this state folder leads to, as an approver. */
export class ApproverApi extends GateApi {
  /** @throws {CountersignError} NO_TOKEN, INVALID_URL, PLAIN_HTTP */
  constructor(state: string, url?: string) {
    const token = givenApproverToken() ?? readPracticeApprover(state);
    super({ ...findConnection({ state, url }), token });
  }
}
