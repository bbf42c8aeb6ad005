import type { Practice } from "@countersign/practice";

/** The config and the secret of a real gate whose World is these stand-ins. */
export function worldSetup(
  { settings }: Practice,
  bridgeUrl = settings.bridgeUrl,
): [config: string, secrets: object] {
  const config = `[world]
    app_id = "${settings.appId}"
    rp_id = "${settings.rpId}"
    bridge_url = "${bridgeUrl}"
    portal_url = "${settings.portalUrl}"`;
  return [config, { WORLD_SIGNING_KEY: settings.signingKey }];
}
