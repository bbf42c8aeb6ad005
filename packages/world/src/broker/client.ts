import { CountersignError } from "@countersign/call";
import { z } from "zod";
import { plainCode, postJson, type JsonReply } from "../http.ts";
import { APP_ID, RP_ID, type Environment, type HostedBroker } from "../id/settings.ts";
import type { SignedRequest } from "../id/signing.ts";
import { patiently, type Pace } from "../id/timing.ts";

/** All that a broker learns. Without `action`, it is asked to sign for a session. */
export interface BrokerRequest {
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
  pace: Pace,
): Promise<SignedRequest> {
  const headers = broker.brokerToken ? { authorization: `Bearer ${broker.brokerToken}` } : {};
  const reply = await patiently(pace, (signal) =>
    postJson(broker.brokerUrl, request, { headers, signal }),
  ).catch(() => {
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
  const { app_id: appId, environment, ...context } = parsed.data;
  if ((environment ?? request.environment) !== request.environment) {
    throw new CountersignError(
      "BROKER_WRONG_ENVIRONMENT",
      `The signing broker signed for another environment than ${request.environment}. Give it and the gate the same world.environment.`,
    );
  }
  if ((broker.appId ?? appId) !== appId || (broker.rpId ?? context.rp_id) !== context.rp_id) {
    throw new CountersignError(
      "BROKER_WRONG_APP",
      "The signing broker signed for another app than world.app_id and world.rp_id name. Give it and the gate the same ones.",
    );
  }
  if (context.expires_at * 1000 <= Date.now()) {
    throw new CountersignError(
      "BROKER_STALE",
      "The signing broker's signature has already expired. Check the clocks of the broker and the gate.",
    );
  }
  return { appId, context };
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
