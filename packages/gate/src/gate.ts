import { type AllowDecision, type Verdict, within } from "@countersign/call";
import { secretsMasker } from "@countersign/effects";
import type { Answer, ApproverGate, GateEvent, Log, PauseRequest, ProofRequest } from "./api.ts";
import { activeAttempts, type Approval, type Grant, isHeld } from "./approval.ts";
import { type AskOptions, Asks, type Decided, guarded } from "./asks.ts";
import { RunningAttempts } from "./attempts.ts";
import { endedIn, Engine, eventsOf, policyEvents } from "./engine.ts";
import type { Pause } from "./pauses.ts";
import type { Policy } from "./policy.ts";
import { readName } from "./read-ask.ts";
import type { IssueReceipt } from "./release.ts";
import { type CommandOf, sessionKey, sessionKeyOf } from "./session.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Ledger } from "./store/ledger.ts";
import { storedCallOf } from "./stored-call.ts";
import { runsOf } from "./transition.ts";
import { breathe } from "./turns.ts";
import type { Challenge, Verifier } from "./verifier.ts";

export type { AskOptions };

export interface GateOptions {
  readonly ledger: Ledger;
  readonly policy: Policy;
  /** By the names that `proof` uses, the preferred first. */
  readonly verifiers: Readonly<Record<string, Verifier>>;
  readonly practice: boolean;
  readonly issueReceipt?: IssueReceipt | undefined;
  /** Hears of every verdict. */
  readonly onDecided?: ((decided: Decided) => void) | undefined;
  readonly log: Log;
}

interface DenyRequest {
  readonly approver: string;
  readonly reason?: string | undefined;
}

/** So many take a few milliseconds to store and to announce. */
const DENIALS_PER_TURN = 4;
/** How long a listing waits for the store. */
const REFRESH_MS = 1000;

/** What hosts and people can do, each as a command to the one engine. */
export class Gate implements ApproverGate {
  readonly practice: boolean;
  readonly now: () => number;
  readonly #log: Log;
  readonly #engine: Engine;
  readonly #asks: Asks;
  readonly #attempts: RunningAttempts;
  readonly #sweeps = new Set<Promise<void>>();
  readonly #listeners = new Set<(event: GateEvent) => void>();

  /** Cancels what the previous gate left pending before it takes any input. */
  static async open(options: GateOptions): Promise<Gate> {
    const gate = new Gate(options);
    try {
      await gate.#engine.takeOver();
    } catch (error) {
      await gate.close();
      throw error;
    }
    return gate;
  }

