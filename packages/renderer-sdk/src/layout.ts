import type { DrawOptions } from "./action.ts";
import { code, line, quietMessage, strong } from "./blocks.ts";
import { callBlocks, labelled, MAX_HEADING_TOOL_LENGTH } from "./call-blocks.ts";
import type { Card } from "./card.ts";
import { clip } from "./cut.ts";
import { typedId } from "./ids.ts";
import type { Block, Message } from "./message.ts";
import { partsAllowed, splitIntoParts } from "./parts.ts";
import { exactText, sizeOf } from "./plain.ts";
import { wording } from "./wording/index.ts";

/** Where a channel shows the whole call. It never depends on the state, so an edit keeps it. */
export type Layout =
  | { readonly kind: "on-card"; readonly call: readonly Block[] }
  | { readonly kind: "before-card"; readonly before: readonly Message[]; readonly notice: string }
  | { readonly kind: "nowhere"; readonly notice: string };

/** Kept free for the heading, notes and commands of any state. */
const FRAME_ROOM = { utf16: 900, "utf8-bytes": 1200 };
/** Platforms cap the formatting in one message: Telegram, at 100 entities. */
const MAX_MARKED_UP_BLOCKS = 36;

export function layOut(card: Card, { locale, capabilities }: DrawOptions): Layout {
  const words = wording(locale).cards;
  const { maxLength, unit } = capabilities.text;
  const id = typedId(card.id);
  const call = callBlocks(card, words);
  const frame = Math.min(FRAME_ROOM[unit], maxLength * 0.6) + 4 * id.length;
  // Counted whether or not markup is on, so that falling back to plain text keeps the layout.
  const crowded = capabilities.files && maxLength < 100_000 && call.length > MAX_MARKED_UP_BLOCKS;
  if (!crowded && sizeOf(call, capabilities) <= maxLength - frame) return { kind: "on-card", call };

  const maxParts = partsAllowed(capabilities);
  if (capabilities.files && maxParts > 0) {
    const title = line(strong(words.wholeCall), " · ", code(id));
    const name = `call-${id.replaceAll(/[^\w-]/g, "-")}.txt`;
    const tool = labelled({ label: words.fields.tool, value: headingTool(card) }, words);
    const text = `${exactText({ blocks: [title, ...tool, ...call] })}\n`;
    const file: Message = { ...quietMessage([title]), attachment: { kind: "file", name, text } };
    return { kind: "before-card", before: [file], notice: words.inFile };
  }

  const title = (part: number, count: number): Block =>
    line(strong(words.part(part, count)), " · ", code(id));
  const room = maxLength - sizeOf([title(maxParts, maxParts)], capabilities) - 1;
  const parts = splitIntoParts(call, room, maxParts, capabilities);
  if (!parts) return { kind: "nowhere", notice: words.tooLong };
  const before = parts.map((part, index) =>
    quietMessage([title(index + 1, parts.length), ...part]),
  );
  return { kind: "before-card", before, notice: words.inParts(parts.length) };
}

export function headingTool(card: Card): string {
  return clip(card.tool, MAX_HEADING_TOOL_LENGTH);
}
