import type { AllowDecision, Verdict } from "@countersign/call";
import { maskText } from "@countersign/effects";
import type { Answer, ApproverGate, GateEvent, Log, PauseRequest, ProofRequest } from "./api.ts";
import { type Approval, type Grant, isHeld } from "./approval.ts";
import { type AskOptions, Asks, guarded } from "./asks.ts";
import { RunningAttempts } from "./attempts.ts";
import { Engine, eventsOf, policyEvents } from "./engine.ts";
import type { Pause } from "./pauses.ts";
import type { Policy } from "./policy.ts";
import { readName } from "./read-ask.ts";
import type { IssueReceipt } from "./release.ts";
import { type CommandOf, sessionKey, sessionKeyOf } from "./session.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Ledger } from "./store/ledger.ts";
import { storedCallOf } from "./stored-call.ts";
import { runsOf } from "./transition.ts";
import type { Challenge, Verifier } from "./verifier.ts";

export type { AskOptions };

export interface GateOptions {
  readonly ledger: Ledger;
  readonly policy: Policy;
  /** By the names that `proof` uses, the preferred first. */
  readonly verifiers: Readonly<Record<string, Verifier>>;
  readonly practice: boolean;
  readonly issueReceipt?: IssueReceipt | undefined;
  readonly log: Log;
}

/** What hosts and people can do, each as a command to the one engine. */
export class Gate implements ApproverGate {
  readonly practice: boolean;
  readonly now: () => number;
  readonly #log: Log;
  readonly #engine: Engine;
  readonly #asks: Asks;
  readonly #attempts: RunningAttempts;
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

  private constructor({ ledger, policy, verifiers, practice, issueReceipt, log }: GateOptions) {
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
    this.#asks = new Asks(engine, { practice, issueReceipt, log });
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
    return this.#engine.queueDepth;
  }

  /** False while something that took effect is not stored yet. */
  get isStored(): boolean {
    return this.#engine.isStored;
  }

  /**
   * Resolves with the one verdict for this ask, given as a value or as the bytes of its JSON.
   * @throws {CountersignError} only for input that is no valid ask. Every later fault is a block.
   */
  ask(host: string, input: unknown, options: AskOptions = {}): Promise<Verdict> {
    return this.#asks.ask(host, input, options);
  }

