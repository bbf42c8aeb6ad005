import { CountersignError } from "@countersign/call";
import type { Interview } from "./interview.ts";
import { checked, type InitOptions, type Section } from "./plan.ts";

/** Resolves with nothing where a tap is to allow. */
export async function askAboutWorld(
  interview: Interview,
  { tap, worldAppId, worldRpId }: InitOptions,
): Promise<Section | undefined> {
  if (tap) return undefined;
  if (worldAppId === undefined && worldRpId === undefined) {
    const how = await interview.choose(
      "What should it take to allow a call?",
      {
        tap: ["A tap", "needs no account; you can add World ID later"],
        verify: ["A World ID proof", "needs an app at https://developer.world.org"],
      },
      "tap",
    );
    if (how === "tap") return undefined;
  }

  const askId = (key: string, name: string, source: string, given?: string): Promise<string> =>
    interview.untilRight(async () => {
      const message = `The ${name}, from the World Developer Portal`;
      const placeholder = key.replace("id", "…");
      const id = await interview.ask({ message, source, given, placeholder });
      checked(`The ${name}`, { world: { [key]: id } });
      return id;
    });
  const values = {
    app_id: await askId("app_id", "app id", "--world-app-id", worldAppId),
    rp_id: await askId("rp_id", "relying party id", "--world-rp-id", worldRpId),
  };
  const value = await interview.untilRight(async () => {
    const key = await interview.ask({
      message: "The relying party's signing key",
      source: "WORLD_SIGNING_KEY",
      given: process.env["WORLD_SIGNING_KEY"],
      secret: true,
    });
    if (/^(0x)?[0-9a-f]{64}$/i.test(key)) return key;
    const slip = /^0x[0-9a-f]{40}$/i.test(key) ? "That is the signer's address. " : "";
    throw new CountersignError(
      "BAD_ANSWER",
      `${slip}The signing key is 64 hex digits, from the World Developer Portal.`,
    );
  });
  return { name: "world", values, secret: { key: "signing_key_file", value } };
}
