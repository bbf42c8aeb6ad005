import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError } from "@countersign/call";
import { z } from "zod";
import { postJson, type JsonReply } from "../http.ts";
import { Numeral, type Claim } from "./checks.ts";
import { portalFailure } from "./failures.ts";
import { environmentOf, type WorldSettings } from "./settings.ts";
import type { SignedRequest } from "./signing.ts";
import { backoffMs, patiently, type Pace } from "./timing.ts";

const PORTAL_URL = "https://developer.world.org";

/** The portal's own faults, such as a failed call to the chain. They come as HTTP 400 too. */
const NOT_CHECKED = new Set<unknown>(["verification_failed", "verification_error"]);

const Confirmation = z.object({
  success: z.literal(true),
  test: z.literal(false).nullish(),
  environment: z.string(),
  action: z.string().nullish(),
  session_id: z.string().nullish(),
  nullifier: Numeral.nullish(),
  // One good item makes the whole reply a success, so each level is checked.
  results: z.tuple([
    z.object({ identifier: z.string(), success: z.literal(true), nullifier: Numeral }),
  ]),
});

const Refusal = z.object({
  code: z.string(),
  results: z.array(z.object({ code: z.string().optional() })).optional(),
});

/**
 * Has World verify the proof against our own nonce and action, which is what ties it to the attempt.
 * The portal confirms a replay too; preventing reuse is the gate's job.
 */
export async function confirmWithPortal(
  settings: WorldSettings,
  signed: SignedRequest,
  claim: Claim,
  pace: Pace,
): Promise<void> {
  const environment = environmentOf(settings);
  const base = (settings.portalUrl ?? PORTAL_URL).replace(/\/$/, "");
  const body = {
    protocol_version: "4.0",
    min_protocol_version: "4.0",
    nonce: signed.context.nonce,
    environment,
    ...claim.subject,
    responses: [{ ...claim.item, signal_hash: "0x0" }],
    integrity_bundle: claim.integrityBundle ?? undefined,
  };
  const headers =
    settings.stagingToken && environment !== "production"
      ? { "x-staging-verification-token": settings.stagingToken }
      : {};
  const url = `${base}/api/v4/verify/${signed.context.rp_id}`;
  const reply = await untilAnswered(pace, (signal) => postJson(url, body, { headers, signal }));

  if (reply.status !== 200) throw portalFailure(refusalCode(reply), reply.status);
  const confirmation = Confirmation.safeParse(reply.body).data;
  if (!confirmation || !isAbout(confirmation, claim)) {
    throw new CountersignError(
      "PORTAL_NONSENSE",
      "World's portal answered, but did not confirm this proof. Try again.",
    );
  }
  if (confirmation.environment !== environment) {
    throw new CountersignError(
      "PORTAL_WRONG_ENVIRONMENT",
      `World's portal checked the proof in another environment than ${environment}. Check world.environment and world.portal_url.`,
    );
  }
}

function refusalCode({ body }: JsonReply): string | undefined {
  const refusal = Refusal.safeParse(body).data;
  return refusal?.results?.[0]?.code ?? refusal?.code;
}

function isAbout(confirmation: z.infer<typeof Confirmation>, claim: Claim): boolean {
  const [result] = confirmation.results;
  const sameSubject =
    "action" in claim.subject
      ? confirmation.action === claim.subject.action
      : confirmation.session_id === claim.subject.session_id;
  return (
    sameSubject &&
    result.identifier === claim.item.identifier &&
    BigInt(result.nullifier) === claim.nullifier &&
    BigInt(confirmation.nullifier ?? result.nullifier) === claim.nullifier
  );
}

/** Asking twice is harmless, and spares the person a second proof after a passing fault. */
function untilAnswered(
  pace: Pace,
  send: (signal: AbortSignal) => Promise<JsonReply>,
): Promise<JsonReply> {
  return patiently(pace, async (signal) => {
    let trouble = "did not answer";
    for (let failures = 1; !signal.aborted; failures += 1) {
      const reply = await send(signal).catch(() => undefined);
      if (reply?.status === 429) trouble = "is limiting requests";
      else if (reply && reply.status >= 500) trouble = `is down (HTTP ${reply.status})`;
      else if (reply && NOT_CHECKED.has(refusalCode(reply))) trouble = "could not check it";
      else if (reply) return reply;
      await sleep(backoffMs(failures, pace), null, { signal }).catch(() => undefined);
    }
    throw new CountersignError(
      "PORTAL_UNREACHABLE",
      `World's portal, which checks the proof, ${trouble}. Try again in a minute.`,
    );
  });
}