  deny(request: { id: string; approver: string; reason?: string | undefined }): Promise<Answer> {
    const reason = request.reason && this.#maskReason(request.reason);
    return this.#engine.enqueue(async () => {
      const streak = await this.#engine.denialStreak(request.id);
      return this.#take({ ...request, type: "deny", reason, streak });
    });
  }

  allow(request: { id: string; approver: string; decision: AllowDecision }): Promise<Answer> {
    return this.#engine.enqueue(() => this.#take({ ...request, type: "allow" }));
  }

  prove(request: ProofRequest): Promise<Answer> {
    const named = Object.entries(this.#engine.verifiers).find(([name]) => name === request.proof);
    const proof = named?.[1].id ?? request.proof;
    return this.#engine.enqueue(() => this.#take({ ...request, proof, type: "prove" }));
  }

  revoke({ id, approver }: { id: string | undefined; approver: string }): Promise<string[]> {
    const engine = this.#engine;
    return engine.enqueue(async () => {
      if (!this.policy.approvers.includes(approver)) return [];
      const ids = id === undefined ? undefined : [id, await this.#grantIdOf(id)];
      const steps = await engine.commitAndAnnounce(engine.sessions.keys(), {
        type: "revoke",
        ids,
        by: approver,
      });
      engine.assertStored();
      const ended = eventsOf(steps).flatMap((event) => {
        if (event.type === "grant-ended")
          return event.cause.kind === "revoked" ? event.grant.id : [];
        if (event.type === "yes-dropped") return event.approval.id;
        if (event.type !== "approval-ended") return [];
        const { ending } = event.approval;
        return ending?.state === "cancelled" && ending.cause === "revoked" ? event.approval.id : [];
      });
      return [...new Set(ended)];
    });
  }

  pause({ of, approver: by }: PauseRequest): Promise<Pause | undefined> {
    const engine = this.#engine;
    return engine.enqueue(async () => {
      if (!this.policy.approvers.includes(by)) return undefined;
      const { host, session, agent } = of?.call ?? {};
      const { practice } = this;
      const pause = { host, session, by, at: this.now(), practice, id: of?.id, agent };
      const keys = of && session !== undefined ? [sessionKeyOf(of)] : engine.sessions.keys();
      await engine.commitAndAnnounce(keys, { type: "pause", scope: pause }, [
        { type: "paused", pause },
      ]);
      engine.assertStored();
      return pause;
    });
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
    // A failing store must not hide the list.
    return this.#engine.enqueue(() => this.#engine.applyRevocations().catch(() => {}));
  }

  /** @throws {CountersignError} STORE_FAILED, or BAD_ASK for a name that no ask could give. */
  async endRun(host: string, id: string): Promise<void> {
    const run = readName("run", id);
    const engine = this.#engine;
    await engine.enqueue(async () => {
      const keys = engine.sessions
        .approvals()
        .filter((approval) => approval.call.host === host && runsOf(approval).includes(run))
        .map(sessionKeyOf);
      await engine.commitAndAnnounce(keys, { type: "end-run", run }, [
        { type: "run-ended", host, run },
      ]);
      engine.assertStored();
    });
  }

  /** @throws {CountersignError} STORE_FAILED, or BAD_ASK for a name that no ask could give. */
  async endSession(host: string, id: string): Promise<void> {
    const named = { host, session: readName("session", id) };
    const engine = this.#engine;
    const end = async (): Promise<void> => {
      await engine.commitAndAnnounce([sessionKey(named)], { type: "end-session" }, [
        { type: "streak-counted", ...named, streak: 0 },
      ]);
      engine.assertStored();
    };
    // At once, so that no later proof overtakes it; and again after the asks that came before it.
    await Promise.all([engine.enqueue(end).catch(() => {}), engine.enqueueLowPriority(end)]);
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
    await engine.enqueueLowPriority(() =>
      engine.commitAndAnnounce([key], { type: "end-prompt", digest, requester }),
    );
  }

  /** Cancels what the new rules deny or make stricter. The rest stays, on the terms of its card. */
  async reconfigure(policy: Policy): Promise<void> {
    const engine = this.#engine;
    const changed = policy.digest === engine.policy.digest ? [] : policyEvents(policy, "reload");
    await engine.changePolicy(policy, () => {
      const assessments = this.#asks.reassess();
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

  async #take(command: CommandOf<"deny" | "allow" | "prove">): Promise<Answer> {
    const isOpen = this.#engine.sessions.keyOf(command.id) !== undefined;
    if (isOpen && command.type !== "deny") await this.#engine.applyRevocations();
    const key = this.#engine.sessions.keyOf(command.id);
    const [step] = key === undefined ? [] : await this.#engine.commitAndAnnounce([key], command);
    if (step?.answer) return step.answer;
    const approval = await this.find(command.id);
    return approval ? { kind: "late", approval } : { kind: "unknown" };
  }

  /** One reason may be given for many calls, and repeat a secret of any. */
  #maskReason(reason: string): string {
    const masks = this.#engine.sessions
      .approvals()
      .flatMap(({ call }) => storedCallOf(call).mask ?? []);
    return [...masks, maskText].reduce((text, mask) => mask(text), reason.toWellFormed());
  }

  /** A trusting yes may have joined an earlier grant, whose id is another approval's. */
  async #grantIdOf(id: string): Promise<string> {
    if (this.grants().some((grant) => grant.id === id)) return id;
    const { ending } = (await this.find(id)) ?? {};
    const trusted = ending?.state === "allowed" && ending.outcome === "allow-always";
    return (trusted ? ending.grantId : undefined) ?? id;
  }

  #publish(event: GateEvent): void {
    for (const listener of this.#listeners) guarded(this.#log, () => listener(event));
  }
}
