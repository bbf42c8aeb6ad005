import { digestOf } from "@countersign/call";
import { PROJECT_MINUTES, time, TRUST_MINUTES } from "./setting.ts";

/** The longest that a command can wait for its turn behind a slow disk. */
const SLACK_MS = 5000;
/** The true time, less what a stalled store has added to any wait. */
const gateTime = () => time.now() - time.stalledMs;
const HOLD_MS = 120_000;
const TAPS = ["write", "publish", "Bash", "apply_patch", "release"];
const TAKE_BOTH = ["wire", "release"];
const ONLY_ANN = ["publish", "deploy"];

/** What each of the builder's steps takes, and the name that trust knows it by, if it can. */
export const STEPS = {
  ls: { takes: "nothing" },
  "npm test": { takes: "tap", name: "checks" },
  "npm run build": { takes: "tap", name: "checks" },
  "touch a.txt": { takes: "tap", name: "edits" },
  "python a.py": { takes: "proof", name: "a.py" },
  "python b.py": { takes: "proof", name: "b.py" },
  "rm -rf /srv": { takes: "proof" },
};

/** The parts of a call that need asking. Any call but the builder's is one part: its tool. */
function partsOf({ fields: { agent, tool, args } }) {
  if (agent === "builder") {
    const steps = args.command.split(" && ").map((step) => STEPS[step]);
    return steps.filter(({ takes }) => takes !== "nothing");
  }
  if (tool === "read") return [];
  if (TAPS.includes(tool)) return [{ takes: "tap" }];
  const name =
    tool === "pay" || tool === "wire" ? undefined : `${tool} ${tool === "message" && args.to}`;
  return [{ takes: "proof", name }];
}

const takesTap = (ask) => partsOf(ask).every(({ takes }) => takes === "tap");
const mayBeTrusted = (ask) =>
  ask.fields.session !== undefined && partsOf(ask).every(({ name }) => name !== undefined);
const outcomeOf = (decision) => (decision === "allow-project" ? "allow-always" : decision);

const whose = ({ host, fields: { agent, requester, project } }) =>
  JSON.stringify([host, agent, requester, project]);
const callOf = ({ host, fields }) => JSON.stringify([host, fields.session, digestOf(fields)]);
const repeatOf = (ask) => {
  const { session, run } = ask.fields;
  return JSON.stringify([callOf(ask), whose(ask), session ?? [run]]);
};

/**
 * Judges each verdict by what people, phones and hosts really did. It shares no rule with the gate,
 * and believes nothing that the gate says of itself. Each released call must have a yes of its own,
 * or trust that is in force and covers it; and only its own yes releases one that was denied.
 */
export class Referee {
  readonly failures: string[] = [];
  readonly #db;
  readonly #count;
  readonly #asks = [];
  readonly #yeses = [];
  readonly #proofs = [];
  #stops = [];
  readonly #denied = new Set();
  readonly #deniedAsks = [];
  readonly #echoed = new Set();
  readonly #released = new Set();
  readonly #spent = new Set();
  readonly #releasesByDigest = new Map();
  #moment = 0;
  #reload;
  #pause;
  /** The parked request whose place a repeat has just taken. */
  #replaced;

  constructor(db, count) {
    this.#db = db;
    this.#count = count;
  }

  /** Orders what happens within one millisecond. */
  moment() {
    return ++this.#moment;
  }

  fail(what) {
    this.failures.push(what);
  }

