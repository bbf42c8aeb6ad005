import { z } from "zod";

const Hex = z.templateLiteral(["0x", z.string().regex(/^[0-9a-fA-F]*$/)]);

const ProofRequest = z.object({
  id: z.string(),
  created_at: z.int().nonnegative(),
  expires_at: z.int().nonnegative(),
  rp_id: z.string(),
  session_id: z
    .string()
    .regex(/^(create|session_[0-9a-f]{128})$/)
    .nullable(),
  action: Hex.nullable(),
  signature: Hex,
  nonce: Hex,
  proof_requests: z.tuple([
    z.object({ identifier: z.string(), issuer_schema_id: z.int(), signal: Hex.nullish() }),
  ]),
});
export type ProofRequest = z.infer<typeof ProofRequest>;

/** What IDKit sends to a phone, once decrypted. */
export const PhoneRequest = z.object({
  app_id: z.string(),
  action_description: z.string().nullish(),
  environment: z.string(),
  proof_request: ProofRequest,
});
export type PhoneRequest = z.infer<typeof PhoneRequest>;

/** The one relying party that the practice services know. */
export interface RelyingParty {
  readonly appId: string;
  readonly rpId: string;
  readonly signingKey: `0x${string}`;
}
