import { z } from "zod";
import { matching, oneOf, table, text, webAddress } from "./values.ts";

const PORTAL = "Copy it from the World Developer Portal";
const ADDRESS_FIX = "must be 0x and 40 hex digits, in quotes";

// Unquoted, TOML reads it as a number.
const address = z
  .string(ADDRESS_FIX)
  .trim()
  .regex(/^0x[0-9a-f]{40}$/i, ADDRESS_FIX);

export const world = table({
  app_id: matching(/^app_\w{1,80}$/, `must start with app_. ${PORTAL}`).optional(),
  rp_id: matching(/^rp_[0-9a-f]{16}$/, `must be rp_ and 16 hex digits. ${PORTAL}`).optional(),
  environment: oneOf(["production", "staging", "sandbox"]).optional(),
  signing_key_file: text.optional(),
  staging_token_file: text.optional(),
  broker_url: webAddress.optional(),
  broker_token_file: text.optional(),
  bridge_url: webAddress.optional(),
  portal_url: webAddress.optional(),
});

export const delegate = table({
  wallet: address,
  human_id: matching(
    /^(0x[0-9a-f]{1,64}|\d{1,78})$/i,
    "must be the id that `countersign agentkit status` prints",
  ).optional(),
});

export const agentbook = table({
  rpc_url: webAddress.optional(),
  contract_address: address.optional(),
});
