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

/** The parts of the call that can hold many values go back as JSON. */
export interface AskResult extends Omit<PreparedAsk, "call"> {
  readonly call: Omit<PreparedAsk["call"], "args" | "links">;
  readonly args: string;
  readonly links: string | undefined;
}

/** Rules seldom change, and their patterns take longer to compile than most asks do to read. */
let latest: { readonly source: string; readonly rules: Rulebook } | undefined;

export default threadEntry(({ json, policy, rules, ...context }: AskJob): AskResult => {
  const source = JSON.stringify(rules);
  if (latest?.source !== source) latest = { source, rules: compileRules(...rules) };
  const checked = readAsk(json, policy.limits);
  const prepared = prepareAsk(checked, readCall(checked.ask), {
    ...context,
    policy: { ...policy, rules: latest.rules },
  });
  const { args, links, ...call } = prepared.call;
  return { ...prepared, call, args: JSON.stringify(args), links: links && JSON.stringify(links) };
});
