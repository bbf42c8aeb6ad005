import type { Ask } from "@countersign/call";
import type { Approval, CallRecord, Requirement, Terms } from "./approval.ts";
import type { Assessment } from "./policy.ts";

type Echo = NonNullable<Ask["echo"]>;

/** A host reports the call again at once. */
const LIFETIME_MS = 60_000;

/** The yeses that are enough for each requirement. */
const MET_BY: Record<Requirement, readonly Requirement[]> = {
  tap: ["tap", "verify", "verify-once"],
  verify: ["verify", "verify-once"],
  "verify-once": ["verify", "verify-once"],
  delegate: ["delegate"],
};

/** Calls that their host will report a second time. In memory: losing one costs a card. */
export class Echoes {
  /** By the id of the pending approval. */
  readonly #announced = new Map<string, Echo>();
  readonly #allowed = new Map<string, { approval: Approval; until: number }>();

  expect(approvalId: string, echo: Echo): void {
    this.#announced.set(approvalId, echo);
  }

  /** Only a yes on the call's own card counts: after a skip or trust, nobody has read it. */
  settle(approval: Approval): void {
    const { id, call, ending } = approval;
    const echo = this.#announced.get(id);
    this.#announced.delete(id);
    if (!echo || ending?.state !== "allowed" || ending.outcome === "granted") return;
    for (const [key, { until }] of this.#allowed) if (until <= ending.at) this.#allowed.delete(key);
    const key = keyOf({ ...call, digest: echo.digest }, echo.id);
    this.#allowed.set(key, { approval, until: ending.at + LIFETIME_MS });
  }

  /** Spends the first report's yes on this call, where that yes meets this call's own rule. */
  apply(assessment: Assessment, call: CallRecord, id: string | undefined, now: number): Assessment {
    if (id === undefined) return assessment;
    const key = keyOf(call, id);
    const first = this.#allowed.get(key);
    this.#allowed.delete(key);
    if (!first || first.until <= now || assessment.kind !== "ask-a-person") return assessment;
    const { approval } = first;
    if (!meets(approval.terms, assessment.terms) || !shows(approval.call, call)) return assessment;
    return { kind: "skipped", reason: `The same call was allowed as ${approval.id}.` };
  }

  endSession(host: string, session: string): void {
    for (const [key, { approval }] of this.#allowed) {
      const { call } = approval;
      if (call.host === host && call.session === session) this.#allowed.delete(key);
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

/**
 * The echo's digest is only the host's word, and nobody saw it. So one argument on the first card
 * must have spelt out the second call: its tool, which is another one, and every value but `cwd`.
 */
function shows(first: CallRecord, second: CallRecord): boolean {
  const { cwd: _cwd, ...args } = second.args;
  const parts = [second.tool, ...Object.values(args)];
  const spellsOut = (text: unknown): boolean =>
    typeof text === "string" &&
    parts.every((part) => typeof part === "string" && text.includes(part));
  return first.tool !== second.tool && Object.values(first.args).some(spellsOut);
}
