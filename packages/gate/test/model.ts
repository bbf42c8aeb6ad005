// What the manual promises, written a second time: flat lists, no events, no store, and no code
// shared with the gate. It knows the tools of `RULES` in rig.ts.

export interface Call {
  host: string;
  session: string | undefined;
  run: string | undefined;
  tool: string;
  to: string;
  /** `Bash` announces, and `apply_patch` reports, the patch in another folder than the command's. */
  elsewhere: boolean;
  parksAfterMs: number | undefined;
}

/** One request, and what its host has been told. */
interface Asked {
  outcome: string;
  card?: Card;
}

interface Card extends Call {
  state: "pending" | "held" | "ended";
  request: Asked;
  rule: string;
  dueAt: number;
  parksAt: number;
  lastRun: string | undefined;
  needsOwnYes: boolean;
  tries: Try[];
  yes?: Yes;
}

interface Yes {
  outcome: string;
  by: string;
  trust?: Trust;
}

interface Trust {
  from: Card;
  by: string;
  dueAt: number;
}

interface Try {
  card: Card;
  by: string;
  trusts: boolean;
  input: string;
  listed: Card[];
  live: boolean;
}

const MINUTE = 60_000;
export const LIMITS = { pendingPerSession: 4, attempts: 4 };
const BY_TOOL = { read: "skip", format: "deny", tap: "tap", pay: "verify-once" };

const together = (a: Call, b: Pick<Call, "host" | "session">) =>
  a.session !== undefined && a.host === b.host && a.session === b.session;
const alike = (a: Call, b: Call) =>
  together(a, b) && a.tool === b.tool && (a.tool !== "message" || a.to === b.to);
const identical = (a: Call, b: Call) =>
  a.tool === b.tool && a.to === b.to && (a.tool !== "apply_patch" || a.elsewhere === b.elsewhere);
const inRun = (card: Card, { host, run }: Pick<Call, "host" | "run">) =>
  run !== undefined && card.host === host && [card.run, card.lastRun].includes(run);
/** With no session, the run stands in for it. */
const repeats = (a: Call, b: Call) =>
  a.parksAfterMs !== undefined &&
  b.parksAfterMs !== undefined &&
  identical(a, b) &&
  a.host === b.host &&
  a.session === b.session &&
  (a.session !== undefined || a.run === b.run);

export class Model {
  readonly asks: Asked[] = [];
  readonly tries: Try[] = [];
  trusts: Trust[] = [];
  approvers = ["ann", "bob"];
  /** The action of a rule, ahead of all others, for `exec` to Lee. */
  leeRule: string | undefined;
  diskFull = false;
  /** The rarer things that this run has met. */
  readonly met = new Set<string>();
  #now = 0;
  readonly #cards: Card[] = [];
  #echoes: { card: Card; dueAt: number }[] = [];
  readonly #endedRuns: Pick<Call, "host" | "run">[] = [];
  readonly #denials: { card: Card; at: number }[] = [];
  readonly #takenBack: Card[] = [];
  readonly #spent = new Set<string>();

  get live() {
    return this.#cards.filter(({ state }) => state !== "ended");
  }

  ask(call: Call) {
    const request: Asked = { outcome: "pending" };
    this.asks.push(request);
    request.outcome = this.#judge(call, request) ?? request.outcome;
  }

  deny(card: Card, by: string) {
    if (card.state === "ended" || !this.approvers.includes(by)) return;
    const twins = this.live.filter(
      (other) =>
        other === card || (identical(other, card) && together(other, card)) || repeats(other, card),
    );
    for (const twin of [card, ...twins.filter((other) => other !== card)]) {
      this.#denials.push({ card: twin, at: this.#now });
    }
    this.end(twins, "denied");
    this.#endTrust(({ from }) => twins.includes(from));
  }

  tap(card: Card, by: string, trusts: boolean) {
    if (this.#mayAllow(card, by) && card.tool === "tap" && !trusts) {
      this.#allow(card, { outcome: "allow-once", by });
    }
  }