  private constructor(options: GateOptions) {
    const { ledger, policy, verifiers, practice, issueReceipt, onDecided, log } = options;
    const engine = new Engine({
      ledger,
      policy,
      verifiers,
      practice,
      log,
      delivered: (id) => this.#asks.wasDelivered(id),
      hostLeft: (id) => this.#asks.hostLeft(id),
      onEvent: (event) => {
        this.#asks.onEvent(event);
        this.#attempts.onEvent(event);
        this.#publish(event);
      },
    });
    this.practice = practice;
    this.now = engine.now;
    this.#log = log;
    this.#engine = engine;
    this.#asks = new Asks(engine, { practice, issueReceipt, onDecided, log });
    this.#attempts = new RunningAttempts({
      engine,
      verifiers: Object.values(verifiers),
      log,
      publish: (event) => this.#publish(event),
    });
  }

  get maxAttempts(): number {
    return this.policy.limits.attempts;
  }

  get policy(): Policy {
    return this.#engine.policy;
  }

  /** How many asks and commands wait for the engine, with the one that it is working on. */
  get queueDepth(): number {
    return this.#engine.queueDepth + this.#asks.queued;
  }

  /** False while something that took effect is not stored yet. */
  get isStored(): boolean {
    return this.#engine.isStored;
  }

  /** Why the store could not take an ask now, if it could not. It never waits long for the store. */
  storeProblem(): Promise<string | undefined> {
    return this.#engine.storeProblem();
  }

  /**
   * Resolves with the one verdict for this ask, given as a value or as the bytes of its JSON.
   * @throws {CountersignError} only for input that is no valid ask. Every later fault is a block.
   */
  ask(host: string, input: unknown, options: AskOptions = {}): Promise<Verdict> {
    return this.#asks.ask(host, input, options);
  }

  async deny({ id, approver, reason }: DenyRequest & { id: string }): Promise<Answer> {
    const ended = await this.#deny([id], { approver, reason: this.#maskReason(reason) });
    const denied = ended.find((approval) => approval.id === id);
    if (denied) return { kind: "settled", approval: denied };
    const live = this.#engine.sessions.approval(id);
    return live ? { kind: "refused", approval: live, why: "not-permitted" } : this.#late(id);
  }

  async denyAll({ ids, ...request }: DenyRequest & { ids: readonly string[] }): Promise<number> {
    const masked = { ...request, reason: this.#maskReason(request.reason) };
    const named = new Set(ids);
    // A held yes or a proof under way needs no further tap to release its call, so all of those go in
    // the first turn.
    const urgent = this.#engine.sessions
      .approvals()
      .filter((each) => named.has(each.id) && (isHeld(each) || activeAttempts(each).length > 0))
      .map(({ id }) => id);
    const left = [...new Set([...urgent, ...ids])];
    const { promise: sweep, resolve } = Promise.withResolvers<void>();
    this.#sweeps.add(sweep);
    let count = 0;
    try {
      for (let size = urgent.length || DENIALS_PER_TURN; left.length > 0; size = DENIALS_PER_TURN) {
        const began = performance.now();
        const ended = await this.#deny(left.splice(0, size), masked);
        count += ended.filter(({ id }) => named.has(id)).length;
        if (left.length > 0) await breathe(began);
      }
    } finally {
      this.#sweeps.delete(sweep);
      resolve();
    }
    return count;
  }

  allow(request: { id: string; approver: string; decision: AllowDecision }): Promise<Answer> {
    return this.#takeYes({ ...request, type: "allow" });
  }

  prove(request: ProofRequest): Promise<Answer> {
    const named = Object.entries(this.#engine.verifiers).find(([name]) => name === request.proof);
    const proof = named?.[1].id ?? request.proof;
    return this.#takeYes({ ...request, proof, type: "prove" });
  }

  async revoke({ id, approver }: { id: string | undefined; approver: string }): Promise<string[]> {
    if (!this.policy.approvers.includes(approver)) return [];
    const engine = this.#engine;
    const isLive =
      engine.sessions.approval(id ?? "") ?? this.grants().find((each) => each.id === id);
    // A block cannot wait for the store, so a past approval is looked up before it.
    const past = id === undefined || isLive ? undefined : await this.find(id);
    const steps = await engine.block(() => {
      const ids =
        id === undefined ? id : [id, grantIdOf(engine.sessions.approval(id) ?? past) ?? id];
      return { keys: engine.sessions.keys(), command: { type: "revoke", ids, by: approver } };
    });
    engine.assertNotFailing();
    const ended = eventsOf(steps).flatMap((event) => {
      if (event.type === "grant-ended") return event.cause.kind === "revoked" ? event.grant.id : [];
      if (event.type === "yes-dropped") return event.approval.id;
      if (event.type !== "approval-ended") return [];
      const { ending } = event.approval;
      return ending?.state === "cancelled" && ending.cause === "revoked" ? event.approval.id : [];
    });
    return [...new Set(ended)];
  }

  async pause({ of, approver: by }: PauseRequest): Promise<Pause | undefined> {
    if (!this.policy.approvers.includes(by)) return undefined;
    const engine = this.#engine;
    const { host, session, agent } = of?.call ?? {};
    const { practice } = this;
    let pause: Pause | undefined;
    await engine.block(() => {
      pause ??= { host, session, by, at: this.now(), practice, id: of?.id, agent };
      return {
        keys: of && session !== undefined ? [sessionKeyOf(of)] : engine.sessions.keys(),
        command: { type: "pause", scope: pause },
        extraEvents: [{ type: "paused", pause }],
      };
    });
    engine.assertNotFailing();
    return pause;
  }

  resume({ of, approver: by }: PauseRequest): Promise<Pause[]> {
    const engine = this.#engine;
    return engine.enqueue(async () => {
      if (!this.policy.approvers.includes(by)) return [];
      const ended = this.pauses().filter(
        ({ host, session }) => !of || (host === of.call.host && session === of.call.session),
      );
      const events = ended.map((pause) => ({ type: "resumed", pause, by }) as const);
      await engine.commit([], { type: "tick" }, events);
      return ended;
    });
  }

  /**
   * Takes in what `tokens revoke` and `enroll` have just stored. The gate does so by itself before
   * each decision and once a second, so only a listing needs this.
   */
  refresh(): Promise<void> {
    // A slow or failing store must not hide the list.
    const applied = this.#engine.enqueue(() => this.#engine.applyRevocations()).catch(() => {});
    return within(REFRESH_MS, applied);
  }

  /** @throws {CountersignError} STORE_FAILED, or BAD_ASK for a name that no ask could give. */
  async endRun(host: string, id: string): Promise<void> {
    const run = readName("run", id);
    const engine = this.#engine;
    const waiting = (): Approval[] =>
      engine.sessions
        .approvals()
        .filter((approval) => approval.call.host === host && runsOf(approval).includes(run));
    if (waiting().length === 0) {
      engine.quota.assertMayEndRuns(host, engine.policy.limits.dailyBytesPerHost, engine.now());
    }
    await engine.block(() => ({
      keys: waiting().map(sessionKeyOf),
      command: { type: "end-run", run },
      extraEvents: [{ type: "run-ended", host, run }],
    }));
    await engine.whenStored();
  }

  /** @throws {CountersignError} STORE_FAILED, or BAD_ASK for a name that no ask could give. */
  async endSession(host: string, id: string): Promise<void> {
    const named = { host, session: readName("session", id) };
    const engine = this.#engine;
    const keys = [sessionKey(named)];
    const command = { type: "end-session" } as const;
    const reset = { type: "streak-counted", ...named, streak: 0 } as const;
    // At once, so that no later proof overtakes it; and again after the asks that came before it.
    await Promise.all([
      engine.block(() => ({ keys, command, extraEvents: [reset] })),
      this.#asks.afterAsksOf(host, () => engine.commitAndAnnounce(keys, command, [reset])),
    ]);
    await engine.whenStored();
  }

  /**
   * Ends the card of a prompted call, whose host has had its answer from someone at the desk.
   * @throws {CountersignError} BAD_ASK for a name that no ask could give.
   */
  async endPrompt(host: string, session: string, digest: string, asker?: string): Promise<void> {
    const requester = asker ? readName("requester", asker) : undefined;
    const key = sessionKey({ host, session: readName("session", session) });
    const engine = this.#engine;
    // Behind the asks, so that it cannot overtake the one that it ends.
    await this.#asks.afterAsksOf(host, () =>
      engine.commitAndAnnounce([key], { type: "end-prompt", digest, requester }),
    );
  }

  /** Cancels what the new rules deny or make stricter. The rest stays, on the terms of its card. */
  async reconfigure(policy: Policy): Promise<void> {
    const engine = this.#engine;
    const changed = policy.digest === engine.policy.digest ? [] : policyEvents(policy, "reload");
    await engine.changePolicy(policy, async () => {
      const assessments = await this.#asks.reassess();
      return engine.commitAndAnnounce(
        engine.sessions.keys(),
        { type: "reassess", assessments },
        changed,
      );
    });
  }

  pending(sameSessionAs?: Approval): Approval[] {
    const { sessions } = this.#engine;
    const live = sameSessionAs
      ? sessions.get(sessionKeyOf(sameSessionAs)).approvals
      : sessions.approvals();
    return live.filter(({ ending }) => !ending);
  }

  findPending(id: string): Approval | undefined {
    const approval = this.#engine.sessions.approval(id);
    return approval?.ending ? undefined : approval;
  }

  held(): Approval[] {
    return this.#engine.sessions.approvals().filter(isHeld);
  }

  /** A practice gate saves an approver's token where agents can read it, so it shows nothing real. */
  async find(id: string): Promise<Approval | undefined> {
    const approval = await this.#engine.find(id);
    return this.practice && !approval?.call.practice ? undefined : approval;
  }

  grants(): Grant[] {
    const now = this.now();
    return this.#engine.sessions.grants().filter(({ expiresAt }) => expiresAt > now);
  }

  pauses(): Pause[] {
    return this.#engine.pauses.list(this.now());
  }

  challenge(id: string, approver?: string): Challenge | undefined {
    return this.#attempts.challenge(id, approver);
  }

  standings(approval: Approval): ReadonlyMap<string, Standing> {
    const { approvers } = this.policy;
    return new Map(approvers.map((name) => [name, standingOf(approval, name, this.#engine)]));
  }

  markDelivered(id: string): void {
    this.#asks.markDelivered(id);
  }

  subscribe(listener: (event: GateEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Cancels what is pending, and refuses every later ask. Grants stay in the store. */
  close(): Promise<void> {
    return this.#engine.close();
  }

  /** Resolves with the approvals that it denied. */
  async #deny(ids: readonly string[], { approver, reason }: DenyRequest): Promise<Approval[]> {
    const engine = this.#engine;
    const steps = await engine.block(async () => {
      const streaks = await engine.denialStreaks(ids);
      const keys = ids.flatMap((id) => engine.sessions.keyOf(id) ?? []);
      return { keys, command: { type: "deny", ids, approver, reason, streaks } };
    });
    return endedIn(steps).filter(({ ending }) => ending?.state === "denied");
  }

  async #takeYes(command: CommandOf<"allow" | "prove">): Promise<Answer> {
    const engine = this.#engine;
    // A `deny all` takes many turns, and a later yes must not slip in between them: even one to
    // another call, whose trust could cover those.
    for (const sweep of this.#sweeps) await sweep;
    const [step] = await engine.enqueue(async () => {
      if (engine.sessions.approval(command.id)) await engine.applyRevocations();
      const key = engine.sessions.keyOf(command.id);
      return key === undefined ? [] : engine.commitAndAnnounce([key], command);
    });
    return step?.answer ?? this.#late(command.id);
  }

  async #late(id: string): Promise<Answer> {
    const approval = await this.find(id);
    return approval ? { kind: "late", approval } : { kind: "unknown" };
  }

  /** One reason may be given for many calls, and repeat a secret of any. */
  #maskReason(reason: string | undefined): string | undefined {
    if (!reason) return reason;
    const secrets = this.#engine.sessions.approvals().map(({ call }) => storedCallOf(call).secrets);
    return [...secrets.filter((known) => known.length > 0), []].reduce(
      (text, known) => secretsMasker(known)(text),
      reason.toWellFormed(),
    );
  }

  #publish(event: GateEvent): void {
    for (const listener of this.#listeners) guarded(this.#log, () => listener(event));
  }
}

/** A trusting yes may have joined an earlier grant, whose id is another approval's. */
function grantIdOf(approval: Approval | undefined): string | undefined {
  const ending = approval?.ending;
  return ending?.state === "allowed" && ending.outcome === "allow-always"
    ? ending.grantId
    : undefined;
}
