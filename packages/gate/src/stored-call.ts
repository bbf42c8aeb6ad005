// A card shows more than the ledger may hold, and only the real call tells which words those are.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject, ToolCall, Workspace } from "@countersign/call";
import {
  type Effect,
  effectsOf,
  MASK,
  type Mask,
  maskForRecord,
  readCall,
  recordMasker,
  summarize,
  type Summary,
} from "@countersign/effects";
import type { Approval, CallRecord } from "./approval.ts";
import { type StoredForm, storedFormOf } from "./store/stored-form.ts";

interface StoredCall {
  /** They are the record's own, unless its card shows a value that the ledger hides. */
  readonly args: JsonObject;
  /** For other text that is stored with it. Absent where the call holds no secret. */
  readonly mask: Mask | undefined;
}

/** Kept beside each record and not in it, so that no copy of a record holds a secret. */
const storedCalls = new WeakMap<CallRecord, StoredCall>();

/** As long as the mask, and a plain word to a shell. */
const INERT_MASK = "\u01C3masked\u01C3";

const discreetSummaries = new WeakMap<CallRecord, Summary>();

/** Call it while the unmasked arguments are at hand. */
export function prepareForLedger(call: CallRecord, realArgs: JsonObject): StoredCall {
  const args = maskForRecord(realArgs);
  const stored = {
    args: isDeepStrictEqual(args, call.args) ? call.args : args,
    mask: args === realArgs ? undefined : recordMasker(realArgs),
  };
  storedCalls.set(call, stored);
  return stored;
}

/** A record that came back from the ledger has only its masked arguments. */
export function storedCallOf(call: CallRecord): StoredCall {
  return storedCalls.get(call) ?? prepareForLedger(call, call.args);
}

/** By whether the call is put to a person. */
export interface StoredForms {
  seen?: StoredForm | undefined;
  unseen?: StoredForm | undefined;
}

const storedForms = new WeakMap<CallRecord, StoredForms>();

/** With the form that it needs at hand, no write reads a call's arguments, reason or links. */
export function presetStoredForms(call: CallRecord, forms: StoredForms): void {
  storedForms.set(call, forms);
}

/** @param effects Of the masked call, where they are known already. */
export function storedFormFor(
  call: CallRecord,
  { seen, effects }: { seen: boolean; effects?: readonly Effect[] | undefined },
): StoredForm {
  const forms = storedForms.get(call) ?? {};
  storedForms.set(call, forms);
  const kind = seen ? "seen" : "unseen";
  if (forms[kind]) return forms[kind];
  const masked = { ...call, args: storedCallOf(call).args };
  return (forms[kind] = storedFormOf(masked, effects ?? effectsOfStored(masked), { seen }));
}

/** What the history will say that the call does. Absent where that is the summary on its card. */
export function discreetSummaryOf({ call }: Approval): Summary | undefined {
  const { args } = storedCallOf(call);
  if (args === call.args) return undefined;
  const summary = discreetSummaries.get(call) ?? summarizeStored({ ...call, args });
  discreetSummaries.set(call, summary);
  return summary;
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
