import { CountersignError } from "@countersign/call";
import { asExtension, HEADER_NAME, newChallenge, type ChallengeInfo } from "./challenge.ts";
import { decodeHeader, verifySigner } from "./header.ts";

const MAX_OPEN_CHALLENGES = 64;
const OUTAGES = new Set(["AGENTBOOK_OUTAGE", "STORE_UNAVAILABLE"]);

export interface ResourceOptions {
  readonly url: string;
  readonly chainId: string;
  readonly statement: string;
  /** Decides about a wallet whose signature is good. Returns the reply, or throws the refusal. */
  admit(wallet: string, nonce: string): Promise<object>;
}

/** A URL that hands out AgentKit challenges, and takes each one's answer once. */
export class ProtectedResource {
  readonly #options: ResourceOptions;
  readonly #open = new Map<string, ChallengeInfo>();

  constructor(options: ResourceOptions) {
    this.#options = options;
  }

  async answer(request: Request): Promise<Response> {
    const header = request.headers.get(HEADER_NAME);
    if (!header || request.method === "HEAD") return this.#challenge();
    try {
      const signed = decodeHeader(header);
      const challenge = this.#open.get(signed.nonce);
      if (!challenge) throw notOpen();
      const { url: resourceUrl, chainId } = this.#options;
      const wallet = await verifySigner(signed, challenge, { resourceUrl, chainId });
      // Of two copies of one header that arrive together, only the first gets past this line.
      if (!this.#open.delete(signed.nonce)) throw notOpen();
      return Response.json({ ok: true, ...(await this.#options.admit(wallet, signed.nonce)) });
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      const status = OUTAGES.has(error.code) ? 503 : 403;
      return Response.json({ ok: false, code: error.code, error: error.message }, { status });
    }
  }

  /** One reply in both envelopes, so that any AgentKit client finds the one it reads. */
  #challenge(): Response {
    const { url, statement, chainId } = this.#options;
    const info = newChallenge(url, statement);
    this.#open.set(info.nonce, info);
    const [oldest] = this.#open.keys();
    if (oldest && this.#open.size > MAX_OPEN_CHALLENGES) this.#open.delete(oldest);

    const challenge = asExtension(info, chainId);
    const extensions = { [HEADER_NAME]: challenge };
    const x402 = { x402Version: 2, resource: { url }, accepts: [], extensions };
    return Response.json(
      {
        ok: false,
        error: `Sign this challenge, and send it in the ${HEADER_NAME} header.`,
        resourceUrl: url,
        headerName: HEADER_NAME,
        challenge,
        extensions,
      },
      {
        status: 401,
        headers: { "payment-required": Buffer.from(JSON.stringify(x402)).toString("base64") },
      },
    );
  }
}

function notOpen(): CountersignError {
  return new CountersignError(
    "INVALID_MESSAGE",
    "The header answers no open challenge of this resource: it was used before, or made for another. Fetch a new challenge, and sign that.",
  );
}
