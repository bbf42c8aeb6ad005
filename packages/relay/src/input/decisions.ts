import type { Answer, Approval, Trigger } from "@countersign/gate";
import type { Intent, Notice } from "@countersign/renderer-sdk";
import type { Authorship, Cards } from "../cards/cards.ts";
import type { Channel } from "../delivery/channel.ts";
import { stillBlocking } from "../listing.ts";
import { viewOf } from "../view.ts";
import type { Conversation } from "./conversation.ts";
import { type Outcome, stateNotice } from "./outcome.ts";

export interface Request {
  readonly channel: Channel;
  readonly cards: Cards;
  readonly conversation: Conversation;
  readonly approver: string;
}

type Decision = Extract<Intent, { kind: "deny" | "allow" | "verify" }>;
type WhyNot = Extract<Notice, { kind: "choices" }>["why"];

/** Only these refusals list the commands that allow. After any other, a yes is not the next step. */
const ANOTHER_YES_WOULD_DO: ReadonlySet<WhyNot> = new Set([
  "needs-proof",
  "takes-no-proof",
  "decision-not-offered",
  "forgeable",
  "no-input-id",
]);

/** Puts an approver's yes or no to the gate. */
export async function decide(
  request: Request,
  intent: Decision,
  found: Approval,
): Promise<Outcome> {
  const { channel, conversation, approver } = request;
  const { gate } = channel;
  const { id } = found;
  if (intent.kind === "deny") {
    return outcomeOf(await gate.deny({ id, approver, reason: intent.reason }), request, found);
  }
  if (found.ending) return outcomeOf({ kind: "late", approval: found }, request, found);

  // What only the channel knows against a yes. Every other rule is the gate's.
  const { inputId, input } = conversation;
  const { decision } = intent;
  if (inputId === undefined) return refusal("no-input-id", found);
  const unread = await whyUnread(request, intent, found);
  if (unread) return refusal(unread, found);
  if (intent.kind === "allow") {
    if (!input.forgeable) {
      return outcomeOf(await gate.allow({ id, approver, decision }), request, found);
    }
    return refusal(found.terms.requirement === "tap" ? "forgeable" : "needs-proof", found);
  }
  const trigger = triggerOf(input.content.kind, intent.drawnAfter);
  return outcomeOf(await gate.prove({ id, approver, decision, inputId, trigger }), request, found);
}

/** Whether we wrote the message that a yes was given on. One that is typed with an id is on none. */
export function authorshipOf(
  { cards, conversation: { input, chat } }: Request,
  intent: { readonly id?: string | undefined },
  approval: Approval,
): Authorship {
  const { kind, messageId } = input.content;
  if (messageId === undefined || (kind === "text" && intent.id !== undefined)) return "ours";
  return cards.authorshipOf(approval.id, chat, messageId);
}

/** Why the person may not have read the true call, whole. Where it would help, they are sent it. */
async function whyUnread(
  request: Request,
  intent: Decision,
  approval: Approval,
): Promise<WhyNot | undefined> {
  const { channel, cards, conversation } = request;
  const authorship = authorshipOf(request, intent, approval);
  const why =
    authorship === "ours" ? await cards.arrivalFor(approval, conversation.chat) : authorship;
  if (why === "whole") return undefined;
  if ((why === "not-arrived" || why === "not-our-card") && conversation.maySee(approval)) {
    // Without edits, the message may be our only card, which we could then never recognise.
    const anew = why === "not-our-card" && !channel.adapter.capabilities.edits;
    cards.request(approval, conversation.chat, anew);
  }
  return why;
}

function triggerOf(kind: "text" | "button" | "reaction", drawnAfter: number | undefined): Trigger {
  if (kind === "text") return { kind: "typed" };
  return drawnAfter === undefined ? { kind: "reaction" } : { kind: "button", drawnAfter };
}

function outcomeOf(answer: Answer, request: Request, { id }: Approval): Outcome {
  switch (answer.kind) {
    case "unknown":
      return { status: "failed", notices: [{ kind: "unknown-id", id }] };
    case "late":
      return { status: "stale", notices: [stateNotice(answer.approval, true)] };
    case "settled":
      return settled(answer.approval, request);
    case "started":
    case "reused": {
      const { kind, approval, attempt } = answer;
      // Whoever holds a challenge can answer it, so it never goes to a second approver.
      if (attempt.approver !== request.approver) {
        return { status: "stale", notices: [stateNotice(approval)] };
      }
      const notices = [{ kind: kind === "started" ? "starting" : "under-way" }] as const;
      return { status: "done", notices, proving: { approval, attempt } };
    }
    case "refused": {
      const { why, approval } = answer;
      if (why === "stale") return { status: "stale", notices: [stateNotice(approval)] };
      if (why !== "not-permitted") return refusal(why, approval);
      const mayAllow = approval.terms.approvers ?? request.channel.roster.names();
      return { status: "forbidden", notices: [{ kind: why, mayAllow }] };
    }
  }
}

function settled(approval: Approval, { channel, cards, conversation }: Request): Outcome {
  const { chat, input, isInline } = conversation;
  // A typed command has scrolled away from its card, so an edit alone would look like silence.
  const unanswered = input.content.kind === "text" && channel.adapter.capabilities.edits;
  const quiet = !isInline && !unanswered && cards.isShownIn(chat.id, approval.id);
  if (quiet) return { status: "done", notices: [stateNotice(approval)], quiet };
  cards.reminders.cancel(chat, approval);
  const others = stillBlocking(channel.gate, approval, (other) => conversation.maySee(other));
  return { status: "done", notices: [stateNotice(approval), ...others] };
}

export function refusal(why: WhyNot, approval: Approval): Outcome {
  const offers = ANOTHER_YES_WOULD_DO.has(why) ? viewOf(approval).offers : [];
  return { status: "failed", notices: [{ kind: "choices", why, id: approval.id, offers }] };
}
