// All the work on an ask that grows with its size. It is pure, so any thread can do it.
import { type Ask, digestOf } from "@countersign/call";
import {
  type Effect,
  effectsOf,
  maskArgs,
  maskText,
  type Reading,
  recordMasker,
} from "@countersign/effects";
import type { CallRecord } from "./approval.ts";
import { bytesWhileWaiting } from "./ask-cost.ts";
import { type AskKeys, keysOf, parkingKeyOf } from "./ask-keys.ts";
import { assess, type Assessment, type Policy, type Verifiers } from "./policy.ts";
import type { CheckedAsk } from "./read-ask.ts";
import { type StoredCall, storedCallFor } from "./stored-call.ts";

/** Whose ask it is, and what it is judged by. */
export interface AskContext {
  readonly host: string;
  readonly practice: boolean;
  readonly policy: Policy;
  readonly verifiers: Verifiers;
}

export interface PreparedAsk extends Pick<Ask, "prompted" | "retryOf" | "timeoutSeconds"> {
  readonly call: CallRecord;
  readonly stored: StoredCall;
  readonly park: { readonly key: string; readonly afterSeconds: number } | undefined;
  readonly effects: readonly Effect[];
  /** Or what a rules function threw. */
  readonly assessment: Assessment | Error;
  readonly keys: AskKeys;
  /** What it counts for, while it waits. */
  readonly bytes: number;
}

export function prepareAsk(
  { ask, bytes }: CheckedAsk,
  reading: Reading,
  { host, practice, policy, verifiers }: AskContext,
): PreparedAsk {
  const { park, prompted, retryOf, timeoutSeconds } = ask;
  const call = recordOf(host, ask, practice);
  let assessment: PreparedAsk["assessment"];
  try {
    assessment = assess(ask, call, policy, verifiers, reading);
  } catch (error) {
    assessment = error instanceof Error ? error : new Error(String(error));
  }
  const terms = "terms" in assessment ? assessment.terms : undefined;
  const effects = effectsOf(reading.steps);
  return {
    park: park && { key: parkingKeyOf(ask, call, park.id), afterSeconds: park.afterSeconds },
    prompted,
    retryOf,
    timeoutSeconds,
    call,
    stored: storedCallFor(call, { args: ask.args, effects, mayBeSeen: terms !== undefined }),
    effects,
    assessment,
    keys: keysOf(ask, call, terms !== undefined),
    bytes: terms ? bytesWhileWaiting(bytes, call, terms) : bytes,
  };
}

/** The ask as cards show it, masked. */
export function recordOf(host: string, ask: Ask, practice: boolean): CallRecord {
  const { tool, agent, session, run, requester, project, home, links } = ask;
  const mask = recordMasker(ask.args);
  return {
    host,
    agent,
    session,
    run,
    requester,
    tool,
    digest: digestOf(ask),
    args: maskArgs(ask.args),
    reason: ask.reason && mask(ask.reason),
    project: project && maskText(project),
    home: home && maskText(home),
    links:
      links &&
      Object.fromEntries(Object.entries(links).map(([from, to]) => [mask(from), mask(to)])),
    practice,
  };
}
