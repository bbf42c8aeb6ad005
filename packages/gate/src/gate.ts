import {
  type AllowDecision,
  CountersignError,
  digestOf,
  maskArgs,
  maskText,
  messageOf,
  type Pending,
  type Verdict,
} from "@countersign/call";
import PQueue from "p-queue";
import type { Answer, Decisions, GateEvent, Log, ProofRequest } from "./api.ts";
import type { Approval, CallRecord, CancelCause, Grant, Origin } from "./approval.ts";
import { type Report, RunningAttempts } from "./attempts.ts";
import { steadyClock } from "./clock.ts";
import { Echoes } from "./echoes.ts";
import { approvalId } from "./ids.ts";
import { Journal, storeFailed } from "./journal.ts";
import { assess, type Policy, type VerifierIds } from "./policy.ts";
import { type CheckedAsk, readAsk } from "./read-ask.ts";
import { type Command, type SessionEvent, sessionKey } from "./session.ts";
import { LiveSessions } from "./sessions.ts";
import type { Ledger } from "./store/ledger.ts";
import { type Step, transition } from "./transition.ts";
import { verdictFor } from "./verdict.ts";
import type { AttemptResult, Challenge, Verifier } from "./verifier.ts";
import { WaitingAsks } from "./waiting.ts";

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

export interface AskOptions {
  /** Aborting cancels the approval: it lives only while its host waits. */
  readonly signal?: AbortSignal | undefined;
  readonly onPending?: ((pending: Pending) => void) | undefined;
  readonly origin?: Origin | undefined;
}

/** Everything else goes ahead of new asks, so that a flooding host cannot delay a Deny. */
const ASK_PRIORITY = -1;
const CATCH_UP_MS = 1000;
/** Two machines that share a store never agree on the time exactly. */
const CLOCK_TOLERANCE_MS = 2000;

/** Feeds commands to the transition one at a time, commits each result, then tells everyone. */
export class Gate implements Decisions {
  readonly practice: boolean;
  readonly now: () => number = steadyClock();
  readonly #ledger: Ledger;
  readonly #log: Log;
  readonly #journal: Journal;
  readonly #verifiers: VerifierIds;
  readonly #attempts: RunningAttempts;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #sessions = new LiveSessions((key) => void this.#tick([key]));
  readonly #waiting = new WaitingAsks();
  readonly #echoes = new Echoes();
  readonly #listeners = new Set<(event: GateEvent) => void>();
  readonly #catchUp: NodeJS.Timeout;
  #policy: Policy;
  #closed = false;

  /** Cancels what the previous gate left pending before it takes any input. */
  static async open(options: GateOptions): Promise<Gate> {
    const gate = new Gate(options);
    try {
      await gate.#inherit();
    } catch (error) {
      await gate.close();
      throw error;
    }
    return gate;
  }

