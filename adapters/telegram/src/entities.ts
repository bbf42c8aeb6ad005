import type { Block, Span } from "@countersign/renderer-sdk";
import type { MessageEntity } from "grammy/types";

/** Telegram silently drops every entity after this many. */
const MAX_ENTITIES = 100;

interface FormattedText {
  readonly text: string;
  readonly entities: MessageEntity[];
}

/** Plain text with entities beside it. Nothing is parsed, so nothing needs escaping. */
export function blocksToText(blocks: readonly Block[]): FormattedText {
  let text = "";
  const entities: MessageEntity[] = [];

  function append(piece: Span | Extract<Block, { kind: "pre" }>): void {
    const entity = entityFor(piece, text.length);
    if (entity && entity.length > 0) entities.push(entity);
    text += piece.text;
  }

  for (const [index, block] of blocks.entries()) {
    if (index > 0) text += "\n";
    if (block.kind === "pre") append(block);
    else block.spans.forEach(append);
  }
  return { text, entities: withinLimit(entities, text.length) };
}

function entityFor(
  piece: Span | Extract<Block, { kind: "pre" }>,
  offset: number,
): MessageEntity | undefined {
  const range = { offset, length: piece.text.length };
  switch (piece.kind) {
    case "text":
      return undefined;
    case "strong":
      return { type: "bold", ...range };
    case "code":
      return { type: "code", ...range };
    case "pre":
      return { type: "pre", ...range, ...(piece.format && { language: piece.format }) };
    case "link":
      // Telegram finds a bare address by itself, and then cannot refuse it.
      return piece.text === piece.url ? undefined : { type: "text_link", ...range, url: piece.url };
    case "mention":
      return {
        type: "text_mention",
        ...range,
        user: { id: Number(piece.userId), is_bot: false, first_name: piece.text },
      };
  }
}

/**
 * Outside `code` and `pre`, Telegram makes mentions, links and commands live, so an agent's text
 * must never lose its entity. Bold goes first; after that, one box takes all that remains.
 */
function withinLimit(entities: MessageEntity[], textLength: number): MessageEntity[] {
  if (entities.length <= MAX_ENTITIES) return entities;
  const needed = entities.filter(({ type }) => type !== "bold");
  const last = needed[MAX_ENTITIES - 1];
  if (!last || needed.length === MAX_ENTITIES) return needed;
  const rest: MessageEntity = {
    type: "pre",
    offset: last.offset,
    length: textLength - last.offset,
  };
  return [...needed.slice(0, MAX_ENTITIES - 1), rest];
}
