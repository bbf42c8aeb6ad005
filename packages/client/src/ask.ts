import {
  ALLOWING_OUTCOMES,
  type Ask,
  BLOCK_CAUSES,
  BLOCKING_OUTCOMES,
  canonicalJson,
  CountersignError,
  digestOf,
  type ErrorCode,
  type JsonObject,
  messageOf,
  type Pending,
  type Verdict,
} from "@countersign/call";
import { badAnswer, fieldsOf, post, type RequestOptions } from "./post.ts";
import { withRetries } from "./retry.ts";

export interface AskOptions extends RequestOptions {
  /** Called when the ask starts to wait for a person. */
  readonly onPending?: ((pending: Pending) => void) | undefined;
  /** Called when somebody allows a parked call, whose yes then waits for a repeat. */
  readonly onHeld?: (() => void) | undefined;
  /** For how long to ask again, where the gate goes away while the call waits. Default: not at all. */
  readonly retrySeconds?: number | undefined;
}

/** What an answer is checked against, whatever the caller does to the call meanwhile. */
interface Asked extends Pick<Ask, "practice" | "decisions"> {
  /** Made while the gate works, since a hook process takes as long to load `node:crypto`. */
  readonly digest: () => string;
}

/** Faults that can pass by themselves, so that the same call may work later. */
const TRANSIENT_FAULTS = new Set<ErrorCode | undefined>([
  "GATE_UNREACHABLE",
  "GATE_LOST",
  "GATE_FAILED",
]);

/**
 * Puts one tool call to the gate and waits for its verdict. It never rejects: every fault is a
 * verdict that blocks. Aborting `signal` withdraws the ask.
 *
 * ```ts
 * const verdict = await ask({ tool: "deploy", args: { to: "production" } });
 * if (!verdict.allowed) return verdict.reason;
 * ```
 */
export async function ask(call: Ask, options: AskOptions = {}): Promise<Verdict> {
  try {
    const body = canonicalJson(call);
    let digest: string | undefined;
    const asked: Asked = {
      practice: call.practice,
      decisions: call.decisions,
      digest: () => (digest ??= digestOf(JSON.parse(body) as Ask)),
    };
    return await withRetries(body, options, (each, how) =>
      askOnce(each, asked, { ...options, ...how }),
    );
  } catch (error) {
    return options.signal?.aborted ? cancelledVerdict("") : faultVerdict(error, "");
  }
}

async function askOnce(body: string, call: Asked, options: AskOptions): Promise<Verdict> {
  const { digest } = call;
  try {
    const verdict = await post("/v1/asks", body, options, {
      onSent: digest,
      onLine: (line) => readEvent(line, options),
    });
    options.signal?.throwIfAborted();
    if (!verdict) {
      throw new CountersignError("GATE_LOST", "The gate ended its answer without a verdict.");
    }
    if (verdict.digest !== digest()) throw badAnswer("is for another call (its digest differs)");
    if (verdict.allowed && verdict.practice && call.practice !== true) {
      throw new CountersignError(
        "PRACTICE_VERDICT",
        "The gate is in practice mode, where proofs are simulated, and this host did not ask for practice.",
      );
    }
    return verdict;
  } catch (error) {
    return options.signal?.aborted
      ? cancelledVerdict(digest())
      : faultVerdict(explainOldGate(error, call), digest());
  }
}

/** An older gate refuses what it does not know as a misspelling, which would mislead. */
function explainOldGate(error: unknown, call: Pick<Ask, "decisions">): unknown {
  const message = messageOf(error);
  const field =
    /^"(park|project|home|links|sharedSession|prompted|retryOf)" is no field of an ask/.exec(
      message,
    )?.[1];
  const lacksDecision =
    message.startsWith('decisions may list only "allow-once", "allow-always" and "deny"') &&
    String(call.decisions).includes("allow-project");
  if (!field && !lacksDecision) return error;
  return new CountersignError(
    "BAD_ANSWER",
    `The gate is older than this host, and does not know "${field ?? "allow-project"}". Upgrade the gate.`,
  );
}

