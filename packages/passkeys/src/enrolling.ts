import type { RunningGate } from "@countersign/gate/definition";
import type { Ceremony, Sheet } from "./ceremony.ts";
import { INVITATION_MINUTES, type Passkeys } from "./passkeys.ts";
import { Refusal } from "./refusal.ts";
import type { RelyingParty } from "./relying-party.ts";
import { challengeOf, checkAttestation, creationOptions } from "./webauthn.ts";
import { WORDS } from "./wording.ts";

/** A link with more time left was made by a clock that was ahead. The minute is for skew between machines. */
const MOST_LEFT_MS = (INVITATION_MINUTES + 1) * 60_000;

/** By what a browser says of itself. An iPhone also says Mac, and Android also says Linux. */
const DEVICES = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Mac: "Mac",
  Windows: "Windows",
  CrOS: "Chromebook",
  Linux: "Linux",
};

/** The page on which an invited approver makes a passkey. */
export class Enrolling implements Ceremony {
  readonly #passkeys: Passkeys;
  readonly #party: () => RelyingParty;
  readonly #gate: RunningGate;

  constructor(passkeys: Passkeys, party: () => RelyingParty, gate: RunningGate) {
    this.#passkeys = passkeys;
    this.#party = party;
    this.#gate = gate;
  }

  async read(token: string): Promise<Sheet> {
    const { approver, challenge } = await this.#invitation(token);
    const party = this.#party();
    const words = WORDS[this.#gate.locale].enroll;
    const existing = (await this.#passkeys.of(approver)).filter(({ rpId }) => rpId === party.id);
    return {
      heading: words.heading(approver),
      blocks: [],
      terms: words.terms(approver),
      button: words.button,
      origin: party.origin,
      create: creationOptions(party, challenge, approver, existing),
    };
  }

  async answer(token: string, credential: unknown, userAgent: string): Promise<string> {
    const { approver, challenge } = await this.#invitation(token);
    const party = this.#party();
    const { counter, ...key } = await checkAttestation(credential, party, challenge);
    const isKnown = (await this.#passkeys.all()).some(
      ({ id, publicKey }) => id === key.id || publicKey === key.publicKey,
    );
    if (isKnown) throw new Refusal("already-enrolled");
    const label = Object.entries(DEVICES).find(([said]) => userAgent.includes(said))?.[1];
    const passkey = { ...key, approver, rpId: party.id, label, createdAt: Date.now() };
    if (!(await this.#passkeys.add(passkey, counter, token))) throw new Refusal("invitation-gone");
    return WORDS[this.#gate.locale].enroll.done(approver);
  }

  async #invitation(token: string): Promise<{ approver: string; challenge: string }> {
    const invitation = await this.#passkeys.invitation(token);
    if (!invitation) throw new Refusal("invitation-gone");
    const { approver, expiresAt } = invitation;
    const leftMs = expiresAt - Date.now();
    if (!(leftMs > 0 && leftMs <= MOST_LEFT_MS)) throw new Refusal("invitation-expired");
    if (!this.#gate.isApprover(approver)) throw new Refusal("no-approver");
    const challenge = challengeOf({ purpose: "countersign-enrolment", approver, nonce: token });
    return { approver, challenge };
  }
}