  /** `how` is "typed", "reaction", or the number of attempts that a button was drawn after. */
  prove(card: Card, by: string, trusts: boolean, input: string, how: string | number) {
    const { tries, tool } = card;
    const last = tries.at(-1);
    if (!this.#mayAllow(card, by) || tool === "tap" || tries.length === LIMITS.attempts) return;
    if (trusts && !offersTrust(card)) return;
    if (tries.some((each) => each.input === input)) return;
    if (typeof how === "number" && how !== tries.length) return;
    if (how === "reaction" && last?.live && last.by === by && last.trusts === trusts) return;
    if (last) last.live = false;
    const listed = this.live.filter((other) => alike(other, card) && other.rule === card.rule);
    const started = { card, by, trusts, input, listed, live: true };
    tries.push(started);
    this.tries.push(started);
  }

  /** Without a nonce, the attempt failed. */
  report(attempt: Try, nonce: string | undefined) {
    const { card, by, live } = attempt;
    attempt.live = false;
    if (!live || nonce === undefined || this.#spent.has(nonce) || this.diskFull) return;
    this.#spent.add(nonce);
    if (!attempt.trusts) return this.#allow(card, { outcome: "allow-once", by });
    const earlier = this.#trustIn(card, card.rule);
    const trust = earlier ?? { from: card, by, dueAt: this.#now + 30 * MINUTE };
    if (!earlier) this.trusts.push(trust);
    this.#allow(card, { outcome: "allow-always", by, trust });
    for (const other of attempt.listed) {
      if (other.state !== "pending" || other.needsOwnYes) continue;
      this.#allow(other, { outcome: "granted", by, trust });
    }
    this.#endTrustOfGoneRules();
  }

  revoke(card: Card | undefined, by: string) {
    if (!this.approvers.includes(by)) return;
    const own = card?.state !== "ended" || card.request.outcome === "allow-always";
    const given = own && card?.yes?.outcome === "allow-always" ? card.yes.trust?.from : undefined;
    const named = (other: Card | undefined) => !card || (!!other && [card, given].includes(other));
    if (card)
      this.#takenBack.push(...this.live.filter((other) => other.state === "held" && named(other)));
    this.#endTrust(({ from }) => named(from));
    this.#endYeses(
      (other) => named(other) || (other.state === "held" && named(other.yes.trust?.from)),
    );
  }

  /** The tokens of a host or an approver were revoked, or an approver's enrolment changed. */
  changeCredential(name: string) {
    this.end(
      this.live.filter(({ host }) => host === name),
      "cancelled",
    );
    this.#endTrust(({ from, by }) => from.host === name || by === name);
    this.#endYeses(({ host, yes }) => host === name || yes.by === name);
    for (const attempt of this.tries) attempt.live &&= attempt.by !== name;
  }

  endRun(run: Pick<Call, "host" | "run">) {
    this.#endedRuns.push(run);
    this.end(
      this.live.filter((card) => inRun(card, run)),
      "cancelled",
    );
  }

  endSession(session: Pick<Call, "host" | "session">) {
    this.#endTrust(({ from }) => together(from, session));
    this.#endYeses((card) => together(card, session));
    this.end(
      this.live.filter((card) => together(card, session)),
      "cancelled",
    );
  }

  reload(approvers: string[], leeRule: string | undefined) {
    Object.assign(this, { approvers, leeRule });
    this.#endTrust(({ by }) => !approvers.includes(by));
    this.#endTrustOfGoneRules();
    this.#endYeses(({ yes }) => !approvers.includes(yes.by));
    for (const attempt of this.tries) attempt.live &&= approvers.includes(attempt.by);
    for (const card of this.live) {
      const rule = this.#ruleFor(card);
      if (rule === card.rule) continue;
      const losesTrust = offersTrust(card) && rule === "verify-once";
      const wasOnlyTrusted = card.yes?.outcome === "granted";
      if (["deny", "nobody"].includes(rule) || losesTrust || wasOnlyTrusted) {
        this.met.add("a reload cancels");
        this.end([card], "cancelled");
      }
      card.needsOwnYes = true;
    }
  }

  restart() {
    this.end(this.live, "cancelled");
    this.#echoes = [];
  }

  pass(ms: number) {
    this.#now += ms;
    const isDue = ({ dueAt }) => dueAt <= this.#now;
    this.#endTrust(isDue);
    this.#echoes = this.#echoes.filter((echo) => !isDue(echo));
    for (const card of this.live.filter(isDue)) {
      this.end([card], card.state === "held" ? "cancelled" : "expired");
    }
  }

  end(cards: Card[], outcome: string) {
    const unspent = cards.filter(({ state }) => state === "held" && outcome === "cancelled");
    for (const card of cards.filter(({ state }) => state !== "ended")) {
      card.state = "ended";
      card.request.outcome = outcome;
      for (const attempt of card.tries) attempt.live = false;
    }
    if (unspent.length > 0) this.#endTrust(({ from }) => unspent.includes(from));
  }

  #ruleFor({ tool, to }: Call): string {
    if (tool === "deploy" && !this.approvers.includes("ann")) return "nobody";
    if (tool !== "exec" || to !== "lee" || !this.leeRule) return BY_TOOL[tool] ?? "verify";
    return this.leeRule === "verify" ? "verify for Lee" : this.leeRule;
  }

  #trustIn(call: Call, rule: string) {
    return this.trusts.find(({ from }) => alike(from, call) && from.rule === rule);
  }

