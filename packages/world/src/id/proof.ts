import { CountersignError } from "@countersign/call";
import { signWithBroker } from "../broker/client.ts";
import { checkAnswer } from "./checks.ts";
import { openRequest } from "./idkit.ts";
import { awaitAnswer } from "./poll.ts";
import { confirmWithPortal } from "./portal.ts";
import type { Purpose, SessionId } from "./purpose.ts";
import { assertSafeUrls, environmentOf, type WorldSettings } from "./settings.ts";
import { signWithKey, type SignedRequest } from "./signing.ts";
import { withinPatience, type Pace } from "./timing.ts";

export const STEPS = ["signature", "bridge", "phone", "checks", "portal"] as const;
export type Step = (typeof STEPS)[number];

export interface ProofOrder {
  readonly purpose: Purpose;
  /** Shown on the phone. The broker reads it too. */
  readonly description: string;
  /** Shows the link, which is a secret: whoever holds it can answer. */
  present(link: string): void | Promise<void>;
  passed?(step: Step, detail: string): void;
}

/** A proof that World has confirmed for this very request. */
export interface Proof {
  readonly rpId: string;
  readonly sessionId: SessionId | undefined;
  /** Its nonce and its nullifier, as numbers, so that each has one spelling. */
  readonly spends: readonly string[];
}

/**
 * One proof from start to finish: the same for an approval, an enrolment and a check.
 * @throws {CountersignError} with the cause in plain words
 */
export async function obtainProof(
  settings: WorldSettings,
  order: ProofOrder,
  pace: Pace,
): Promise<Proof> {
  assertSafeUrls(settings);
  try {
    return await takeSteps(settings, order, pace);
  } catch (error) {
    // A step that was cut short would otherwise blame the service that it was waiting for.
    if (pace.signal.aborted) throw new CountersignError("STOPPED", "The proof was stopped.");
    throw error;
  }
}

async function takeSteps(settings: WorldSettings, order: ProofOrder, pace: Pace): Promise<Proof> {
  const { purpose, description } = order;
  const signed = await sign(settings, order, pace);
  const { rp_id: rpId, nonce, expires_at: expiresAt } = signed.context;
  if (purpose.kind === "same-session" && purpose.rpId !== rpId) {
    throw new CountersignError(
      "ENROLMENT_OTHER_APP",
      "The approver enrolled under another relying party. On the gate's machine, run `countersign enroll NAME --replace`.",
    );
  }
  const signer = settings.brokerUrl === undefined ? "the gate's own key" : "the broker";
  order.passed?.("signature", `Signed for ${rpId} by ${signer}.`);

  pace.signal.throwIfAborted();
  const opening = openRequest(settings, signed, purpose, description);
  const request = await withinPatience(opening, pace).catch(() => {
    throw new CountersignError(
      "BRIDGE_UNREACHABLE",
      `World's bridge, which carries the request to the phone, did not take it. Try again; if this lasts, check the gate's network${settings.bridgeUrl ? " and world.bridge_url" : ""}.`,
    );
  });
  order.passed?.("bridge", "The bridge took the request.");

  await order.present(request.connectorURI);
  const deadline = Math.min(Date.now() + pace.challengeMs, expiresAt * 1000);
  const answer = await awaitAnswer(request, purpose, deadline, pace);
  order.passed?.("phone", "The phone answered.");

  const claim = checkAnswer(answer, purpose, signed, environmentOf(settings));
  const bundle = claim.integrityBundle ? "with" : "without";
  order.passed?.(
    "checks",
    `One proof of human (schema ${claim.item.issuer_schema_id}), ${bundle} an integrity bundle.`,
  );

  await confirmWithPortal(settings, signed, claim, pace);
  order.passed?.("portal", `The portal confirmed it in ${environmentOf(settings)}.`);

  return {
    rpId,
    sessionId: "session_id" in claim.subject ? claim.subject.session_id : undefined,
    spends: [`world-nonce:${BigInt(nonce)}`, `world-nullifier:${claim.nullifier}`],
  };
}

async function sign(
  settings: WorldSettings,
  { purpose, description }: ProofOrder,
  pace: Pace,
): Promise<SignedRequest> {
  const action = purpose.kind === "any-human" ? purpose.action : undefined;
  const ttl = Math.max(30, Math.ceil(pace.challengeMs / 1000));
  if (settings.brokerUrl === undefined) return signWithKey(settings, action, ttl);
  const environment = environmentOf(settings);
  return signWithBroker(
    settings,
    { action, action_description: description, ttl, environment },
    pace,
  );
}
