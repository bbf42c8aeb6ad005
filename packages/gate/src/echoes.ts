import type { Ask, Verdict } from "@countersign/call";
import type { Approval, CallRecord, Requirement, Terms } from "./approval.ts";
import type { Assessment } from "./policy.ts";

/** A host reports the call again at once. */
const LIFETIME_MS = 60_000;

/** The yeses that are enough for each requirement. */
const MET_BY: Record<Requirement, readonly Requirement[]> = {
  tap: ["tap", "verify", "verify-once"],
  verify: ["verify", "verify-once"],
  "verify-once": ["verify", "verify-once"],
  delegate: ["delegate"],
};

/** Allowed calls that their host will report a second time. In memory: losing one costs a card. */
export class Echoes {
  readonly #expected = new Map<string, { approval: Approval; until: number }>();

  /** Only a yes on the call's own card counts: after a skip or trust, nobody has read it. */
  expect(approval: Approval, echo: NonNullable<Ask["echo"]>, verdict: Verdict, now: number): void {
    if (verdict.outcome !== "allow-once" && verdict.outcome !== "allow-always") return;
    for (const [key, { until }] of this.#expected) if (until <= now) this.#expected.delete(key);
    const key = keyOf({ ...approval.call, digest: echo.digest }, echo.id);
    this.#expected.set(key, { approval, until: now + LIFETIME_MS });
  }

  /** Spends the first report's yes on this call, where that yes meets this call's own rule. */
  apply(assessment: Assessment, call: CallRecord, id: string | undefined, now: number): Assessment {
    if (id === undefined) return assessment;
    const key = keyOf(call, id);
    const first = this.#expected.get(key);
    this.#expected.delete(key);
    if (!first || first.until <= now || assessment.kind !== "ask-a-person") return assessment;
    if (!meets(first.approval.terms, assessment.terms)) return assessment;
    return { kind: "skipped", reason: `The same call was allowed as ${first.approval.id}.` };
  }

  endSession(host: string, session: string): void {
    for (const [key, { approval }] of this.#expected) {
      if (approval.call.host === host && approval.call.session === session)
        this.#expected.delete(key);
    }
  }
}

function keyOf({ host, agent, session, run, requester, digest }: CallRecord, id: string): string {
  return JSON.stringify([host, agent, session, run, requester, digest, id]);
}

function meets(given: Terms, { requirement, approvers }: Terms): boolean {
  const byWhom = !approvers || given.approvers?.every((name) => approvers.includes(name)) === true;
  return byWhom && MET_BY[requirement].includes(given.requirement);
}
