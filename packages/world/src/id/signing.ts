// Signs a request for a proof, with the gate's own key or through a broker.
import { CountersignError } from "@countersign/call";
import type { RpContext } from "@worldcoin/idkit-core";
import { signRequest } from "@worldcoin/idkit-core/signing";
import { z } from "zod";
import { type JsonReply, plainCode, postJson } from "../http.ts";
import {
  APP_ID,
  type Environment,
  type HostedBroker,
  type OwnKey,
  type ProofContext,
  RP_ID,
  serviceSignal,
} from "./settings.ts";

/** A request for one proof, signed by the relying party. */
export interface SignedRequest {
  readonly appId: string;
  readonly context: RpContext;
}

/** Without an action, the signature is for a session. */
export function signWithKey(
  key: OwnKey,
  action: string | undefined,
  ttlSeconds: number,
): SignedRequest {
  try {
    const { nonce, sig, createdAt, expiresAt } = signRequest({
      signingKeyHex: key.signingKey,
      ttl: ttlSeconds,
      ...(action !== undefined && { action }),
    });
    return {
      appId: key.appId,
      context: {
        rp_id: key.rpId,
        nonce,
        created_at: createdAt,
        expires_at: expiresAt,
        signature: sig,
      },
    };
  } catch {
    throw new CountersignError(
      "SIGNING_KEY_INVALID",
      "The World signing key is not a valid key. Set WORLD_SIGNING_KEY to the 64 hex digits from the World Developer Portal.",
    );
  }
}

/** All that a broker learns. Without `action`, it is asked to sign for a session. */
interface BrokerRequest {
  readonly action: string | undefined;
  readonly action_description: string;
  readonly ttl: number;
  readonly environment: Environment;
}

const Fields = z.record(z.string(), z.unknown());

/** Brokers spell their fields in either of two ways. */
const Signature = Fields.transform((reply): unknown => ({
  app_id: reply.app_id ?? reply.appId,
  rp_id: reply.rp_id ?? reply.rpId,
  nonce: reply.nonce,
  created_at: reply.created_at ?? reply.createdAt,
  expires_at: reply.expires_at ?? reply.expiresAt,
  signature: reply.signature ?? reply.sig,
  environment: reply.environment,
})).pipe(
  z.object({
    app_id: z.string().regex(APP_ID),
    rp_id: z.string().regex(RP_ID),
    nonce: z.string().regex(/^0x[0-9a-f]{64}$/i),
    created_at: z.int().positive(),
    expires_at: z.int().positive(),
    signature: z.string().regex(/^0x[0-9a-f]{130}$/i),
    environment: z.string().nullish(),
  }),
);

export async function signWithBroker(
  broker: HostedBroker,
  request: BrokerRequest,
  context: ProofContext,
): Promise<SignedRequest> {
  const headers = broker.brokerToken ? { authorization: `Bearer ${broker.brokerToken}` } : {};
  const signal = serviceSignal(context);
  const reply = await postJson(broker.brokerUrl, request, { headers, signal }).catch(() => {
    throw new CountersignError(
      "BROKER_UNREACHABLE",
      "The signing broker did not answer. Check that it is running at world.broker_url.",
    );
  });
  if (reply.status < 200 || reply.status > 299) throw refusal(reply, request);

  const parsed = Signature.safeParse(reply.body);
  if (!parsed.success) {
    const field = String(parsed.error.issues[0]?.path[0] ?? "JSON");
    throw new CountersignError(
      "BROKER_NONSENSE",
      `The signing broker's reply has no valid ${field}. Check that world.broker_url is a broker's address.`,
    );
  }
  const { app_id: appId, environment, ...rpContext } = parsed.data;
  if ((environment ?? request.environment) !== request.environment) {
    throw new CountersignError(
      "BROKER_WRONG_ENVIRONMENT",
      `The signing broker signed for another environment than ${request.environment}. Give it and the gate the same world.environment.`,
    );
  }
  if ((broker.appId ?? appId) !== appId || (broker.rpId ?? rpContext.rp_id) !== rpContext.rp_id) {
    throw new CountersignError(
      "BROKER_WRONG_APP",
      "The signing broker signed for another app than world.app_id and world.rp_id name. Give it and the gate the same ones.",
    );
  }
  if (rpContext.expires_at * 1000 <= Date.now()) {
    throw new CountersignError(
      "BROKER_STALE",
      "The signing broker's signature has already expired. Check the clocks of the broker and the gate.",
    );
  }
  return { appId, context: rpContext };
}

function refusal({ status, body }: JsonReply, request: BrokerRequest): CountersignError {
  const fields = Fields.safeParse(body).data;
  const code = plainCode(fields?.code) ?? plainCode(fields?.error);
  const said = `HTTP ${status}${code ? `, ${code}` : ""}`;
  if (status === 401 || status === 403) {
    return new CountersignError(
      "BROKER_TOKEN_REJECTED",
      `The signing broker refused this gate (${said}). Set WORLD_BROKER_TOKEN to the broker's token.`,
    );
  }
  if (status === 429) {
    return new CountersignError(
      "BROKER_RATE_LIMITED",
      "The signing broker is limiting requests. Try again in a minute.",
    );
  }
  if (code === "wrong_environment") {
    return new CountersignError(
      "BROKER_WRONG_ENVIRONMENT",
      `The signing broker does not sign for ${request.environment}. Give it and the gate the same world.environment.`,
    );
  }
  if (request.action === undefined && (status === 400 || status === 422)) {
    return new CountersignError(
      "BROKER_NO_SESSIONS",
      `The signing broker cannot sign for sessions (${said}), which an enrolled World ID needs. Use \`countersign broker\`, or give the gate the signing key.`,
    );
  }
  return new CountersignError(
    "BROKER_FAILED",
    `The signing broker did not sign (${said}). Check world.broker_url and the broker's log.`,
  );
}
