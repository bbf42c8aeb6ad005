// What a receipt is made from. The gate signs nothing itself.
import type { AllowingOutcome, JsonObject } from "@countersign/call";
import type { AllowedEnding, CallRecord, Confirmation } from "./approval.ts";

/** What let a call run, where it was no rule. Exactly one of `approval` and `grant` is set. */
export interface Yes {
  /** The approval that was answered: the call's own, or that of the call which it echoes. */
  readonly approval?: string | undefined;
  readonly allowedAt?: number | undefined;
  /** The trust that covered it. Of several grants, the first. */
  readonly grant?: string | undefined;
  readonly confirmations: readonly Confirmation[];
}

export interface Release extends Yes {
  readonly call: CallRecord;
  readonly outcome: AllowingOutcome;
}

/** Resolves with the receipt for a call whose release has been committed, if one can be signed. It never rejects. */
export type IssueReceipt = (release: Release) => Promise<string | undefined>;

/** A proof's own signature. It travels with its yes in memory, and no JSON of that holds it. */
export class Evidence {
  readonly #value: JsonObject;

  constructor(value: JsonObject) {
    this.#value = value;
  }

  get value(): JsonObject {
    return this.#value;
  }

  toJSON(): undefined {
    return undefined;
  }
}

export function yesOfEnding(
  id: string,
  { outcome, at, grantId, confirmations }: AllowedEnding,
): Yes {
  return outcome === "granted"
    ? { grant: grantId, confirmations }
    : { approval: id, allowedAt: at, confirmations };
}
