import type { Chat, Input, Receipt } from "./adapter.ts";
import type { ActionIntent } from "./button.ts";
import type { Locale } from "./capabilities.ts";
import { isOpen } from "./draw.ts";
import { refersTo } from "./ids.ts";
import { intentOf } from "./input.ts";
import type { ApprovalView } from "./view.ts";
import { wording } from "./wording/index.ts";

/** A choice that a card offered, and who made it. Whether they may is for the host to decide. */
export interface Answer {
  /** `verify` asks for a proof to begin: it is not a yes. `id` is the payload's own. */
  readonly intent: Extract<ActionIntent, { kind: "deny" | "allow" | "verify" }> & {
    readonly id: string;
  };
  readonly senderId: string;
  readonly chat: Chat;
  /** The same when the platform delivers the input again. */
  readonly inputId: string | undefined;
}

interface ShownCard {
  readonly view: ApprovalView;
  /** The card's own, and those of its follow-ups. */
  readonly messageIds: readonly string[];
  readonly canAllow: boolean;
}

/**
 * Matches input to a card in its chat. Where it is no answer, the receipt says why.
 * @param openIds Every open approval, whether or not its card is known to be here.
 */
export function readAnswer(
  input: Input,
  here: readonly ShownCard[],
  openIds: readonly string[],
  locale: Locale,
): Answer | Receipt {
  const { id: inputId, chat, senderId, content, forgeable } = input;
  const words = wording(locale).cards;
  const repliedTo = here.find(({ messageIds }) =>
    messageIds.some((id) => id === content.messageId),
  );
  const intent = intentOf(content, repliedTo?.view.offers);
  if (intent?.kind !== "deny" && intent?.kind !== "allow" && intent?.kind !== "verify") {
    return { status: "ignored" };
  }

  const { id } = intent;
  const target =
    id === undefined
      ? repliedTo
      : (here.find(({ view }) => view.id === id) ?? here.find(({ view }) => refersTo(id, view.id)));
  // The bot may have an /approve of its own, but a button of ours is always ours.
  if (!target && content.kind !== "button") return { status: "ignored" };
  if (!target && id !== undefined && openIds.some((open) => refersTo(id, open))) {
    return { status: "forbidden", toast: words.answers.notOurCard };
  }
  if (!target || !isOpen(target.view.state.kind))
    return { status: "stale", toast: words.answers.ended };
  const { view, canAllow } = target;
  if (Date.now() >= view.expiresAt) return { status: "stale", toast: words.headings.expired };

  if (intent.kind !== "deny") {
    const tapped = content.kind === "button" ? content.messageId : undefined;
    if (tapped !== undefined && !target.messageIds.includes(tapped)) {
      return { status: "forbidden", toast: words.answers.notOurCard };
    }
    const offered = view.offers.some(
      ({ kind, decision }) => kind === intent.kind && decision === intent.decision,
    );
    const authentic = intent.kind === "allow" ? !forgeable : inputId !== undefined;
    if (!offered || !authentic || !canAllow)
      return { status: "forbidden", toast: words.answers.notOffered };
    if (intent.kind === "verify" && (intent.drawnAfter ?? view.attempts) !== view.attempts) {
      return { status: "stale", toast: words.headings[view.state.kind] };
    }
  }
  return { intent: { ...intent, id: view.id }, senderId, chat, inputId };
}
