import { isLoopback } from "@countersign/call";
import { failed, ok, table } from "@countersign/call/setup";
import type { VerifierContext, VerifierDefinition } from "@countersign/gate/definition";
import type { z } from "zod";
import { INVITATION_MINUTES, Passkeys, shortId } from "./passkeys.ts";
import { PAGES, type RelyingParty, relyingPartyOf, whyVoid } from "./relying-party.ts";
import { createPasskeyVerifier } from "./verifier.ts";

const NAME = "Passkeys";
const RESTART =
  "The running gate has no passkeys yet, or has them for another address. Restart it.";
const PROBE_MS = 2000;
const keys = { passkeys: table({}).optional() };

type Config = z.output<z.ZodObject<typeof keys>>;

export const passkeyDefinition: VerifierDefinition<Config> = {
  id: "passkey",
  title: "passkey",
  heading: NAME,
  needsEnrolment: true,
  keys,
  howToSetUp: "add [passkeys]",
  isSetUp: ({ passkeys }) => passkeys !== undefined,

  async open(context, gate) {
    if (!context.config.passkeys || context.practice) return undefined;
    const party = (): RelyingParty => partyIn(context);
    // An address that can have no passkeys stops the gate now, and not at the first card.
    party();
    return createPasskeyVerifier(new Passkeys(context.store), party, gate);
  },

  async check(context) {
    const { id, origin } = partyIn(context);
    if (await needsRestart(context)) return [failed(NAME, RESTART)];
    if (!isLoopback(id)) return [ok(NAME, `On, for ${origin}.`)];
    const where = `On, for ${origin}, which only a browser on this machine can open.`;
    return [ok(NAME, `${where} For a phone, set an https public_url: see docs/guides/proofs.md.`)];
  },

  enrolment: {
    async list(context, approver) {
      const passkeys = await new Passkeys(context.store).of(approver);
      if (passkeys.length === 0) return [];
      const { jwkOf } = await import("./webauthn.ts");
      return passkeys.map((passkey) => ({
        publicKey: jwkOf(passkey),
        id: shortId(passkey.id),
        label: passkey.label,
        createdAt: passkey.createdAt,
        problem: context.config.passkeys && whyVoid(passkey, partyIn(context)),
      }));
    },
    async add(context, { approver, replace, show }) {
      const party = partyIn(context);
      const passkeys = new Passkeys(context.store);
      const removed = replace ? (await passkeys.remove(approver)).passkeys : 0;
      const link = `${party.base}${PAGES.enroll}#${await passkeys.invite(approver)}`;
      const isLocal = isLoopback(party.id);
      if (!isLocal) show((await import("@countersign/call/qr")).qrForTerminal(link));
      const message = [
        ...(removed > 0 ? [`From now on the earlier passkeys prove nothing for ${approver}.`] : []),
        isLocal
          ? "With the gate running, open this link in a browser on this machine. For a phone, first set an https public_url (docs/guides/proofs.md)."
          : `With the gate running, open this link on ${approver}'s phone or computer, or scan the code above.`,
        `It works once, for ${INVITATION_MINUTES} minutes. Whoever opens it can allow calls as ${approver}, so keep it from any agent.`,
        ...((await needsRestart(context)) ? [RESTART] : []),
      ].join("\n");
      return { outcome: "invited", message, link };
    },
    async remove({ store }, approver, id) {
      const { passkeys, links } = await new Passkeys(store).remove(approver, id);
      return passkeys + links > 0;
    },
  },

  init: {
    choice: ["A passkey", "a fingerprint, a face or a PIN; needs no account"],
    flags: { passkey: { description: "allow with a passkey" } },
    ask: async () => ({ name: "passkeys", values: {}, secrets: {} }),
    nextStep: (approver) => ({
      title: "make your passkey, at the link that this prints",
      commands: [`enroll ${approver} --passkey`],
    }),
  },
};

function partyIn({ publicUrl, address }: VerifierContext<Config>): RelyingParty {
  return relyingPartyOf(publicUrl, address());
}

/** A gate takes `[passkeys]` and `public_url` only as it starts. One that does not answer is not judged. */
async function needsRestart(context: VerifierContext<Config>): Promise<boolean> {
  const { host, port } = context.address();
  const url = `http://${host.includes(":") ? "[::1]" : "127.0.0.1"}:${port}/passkey/wording.json`;
  const reply = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(PROBE_MS) })
    .then((response) => response.json())
    .catch(() => undefined);
  const { origin, error } = Object(reply) as { origin?: string; error?: { code?: string } };
  return (
    error?.code === "NOT_FOUND" || (origin !== undefined && origin !== partyIn(context).origin)
  );
}
