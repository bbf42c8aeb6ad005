import { CountersignError, type Json } from "@countersign/call";
import { assess, readAsk, recordOf } from "@countersign/gate";
import { viewOf } from "@countersign/relay";
import type { ApprovalView } from "@countersign/renderer-sdk";
import { parseConfig, policyOf } from "@countersign/server/operator";
import { DEFAULT_PROFILE } from "./init/profiles.ts";

/**
 * The card that an ask would get under the default profile, or with no rules if that skips it.
 * @throws {CountersignError} BAD_ASK, and the other codes of `readAsk`
 */
export function previewOf(input: Json): ApprovalView {
  const config = parseConfig({
    otherwise: "tap",
    ...DEFAULT_PROFILE.keys,
    rules: DEFAULT_PROFILE.rules,
  });
  const policy = policyOf(config);
  const { ask } = readAsk(input, policy.limits);
  const call = recordOf("local", ask, false);
  const careful = assess(ask, call, policy, {});
  const assessment =
    careful.kind === "skipped"
      ? assess(ask, call, policyOf({ ...config, rules: [] }), {})
      : careful;
  if (assessment.kind !== "ask-a-person") throw new CountersignError("BAD_ASK", assessment.reason);
  const createdAt = Date.now();
  const expiresAt = createdAt + (ask.timeoutSeconds ?? policy.timeoutSeconds) * 1000;
  const { terms, summary } = assessment;
  return viewOf({
    id: "preview0",
    call,
    callKey: "",
    bareKey: "",
    summary,
    terms,
    createdAt,
    expiresAt,
    attempts: [],
  });
}
