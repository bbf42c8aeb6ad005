import { type Block, type Message, plainText, type Span } from "@countersign/renderer-sdk";

/** What to try, in order, where Telegram refuses a message's entities. */
export function plainerForms(message: Message): Message[] {
  const spans = message.blocks.flatMap((block) => (block.kind === "pre" ? [] : block.spans));
  const bare = withoutEntities(message);
  // A mention is the likeliest cause, and without it the agent's text keeps its boxes.
  return spans.some(({ kind }) => kind === "mention") ? [withoutMentions(message), bare] : [bare];
}

function withoutMentions(message: Message): Message {
  const blocks = message.blocks.map((block) =>
    mapSpans(block, (span) => (span.kind === "mention" ? { kind: "text", text: span.text } : span)),
  );
  return { ...message, blocks };
}

function withoutEntities(message: Message): Message {
  const blocks = message.blocks.map((block) =>
    block.kind === "pre"
      ? inert(block)
      : mapSpans(block, (span) => (span.kind === "code" ? inert(span) : span)),
  );
  const text = plainText({ ...message, blocks });
  return { ...message, blocks: [{ kind: "line", spans: [{ kind: "text", text }] }] };
}

/** Out of its box, Telegram would make an address or a command live. A word joiner breaks both. */
function inert<Piece extends { readonly text: string }>(piece: Piece): Piece {
  return { ...piece, text: piece.text.replaceAll(/[./](?=\S)/g, "$&\u2060") };
}

function mapSpans(block: Block, change: (span: Span) => Span): Block {
  return block.kind === "pre" ? block : { ...block, spans: block.spans.map(change) };
}
