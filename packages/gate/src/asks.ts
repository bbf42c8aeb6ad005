import { setImmediate } from "node:timers/promises";
import {
  CountersignError,
  type ErrorCode,
  messageOf,
  type Pending,
  type Verdict,
} from "@countersign/call";
import type { Effect } from "@countersign/effects";
import PQueue from "p-queue";
import type { GateEvent, Log } from "./api.ts";
import { type Approval, type CallRecord, isHeld, type Origin } from "./approval.ts";
import { type Engine, eventsOf } from "./engine.ts";
import { takeIn } from "./intake.ts";
import type { Assessment, Policy } from "./policy.ts";
import type { PreparedAsk } from "./prepare-ask.ts";
import { jsonOf } from "./read-ask.ts";
import { type IssueReceipt, type Yes, yesOfEnding } from "./release.ts";
import { type PastDecisions, sessionKeyOf } from "./session.ts";
import { keepWith } from "./stored-call.ts";
import { HOST_LEFT, refusal, REPEAT_TOOK_OVER, makeVerdict, verdictFromEnding } from "./verdict.ts";

export interface AskOptions {
  /** Aborting cancels the approval: it lives only while its host waits. */
  readonly signal?: AbortSignal | undefined;
  readonly onPending?: ((pending: Pending) => void) | undefined;
  /** Somebody has allowed this parked call, and the yes waits for its repeat. */
  readonly onHeld?: (() => void) | undefined;
  readonly origin?: Origin | undefined;
}

export interface Decided {
  readonly verdict: Verdict;
  readonly effects: readonly Effect[];
  readonly seconds: number;
}

/** The request that waits for one approval's verdict. */
interface Waiter {
  /** The ask, unmasked, for the rules to judge again after a reload. It is never stored. */
  readonly json: Uint8Array;
  readonly call: CallRecord;
  readonly bytes: number;
  readonly signal: AbortSignal | undefined;
  readonly onHeld: AskOptions["onHeld"];
  readonly resolve: Resolve;
  delivered: boolean;
}

interface Load {
  readonly count: number;
  readonly bytes: number;
}

interface AsksOptions {
  readonly practice: boolean;
  readonly issueReceipt: IssueReceipt | undefined;
  readonly onDecided?: ((decided: Decided) => void) | undefined;
  readonly log: Log;
}

type Resolve = (verdict: Verdict | Promise<Verdict>) => void;

const AWAY = new Set<ErrorCode>(["GATE_CLOSED", "STORE_FAILED"]);
const SLICE_MS = 2;

/** The hosts' side of the gate: takes each ask to its one verdict. */
export class Asks {
  readonly #engine: Engine;
  readonly #practice: boolean;
  readonly #issueReceipt: IssueReceipt | undefined;
  readonly #onDecided: AsksOptions["onDecided"];
  readonly #log: Log;
  /** Each host has one ask at a time in the engine's queue or on a thread, so hosts take turns. */
  readonly #lines = new Map<string, PQueue>();
  /** By approval id. */
  readonly #waiters = new Map<string, Waiter>();
  /** What each host has waiting. */
  readonly #loads = new Map<string, Load>();

  constructor(engine: Engine, { practice, issueReceipt, onDecided, log }: AsksOptions) {
    this.#onDecided = onDecided;
    this.#issueReceipt = issueReceipt;
    this.#engine = engine;
    this.#practice = practice;
    this.#log = log;
  }

  /** How many asks wait for an earlier one of their host. */
  get queued(): number {
    return this.#lines.values().reduce((sum, { size }) => sum + size, 0);
  }

