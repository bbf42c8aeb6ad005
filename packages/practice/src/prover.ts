import { randomBytes } from "node:crypto";
import { hashSignal } from "@worldcoin/idkit-core/hashing";
import { privateKeyToAddress } from "viem/accounts";
import { concat, numberToHex, recoverMessageAddress } from "viem/utils";
import { hex, personalValue, proofWords } from "./circuit.ts";
import { ExpiringMap } from "./expiring-map.ts";
import type { PhoneRequest, ProofRequest, RelyingParty } from "./phone.ts";

const MAX_CLOCK_SKEW_SECONDS = 300;
const MAX_TTL_SECONDS = 1800;

/** World App and the nodes behind it: refuses a bad request, and proves a good one. */
export class Prover {
  readonly #party: RelyingParty;
  readonly #secret: Uint8Array;
  readonly #used = new ExpiringMap<true>(MAX_TTL_SECONDS * 1000);

  constructor(party: RelyingParty, secret: Uint8Array) {
    this.#party = party;
    this.#secret = secret;
  }

  /** The phone's answer, before encryption. */
  async answer(
    { proof_request: request, environment }: PhoneRequest,
    person: string,
  ): Promise<object> {
    const refusal = await this.#refusal(request);
    if (refusal) return { error_code: refusal };

    const [{ identifier, issuer_schema_id: schema, signal }] = request.proof_requests;
    const identity = request.action ? uniqueness(request, person) : session(request, person);
    if (!this.#useOnce(`nullifier:${identity.nullifier}`)) {
      return { error_code: "nullifier_replayed" };
    }
    const words = proofWords(this.#secret, {
      rpId: request.rp_id,
      environment,
      nonce: BigInt(request.nonce),
      subject: identity.subject,
      signalHash: signal ? BigInt(hashSignal(signal)) : 0n,
      schema,
      expiresAtMin: request.created_at,
      nullifier: identity.nullifier,
    });
    const item = {
      identifier,
      issuer_schema_id: schema,
      proof: words.map(hex).join(""),
      expires_at_min: request.created_at,
      ...identity.itemFields,
    };
    return { id: request.id, version: 1, session_id: identity.sessionId, responses: [item] };
  }

  async #refusal(request: ProofRequest): Promise<string | undefined> {
    const now = Date.now() / 1000;
    if ((request.action === null) === (request.session_id === null)) return "malformed_request";
    if (request.rp_id !== this.#party.rpId) return "unknown_rp";
    if (!(await isSignedBy(this.#party.signingKey, request))) return "invalid_rp_signature";
    if (request.created_at < now - MAX_CLOCK_SKEW_SECONDS) return "timestamp_too_old";
    if (request.created_at > now + MAX_CLOCK_SKEW_SECONDS) return "timestamp_too_far_in_future";
    if (request.expires_at - request.created_at > MAX_TTL_SECONDS) return "invalid_timestamp";
    if (request.expires_at < now) return "rp_signature_expired";
    if (request.proof_requests[0].identifier !== "proof_of_human") return "credential_unavailable";
    if (!this.#useOnce(`nonce:${BigInt(request.nonce)}`)) return "duplicate_nonce";
    return undefined;
  }

  #useOnce(value: string): boolean {
    if (this.#used.get(value)) return false;
    this.#used.set(value, true);
    return true;
  }
}

interface Identity {
  readonly subject: bigint;
  readonly nullifier: bigint;
  readonly sessionId?: string;
  readonly itemFields: Readonly<Record<string, string>>;
}

function uniqueness({ rp_id: rpId, action }: ProofRequest, person: string): Identity {
  const nullifier = personalValue(person, "nullifier", rpId, String(action));
  return {
    subject: BigInt(action ?? 0),
    nullifier,
    itemFields: { nullifier: `nil_${hex(nullifier)}` },
  };
}

/**
 * A session id is a commitment to a person, then the seed of that commitment. Someone who answers
 * another person's session can prove only their own commitment, so their id comes out different.
 */
function session({ rp_id: rpId, session_id: asked }: ProofRequest, person: string): Identity {
  const seed = asked === "create" ? tagged("01") : String(asked).slice(-64);
  const commitment = personalValue(person, "session", rpId, seed);
  const action = tagged("02");
  const nullifier = personalValue(person, "nullifier", rpId, action);
  return {
    subject: commitment,
    nullifier,
    sessionId: `session_${hex(commitment)}${seed}`,
    itemFields: { session_nullifier: `snil_${hex(nullifier)}${action}` },
  };
}

/** A random field element whose first byte says what it is for. */
function tagged(firstByte: string): string {
  return firstByte + randomBytes(31).toString("hex");
}

/** Checks the relying party's signature as World's nodes do, sharing no code with the signer. */
async function isSignedBy(key: `0x${string}`, request: ProofRequest): Promise<boolean> {
  const raw = concat([
    "0x01",
    request.nonce,
    numberToHex(request.created_at, { size: 8 }),
    numberToHex(request.expires_at, { size: 8 }),
    request.action ?? "0x",
  ]);
  const signer = await recoverMessageAddress({
    message: { raw },
    signature: request.signature,
  }).catch(() => undefined);
  return signer === privateKeyToAddress(key);
}
