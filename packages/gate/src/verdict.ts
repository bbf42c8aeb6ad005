import { ALLOWING_OUTCOMES, type Outcome, type Verdict } from "@countersign/call";
import type { CallRecord, CancelCause, Ending } from "./approval.ts";

// These words are for the agent, so each block says whether to repeat the call.

const CANCELLED: Record<CancelCause, string> = {
  "host-disconnected":
    "Cancelled: the host stopped waiting. Repeat the call only if it is still wanted.",
  "run-ended": "Cancelled: the run ended. Do not repeat the call in it.",
  "session-ended": "Cancelled: the session ended. Do not repeat the call.",
  "gateway-shutdown": "Cancelled: the gate shut down. Repeat the call once it is back.",
  "gateway-restart": "Cancelled: the gate restarted. Repeat the call to ask again.",
  "rules-changed":
    "Cancelled: the gate's rules changed. Repeat the call to ask under the new ones.",
  "not-repeated":
    "Cancelled: the call was allowed, but not repeated in time. Repeat it to ask again.",
  revoked: "Cancelled: the permission was revoked. Ask the user before you repeat the call.",
};

export function conclusionOf(ending: Ending): { outcome: Outcome; reason: string } {
  switch (ending.state) {
    case "allowed": {
      const names = ending.confirmations.map(({ approver }) => approver ?? "a listed delegate");
      return { outcome: ending.outcome, reason: `Allowed by ${names.join(" and ")}.` };
    }
    case "denied": {
      const why = ending.reason ? ` Their reason: ${ending.reason}` : "";
      return {
        outcome: "denied",
        reason: `Denied by ${ending.by}. Do not repeat this call.${why}`,
      };
    }
    case "expired": {
      const why = ending.undelivered
        ? "the card could not be delivered to any chat, so nobody saw it"
        : "nobody answered in time";
      return {
        outcome: "expired",
        reason: `Expired: ${why}. Ask the user before you repeat the call.`,
      };
    }
    case "cancelled":
      return { outcome: "cancelled", reason: CANCELLED[ending.cause] };
  }
}

function allows(outcome: Outcome): outcome is (typeof ALLOWING_OUTCOMES)[number] {
  return ALLOWING_OUTCOMES.some((allowing) => allowing === outcome);
}

export function verdictFor(
  { digest, practice }: Pick<CallRecord, "digest" | "practice">,
  { outcome, reason }: { outcome: Outcome; reason: string },
): Verdict {
  return allows(outcome)
    ? { allowed: true, outcome, reason, digest, practice }
    : { allowed: false, outcome, reason, digest, practice };
}
