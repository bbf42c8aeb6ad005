import {
  CountersignError,
  digestOf,
  maskArgs,
  maskProse,
  messageOf,
  type Pending,
  type Verdict,
} from "@countersign/call";
import type { GateEvent, Log } from "./api.ts";
import type { Approval, CallRecord, Origin } from "./approval.ts";
import { Echoes } from "./echoes.ts";
import { type Engine, eventsOf } from "./engine.ts";
import { guarded } from "./guarded.ts";
import { approvalId } from "./ids.ts";
import { assess } from "./policy.ts";
import { type CheckedAsk, readAsk } from "./read-ask.ts";
import { sessionKey } from "./session.ts";
import { conclusionOf, verdictFor } from "./verdict.ts";
import { WaitingAsks } from "./waiting.ts";
import { weightOf } from "./weight.ts";

export interface AskOptions {
  /** Aborting cancels the approval: it lives only while its host waits. */
  readonly signal?: AbortSignal | undefined;
  readonly onPending?: ((pending: Pending) => void) | undefined;
  readonly origin?: Origin | undefined;
}

const HOST_LEFT = { state: "cancelled", at: 0, cause: "host-disconnected" } as const;

/** The hosts' side of the gate: takes each ask to its one verdict. */
export class Asks {
  readonly waiting = new WaitingAsks();
  readonly echoes = new Echoes();
  readonly #engine: Engine;
  readonly #practice: boolean;
  readonly #log: Log;

  constructor(engine: Engine, practice: boolean, log: Log) {
    this.#engine = engine;
    this.#practice = practice;
    this.#log = log;
  }

  async ask(host: string, input: unknown, options: AskOptions): Promise<Verdict> {
    const checked = readAsk(input, this.#engine.policy.limits);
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
      reason: ask.reason && maskProse(ask.reason),
      practice: this.#practice,
    };
    // Not awaited here, so that the unmasked arguments are not held for as long as the wait.
    const taken = this.#engine.amongAsks(() => this.#take(checked, call, options));
    return this.#conclude(taken, call, options.signal);
  }

  follow(event: GateEvent): void {
    if (event.type !== "approval-ended") return;
    this.echoes.settle(event.approval);
    this.waiting.settle(event.approval);
  }

  async #conclude(
    taken: Promise<{ verdict: Verdict | Promise<Verdict> }>,
    call: CallRecord,
    signal: AbortSignal | undefined,
  ): Promise<Verdict> {
    try {
      const verdict = await (await taken).verdict;
      // The host may have stopped while the yes was being stored.
      const tooLate = verdict.allowed && signal?.aborted;
      return tooLate ? verdictFor(call, conclusionOf(HOST_LEFT)) : verdict;
    } catch (error) {
      const known = error instanceof CountersignError;
      if (!known) this.#log.error({ cause: messageOf(error) }, "An ask could not be decided.");
      const why = known ? error.message : "The gate failed while deciding; its log has the cause.";
      const reason = `${why} The call may be repeated later.`;
      return verdictFor(call, { outcome: "refused", reason });
    }
  }

  /** The verdict is wrapped, so that the turn ends without waiting for it. */
  async #take(
    { ask, bytes }: CheckedAsk,
    call: CallRecord,
    options: AskOptions,
  ): Promise<{ verdict: Verdict | Promise<Verdict> }> {
    const engine = this.#engine;
    if (engine.isClosed) throw new CountersignError("GATE_CLOSED", "The gate is shutting down.");
    // The look-ups below must see every Deny and ended run.
    await engine.catchUp();

    const byRules = assess(ask, call, engine.policy, engine.verifiers);
    const assessment = this.echoes.apply(byRules, call, ask.echoOf, engine.now());
    const id = assessment.kind === "ask-a-person" ? approvalId() : "";
    const weight = id ? weightOf(bytes, [call.args, call.reason ?? ""]) : bytes;
    const steps = await engine.commit([sessionKey(call, id)], {
      type: "ask",
      id,
      call,
      assessment,
      origin: options.origin,
      timeoutMs: Math.ceil((ask.timeoutSeconds ?? engine.policy.timeoutSeconds) * 1000),
      run: await engine.ledger.runOf(call),
      hostLoad: this.waiting.loadWith(call.host, weight),
    });
    const answered = eventsOf(steps).find((event) => event.type === "ask-answered");
    const opened = engine.sessions.approval(id);
    if (opened && ask.echo) this.echoes.expect(id, ask.echo);
    const verdict = answered
      ? verdictFor(call, answered)
      : opened && this.#wait(opened, weight, options);
    engine.announce(steps);
    if (!verdict) throw new Error("The ask was neither answered nor opened.");
    return { verdict };
  }

  #wait(approval: Approval, bytes: number, { signal, onPending }: AskOptions): Promise<Verdict> {
    const engine = this.#engine;
    const { id, expiresAt } = approval;
    const key = sessionKey(approval.call, id);
    const verdict = this.waiting.add(approval, bytes);
    const cancel = (): void =>
      void engine.inTurn(() => engine.apply([key], { type: "cancel", id, cause: HOST_LEFT.cause }));

    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    guarded(this.#log, () => onPending?.({ id, expiresAt }));
    return verdict.finally(() => signal?.removeEventListener("abort", cancel));
  }
}
