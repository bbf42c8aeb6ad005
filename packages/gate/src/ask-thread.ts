import { threadEntry } from "@countersign/call/threads";
import { readCall } from "@countersign/effects";
import { type AskContext, prepareAsk, type PreparedAsk } from "./prepare-ask.ts";
import { readAsk } from "./read-ask.ts";
import { compileRules, type Rulebook, type RulesSource } from "./rules.ts";

/** An ask and its context, as data. */
export interface AskJob extends Omit<AskContext, "policy"> {
  readonly json: Uint8Array;
  readonly policy: Omit<AskContext["policy"], "rules">;
  readonly rules: RulesSource;
}

/** Rules seldom change, and their patterns take longer to compile than most asks do to read. */
let latest: { readonly source: string; readonly rules: Rulebook } | undefined;

export default threadEntry(({ json, policy, rules, ...context }: AskJob): PreparedAsk => {
  const source = JSON.stringify(rules);
  if (latest?.source !== source) latest = { source, rules: compileRules(...rules) };
  const checked = readAsk(json, policy.limits);
  const prepared = prepareAsk(checked, readCall(checked.ask), {
    ...context,
    policy: { ...policy, rules: latest.rules },
  });
  if ("terms" in prepared.assessment) return prepared;
  // Only a card reads these, and even copying them would hold up the gate's thread.
  return { ...prepared, call: { ...prepared.call, args: {}, links: undefined } };
});
