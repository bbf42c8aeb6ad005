// The address that passkeys are made for, and the pages under it.
import { isIP } from "node:net";
import { CountersignError } from "@countersign/call";

export const PAGES = { enroll: "/passkey/enroll", approve: "/passkey/approve" } as const;

export interface RelyingParty {
  /** The host name, to which a browser binds each passkey. */
  readonly id: string;
  readonly origin: string;
  /** Where links start, which is under a sub-path if `public_url` has one. */
  readonly base: string;
}

/** The addresses at which a gate also answers as `localhost`. */
const REACHES_LOCALHOST = new Set(["127.0.0.1", "::1", "localhost", "0.0.0.0", "::"]);

/** @throws {CountersignError} BAD_CONFIG, for an address at which no browser makes passkeys */
export function relyingPartyOf(
  publicUrl: string | undefined,
  listen: { readonly host: string; readonly port: number },
): RelyingParty {
  const base = publicUrl ?? `http://localhost:${listen.port}`;
  const { hostname: id, origin, protocol } = new URL(base);
  const refuse = (problem: string): never => {
    const fix =
      "Set public_url to an https:// address with a name: docs/guides/proofs.md has a way that needs no domain.";
    throw new CountersignError("BAD_CONFIG", `Passkeys cannot work, because ${problem}. ${fix}`);
  };
  if (publicUrl === undefined && !REACHES_LOCALHOST.has(listen.host)) {
    refuse(`the gate listens on ${listen.host}, and so not at localhost`);
  }
  if (isIP(id.replaceAll(/[[\]]/g, "")))
    refuse("public_url is an IP address, and browsers need a name");
  if (protocol !== "https:" && id !== "localhost" && !id.endsWith(".localhost")) {
    refuse("public_url is plain HTTP");
  }
  return { id, origin, base };
}

/** Why a passkey that was made for that host name proves nothing here. */
export function whyVoid(
  { rpId }: { readonly rpId: string },
  party: RelyingParty,
): string | undefined {
  if (rpId === party.id) return undefined;
  return `The passkey was made for ${rpId}, and the gate is now at ${party.id}: a new public_url voids passkeys.`;
}