  #mayAllow({ state, tool }: Card, by: string) {
    const named = this.approvers.includes(by) && (tool !== "deploy" || by === "ann");
    return state === "pending" && named && !this.diskFull;
  }

  #allow(card: Card, yes: Yes) {
    card.yes = yes;
    if (this.#now < card.parksAt) return this.#release(card);
    Object.assign(card, { state: "held", dueAt: this.#now + 2 * MINUTE });
    for (const attempt of card.tries) attempt.live = false;
  }

  #release(card: Card) {
    const { outcome } = card.yes;
    this.end([card], outcome);
    if (card.tool === "Bash" && !card.elsewhere && outcome !== "granted") {
      this.#echoes.push({ card, dueAt: this.#now + MINUTE });
    }
  }

  #endTrust(ends: (trust: Trust) => boolean) {
    this.trusts = this.trusts.filter((trust) => !ends(trust));
    this.#endYeses(({ yes }) => yes.outcome === "granted" && !this.trusts.includes(yes.trust));
  }

  #endTrustOfGoneRules() {
    this.#endTrust(({ from }) => from.rule === "verify for Lee" && this.leeRule !== "verify");
  }

  /** The yeses that are not spent yet: those that are held, and those that wait for an echo. */
  #endYeses(ends: (card: Card) => boolean) {
    const beaten = this.live.filter((card) => card.state === "held" && ends(card));
    if (beaten.length > 0) this.met.add("a held yes is beaten");
    this.end(beaten, "cancelled");
    this.#echoes = this.#echoes.filter(({ card }) => !ends(card));
  }

  /** The outcome, where the ask gets no card. */
  #judge(call: Call, request: Asked): string | undefined {
    if (this.diskFull) return "refused";
    const isEcho = ({ card }) =>
      call.tool === "apply_patch" &&
      !call.elsewhere &&
      together(card, call) &&
      card.run === call.run &&
      card.to === call.to;
    const echo = this.#echoes.find(isEcho);
    this.#echoes = this.#echoes.filter((other) => other !== echo);

    const denials = this.#denials.filter(({ card }) => identical(card, call));
    const denial = denials.findLast(({ card }) => together(card, call));
    const runsDiffer = call.run !== undefined && (denial?.card.run ?? denial?.card.lastRun);
    if (denials.some(({ card }) => inRun(card, call))) return "refused";
    if (denial && !runsDiffer && this.#now < denial.at + MINUTE) return "refused";
    const hasEnded = ({ host, run }) => host === call.host && run === call.run;
    if (this.#endedRuns.some(hasEnded)) return "refused";
    const rule = this.#ruleFor(call);
    const atOnce = { skip: "skipped", deny: "denied", nobody: "refused" }[rule];
    if (atOnce) return atOnce;

    const needsOwnYes =
      !!denial || this.#takenBack.some((card) => identical(card, call) && together(card, call));
    const candidates = this.live.filter((card) => repeats(card, call) && card.parksAt <= this.#now);
    const parked = candidates.find(({ state }) => state === "held") ?? candidates[0];
    if (echo && !needsOwnYes && parked?.state !== "held") {
      this.met.add("an echo passes");
      return "skipped";
    }
    if (denial && this.#trustIn(call, rule)) this.met.add("a no holds against trust");
    const trust = needsOwnYes ? undefined : this.#trustIn(call, rule);
    const waits = {
      request,
      parksAt: this.#now + (call.parksAfterMs ?? Infinity),
      lastRun: call.run,
    };
    if (parked) return this.#join(parked, waits, trust);
    if (trust) return "granted";

    const beside = this.live.filter(
      (other) => other.state === "pending" && (together(other, call) || repeats(other, call)),
    );
    if (beside.length >= LIMITS.pendingPerSession) return "refused";
    const opened = { rule, dueAt: this.#now + 10 * MINUTE, needsOwnYes, tries: [] };
    request.card = { ...call, ...waits, ...opened, state: "pending" };
    this.#cards.push(request.card);
    return undefined;
  }

  #join(card: Card, waits: Pick<Card, "request" | "parksAt" | "lastRun">, trust?: Trust) {
    card.request.outcome = "cancelled";
    Object.assign(card, waits);
    if (card.state === "held") this.met.add("a held yes is spent");
    else if (trust) card.yes = { outcome: "granted", by: trust.by, trust };
    if (card.yes) this.#release(card);
    else card.request.card = card;
    return undefined;
  }
}

function offersTrust({ session, rule }: Card) {
  return session !== undefined && rule.startsWith("verify") && rule !== "verify-once";
}