  async ask(host: string, input: unknown, options: AskOptions): Promise<Verdict> {
    const startedAt = performance.now();
    const json = jsonOf(input, this.#engine.policy.limits);
    const { promise, resolve } = Promise.withResolvers<Verdict>();
    const effects = await this.#inLine(host, () => this.#take(host, json, options, resolve));
    const verdict = await promise;
    const seconds = (performance.now() - startedAt) / 1000;
    guarded(this.#log, () => this.#onDecided?.({ verdict, effects, seconds }));
    return verdict;
  }

  /** Queues `work` for the engine, once each earlier ask of that host has a verdict or a card. */
  afterAsksOf<Result>(host: string, work: () => Promise<Result>): Promise<Result> {
    return this.#inLine(host, () => this.#engine.enqueueLowPriority(work));
  }

  #inLine<Result>(host: string, work: () => Promise<Result>): Promise<Result> {
    const line = this.#lines.get(host) ?? new PQueue({ concurrency: 1 });
    this.#lines.set(host, line);
    return line.add(work).finally(() => {
      if (line.size + line.pending === 0 && this.#lines.get(host) === line)
        this.#lines.delete(host);
    });
  }

  /** Gives the waiting request its verdict, once the approval's ending is final. */
  onEvent(event: GateEvent): void {
    if (event.type !== "approval-ended") return;
    const { id, call, ending } = event.approval;
    if (isHeld(event.approval)) return guarded(this.#log, () => this.#waiters.get(id)?.onHeld?.());
    if (!ending) return;
    const yes = ending.state === "allowed" ? yesOfEnding(id, ending) : undefined;
    this.#removeWaiter(id)?.resolve(this.#withReceipt(verdictFromEnding(call, ending), call, yes));
  }

  #withReceipt(
    verdict: Verdict,
    call: CallRecord,
    yes: Yes | undefined,
  ): Verdict | Promise<Verdict> {
    if (!verdict.allowed || !yes || !this.#issueReceipt) return verdict;
    const release = { ...yes, call, outcome: verdict.outcome };
    return this.#issueReceipt(release).then((receipt) => ({ ...verdict, receipt }));
  }

  /** What the current rules make of each waiting ask, by approval id. */
  async reassess(): Promise<Map<string, Assessment>> {
    const { policy } = this.#engine;
    // It was let in under the limits of its time.
    const limits = {
      ...policy.limits,
      askBytes: Infinity,
      askDepth: Infinity,
      waitSeconds: Infinity,
    };
    const assessments = new Map<string, Assessment>();
    let since = performance.now();
    for (const [id, { json, call }] of this.#waiters) {
      // A thousand short asks take long too, and a Deny must be read meanwhile.
      if (performance.now() - since >= SLICE_MS)
        since = await setImmediate().then(() => performance.now());
      try {
        const { assessment } = await this.#prepare(call.host, json, { ...policy, limits });
        if (assessment instanceof Error) throw assessment;
        assessments.set(id, assessment);
      } catch (error) {
        // Left out, it is cancelled.
        this.#log.error({ id, cause: messageOf(error) }, "The new rules failed on a waiting call.");
      }
    }
    return assessments;
  }

  hostLeft(id: string): boolean {
    return this.#waiters.get(id)?.signal?.aborted ?? false;
  }

  markDelivered(id: string): void {
    const waiter = this.#waiters.get(id);
    if (waiter) waiter.delivered = true;
  }

  wasDelivered(id: string): boolean {
    return this.#waiters.get(id)?.delivered ?? false;
  }

  #prepare(host: string, json: Uint8Array, policy: Policy): PreparedAsk | Promise<PreparedAsk> {
    const { verifiers, isClosed } = this.#engine;
    return takeIn(json, { host, practice: this.#practice, policy, verifiers }, isClosed);
  }

  /** @throws {CountersignError} for an ask that cannot be read. Every later fault is its verdict. */
  async #take(
    host: string,
    json: Uint8Array,
    options: AskOptions,
    resolve: Resolve,
  ): Promise<readonly Effect[]> {
    const engine = this.#engine;
    const { policy } = engine;
    const ask = await this.#prepare(host, json, policy);
    keepWith(ask.call, ask.stored);
    let isOutdated = false;
    await engine
      .enqueueLowPriority(async () => {
        isOutdated = policy !== engine.policy;
        if (!isOutdated) await this.#submit(ask, json, options, resolve);
      })
      .catch((error: unknown) => resolve(this.#refuse(ask.call, error)));
    return isOutdated ? this.#take(host, json, options, resolve) : ask.effects;
  }

  /** Resolves the verdict, or leaves a waiter that will. Its turn in the queue ends either way. */
  async #submit(
    { call, assessment, keys, bytes, park, prompted, retryOf, timeoutSeconds }: PreparedAsk,
    json: Uint8Array,
    { signal, onPending, onHeld, origin }: AskOptions,
    resolve: Resolve,
  ): Promise<void> {
    const engine = this.#engine;
    if (engine.isClosed) throw new CountersignError("GATE_CLOSED", "The gate is shutting down.");
    if (assessment instanceof Error) throw assessment;
    const mayWait = assessment.kind === "ask-a-person";
    // The look-up of past decisions must see every Deny and ended run.
    await (mayWait || park ? engine.applyRevocations() : engine.flush());
    if (retryOf) await this.#endLostCard(retryOf.id, call);
    const past = await engine.read((ledger) => ledger.pastDecisions(call, keys));
    const over = engine.quota.refusal(
      call.host,
      engine.policy.limits.dailyBytesPerHost,
      engine.now(),
      () => this.#joinsParked(call, { park, retryOf }, past),
    );
    if (over && !over.isRecorded) {
      return resolve(makeVerdict(call, { outcome: "refused", reason: over.reason }));
    }

    const id = mayWait ? await this.#unusedId() : approvalId();
    const parking = park && {
      key: park.key,
      at: engine.now() + Math.floor(park.afterSeconds * 1000),
      run: call.run,
    };
    const opening = { id, call, parking };
    const steps = await engine.commit([sessionKeyOf(opening)], {
      type: "ask",
      ...opening,
      ...keys,
      assessment: over ? { kind: "refused", reason: over.reason } : assessment,
      origin,
      past,
      insisted: prompted ? "prompted" : retryOf && "retry",
      timeoutMs: Math.min(
        Math.ceil((timeoutSeconds ?? engine.policy.timeoutSeconds) * 1000),
        Math.ceil((retryOf?.expiresAt ?? Infinity) - engine.now()),
      ),
      hostLoad: this.#loadWith(call.host, bytes),
    });

    const events = eventsOf(steps);
    const answer = events.find((event) => event.type === "ask-answered");
    if (!answer) {
      const awaited = events.find((event) => event.type === "ask-joined")?.id ?? id;
      this.#addWaiter(awaited, { json, call, bytes, signal, onHeld, resolve, delivered: false });
      const approval = engine.sessions.approval(awaited);
      if (approval) guarded(this.#log, () => onPending?.(pendingOf(approval)));
      if (approval && isHeld(approval)) guarded(this.#log, () => onHeld?.());
    } else if (makeVerdict(call, answer).allowed && signal?.aborted) {
      await engine.record({ type: "answer-corrected", answer, truth: HOST_LEFT });
      resolve(makeVerdict(call, HOST_LEFT));
    } else {
      resolve(this.#withReceipt(makeVerdict(call, answer), call, answer.yes));
    }
    await engine.announce(steps);
  }

  /** Such an ask adds no entry, and a yes may be waiting for it, so no quota holds it back. */
  #joinsParked(
    { host }: CallRecord,
    { park, retryOf }: Pick<PreparedAsk, "park" | "retryOf">,
    past: PastDecisions,
  ): boolean {
    if (!park || past.runEnded || past.deniedInRun !== undefined) return false;
    const parkedBy = park.afterSeconds === 0 && !retryOf ? Infinity : this.#engine.now();
    return this.#engine.sessions
      .approvals()
      .some(
        ({ call, parking }) =>
          call.host === host && parking?.key === park.key && parking.at <= parkedBy,
      );
  }

  /**
   * A connection can be cut without the gate hearing of it, and a yes on its card would reach nobody.
   * A parked card stays, since the retry joins it.
   */
  async #endLostCard(id: string, { host, digest }: CallRecord): Promise<void> {
    const engine = this.#engine;
    const lost = engine.sessions.approval(id);
    if (lost?.call.host !== host || lost.call.digest !== digest) return;
    if (lost.parking && lost.parking.at <= engine.now()) return;
    await engine.commitAndAnnounce([sessionKeyOf(lost)], {
      type: "cancel",
      id,
      cause: "host-disconnected",
    });
  }

  async #unusedId(): Promise<string> {
    const id = approvalId();
    return (await this.#engine.find(id)) ? this.#unusedId() : id;
  }

  #refuse(call: CallRecord, error: unknown): Verdict {
    const known = error instanceof CountersignError;
    if (!known) this.#log.error({ cause: messageOf(error) }, "An ask could not be decided.");
    const why = known ? error.message : "The gate failed while deciding; its log has the cause.";
    const cause = known && AWAY.has(error.code) ? "gate-away" : undefined;
    return makeVerdict(call, { ...refusal(why), cause });
  }

  /** One request waits for each approval. A repeat takes the place of the one before it. */
  #addWaiter(id: string, request: Waiter): void {
    const engine = this.#engine;
    const earlier = this.#removeWaiter(id);
    earlier?.resolve(makeVerdict(earlier.call, REPEAT_TOOK_OVER));

    const { call, signal } = request;
    const cancel = (): void =>
      void engine.enqueue(async () => {
        const key = engine.sessions.keyOf(id);
        if (key === undefined || this.#waiters.get(id) !== waiter) return;
        await engine.commitAndAnnounce([key], { type: "cancel", id, cause: "host-disconnected" });
      });
    const waiter: Waiter = {
      ...request,
      delivered: earlier?.delivered ?? false,
      resolve(verdict) {
        signal?.removeEventListener("abort", cancel);
        request.resolve(verdict);
      },
    };
    this.#waiters.set(id, waiter);
    this.#loads.set(call.host, this.#loadWith(call.host, waiter.bytes));
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
  }

  #removeWaiter(id: string): Waiter | undefined {
    const waiter = this.#waiters.get(id);
    if (!waiter) return undefined;
    this.#waiters.delete(id);
    this.#loads.set(waiter.call.host, this.#loadWith(waiter.call.host, -waiter.bytes, -1));
    return waiter;
  }

  #loadWith(host: string, bytes: number, count = 1): Load {
    const load = this.#loads.get(host) ?? { count: 0, bytes: 0 };
    return { count: load.count + count, bytes: load.bytes + bytes };
  }
}

/** Runs someone else's callback, whose failure must not stop a committed result halfway. */
export function guarded(log: Log, callback: () => unknown): void {
  try {
    callback();
  } catch (error) {
    log.error({ cause: messageOf(error) }, "A listener of the gate failed.");
  }
}

function pendingOf({ id, expiresAt, terms }: Approval): Pending {
  return { id, expiresAt, ...(terms.requirement === "delegate" && { delegated: true }) };
}

/** Crockford's base 32: no i, l, o or u, so an id is easy to read out and type. */
const ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const ID_LENGTH = 8;

/** Random, so that an agent cannot guess an id and draw a card of its own for it. */
export function approvalId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(ID_LENGTH));
  return Array.from(bytes, (byte) => ID_ALPHABET.charAt(byte % 32)).join("");
}
