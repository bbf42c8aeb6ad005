import { readFile } from "node:fs/promises";
import { CredentialRequest, IDKit, type IDKitRequest } from "@worldcoin/idkit-core";
import type { Purpose } from "./purpose.ts";
import { environmentOf, type WorldSettings } from "./settings.ts";
import type { SignedRequest } from "./signing.ts";

export const CREDENTIAL = "proof_of_human";

let loading: Promise<void> | undefined;

/** Puts the request on the bridge. The result holds the key, so it never reaches a log. */
export async function openRequest(
  settings: WorldSettings,
  signed: SignedRequest,
  purpose: Purpose,
  description: string,
): Promise<IDKitRequest> {
  await (loading ??= loadWasm());
  const config = {
    app_id: signed.appId as `app_${string}`,
    rp_context: signed.context,
    action_description: description,
    environment: environmentOf(settings),
    ...(settings.bridgeUrl && { bridge_url: settings.bridgeUrl }),
    ...(settings.connectUrl && { override_connect_base_url: settings.connectUrl }),
  };
  // Not the `proofOfHuman` preset: it turns on legacy proofs, which ignore the nonce.
  const credential = CredentialRequest(CREDENTIAL);
  switch (purpose.kind) {
    case "any-human":
      return IDKit.request({
        ...config,
        action: purpose.action,
        allow_legacy_proofs: false,
      }).constraints(credential);
    case "new-session":
      return IDKit.createSession(config).constraints(credential);
    case "same-session":
      return IDKit.proveSession(purpose.sessionId, config).constraints(credential);
  }
}

/**
 * IDKit fetches its WASM by a `file:` URL, which Node refuses. It does so before its first `await`,
 * so `fetch` is swapped for that one synchronous call and no other code ever sees the substitute.
 */
async function loadWasm(): Promise<void> {
  const original = globalThis.fetch;
  let warmUp: Promise<unknown>;
  globalThis.fetch = async (url) =>
    new Response(await readFile(url as URL), { headers: { "content-type": "application/wasm" } });
  try {
    warmUp = IDKit.createSession({
      app_id: "app_unused",
      rp_context: { rp_id: "", nonce: "", created_at: 0, expires_at: 0, signature: "" },
    }).constraints(CredentialRequest(CREDENTIAL));
  } finally {
    globalThis.fetch = original;
  }
  // The empty relying party stops the request once the WASM is in, before anything is sent.
  await warmUp.catch(() => undefined);
}
