import type { Capabilities } from "./capabilities.ts";
import { lengthIn } from "./cut.ts";
import type { Block, Message, Span } from "./message.ts";

/** A terminal, a log or a pipe: any length, and typed commands. */
export const TEXT_CAPABILITIES: Capabilities = {
  text: { maxLength: Number.MAX_SAFE_INTEGER, unit: "utf16" },
  markup: false,
  reactions: false,
  edits: false,
  images: false,
  files: false,
  links: true,
  rates: {},
  commands: { prefix: "/" },
  defaultLocale: "en",
};

/** What is left of a channel that has refused buttons or markup. */
export function withoutMarkup(capabilities: Capabilities): Capabilities {
  return { ...capabilities, markup: false, buttons: undefined };
}

/** Starts each line of someone else's text, so that none can pass for a line of ours. */
const GUTTER = "│ ";

/** An `@` that starts a word. One inside an email address or a URL pings nobody. */
const MENTION = /(?<![\w/])@(?=[\w!])/g;
const WHOLE_MATRIX_ID = /^@[\w.=+/-]+:[\w.-]+(?::\d+)?$/;

/** A message for a chat without markup. In someone else's text, `@name` becomes `＠name`. */
export function plainText(message: Pick<Message, "blocks">): string {
  return write(message.blocks, (text) => text.replaceAll(MENTION, "＠"));
}

/** The same with every `@` as it is, for a terminal or a file, where nothing can ping. */
export function exactText(message: Pick<Message, "blocks">): string {
  return write(message.blocks, (text) => text);
}

/** The length that a channel's limit applies to. */
export function sizeOf(blocks: readonly Block[], { text }: Capabilities): number {
  return lengthIn(text.unit, plainText({ blocks }));
}

function write(blocks: readonly Block[], disarm: (text: string) => string): string {
  const quoted = (text: string): string => disarm(text).replaceAll("\n", `\n${GUTTER}`);

  function writeSpan(span: Span): string {
    if (span.kind === "link")
      return span.text === span.url ? span.url : `${span.text}: ${span.url}`;
    // People copy their own id from a reply into the config.
    return span.kind === "code" && !WHOLE_MATRIX_ID.test(span.text) ? quoted(span.text) : span.text;
  }

  return blocks
    .map((block) =>
      block.kind === "pre" ? GUTTER + quoted(block.text) : block.spans.map(writeSpan).join(""),
    )
    .join("\n");
}
