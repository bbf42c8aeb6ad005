import { type AllowDecision, maskProse, type Verdict } from "@countersign/call";
import type { Answer, Decisions, GateEvent, Log, ProofRequest } from "./api.ts";
import type { Approval, Grant } from "./approval.ts";
import { type AskOptions, Asks } from "./asks.ts";
import { RunningAttempts } from "./attempts.ts";
import { Engine } from "./engine.ts";
import { guarded } from "./guarded.ts";
import { storeFailed } from "./journal.ts";
import type { Policy } from "./policy.ts";
import { nameOf } from "./read-ask.ts";
import { commitReport } from "./reports.ts";
import { type CommandOf, sessionKey } from "./session.ts";
import type { Ledger } from "./store/ledger.ts";
import type { Challenge, Verifier } from "./verifier.ts";

export type { AskOptions };

export interface GateOptions {
  readonly ledger: Ledger;
  readonly policy: Policy;
  /** `person` proves `verify` rules, and `delegate` proves `delegate` rules. */
  readonly verifiers: {
    readonly person?: Verifier | undefined;
    readonly delegate?: Verifier | undefined;
  };
  readonly practice: boolean;
  readonly log: Log;
}

/** What hosts and people can do, each as a command to the one engine. */
export class Gate implements Decisions {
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
      await gate.#engine.takeOver(options.practice);
    } catch (error) {
      await gate.close();
      throw error;
    }
    return gate;
  }

  private constructor({ ledger, policy, verifiers, practice, log }: GateOptions) {
    const engine = new Engine({
      ledger,
      policy,
      verifiers: { person: verifiers.person?.id, delegate: verifiers.delegate?.id },
      log,
      delivered: (id) => this.#asks.waiting.wasDelivered(id),
      follow: (event) => {
        this.#asks.follow(event);
        this.#attempts.follow(event);
        this.#publish(event);
      },
    });
    this.practice = practice;
    this.now = engine.now;
    this.#log = log;
    this.#engine = engine;
    this.#asks = new Asks(engine, practice, log);
    const available = Object.values(verifiers).filter((each) => !!each);
    this.#attempts = new RunningAttempts(available, {
      log,
      report: (report) => commitReport(engine, report),
      present: (id, attempt, challenge) => {
        const approval = engine.sessions.approval(id);
        if (approval) this.#publish({ type: "challenge-presented", approval, attempt, challenge });
      },
    });
  }

  get policy(): Policy {
    return this.#engine.policy;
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
    const reason = request.reason && maskProse(request.reason.toWellFormed());
    return this.#answer({ ...request, type: "deny", reason });
  }

  allow(request: { id: string; approver: string; decision: AllowDecision }): Promise<Answer> {
    return this.#answer({ ...request, type: "allow" });
  }

  prove(request: ProofRequest): Promise<Answer> {
    return this.#answer({ ...request, type: "prove" });
  }

  revoke({ id, approver }: { id: string | undefined; approver: string }): Promise<string[]> {
    return this.#engine.inTurn(async () => {
      if (!this.policy.approvers.includes(approver)) return [];
      const grants = this.grants().filter((grant) => id === undefined || grant.id === id);
      const keys = grants.map((grant) => sessionKey(grant));
      const cause = { kind: "revoked", by: approver } as const;
      await this.#engine.applyDurably(keys, { type: "end-grants", id, cause });
      return grants.map((grant) => grant.id);
    });
  }

  /** @throws {CountersignError} STORE_FAILED, or BAD_ASK for a name that no ask could give. */
  async endRun(host: string, id: string): Promise<void> {
    const run = nameOf("run", id);
    await this.#engine.inTurn(() => {
      const keys = this.pending()
        .filter(({ call }) => call.host === host && call.run === run)
        .map(({ call, id }) => sessionKey(call, id));
      const ended = { type: "run-ended", host, run } as const;
      return this.#engine.applyDurably(keys, { type: "end-run", run }, [ended]);
    });
  }

  /** @throws {CountersignError} STORE_FAILED, or BAD_ASK for a name that no ask could give. */
  async endSession(host: string, id: string): Promise<void> {
    const session = nameOf("session", id);
    const engine = this.#engine;
    const end = (): Promise<void> => {
      this.#asks.echoes.endSession(host, session);
      return engine.applyDurably([sessionKey({ host, session })], { type: "end-session" });
    };
    // At once, so that no later proof overtakes it; and again after the asks that came before it.
    await Promise.all([engine.inTurn(end).catch(() => {}), engine.amongAsks(end)]);
  }

  /** What is pending stays so, on the terms that its card shows. */
  reconfigure(policy: Policy): Promise<void> {
    this.#engine.policy = policy;
    return this.#engine.tick(this.#engine.sessions.keys());
  }

  pending(sameSessionAs?: Approval): Approval[] {
    const { sessions } = this.#engine;
    if (!sameSessionAs) return sessions.pending();
    return [...sessions.get(sessionKey(sameSessionAs.call, sameSessionAs.id)).pending];
  }

  held(): Approval[] {
    return [];
  }

  find(id: string): Promise<Approval | undefined> {
    return this.#engine.find(id);
  }

  grants(): Grant[] {
    const now = this.now();
    return this.#engine.sessions.grants().filter(({ expiresAt }) => expiresAt > now);
  }

  challenge(id: string): Challenge | undefined {
    return this.#attempts.challenge(id);
  }

  markDelivered(id: string): void {
    this.#asks.waiting.markDelivered(id);
  }

  subscribe(listener: (event: GateEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Cancels what is pending, and refuses every later ask. Grants stay in the store. */
  close(): Promise<void> {
    return this.#engine.close();
  }

  #answer(command: CommandOf<"deny" | "allow" | "prove">): Promise<Answer> {
    return this.#engine.inTurn(async () => {
      const key = this.#engine.sessions.keyOf(command.id);
      const [step] = key === undefined ? [] : await this.#engine.apply([key], command);
      if (step?.answer) return step.answer;
      const approval = await this.find(command.id).catch(() => Promise.reject(storeFailed()));
      return approval ? { kind: "late", approval } : { kind: "unknown" };
    });
  }

  #publish(event: GateEvent): void {
    for (const listener of this.#listeners) guarded(this.#log, () => listener(event));
  }
}
