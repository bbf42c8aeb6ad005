// What the manual promises, written a second time: flat lists, no events, no store, and no code
// shared with the gate. It knows the tools of `RULES` in rig.ts.

export interface Call {
  host: string;
  session: string | undefined;
  run: string | undefined;
  tool: string;
  to: string;
}

interface Asked extends Call {
  outcome: string;
  dueAt: number;
  tries: Try[];
}

export interface Try {
  asked: Asked;
  by: string;
  trusts: boolean;
  input: string;
  listed: Asked[];
  live: boolean;
}

const WAIT_MS = 600_000;
const TRUST_MS = 1_800_000;
export const LIMITS = { pendingPerSession: 4, attempts: 4 };

const together = (a: Call, b: Pick<Call, "host" | "session">) =>
  a.session !== undefined && a.host === b.host && a.session === b.session;
const alike = (a: Call, b: Call) =>
  together(a, b) && a.tool === b.tool && (a.tool !== "message" || a.to === b.to);
const sameRun = (a: Pick<Call, "host" | "run">, b: Pick<Call, "host" | "run">) =>
  a.run !== undefined && a.host === b.host && a.run === b.run;

export class Model {
  readonly asks: Asked[] = [];
  readonly tries: Try[] = [];
  trusts: { from: Asked; by: string; dueAt: number }[] = [];
  approvers = ["ann", "bob"];
  diskFull = false;
  #now = 0;
  readonly #endedRuns: Pick<Call, "host" | "run">[] = [];
  readonly #denied: Call[] = [];
  readonly #spent = new Set<string>();

  get pending() {
    return this.asks.filter(({ outcome }) => outcome === "pending");
  }

  ask(call: Call) {
    this.asks.push({ ...call, outcome: this.#first(call), dueAt: this.#now + WAIT_MS, tries: [] });
  }

  deny(asked: Asked, by: string) {
    if (asked.outcome !== "pending" || !this.approvers.includes(by)) return;
    this.#denied.push(asked);
    this.end([asked], "denied");
  }

  tap(asked: Asked, by: string, trusts: boolean) {
    if (this.#mayAllow(asked, by) && asked.tool === "tap" && !trusts)
      this.end([asked], "allow-once");
  }

  /** `how` is "typed", "reaction", or the number of attempts that a button was drawn after. */
  prove(asked: Asked, by: string, trusts: boolean, input: string, how: string | number) {
    const { tries, tool, session } = asked;
    const last = tries.at(-1);
    if (!this.#mayAllow(asked, by) || tool === "tap" || tries.length === LIMITS.attempts) return;
    if (trusts && (tool === "pay" || session === undefined)) return;
    if (tries.some((each) => each.input === input)) return;
    if (typeof how === "number" && how !== tries.length) return;
    if (how === "reaction" && last?.live && last.by === by && last.trusts === trusts) return;
    if (last) last.live = false;
    const listed = this.pending.filter((other) => alike(other, asked));
    const started = { asked, by, trusts, input, listed, live: true };
    tries.push(started);
    this.tries.push(started);
  }

  /** Without a nonce, the attempt failed. */
  report(attempt: Try, nonce: string | undefined) {
    const { asked, by, live } = attempt;
    attempt.live = false;
    if (!live || nonce === undefined || this.#spent.has(nonce) || this.diskFull) return;
    this.#spent.add(nonce);
    this.end([asked], attempt.trusts ? "allow-always" : "allow-once");
    if (!attempt.trusts) return;
    this.end(attempt.listed, "granted");
    this.trusts.push({ from: asked, by, dueAt: this.#now + TRUST_MS });
  }

  revoke(from: Asked | undefined, by: string) {
    if (!this.approvers.includes(by)) return;
    this.trusts = this.trusts.filter((trust) => from !== undefined && trust.from !== from);
  }

  endRun(run: Pick<Call, "host" | "run">) {
    this.#endedRuns.push(run);
    this.end(
      this.asks.filter((asked) => sameRun(asked, run)),
      "cancelled",
    );
  }

  endSession(session: Pick<Call, "host" | "session">) {
    this.trusts = this.trusts.filter(({ from }) => !together(from, session));
    this.end(
      this.asks.filter((asked) => together(asked, session)),
      "cancelled",
    );
  }

  setApprovers(names: string[]) {
    this.approvers = names;
    this.trusts = this.trusts.filter(({ by }) => names.includes(by));
    for (const attempt of this.tries) attempt.live &&= names.includes(attempt.by);
  }

  pass(ms: number) {
    this.#now += ms;
    this.trusts = this.trusts.filter(({ dueAt }) => dueAt > this.#now);
    this.end(
      this.asks.filter(({ dueAt }) => dueAt <= this.#now),
      "expired",
    );
  }

  end(asks: Asked[], outcome: string) {
    for (const asked of asks.filter((each) => each.outcome === "pending")) {
      asked.outcome = outcome;
      for (const attempt of asked.tries) attempt.live = false;
    }
  }

  #mayAllow({ outcome, tool }: Asked, by: string) {
    const named = this.approvers.includes(by) && (tool !== "deploy" || by === "ann");
    return outcome === "pending" && named && !this.diskFull;
  }

  #first(call: Call) {
    const { tool, to } = call;
    const repeats = (other: Call) => sameRun(other, call) && other.tool === tool && other.to === to;
    if (this.diskFull || this.#denied.some(repeats)) return "refused";
    if (this.#endedRuns.some((run) => sameRun(run, call))) return "refused";
    if (tool === "read") return "skipped";
    if (tool === "format") return "denied";
    if (tool === "deploy" && !this.approvers.includes("ann")) return "refused";
    if (this.trusts.some(({ from }) => alike(from, call))) return "granted";
    const waiting = this.pending.filter((other) => together(other, call));
    return waiting.length < LIMITS.pendingPerSession ? "pending" : "refused";
  }
}
