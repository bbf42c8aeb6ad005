import type { InputContent } from "./adapter.ts";
import { parseButton } from "./button.ts";
import { parseCommand, parseReply } from "./command.ts";
import type { Intent } from "./intent.ts";
import type { Offer } from "./view.ts";

export const EMOJI = { "allow-once": "✅", "allow-always": "♾️", deny: "❌" } as const;

/** Clients differ in whether they send the variation selector. */
const bare = (emoji: string): string => emoji.replaceAll(/[\uFE0E\uFE0F]/g, "");

/** Reads a reaction to a card with these offers. Any other emoji means nothing. */
export function parseReaction(emoji: string, offers: readonly Offer[]): Intent | undefined {
  if (bare(emoji) === EMOJI.deny) return { kind: "deny" };
  const offer = offers.find(({ decision }) => bare(EMOJI[decision]) === bare(emoji));
  return offer && { kind: offer.kind, decision: offer.decision };
}

/** What any input asks for. `offers` are those of the card that a reaction is on. */
export function intentOf(content: InputContent, offers: readonly Offer[] = []): Intent | undefined {
  switch (content.kind) {
    case "text":
      return content.messageId === undefined
        ? parseCommand(content.text)
        : parseReply(content.text);
    case "button":
      return parseButton(content.data);
    case "reaction":
      return parseReaction(content.emoji, offers);
  }
}
