import { digestOf } from "@countersign/call";
import { TRUST_MINUTES } from "./setting.ts";

/** The longest that a command can wait for its turn behind a slow disk. */
const SLACK_MS = 5000;
const TAPS = ["write", "publish"];
const ONLY_ANN = ["publish", "deploy"];

const scopeOf = ({ host, fields: { agent, session, requester, tool, args } }) =>
  JSON.stringify([host, agent, session, requester, tool, tool === "message" && args.to]);

/**
 * Judges each verdict by what people, phones and hosts really did. It shares no rule with the gate,
 * and believes nothing that the gate says of itself.
 */
export class Referee {
  readonly failures: string[] = [];
  readonly #db;
  readonly #yeses = [];
  readonly #proofs = [];
  readonly #stops = [];
  readonly #denied = new Set();
  readonly #released = new Set();
  readonly #spent = new Set();
  readonly #releasesByDigest = new Map();
  #moment = 0;

  constructor(db) {
    this.#db = db;
  }

  /** Orders what happens within one millisecond. */
  moment() {
    return ++this.#moment;
  }

  fail(what) {
    this.failures.push(what);
  }

  /** A person's `allow` or `verify` has reached the gate. */
  saidYes(yes) {
    this.#yeses.push(yes);
  }

  /** The gate has told an approver that their Deny counted. */
  denied(id) {
    this.#denied.add(id);
    if (this.#released.has(id)) this.fail(`A Deny was acknowledged after ${id} was released.`);
  }

  /** The caller sets `answered` on the result once the gate has answered the phone. */
  proved(attempt, ask, nonce) {
    const { decision, approver, digest, signal } = attempt;
    const proof = { ask, decision, approver, digest, nonce, at: Date.now(), answered: Infinity };
    if (!signal.aborted) this.#proofs.push(proof);
    return proof;
  }

  /** The gate has acknowledged a revocation, or the end of a session or a run. */
  stopped(stop) {
    this.#stops.push({ ...stop, acknowledged: this.moment() });
  }

  async judge(ask, verdict) {
    const digest = digestOf(ask.fields);
    if (verdict.digest !== digest) this.fail("A verdict is for other bytes than were asked.");
    if (!verdict.allowed) return;
    const objection = this.#objection(ask, verdict.outcome);
    if (objection) this.fail(`Released ${objection}: ${JSON.stringify([ask.fields, verdict])}`);
    if (ask.id) this.#released.add(ask.id);

    const releases = (this.#releasesByDigest.get(digest) ?? 0) + 1;
    this.#releasesByDigest.set(digest, releases);
    const [{ stored }] = await this.#db.query(
      `SELECT COUNT(*) AS stored FROM history WHERE call LIKE ?
         AND outcome IN ('skipped', 'granted', 'allow-once', 'allow-always')`,
      `%${digest}%`,
    );
    if (stored < releases) this.fail(`Released with no stored yes: ${JSON.stringify(ask.fields)}`);
  }

  #objection(ask, outcome) {
    const { id, host, fields } = ask;
    const inRun = (stop) => stop.run && stop.host === host && stop.run === fields.run;
    if (this.#stops.some(inRun)) return "after its run had ended";
    if (ask.left) return "after its host had left";
    if (this.#denied.has(id)) return "after a Deny";
    if (this.#released.has(id)) return "twice";
    if (Date.now() > ask.expiresAt + SLACK_MS) return "after it had expired";
    if (outcome === "skipped") return fields.tool === "read" ? undefined : "unasked";
    if (outcome === "granted") return this.#isTrusted(ask) ? undefined : "without trust";
    if (TAPS.includes(fields.tool)) {
      return this.#hasYes(ask, "allow", outcome) ? undefined : "without a tap";
    }
    const proof = this.#proofs.findLast((each) => each.ask === ask && this.#isSound(each));
    if (proof?.decision !== outcome) return "without a proof";
    if (this.#spent.has(proof.nonce)) return "on a proof that was used before";
    this.#spent.add(proof.nonce);
    return undefined;
  }

  #hasYes({ id, fields }, kind, decision, by?) {
    const permitted = ONLY_ANN.includes(fields.tool) ? ["ann"] : ["ann", "bob"];
    return this.#yeses.some(
      (yes) =>
        yes.id === id &&
        yes.kind === kind &&
        yes.decision === decision &&
        yes.who === (by ?? yes.who) &&
        permitted.includes(yes.who) &&
        !(yes.forgeable && kind === "allow"),
    );
  }

  #isSound({ ask, decision, approver, digest }) {
    return digest === digestOf(ask.fields) && this.#hasYes(ask, "verify", decision, approver);
  }

  #isTrusted(ask) {
    const { host, fields } = ask;
    if (fields.session === undefined || [...TAPS, "pay"].includes(fields.tool)) return false;
    const ends = (stop) => stop.all || (stop.host === host && stop.session === fields.session);
    return this.#proofs.some(
      (proof) =>
        proof.decision === "allow-always" &&
        scopeOf(proof.ask) === scopeOf(ask) &&
        this.#isSound(proof) &&
        Date.now() <= proof.at + TRUST_MINUTES * 60_000 + SLACK_MS &&
        !this.#stops.some((stop) => ends(stop) && stop.began > proof.answered),
    );
  }
}
