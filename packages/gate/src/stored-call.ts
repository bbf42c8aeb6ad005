// A card shows more than the ledger may hold, and only the real call tells which words those are.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject, ToolCall, Workspace } from "@countersign/call";
import { isLazy } from "@countersign/call/lazy-json";
import {
  type Effect,
  effectsOf,
  MASK,
  maskForRecord,
  readCall,
  recordedSecrets,
  type Spelling,
  summarize,
  type Summary,
} from "@countersign/effects";
import type { Approval, CallRecord } from "./approval.ts";
import { type StoredForm, storedFormOf } from "./store/stored-form.ts";

/** All that storing a call takes, so that no commit reads its arguments. It is plain data. */
export interface StoredCall {
  /** For where it is answered at once. */
  readonly unseen: StoredForm;
  /** For where it is put to a person. */
  readonly seen: StoredForm;
  /** To mask other text that is stored with it. */
  readonly secrets: readonly Spelling[];
  /** What the history will say that it does, where its card shows a value that the ledger hides. */
  readonly discreetSummary: Summary | undefined;
}

/** Kept beside each record and not in it, so that no copy of a record holds a secret. */
const storedCalls = new WeakMap<CallRecord, StoredCall>();

/** As long as the mask, and a plain word to a shell. */
const INERT_MASK = "\u01C3masked\u01C3";

/** @param real The unmasked call, and whether its rules may put it to a person. */
export function storedCallFor(
  call: CallRecord,
  real: { args: JsonObject; effects?: readonly Effect[] | undefined; mayBeSeen: boolean },
): StoredCall {
  const masked = { ...call, args: maskForRecord(real.args) };
  const hasSecrets = masked.args !== real.args;
  const effects = (hasSecrets ? undefined : real.effects) ?? effectsOfStored(masked);
  const unseen = storedFormOf(masked, effects, { seen: false });
  if (!real.mayBeSeen) return { unseen, seen: unseen, secrets: [], discreetSummary: undefined };
  const seen = storedFormOf(masked, effects, { seen: true });
  const hidesMore = hasSecrets && !isDeepStrictEqual(masked.args, call.args);
  return {
    unseen: unseen.hash === seen.hash ? seen : unseen,
    seen,
    secrets: hasSecrets ? recordedSecrets(real.args) : [],
    discreetSummary: hidesMore ? summarizeStored(masked) : undefined,
  };
}

export function keepWith(call: CallRecord, stored: StoredCall): StoredCall {
  storedCalls.set(call, stored);
  return stored;
}

/** A record that came back from the ledger has only its masked arguments. */
export function storedCallOf(call: CallRecord): StoredCall {
  return (
    storedCalls.get(call) ??
    keepWith(call, storedCallFor(call, { args: call.args, mayBeSeen: true }))
  );
}

export function discreetSummaryOf({ call }: Approval): Summary | undefined {
  return storedCalls.get(call)?.discreetSummary;
}

/** For a line that shows only how a call starts. A long call's are cut as the history cuts them. */
export function startOfArgs(call: CallRecord): JsonObject {
  if (!isLazy(call.args)) return call.args;
  return (JSON.parse(storedCallOf(call).unseen.text) as CallRecord).args;
}

/** What a masked call does. */
export function summarizeStored(call: ToolCall & Workspace): Summary {
  const inert = withInertMasks(call);
  return withMasks(summarize(inert, readCall(inert)));
}

export function effectsOfStored(call: ToolCall & Workspace): readonly Effect[] {
  return effectsOf(readCall(withInertMasks(call)).steps);
}

/** Read as it stands, each mask would be a glob, which may name a file of credentials. */
export function withInertMasks<Call extends { readonly args?: unknown }>(call: Call): Call {
  return call.args === undefined ? call : { ...call, args: replaceIn(call.args, MASK, INERT_MASK) };
}

/** Undoes `withInertMasks`, in whatever was made of that call. */
export function withMasks<Value>(value: Value): Value {
  return replaceIn(value, INERT_MASK, MASK);
}

function replaceIn<Value>(value: Value, from: string, to: string): Value {
  const text = JSON.stringify(value);
  return text.includes(from) ? (JSON.parse(text.replaceAll(from, to)) as Value) : value;
}