export function cancelledVerdict(digest: string): Verdict {
  const reason = "The call was stopped and did not run. Do not repeat it unless the user asks.";
  return { allowed: false, outcome: "cancelled", reason, digest, practice: false };
}

export function faultVerdict(error: unknown, digest: string): Extract<Verdict, { allowed: false }> {
  const code = error instanceof CountersignError ? error.code : undefined;
  const mayPass = TRANSIENT_FAULTS.has(code);
  const advice = mayPass
    ? "Tell the user; the call may be repeated once the gate is back."
    : "Do not repeat it until that is fixed.";
  return {
    allowed: false,
    outcome: code === "GATE_LOST" ? "cancelled" : "refused",
    reason: `${messageOf(error)} The call did not run. ${advice}`,
    digest,
    practice: false,
    ...(mayPass && { cause: "gate-away" }),
  };
}

/** Returns the verdict, where the line is one. */
function readEvent(line: string, options: AskOptions): Verdict | undefined {
  const { event, ...fields } = fieldsOf(line);
  if (event === "verdict") return readVerdict(fields);
  const { id, expiresAt, delegated, held } = fields;
  if (event === "waiting") {
    if (held === true) options.onHeld?.();
  } else if (event === "pending" && typeof id === "string" && typeof expiresAt === "number") {
    options.onPending?.({ id, expiresAt, ...(delegated === true && { delegated }) });
  } else {
    throw badAnswer("cannot be understood");
  }
  return undefined;
}

function readVerdict(fields: Readonly<Record<string, unknown>>): Verdict {
  const { allowed, outcome, reason, digest, practice } = fields;
  if (typeof reason !== "string" || typeof digest !== "string" || typeof practice !== "boolean") {
    throw badAnswer("is an incomplete verdict");
  }
  const allowing = ALLOWING_OUTCOMES.find((known) => known === outcome);
  const receipt = typeof fields["receipt"] === "string" ? { receipt: fields["receipt"] } : {};
  if (allowed === true && allowing)
    return { allowed, outcome: allowing, reason, digest, practice, ...receipt };
  const blocking = BLOCKING_OUTCOMES.find((known) => known === outcome);
  const cause = BLOCK_CAUSES.find((known) => known === fields["cause"]);
  if (allowed === false && blocking)
    return { allowed, outcome: blocking, reason, digest, practice, ...(cause && { cause }) };
  throw badAnswer("is a verdict whose outcome is unknown or disagrees with `allowed`");
}

/**
 * Cancels the run's approvals, and makes the gate refuse later asks that name it.
 * @throws {CountersignError} where the gate did not confirm it.
 */
export function endRun(id: string, options: RequestOptions = {}): Promise<void> {
  return end("runs", id, options);
}

/**
 * Cancels the session's approvals and ends its trust.
 * @throws {CountersignError} where the gate did not confirm it.
 */
export function endSession(id: string, options: RequestOptions = {}): Promise<void> {
  return end("sessions", id, options);
}

/**
 * Ends the card of a `prompted` ask, once its host's own prompt has been answered.
 * @throws {CountersignError} where the gate did not confirm it.
 */
export async function endPrompt(
  {
    session,
    digest,
    requester,
  }: Pick<Ask, "requester"> & { readonly session: string; readonly digest: string },
  options: RequestOptions = {},
): Promise<void> {
  const query = requester ? `?${new URLSearchParams({ requester }).toString()}` : "";
  await end(`sessions/${encodeURIComponent(session)}/prompts`, digest, options, query);
}

async function end(kind: string, id: string, options: RequestOptions, query = ""): Promise<void> {
  await post(`/v1/${kind}/${encodeURIComponent(id)}/end${query}`, "{}", options);
}

/**
 * Adds where a call runs to its arguments. A tool's own `cwd` becomes `tool_cwd` (and its
 * `tool_cwd` becomes `tool_tool_cwd`), so that neither can hide the other or pass for it.
 */
export function withCwd(args: JsonObject, cwd: string | undefined): JsonObject {
  const own = Object.entries(args).map(
    ([name, value]) => [/^(?:tool_)*cwd$/.test(name) ? `tool_${name}` : name, value] as const,
  );
  return { ...Object.fromEntries(own), ...(cwd !== undefined && { cwd }) };
}
