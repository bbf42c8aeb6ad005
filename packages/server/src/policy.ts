import { compileRules, type Policy, type RuleFunction } from "@countersign/gate";
import type { Config } from "./config/schema.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;

export function policyOf(config: Config, rules?: RuleFunction): Policy {
  return {
    rules: compileRules(rules ?? config.rules, config.otherwise),
    approvers: Object.keys(config.approvers),
    timeoutSeconds:
      config.timeout_seconds ?? Math.min(DEFAULT_TIMEOUT_SECONDS, config.limits.waitSeconds),
    trustMinutes: config.trust_minutes,
    limits: config.limits,
  };
}

/** What in the config asks for a World ID proof, as a person would name it. */
export function firstNeedOfProof({ rules, otherwise }: Config): string | undefined {
  const index = rules.findIndex(({ action }) => action.startsWith("verify"));
  if (index >= 0) return `Rule ${index + 1}`;
  return otherwise.startsWith("verify")
    ? `otherwise = "${otherwise}" (the default is "verify")`
    : undefined;
}
