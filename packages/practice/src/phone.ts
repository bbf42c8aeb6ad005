import type { Bridge } from "./bridge.ts";
import { seal, unseal } from "./envelope.ts";
import { PracticeError } from "./errors.ts";
import type { Prover } from "./prover.ts";
import { PhoneRequest } from "./request.ts";

export interface Scan {
  readonly link: string;
  /** Any name; the same name is always the same person. Default: `owner`. */
  readonly person?: string | undefined;
  /** Default: `approve`. */
  readonly answer?: "approve" | "reject" | undefined;
}

interface Opened {
  readonly id: string;
  readonly key: Uint8Array;
  readonly request: PhoneRequest;
}

/** Answers only requests on its own bridge, whatever address a link names. */
export class Phone {
  readonly #bridge: Bridge;
  readonly #prover: () => Promise<Prover>;

  constructor(bridge: Bridge, prover: () => Promise<Prover>) {
    this.#bridge = bridge;
    this.#prover = prover;
  }

  /** What the screen would show. Uses nothing up. */
  preview(link: string): { description: string; purpose: "any-human" | "enrol" | "enrolled" } {
    const { action_description: description, proof_request: asked } = this.#open(link).request;
    const session = asked.session_id === "create" ? "enrol" : "enrolled";
    return { description: description ?? "", purpose: asked.session_id ? session : "any-human" };
  }

  async scan({ link, person = "owner", answer = "approve" }: Scan): Promise<void> {
    const { id, key, request } = this.#open(link);
    this.#bridge.takeRequest(id);
    const reply =
      answer === "approve"
        ? await (await this.#prover()).answer(request, person)
        : { error_code: "user_rejected" };
    if (!this.#bridge.putResponse(id, seal(key, reply))) throw gone();
  }

  #open(link: string): Opened {
    const query = URL.parse(link.trim())?.searchParams;
    const id = query?.get("i");
    const key = Buffer.from(query?.get("k") ?? "", "base64");
    if (!id || key.length !== 32) throw notALink();
    const envelope = this.#bridge.peekRequest(id);
    if (!envelope) throw gone();
    try {
      return { id, key, request: PhoneRequest.parse(unseal(key, envelope)) };
    } catch {
      throw notALink();
    }
  }
}

export function notALink(): PracticeError {
  return new PracticeError(
    "NOT_A_PRACTICE_LINK",
    "That is not the link of a practice challenge. Copy the whole link.",
  );
}

export function gone(): PracticeError {
  return new PracticeError(
    "CHALLENGE_GONE",
    "This challenge was already answered, or has expired. Start a new one.",
  );
}
