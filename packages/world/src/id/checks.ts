import { CountersignError } from "@countersign/call";
import { z } from "zod";
import type { Prover, SessionId } from "./prover.ts";
import type { Environment } from "./settings.ts";
import type { SignedRequest } from "./signing.ts";

export const CREDENTIAL = "proof_of_human";
const HUMAN_ISSUER = 1;
const STAGING_TEST_ISSUER = 128;

export const Numeral = z.string().regex(/^(0x[0-9a-fA-F]{1,64}|\d{1,78})$/);

const Item = z.object({
  identifier: z.string(),
  issuer_schema_id: z.int(),
  expires_at_min: z.int(),
  proof: z.array(Numeral).length(5),
  nullifier: Numeral.optional(),
  session_nullifier: z.tuple([Numeral, Numeral]).optional(),
});

const Answer = z.object({
  protocol_version: z.literal("4.0"),
  session_id: z.templateLiteral(["session_", z.string().regex(/^[0-9a-f]{128}$/)]).optional(),
  responses: z.tuple([Item]),
  integrity_bundle: z.unknown().optional(),
});

/** An answer of the right shape for this request. Only the portal can say whether it is true. */
export interface Claim {
  readonly item: z.infer<typeof Item>;
  readonly subject: { readonly action: string } | { readonly session_id: SessionId };
  readonly nullifier: bigint;
  readonly integrityBundle: unknown;
}

/**
 * IDKit calls almost any answer "confirmed", and the portal confirms a valid proof of anything.
 * These checks make sure that it is a proof of what was asked. The answer's nonce, action and
 * environment are IDKit's echoes of our own input, so they are never read.
 * @throws {CountersignError} PROOF_LEGACY, PROOF_MALFORMED, PROOF_WRONG_CREDENTIAL, PROOF_WRONG_KIND, PROOF_WRONG_PERSON
 */
export function checkAnswer(
  answer: unknown,
  prover: Prover,
  signed: SignedRequest,
  environment: Environment,
): Claim {
  const parsed = Answer.safeParse(answer);
  if (parsed.error?.issues.some((issue) => issue.path[0] === "protocol_version")) {
    throw new CountersignError(
      "PROOF_LEGACY",
      "The phone sent a legacy proof, which is not tied to one request. Update World App, then try again.",
    );
  }
  if (!parsed.success) {
    throw new CountersignError(
      "PROOF_MALFORMED",
      "The phone's answer was not exactly one proof. Try again.",
    );
  }
  const { session_id: sessionId, responses, integrity_bundle: integrityBundle } = parsed.data;
  const [item] = responses;
  checkCredential(item, signed, environment);

  if (prover.kind === "any-human") {
    if (!item.nullifier || item.session_nullifier || sessionId) throw wrongKind();
    const subject = { action: prover.action };
    return { item, subject, nullifier: BigInt(item.nullifier), integrityBundle };
  }
  // A commitment of zero switches off the circuit's check that the person is the same.
  if (!sessionId || sessionId.startsWith(`session_${"0".repeat(64)}`)) throw wrongKind();
  if (!item.session_nullifier || item.nullifier) throw wrongKind();
  if (prover.kind === "enrolled" && sessionId !== prover.sessionId) {
    throw new CountersignError(
      "PROOF_WRONG_PERSON",
      "The proof came from someone else's World ID. Only the approver's enrolled World ID counts.",
    );
  }
  const subject = { session_id: sessionId };
  return { item, subject, nullifier: BigInt(item.session_nullifier[0]), integrityBundle };
}

function checkCredential(
  item: Claim["item"],
  signed: SignedRequest,
  environment: Environment,
): void {
  const issuers = environment === "staging" ? [HUMAN_ISSUER, STAGING_TEST_ISSUER] : [HUMAN_ISSUER];
  if (item.identifier !== CREDENTIAL || !issuers.includes(item.issuer_schema_id)) {
    throw new CountersignError(
      "PROOF_WRONG_CREDENTIAL",
      `The proof is of another credential (schema ${item.issuer_schema_id}) than proof of human. Use an Orb-verified World ID.`,
    );
  }
  if (item.expires_at_min < signed.context.created_at) {
    throw new CountersignError(
      "PROOF_WRONG_CREDENTIAL",
      "The proof does not show that the credential is still valid. Renew it in World App, then try again.",
    );
  }
}

function wrongKind(): CountersignError {
  return new CountersignError(
    "PROOF_WRONG_KIND",
    "The phone sent another kind of proof than was asked for. Try again.",
  );
}
