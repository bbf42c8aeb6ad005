import { AsyncLocalStorage } from "node:async_hooks";
import {
  type Ask,
  canonicalJson,
  CountersignError,
  isJsonObject,
  type Json,
  type JsonObject,
  type Verdict,
  type Workspace,
} from "@countersign/call";
import { ask, type AskOptions, faultVerdict, withCwd } from "./ask.ts";
import { workspaceOf } from "./workspace.ts";

export interface GuardOptions
  extends
    Omit<AskOptions, "onHeld">,
    Omit<Ask, "tool" | "args" | "echo" | "echoOf" | "park" | "retryOf" | keyof Workspace> {
  /** Says that the function acts on this machine, for the project in that folder. */
  readonly project?: string | undefined;
}

type BlockingVerdict = Extract<Verdict, { allowed: false }>;

/** Thrown by a guarded function that did not run. Its message is written for the agent. */
export class BlockedError extends CountersignError {
  override readonly name: string = "BlockedError";
  readonly verdict: BlockingVerdict;

  constructor(verdict: BlockingVerdict) {
    super("BLOCKED", verdict.reason);
    this.verdict = verdict;
  }
}

const receipts = new AsyncLocalStorage<string | undefined>();

/** Inside a guarded function, the receipt of its call. A call that rules skip has none. */
export function currentReceipt(): string | undefined {
  return receipts.getStore();
}

/**
 * Wraps a function so that each call waits for the gate. The function gets a copy of the arguments
 * as they were approved, whatever happens to the originals meanwhile. They must be JSON.
 *
 * ```ts
 * const refund = guard("refund", async ({ order }: { order: string }) => payments.refund(order));
 * await refund({ order: "A-17" });
 * ```
 * @throws {BlockedError} from the wrapper, for every verdict but an allow.
 */
export function guard<This, Args extends unknown[], Result>(
  name: string,
  fn: (this: This, ...args: Args) => Result,
  options: GuardOptions = {},
): (this: This, ...args: Args) => Promise<Awaited<Result>> {
  const { url, token, state, allowHttp, retrySeconds, signal, onPending, ...rest } = options;
  const { project: folder, ...details } = rest;
  const project = folder?.trim()
    ? process.getBuiltinModule("node:path").resolve(folder)
    : undefined;

  return async function (...given): Promise<Awaited<Result>> {
    const [, second] = given;
    const isForFn = isSdkContext(second);
    // A context that an agent's JSON could have forged never reaches `fn`, so no card shows it.
    const context = isForFn || fn.length < 2 ? toolContext(given) : undefined;
    const approved = snapshot(context ? given.slice(0, 1) : given);
    const signals = [signal, context?.abortSignal].filter((each) => each instanceof AbortSignal);
    const verdict = await ask(
      { ...details, ...toAsk(name, argsToShow(approved), project) },
      { url, token, state, allowHttp, retrySeconds, onPending, signal: AbortSignal.any(signals) },
    );
    if (!verdict.allowed) throw new BlockedError(verdict);
    const args = (context && isForFn ? [approved[0], context] : approved) as Args;
    return await receipts.run(verdict.receipt, () => fn.apply(this, args));
  };
}

function toAsk(tool: string, args: JsonObject, project: string | undefined): Ask {
  if (project === undefined) return { tool, args };
  try {
    const cwd = process.cwd();
    return { tool, args: withCwd(args, cwd), ...workspaceOf({ tool, args }, { project, cwd }) };
  } catch (error) {
    throw new BlockedError(faultVerdict(error, ""));
  }
}

/** The AI SDK's second argument holds the whole conversation, which belongs on no card. */
function toolContext(given: readonly unknown[]): Readonly<Record<string, unknown>> | undefined {
  const [, context] = given;
  return given.length === 2 && isJsonObject(context) && "toolCallId" in context
    ? context
    : undefined;
}

/** The SDK always sets `abortSignal`, to a signal or to `undefined`. No agent's JSON holds either. */
function isSdkContext(value: unknown): boolean {
  if (!isJsonObject(value) || !Object.hasOwn(value, "abortSignal")) return false;
  const signal: unknown = value["abortSignal"];
  return signal === undefined || signal instanceof AbortSignal;
}

function snapshot(given: readonly unknown[]): Json[] {
  const values = given.slice(0, given.findLastIndex((value) => value !== undefined) + 1);
  try {
    // Refuses what `stringify` would quietly change; `stringify` keeps the order of the keys.
    canonicalJson({ arguments: values });
    return JSON.parse(JSON.stringify(values)) as Json[];
  } catch (error) {
    throw new BlockedError(faultVerdict(error, ""));
  }
}

/** One object is shown by its fields, which rules can name. Anything else is shown as a list. */
function argsToShow(values: readonly Json[]): JsonObject {
  const [first = {}] = values;
  const standsAlone =
    values.length <= 1 && isJsonObject(first) && Object.keys(first).join() !== "arguments";
  return standsAlone ? first : { arguments: values };
}
