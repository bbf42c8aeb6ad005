import { messageOf } from "@countersign/call";
import type { Intent } from "@countersign/renderer-sdk";
import type { Cards } from "../cards/cards.ts";
import type { Channel } from "../delivery/channel.ts";
import type { Conversation } from "./conversation.ts";
import { canonicalId } from "./ids.ts";

/**
 * Finds messages that have a card's buttons and that we do not know. One may be our own, whose send
 * lost its reply, or a look-alike. Either way it is overwritten with the true card.
 */
export class Strays {
  readonly #channel: Channel;
  readonly #cards: Cards;

  constructor(channel: Channel, cards: Cards) {
    this.#channel = channel;
    this.#cards = cards;
  }

  /** Never rejects. */
  notice(intent: Intent, conversation: Conversation): Promise<void> {
    return this.#adopt(intent, conversation).catch((error: unknown) => {
      this.#channel.log.warn({}, `Could not look up a tapped card: ${messageOf(error)}`);
    });
  }

  async #adopt(intent: Intent, { input, chat, approver, isInline }: Conversation): Promise<void> {
    const { adapter, gate, messages } = this.#channel;
    const { kind, messageId } = input.content;
    if (approver === undefined || input.forgeable || isInline) return;
    if (kind !== "button" || messageId === undefined || !adapter.capabilities.edits) return;
    // Only a card has these buttons.
    if (intent.kind !== "deny" && intent.kind !== "allow" && intent.kind !== "verify") return;
    if (intent.id === undefined || messages.isKnown(chat.id, messageId)) return;

    const found = await gate.find(canonicalId(intent.id));
    if (!found) return;
    // It may have moved on during the look-up, and no event would tell the new copy so.
    const approval =
      gate.pending(found).find(({ id }) => id === found.id) ?? (await gate.find(found.id));
    if (!approval || messages.isKnown(chat.id, messageId)) return;
    this.#cards.adopt(approval, chat.id, messageId);
  }
}
