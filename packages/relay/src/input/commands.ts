import { activeAttempt, type Approval, type ApproverGate } from "@countersign/gate";
import type { Health, Intent, Notice } from "@countersign/renderer-sdk";
import { listingOf, MOST_LISTED } from "../listing.ts";
import type { Conversation } from "./conversation.ts";
import { authorshipOf, decide, refusal, type Request } from "./decisions.ts";
import { canonicalId } from "./ids.ts";
import { type Outcome, stateNotice } from "./outcome.ts";

export interface CommandOptions {
  readonly health: () => Record<string, Health>;
  /** Practice only: answers a challenge as that approver's phone would. */
  readonly simulateScan?: ((link: string, approver: string) => Promise<void>) | undefined;
}

const done = (...notices: Notice[]): Outcome => ({ status: "done", notices });
const failed = (...notices: Notice[]): Outcome => ({ status: "failed", notices });

/**
 * Carries out an approver's command. They may act from any chat, but only some may see details.
 * @param aboutId The approval whose message the input replies or reacts to.
 */
export async function carryOut(
  command: Intent,
  aboutId: string | undefined,
  request: Request & CommandOptions,
): Promise<Outcome> {
  const { channel, conversation, approver } = request;
  const { gate } = channel;
  const ifSeen = (notice: () => Notice): Notice =>
    conversation.seesAll ? notice() : { kind: "elsewhere" };

  switch (command.kind) {
    case "deny":
    case "allow":
    case "verify":
    case "simulate-scan": {
      const id = command.id === undefined ? aboutId : canonicalId(command.id);
      if (id === undefined) return failed({ kind: "which-approval" }, pendingList(request));
      const approval = await gate.find(id);
      if (!approval)
        return failed({ kind: "unknown-id", id: command.id ?? id }, pendingList(request));
      const outcome = await (command.kind === "simulate-scan"
        ? simulateScan(approval, command, request)
        : decide(request, command, approval));
      if (conversation.maySee(approval) || outcome.proving) return outcome;
      const kind = outcome.status === "done" ? "done-elsewhere" : "elsewhere";
      return { status: outcome.status, notices: [{ kind }] };
    }
    case "deny-all": {
      const count = await denyAll(gate, approver, command.reason);
      return done(
        conversation.seesAll ? { kind: "denied-all", count } : { kind: "done-elsewhere" },
      );
    }
    case "revoke":
    case "revoke-all": {
      const id = command.kind === "revoke" ? canonicalId(command.id) : undefined;
      const ended = await revoke(gate, approver, id);
      if (command.kind === "revoke" && ended.length === 0) {
        return failed(
          { kind: "unknown-grant", id: command.id },
          ifSeen(() => grantList(gate)),
        );
      }
      if (!conversation.seesAll) return done({ kind: "done-elsewhere" });
      return ended.length > 0 ? done(...ended) : done({ kind: "revoked", count: 0 });
    }
    case "approvals":
      return done(pendingList(request));
    case "grants":
      return done(ifSeen(() => grantList(gate)));
    case "status":
      return done(ifSeen(() => statusOf(gate, request.health())));
    case "help":
    case "whoami":
      return answerAnyone(command.kind, conversation);
    case "malformed":
      return failed(command);
  }
}

export function answerAnyone(
  kind: "help" | "whoami",
  { senderId, chat, approver }: Conversation,
): Outcome {
  return done(kind === "help" ? { kind } : { kind, senderId, chatId: chat.id, approver });
}

/** Denies all that is pending or held, and resolves with how many that was. */
async function denyAll(
  gate: ApproverGate,
  approver: string,
  reason: string | undefined,
): Promise<number> {
  const waiting = [...gate.pending(), ...gate.held()];
  const answers = await Promise.all(waiting.map(({ id }) => gate.deny({ id, approver, reason })));
  // One Deny ends the identical calls too, and their own then comes late.
  return answers.filter((answer) => {
    const ending = answer.kind === "unknown" ? undefined : answer.approval.ending;
    return ending?.state === "denied" && ending.by === approver;
  }).length;
}

/** Resolves with a notice for each kind of thing that it ended: trust, and held yeses. */
async function revoke(
  gate: ApproverGate,
  approver: string,
  id: string | undefined,
): Promise<Notice[]> {
  const held = new Set(gate.held().map((approval) => approval.id));
  const granted = new Set(gate.grants().map((grant) => grant.id));
  const ended = [...new Set(await gate.revoke({ id, approver }))];
  // A trusting yes that is held has the id of its grant, and counts as both.
  const notices = [
    { kind: "revoked", count: ended.filter((each) => granted.has(each) || !held.has(each)).length },
    { kind: "taken-back", count: ended.filter((each) => held.has(each)).length },
  ] as const;
  return notices.filter(({ count }) => count > 0);
}

async function simulateScan(
  approval: Approval,
  command: Extract<Intent, { kind: "simulate-scan" }>,
  request: Request & CommandOptions,
): Promise<Outcome> {
  const { channel, conversation, approver, simulateScan: scan } = request;
  const { gate, log } = channel;
  if (!gate.practice || !scan) return failed({ kind: "not-practice" });
  if (approval.ending) return { status: "stale", notices: [stateNotice(approval, true)] };
  const attempt = activeAttempt(approval);
  const challenge = gate.challenge(approval.id);
  const theirs =
    attempt?.approver === approver && (command.attempt ?? attempt.number) === attempt.number;
  if (!theirs || challenge?.kind !== "scan") {
    return { status: "stale", notices: [{ kind: "nothing-to-scan" }] };
  }
  // It stands in for the phone, so it is held to the same standard as a tap that allows.
  if (conversation.input.forgeable || conversation.inputId === undefined) {
    const why = conversation.input.forgeable ? "forgeable" : "no-input-id";
    return failed({ kind: "choices", why, id: approval.id, offers: [] });
  }
  const authorship = authorshipOf(request, command, approval);
  if (authorship !== "ours") return refusal(authorship, approval);
  try {
    await scan(challenge.link, approver);
    return { ...done({ kind: "scanned" }), quiet: true };
  } catch {
    // The error's message could quote the link.
    log.warn({ approval: approval.id }, "A simulated scan failed.");
    return failed({ kind: "scan-failed" });
  }
}

function pendingList({ conversation }: Request): Notice {
  const pending = conversation.pending();
  if (pending.length === 0 && !conversation.seesAll) return { kind: "elsewhere" };
  return { kind: "pending", ...listingOf(pending) };
}

function grantList(gate: ApproverGate): Notice {
  const grants = gate.grants();
  const first = grants.slice(0, MOST_LISTED).map((grant) => {
    const { id, tool, session, expiresAt } = grant;
    return { id, tool, session, expiresAt, who: grant.agent ?? grant.host, per: grant.scope.per };
  });
  return { kind: "grants", count: grants.length, first };
}

function statusOf(gate: ApproverGate, health: Record<string, Health>): Notice {
  return {
    kind: "status",
    practice: gate.practice,
    pending: gate.pending().length,
    grants: gate.grants().length,
    channels: Object.entries(health).map(([id, { state }]) => ({ id, up: state === "up" })),
  };
}
