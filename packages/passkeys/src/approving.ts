import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { qrPng } from "@countersign/call/qr";
import type { RunningGate } from "@countersign/gate/definition";
import type { AttemptHandle } from "@countersign/gate/verifier";
import QuickLRU from "quick-lru";
import type { Ceremony, Sheet } from "./ceremony.ts";
import { describeAttempt } from "./describe.ts";
import { linkToken, type Passkey, type Passkeys } from "./passkeys.ts";
import { type Cause, Refusal } from "./refusal.ts";
import { PAGES, type RelyingParty, whyVoid } from "./relying-party.ts";
import { challengeOf, checkAssertion, readAssertion, requestOptions } from "./webauthn.ts";
import { WORDS } from "./wording.ts";

const LINK_MS = 15 * 60_000;
const REMEMBERED_LINKS = 1000;

/** What the passkey's signature is for. Nothing else that it signs can stand in for it. */
type Statement = {
  readonly purpose: "countersign-approval";
  readonly approval: string;
  readonly digest: string;
  readonly decision: string;
  readonly approver: string;
  readonly expiresAt: number;
  readonly nonce: string;
};

interface Waiting {
  readonly attempt: AttemptHandle;
  readonly statement: Statement;
}

/** The attempts that wait for a passkey, and the page on which one answers. */
export class Approving implements Ceremony {
  readonly #passkeys: Passkeys;
  readonly #party: () => RelyingParty;
  readonly #gate: RunningGate;
  /** By the link's token, which is never stored. */
  readonly #waiting = new Map<string, Waiting>();
  readonly #ended = new QuickLRU<string, Cause>({ maxSize: REMEMBERED_LINKS });

  constructor(passkeys: Passkeys, party: () => RelyingParty, gate: RunningGate) {
    this.#passkeys = passkeys;
    this.#party = party;
    this.#gate = gate;
  }

  /** Presents the attempt's link, and keeps it open until the attempt ends. */
  async run(attempt: AttemptHandle): Promise<void> {
    const { approvalId: approval, digest, decision, approver = "", signal } = attempt;
    const party = this.#party();
    const problems = (await this.#passkeys.of(approver)).map((each) => whyVoid(each, party));
    if (!problems.includes(undefined)) {
      const fix = `On the gate's machine, run \`countersign enroll ${approver} --passkey\` (with OpenClaw: openclaw agentkit enroll …).`;
      await attempt.failed(`${problems[0] ?? "No passkey is enrolled."} ${fix}`);
      return;
    }

    const token = linkToken();
    const link = `${party.base}${PAGES.approve}#${token}`;
    const png = await qrPng(link);
    if (signal.aborted) return;
    const expiresAt = Math.min(attempt.expiresAt, Date.now() + LINK_MS);
    const nonce = randomBytes(16).toString("hex");
    const statement = {
      purpose: "countersign-approval",
      approval,
      digest,
      decision,
      approver,
      expiresAt,
      nonce,
    } as const;
    this.#waiting.set(token, { attempt, statement });
    const expiry = setTimeout(() => {
      this.#end(token, "link-expired");
      void attempt.failed("The passkey's link was not answered in time.");
    }, LINK_MS);
    // Anyone may hold the link, since only the approver's passkey answers it. But it shows calls.
    attempt.present({ kind: "open", link, qrPng: png, private: !!attempt.alsoReleases?.length });
    await once(signal, "abort");
    clearTimeout(expiry);
    this.#end(token, "link-expired");
  }

  async read(token: string): Promise<Sheet> {
    const { attempt, statement } = this.#find(token);
    const party = this.#party();
    const described = await describeAttempt(attempt, this.#gate);
    if (!described) throw new Refusal("link-expired");
    const usable = (await this.#usable()).filter(({ approver }) => approver === statement.approver);
    // With an empty list, a browser would offer every passkey that it has for this name.
    if (usable.length === 0) throw new Refusal("link-expired");
    const get = requestOptions(party, challengeOf(statement), usable);
    return { ...described, origin: party.origin, get };
  }

  /** A refusal leaves the attempt open, so a stranger who holds the link can spoil nothing. */
  async answer(token: string, credential: unknown): Promise<string> {
    const { attempt, statement } = this.#find(token);
    const assertion = readAssertion(credential);
    const { id } = assertion;
    const passkey = (await this.#usable()).find((each) => each.id === id);
    if (!passkey) throw new Refusal("unknown-key");
    if (passkey.approver !== statement.approver) throw new Refusal("other-approver");
    const before = await this.#passkeys.counter(passkey);
    const counter = await checkAssertion(credential, this.#party(), challengeOf(statement), {
      ...passkey,
      counter: before,
    });
    // Of two answers that race, the second finds the link used.
    this.#find(token);
    this.#end(token, "link-used");
    const result = await attempt.proved({
      kind: "enrolled",
      spends: [statement.nonce],
      credential: id,
      evidence: { passkey: { ...assertion, statement } },
    });
    if (result === "failed" || result === "ended") throw new Refusal("not-counted");
    // The yes stands whether or not this is stored, so the page must not say otherwise.
    if (counter !== before) await this.#passkeys.setCounter(passkey, counter).catch(() => {});
    return WORDS[this.#gate.locale].approve[result];
  }

  async #usable(): Promise<Passkey[]> {
    const party = this.#party();
    return (await this.#passkeys.all()).filter((passkey) => !whyVoid(passkey, party));
  }

  #find(token: string): Waiting {
    const waiting = this.#waiting.get(token);
    if (!waiting) throw new Refusal(this.#ended.get(token) ?? "link-unknown");
    // A timer is late after the machine has slept.
    if (!(Date.now() < waiting.statement.expiresAt)) throw new Refusal("link-expired");
    return waiting;
  }

  #end(token: string, cause: Cause): void {
    if (this.#waiting.delete(token)) this.#ended.set(token, cause);
  }
}
