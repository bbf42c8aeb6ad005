// Chooses the thread that prepares an ask.
import { CountersignError } from "@countersign/call";
import { parseLazily } from "@countersign/call/lazy-json";
import { inThread } from "@countersign/call/threads";
import { readCall, readCallIfBrief } from "@countersign/effects";
import type { AskJob, AskResult } from "./ask-thread.ts";
import { type AskContext, prepareAsk, type PreparedAsk } from "./prepare-ask.ts";
import { readAsk } from "./read-ask.ts";

/** Nearly all real calls are shorter, and take less time to prepare than to hand over. */
const MAX_SHORT_BYTES = 8 * 1024;
const ARGS_KEY = '"args":';

/**
 * Prepares a short ask at once, and any other on a worker thread.
 * @param isClosed The gate refuses every ask now, so a line of long ones must not hold up its stop.
 * @throws {CountersignError} the codes of `readAsk`, GATE_CLOSED and GATE_FAILED
 */
export function takeIn(
  json: Uint8Array,
  context: AskContext,
  isClosed: boolean,
): PreparedAsk | Promise<PreparedAsk> {
  const { rules, ...policy } = context.policy;
  if (!rules.source) {
    // A rules function can run only here, in the program that gave it.
    const checked = readAsk(json, policy.limits);
    return prepareAsk(checked, readCall(checked.ask), context);
  }
  if (json.byteLength <= MAX_SHORT_BYTES) {
    const checked = readAsk(json, policy.limits);
    const reading = readCallIfBrief(checked.ask);
    if (reading) return prepareAsk(checked, reading, context);
  }
  if (isClosed) throw new CountersignError("GATE_CLOSED", "The gate is shutting down.");
  const verifiers = Object.fromEntries(
    Object.entries(context.verifiers).map(([name, { id, delegates }]) => [name, { id, delegates }]),
  );
  const job = { ...context, json, policy, verifiers, rules: rules.source };
  return inThread<AskJob, AskResult>("ask-thread", import.meta.url, job, json.byteLength).then(
    fromResult,
  );
}

function fromResult({ call, args, links, ...prepared }: AskResult): PreparedAsk {
  const lazyLinks = links === undefined ? undefined : parseLazily<Record<string, string>>(links);
  // As a rule the stored text holds the same arguments, and a slice of it takes no memory.
  const stored = prepared.stored.seen.text;
  const start = stored.indexOf(ARGS_KEY) + ARGS_KEY.length;
  const text = stored.startsWith(args, start) ? stored.slice(start, start + args.length) : args;
  return { ...prepared, call: { ...call, args: parseLazily(text), links: lazyLinks } };
}