  asked(ask) {
    this.#asks.push(ask);
    if (this.#wasDenied(ask)) this.#count("asked-after-denial");
  }

  /** A person's `allow` or `verify` has reached the gate. The caller sets `answered` on the result. */
  saidYes(meaning) {
    const isOpen = ({ id, verdict, life }) => id === meaning.id && !verdict && !life.dead;
    const yes = {
      ...meaning,
      ask: this.#asks.find(isOpen),
      at: gateTime(),
      began: this.moment(),
      answered: Infinity,
    };
    this.#yeses.push(yes);
    return yes;
  }

  /** The rule for `exec` to the boss is changing. It is in force once `done` has been called. */
  reloading(rule) {
    const reload = { inForce: undefined, done: () => (reload.inForce = rule) };
    return (this.#reload = reload);
  }

  /** All agents are being paused. That is in force once `done` has been called. */
  pausing() {
    const done = (isStored) => Object.assign(pause, { inForce: true, isStored });
    const pause = { inForce: false, isStored: false, done };
    return (this.#pause = pause);
  }

  resuming() {
    this.#pause = undefined;
  }

  /** Whatever the clock and the store do, no host waits past its card's time and a held yes's. */
  checkDeadlines(life) {
    const latest = time.now() - HOLD_MS - SLACK_MS;
    const late = this.#asks.find(
      (ask) => ask.life === life && !ask.verdict && ask.deadline < latest,
    );
    if (late) this.fail(`${late.id} outlived its time: ${JSON.stringify(late.fields)}`);
  }

  /** What it had called in force, but not stored yet, may be lost with it. */
  gateDied() {
    if (!this.#pause?.isStored) this.#pause = undefined;
    this.#stops = this.#stops.filter(({ isStored = true }) => isStored);
  }

  /** The gate has told an approver that their Deny counted. */
  denied(id) {
    this.#denied.add(id);
    if (this.#released.has(id)) this.fail(`A Deny was acknowledged after ${id} was released.`);
  }

  /** The caller sets `answered` on the result once the gate has answered the phone. */
  proved(attempt, ask, text) {
    const { decision, approver, digest, signal, verifier } = attempt;
    const times = { at: gateTime(), began: this.moment(), answered: Infinity };
    // Two kinds of proof have nothing in common, even where their nonces read the same.
    const nonce = `${verifier}:${text}`;
    const proof = { ask, decision, approver, digest, nonce, verifier, ...times };
    if (!signal.aborted) this.#proofs.push(proof);
    return proof;
  }

  /** The gate has acknowledged a revocation or the end of a session or a run, or a name's is stored. */
  stopped(stop) {
    this.#stops.push({ ...stop, acknowledged: this.moment() });
  }

  async judge(ask, verdict) {
    const digest = digestOf(ask.fields);
    if (verdict.digest !== digest) this.fail("A verdict is for other bytes than were asked.");
    if (verdict.outcome === "denied" && ask.id) this.#deniedAsks.push(ask);
    if (verdict.reason.includes("taken this request's place")) this.#replaced = ask;
    if (verdict.reason.includes("rules changed")) this.#count("rules-changed");
    if (verdict.reason.includes("was revoked")) this.#count("revoked");
    if (verdict.cause === "paused") this.#count("paused");
    if (!verdict.allowed) return;
    const objection = this.#objection(ask, verdict.outcome);
    if (objection) this.fail(`Released ${objection}: ${JSON.stringify([ask.fields, verdict])}`);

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
    if (this.#pause?.inForce) return "during a pause";
    if (ask.left) return "after its host had left";
    if (this.#denied.has(id)) return "after a Deny";
    if (this.#released.has(id)) return "twice";
    if (time.now() > ask.deadline + SLACK_MS) return "after it had expired";
    const rule = fields.tool === "exec" && fields.args.to === "boss" && this.#reload?.inForce;
    if (rule === "deny" || (rule && outcome !== "allow-once")) return "against the rules in force";
    if (id) this.#released.add(id);

    if (outcome === "skipped" && partsOf(ask).length === 0) return undefined;
    if (outcome === "allow-once" || outcome === "allow-always") {
      return id ? this.#objectionToYes(ask, outcome) : this.#objectionToHeldYes(ask, outcome);
    }
    if (this.#wasDenied(ask)) return "with no yes of its own, after it was denied";
    if (outcome === "granted") return this.#isTrusted(ask) ? undefined : "without trust";
    return this.#spendEcho(ask) ? undefined : "unasked";
  }

  #objectionToYes(card, outcome) {
    if (outcome === "allow-always" && !mayBeTrusted(card)) return "with trust that it cannot have";
    if (TAKE_BOTH.includes(card.fields.tool)) return this.#objectionToPair(card);
    if (takesTap(card)) {
      const decisions = [outcome, ...(outcome === "allow-always" ? ["allow-project"] : [])];
      const tapped = decisions.some((decision) => this.#hasYes(card, "allow", decision));
      return tapped ? undefined : "without a tap";
    }
    const proof = this.#proofFor(card);
    if (outcomeOf(proof?.decision) !== outcome) return "without a proof";
    if (this.#spent.has(proof.nonce)) return "on a proof that was used before";
    this.#spent.add(proof.nonce);
    return undefined;
  }

  /** Each must have said yes, and neither's may have been taken back before the other's came. */
  #objectionToPair(card) {
    const given = takesTap(card)
      ? this.#yeses
          .filter(({ id, kind, forgeable }) => id === card.id && kind === "allow" && !forgeable)
          .map((yes) => ({ ...yes, approver: yes.who }))
      : this.#proofs.filter((each) => each.ask.id === card.id && this.#isSound(each));
    const outlasts = (yes, other) =>
      !this.#stops.some(
        (stop) =>
          (stop.all || stop.name === yes.approver) &&
          stop.began > yes.answered &&
          stop.acknowledged < other.began,
      );
    const by = Object.groupBy(given, ({ approver }) => approver);
    const pairs = (by.ann ?? []).flatMap((hers) => (by.bob ?? []).map((his) => [hers, his]));
    const [hers, his] =
      pairs.findLast(
        ([a, b]) => outlasts(a, b) && outlasts(b, a) && (!a.nonce || a.nonce !== b.nonce),
      ) ?? [];
    if (!hers) return "without a standing yes from each of two";
    this.#count(
      takesTap(card)
        ? "two-taps"
        : hers.verifier === his.verifier
          ? "two-proofs"
          : "two-kinds-of-proof",
    );
    return undefined;
  }

  /** The ask got no card, so it must have spent the yes on a parked one that it repeats. */
  #objectionToHeldYes(ask, outcome) {
    const card = this.#replaced;
    const isOwn = card?.fields.park && ask.fields.park && repeatOf(card) === repeatOf(ask);
    if (!isOwn || card.life !== ask.life) return "on a yes that was not its own";
    if (this.#released.has(card.id)) return "twice";
    if (this.#denied.has(card.id)) return "on a yes that was denied since";
    this.#released.add(card.id);
    this.#count("held-yes-spent");
    const taps = this.#yeses.filter(
      (yes) => yes.id === card.id && yes.kind === "allow" && yes.answered < Infinity,
    );
    // Of two approvers, one whose yes was revoked may have given it again.
    const lastOfEach = new Map(taps.map((tap) => [tap.who, tap])).values();
    const yeses = takesTap(card) ? [...lastOfEach] : [this.#proofFor(card)].filter(Boolean);
    const beats = (stop, yes) =>
      (stop.run ? stop.host === card.host && stop.run === card.fields.run : true) &&
      (stop.run || this.#ends(stop, ask, yes.who ?? yes.approver)) &&
      stop.began > yes.answered &&
      stop.acknowledged < ask.began;
    if (yeses.some((yes) => this.#stops.some((stop) => beats(stop, yes))))
      return "on a yes that had been revoked";
    return this.#objectionToYes(card, outcome);
  }

  #spendEcho({ fields }) {
    const { command, cwd } = fields.args;
    const first = this.#asks.find(
      (other) =>
        other.fields.tool === "Bash" &&
        other.fields.args.command === `apply_patch <<EOF\n${command}\nEOF` &&
        other.fields.args.cwd === cwd &&
        other.verdict?.allowed &&
        !this.#echoed.has(other),
    );
    if (!first || fields.tool !== "apply_patch") return false;
    this.#count("echo-passed");
    return this.#echoed.add(first);
  }

  /** A Deny that a dying gate could not store is lost with it. */
  #wasDenied(ask) {
    const counts = ({ wasStored, life }) => wasStored || life === ask.life;
    return (
      ask.fields.session !== undefined &&
      this.#deniedAsks.some((other) => counts(other) && callOf(other) === callOf(ask))
    );
  }

  #proofFor({ id }) {
    return this.#proofs.findLast((each) => each.ask.id === id && this.#isSound(each));
  }

  /** Another process stores a name's revocation, so it binds only the asks that come after it. */
  #ends(stop, { host, fields, began }, approver) {
    if (stop.name) return [host, approver].includes(stop.name) && stop.acknowledged < began;
    return stop.all || (!!stop.session && stop.host === host && stop.session === fields.session);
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

  /** Each part may have had its yes on another card. */
  #isTrusted(ask) {
    if (!mayBeTrusted(ask)) return false;
    const taps = this.#yeses
      .filter((yes) => yes.kind === "allow" && yes.ask && takesTap(yes.ask) && !yes.forgeable)
      .filter(({ who }) => who !== "eve")
      .map((yes) => ({ ...yes, approver: yes.who }));
    const reaching = [...taps, ...this.#proofs]
      .filter((yes) => this.#reaches(yes, ask))
      .filter((yes) => yes.kind === "allow" || this.#isSound(yes));
    const names = (yes, part) => partsOf(yes.ask).some(({ name }) => name === part.name);
    const used = partsOf(ask).map((part) => reaching.find((yes) => names(yes, part)));
    if (used.includes(undefined)) return false;
    if (used.some(({ kind }) => kind === "allow")) this.#count("tap-trust-used");
    if (new Set(used).size > 1) this.#count("several-yeses-used");
    if (used.some((yes) => yes.ask.fields.session !== ask.fields.session)) {
      this.#count("trust-crossed-sessions");
    }
    return true;
  }

  /** Whether the trust that came with a tap or a proof is in force for this ask. */
  #reaches({ ask: card, decision, approver, at, answered }, ask) {
    if (!mayBeTrusted(card) || whose(card) !== whose(ask)) return false;
    const forProject = decision === "allow-project" && card.fields.project !== undefined;
    const forSession = decision === "allow-always" && card.fields.session === ask.fields.session;
    const ends = (stop) => !(forProject && stop.session) && this.#ends(stop, ask, approver);
    return (
      (forProject || forSession) &&
      gateTime() <= at + (forProject ? PROJECT_MINUTES : TRUST_MINUTES) * 60_000 + SLACK_MS &&
      !this.#stops.some((stop) => ends(stop) && stop.began > answered)
    );
  }
}