  private constructor({ ledger, policy, verifiers, practice, log }: GateOptions) {
    this.practice = practice;
    this.#ledger = ledger;
    this.#policy = policy;
    this.#log = log;
    this.#journal = new Journal(ledger, log);
    this.#verifiers = { person: verifiers.person?.id, delegate: verifiers.delegate?.id };
    this.#attempts = new RunningAttempts(
      Object.values(verifiers).filter((each) => !!each),
      {
        log,
        report: (report) => this.#queue.add(() => this.#takeReport(report)),
        present: (id, attempt, challenge) => {
          const approval = this.#sessions.approval(id);
          if (approval)
            this.#publish({ type: "challenge-presented", approval, attempt, challenge });
        },
      },
    );
    this.#catchUp = setInterval(() => {
      if (this.#journal.isBehind) void this.#tick([]);
    }, CATCH_UP_MS).unref();
  }

  get policy(): Policy {
    return this.#policy;
  }

  /** False while something that took effect is not stored yet. */
  get isStored(): boolean {
    return !this.#journal.isBehind;
  }

  /**
   * Resolves with the one verdict for this ask, given as a value or as the bytes of its JSON.
   * @throws {CountersignError} only for input that is no valid ask. Every later fault is a block.
   */
  async ask(host: string, input: unknown, options: AskOptions = {}): Promise<Verdict> {
    const checked = readAsk(input, this.#policy.limits);
    const { ask } = checked;
    const { tool, agent, session, run, requester } = ask;
    const call: CallRecord = {
      host,
      agent,
      session,
      run,
      requester,
      tool,
      digest: digestOf(ask),
      args: maskArgs(ask.args),
      reason: ask.reason && maskText(ask.reason),
      practice: this.practice,
    };
    // Not awaited here, so that the unmasked arguments are not held for as long as the wait.
    return this.#queue
      .add(() => this.#takeAsk(checked, call, options), { priority: ASK_PRIORITY })
      .then(({ verdict }) => verdict, this.#refusal(call));
  }

  deny(request: { id: string; approver: string; reason?: string | undefined }): Promise<Answer> {
    const reason = request.reason && maskText(request.reason.toWellFormed());
    return this.#answer({ ...request, type: "deny", reason });
  }

  allow(request: { id: string; approver: string; decision: AllowDecision }): Promise<Answer> {
    return this.#answer({ ...request, type: "allow" });
  }

  prove(request: ProofRequest): Promise<Answer> {
    return this.#answer({ ...request, type: "prove" });
  }

  revoke({ id, approver }: { id: string | undefined; approver: string }): Promise<Grant[]> {
    return this.#durably(async () => {
      if (!this.#policy.approvers.includes(approver)) return [];
      const grants = this.grants().filter((grant) => id === undefined || grant.id === id);
      const keys = grants.map((grant) => sessionKey(grant));
      await this.#apply(keys, { type: "end-grants", id, cause: { kind: "revoked", by: approver } });
      return grants;
    });
  }

  endRun(host: string, run: string): Promise<void> {
    return this.#durably(async () => {
      const keys = this.#sessions
        .pending()
        .filter(({ call }) => call.host === host && call.run === run)
        .map(({ call, id }) => sessionKey(call, id));
      await this.#apply(keys, { type: "end-run", run }, [{ type: "run-ended", host, run }]);
    });
  }

  endSession(host: string, session: string): Promise<void> {
    // Queued as an ask is, so that it also ends the asks that came before it.
    return this.#durably(async () => {
      this.#echoes.endSession(host, session);
      await this.#apply([sessionKey({ host, session })], { type: "end-session" });
    }, ASK_PRIORITY);
  }

  /** What is pending stays so, on the terms that its card shows. */
  reconfigure(policy: Policy): Promise<void> {
    this.#policy = policy;
    return this.#tick(this.#sessions.keys());
  }

  pending(sameSessionAs?: Approval): Approval[] {
    if (!sameSessionAs) return this.#sessions.pending();
    return [...this.#sessions.get(sessionKey(sameSessionAs.call, sameSessionAs.id)).pending];
  }

  async find(id: string): Promise<Approval | undefined> {
    return this.#sessions.approval(id) ?? this.#journal.unsavedEnding(id) ?? this.#ledger.find(id);
  }

  grants(): Grant[] {
    const now = this.now();
    return this.#sessions.grants().filter(({ expiresAt }) => expiresAt > now);
  }

  challenge(id: string): Challenge | undefined {
    return this.#attempts.challenge(id);
  }

  markDelivered(id: string): void {
    this.#waiting.markDelivered(id);
  }

  subscribe(listener: (event: GateEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Cancels what is pending, and refuses every later ask. Grants stay in the store. */
  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#catchUp);
    await this.#queue.add(async () => {
      await this.#apply(this.#sessions.keys(), { type: "cancel", cause: "gateway-shutdown" });
      this.#sessions.clear();
    });
  }

  async #inherit(): Promise<void> {
    const { pending, grants, committedAt } = await this.#ledger.inheritance();
    const now = this.now();
    const keep = (key: string, more: { pending?: Approval[]; grants?: Grant[] }): void => {
      const session = this.#sessions.get(key);
      const { pending = [], grants = [] } = more;
      this.#sessions.set(
        key,
        { pending: [...session.pending, ...pending], grants: [...session.grants, ...grants] },
        now,
      );
    };
    for (const approval of pending)
      keep(sessionKey(approval.call, approval.id), { pending: [approval] });
    for (const grant of grants) keep(sessionKey(grant), { grants: [grant] });

    await this.#durably(async () => {
      await this.#apply(this.#sessions.keys(), { type: "cancel", cause: "gateway-restart" });
      // A grant's age is unknown once the clock has been set back, and practice is a world apart.
      const setBack = now < committedAt - CLOCK_TOLERANCE_MS;
      for (const grant of this.grants().filter(
        ({ practice }) => setBack || practice !== this.practice,
      )) {
        await this.#apply([sessionKey(grant)], {
          type: "end-grants",
          id: grant.id,
          cause: { kind: "config-changed" },
        });
      }
    });
  }

  async #takeAsk(
    { ask, bytes }: CheckedAsk,
    call: CallRecord,
    { origin, ...options }: AskOptions,
  ): Promise<{ verdict: Verdict | Promise<Verdict> }> {
    if (this.#closed) throw new CountersignError("GATE_CLOSED", "The gate is shutting down.");
    // The look-ups below must see every Deny and ended run.
    await this.#journal.record([], this.now());
    if (this.#journal.isBehind) throw storeFailed();

    const byRules = assess(ask, call, this.#policy, this.#verifiers);
    const assessment = this.#echoes.apply(byRules, call, ask.echoOf, this.now());
    const id = assessment.kind === "ask-a-person" ? approvalId(await this.#ledger.serial()) : "";
    const command: Command = {
      type: "ask",
      id,
      call,
      assessment,
      origin,
      timeoutMs: Math.ceil((ask.timeoutSeconds ?? this.#policy.timeoutSeconds) * 1000),
      run: await this.#ledger.runOf(call),
      hostLoad: this.#waiting.loadWith(call.host, bytes),
    };
    const events = await this.#commit([sessionKey(call, id)], command).then(eventsOf);
    const answered = events.find((event) => event.type === "ask-answered");
    const opened = this.#sessions.approval(id);
    const verdict = opened
      ? this.#wait(opened, bytes, options)
      : answered && verdictFor(call, answered);
    const { echo } = ask;
    if (echo && opened && verdict instanceof Promise) {
      void verdict.then((given) => this.#echoes.expect(opened, echo, given, this.now()));
    }
    this.#announce(events);
    if (!verdict) throw new Error("The ask was neither answered nor opened.");
    return { verdict };
  }

  #wait(approval: Approval, bytes: number, { signal, onPending }: AskOptions): Promise<Verdict> {
    const { id, expiresAt } = approval;
    const key = sessionKey(approval.call, id);
    const verdict = this.#waiting.add(approval, bytes);
    const cause: CancelCause = "host-disconnected";
    const cancel = (): void =>
      void this.#queue.add(() => this.#apply([key], { type: "cancel", id, cause }));

    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    this.#guarded(() => onPending?.({ id, expiresAt }));
    return verdict.finally(() => signal?.removeEventListener("abort", cancel));
  }

  #refusal(call: CallRecord): (error: unknown) => Verdict {
    return (error) => {
      const known = error instanceof CountersignError;
      if (!known) this.#log.error({ cause: messageOf(error) }, "An ask could not be decided.");
      const why = known ? error.message : "The gate failed while deciding; its log has the cause.";
      return verdictFor(call, {
        outcome: "refused",
        reason: `${why} The call may be repeated later.`,
      });
    };
  }

  #answer(command: Extract<Command, { type: "deny" | "allow" | "prove" }>): Promise<Answer> {
    return this.#queue.add(async () => {
      const key = this.#sessions.keyOf(command.id);
      const [step] = key === undefined ? [] : await this.#apply([key], command);
      if (step?.answer) return step.answer;
      const approval = await this.find(command.id).catch(() => Promise.reject(storeFailed()));
      return approval ? { kind: "late", approval } : { kind: "unknown" };
    });
  }

  async #takeReport(report: Report): Promise<AttemptResult> {
    const { id, attempt } = report;
    const key = this.#sessions.keyOf(id);
    if (key === undefined) return "ended";
    let steps: Step[];
    try {
      const command =
        report.type === "attempt-proved"
          ? { ...report, spentBefore: await this.#ledger.anySpent(report.hashes) }
          : report;
      steps = await this.#apply([key], command);
    } catch {
      const cause = storeFailed().message;
      steps = await this.#apply([key], { type: "attempt-failed", id, attempt, cause, final: true });
    }
    const ended = eventsOf(steps).find(
      (event) =>
        event.type === "attempt-ended" &&
        event.approval.id === id &&
        event.attempt.number === attempt,
    );
    const state = ended?.type === "attempt-ended" ? ended.attempt.state : "cancelled";
    return state === "proved" ? "allowed" : state === "failed" ? "failed" : "ended";
  }

  async #tick(keys: readonly string[]): Promise<void> {
    await this.#queue.add(() => this.#apply(keys, { type: "tick" }));
  }

  /** For what takes effect even unstored, but whose caller must know to repeat it. */
  #durably<Result>(work: () => Promise<Result>, priority = 0): Promise<Result> {
    return this.#queue.add(
      async () => {
        const result = await work();
        if (this.#journal.isBehind) throw storeFailed();
        return result;
      },
      { priority },
    );
  }

  async #apply(
    keys: readonly string[],
    command: Command,
    also: SessionEvent[] = [],
  ): Promise<Step[]> {
    const steps = await this.#commit(keys, command, also);
    this.#announce(eventsOf(steps));
    return steps;
  }

  async #commit(
    keys: readonly string[],
    command: Command,
    also: SessionEvent[] = [],
  ): Promise<Step[]> {
    const now = this.now();
    const delivered = (id: string): boolean => this.#waiting.wasDelivered(id);
    const world = { now, policy: this.#policy, verifiers: this.#verifiers, delivered };
    const steps = [...new Set(keys)].map((key) => ({
      key,
      ...transition(this.#sessions.get(key), command, world),
    }));
    await this.#journal.record([...also, ...eventsOf(steps)], now);
    for (const { key, session } of steps) this.#sessions.set(key, session, now);
    return steps;
  }

  #announce(events: readonly SessionEvent[]): void {
    for (const event of events) {
      if (
        event.type === "ask-answered" ||
        event.type === "proof-spent" ||
        event.type === "run-ended"
      )
        continue;
      if (event.type === "approval-ended") this.#waiting.settle(event.approval);
      this.#attempts.follow(event);
      this.#publish(event);
    }
  }

  #publish(event: GateEvent): void {
    for (const listener of this.#listeners) this.#guarded(() => listener(event));
  }

  #guarded(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      this.#log.error({ cause: messageOf(error) }, "A listener of the gate failed.");
    }
  }
}

function eventsOf(steps: readonly Step[]): SessionEvent[] {
  return steps.flatMap((step) => step.events);
}
