import { CountersignError } from "@countersign/call";
import { Hono } from "hono";
import { listen, type Listening } from "../listen.ts";
import { formatHumanId, type HumanLookup } from "./agentbook.ts";
import {
  asExtension,
  type ChallengeInfo,
  decodeHeader,
  HEADER_NAME,
  newChallenge,
  requireHuman,
  verifySigner,
} from "./challenge.ts";

const MAX_OPEN_CHALLENGES = 64;
const OUTAGES = new Set(["AGENTBOOK_OUTAGE", "STORE_UNAVAILABLE"]);

interface ResourceOptions {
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

interface TrialOptions {
  readonly host: string;
  readonly port: number;
  readonly resourcePath: string;
  readonly network: string;
  readonly statement: string;
  readonly mode: string;
  readonly lookUpHuman: HumanLookup;
}

/** A protected resource to try a wallet against. It guards nothing. */
export async function startTrialServer(
  options: TrialOptions,
): Promise<Listening & { readonly resourceUrl: string }> {
  const { mode, network, statement } = options;
  const app = new Hono().all("*", async (c) => {
    const { pathname } = new URL(c.req.url);
    if (pathname === url.pathname) return resource.answer(c.req.raw);
    if (pathname !== "/") return c.json({ ok: false, error: "Not found." }, 404);
    const about = { mode, network, statement, headerName: HEADER_NAME };
    return c.json({ ok: true, protectedResourceUrl: url.href, ...about });
  });
  const listening = await listen(app, options.host, options.port);
  const url = new URL(listening.origin);
  url.pathname = options.resourcePath;
  const resource = new ProtectedResource({
    url: url.href,
    chainId: network,
    statement,
    async admit(address) {
      const humanId = formatHumanId(await requireHuman(address, options.lookUpHuman));
      return { mode, report: { outcome: "verified", address, humanId } };
    },
  });
  return { ...listening, resourceUrl: url.href };
}
