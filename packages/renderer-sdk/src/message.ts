import type { Locale } from "./capabilities.ts";
import type { Action, Card } from "./card.ts";

/** One thing to send, already fitted to the channel's capabilities. */
export interface Message {
  /** With an attachment, its caption. Never holds markup: escape or annotate every string. */
  readonly blocks: readonly Block[];
  /** Rows of buttons; empty on a channel without them. */
  readonly buttons: readonly (readonly Action[])[];
  /** Emoji to seed under the message; empty on a channel without reactions. */
  readonly reactions: readonly string[];
  readonly attachment?: Attachment | undefined;
  /** Whether it deserves a notification. */
  readonly alerts: boolean;
  /** Set on a card: its language, for any words that an adapter adds. */
  readonly locale?: Locale | undefined;
  /** What the message stands for, for a surface that draws cards and challenges its own way. */
  readonly subject?: Subject | undefined;
}

export type Subject =
  | { readonly kind: "card"; readonly card: Card }
  /** A secret: protect it from forwarding where the platform can, and never log it. */
  | {
      readonly kind: "challenge";
      readonly approvalId: string;
      readonly link: string;
      /** Set where the link is a page for a browser, and not a code for a phone's app. */
      readonly opensPage?: true | undefined;
    };

export type Block =
  | { readonly kind: "line"; readonly spans: readonly Span[] }
  /** Someone else's text, in a fixed-width box of its own. */
  | {
      readonly kind: "pre";
      readonly text: string;
      readonly format?: "diff" | undefined;
      /** Where this is one part of a text of many lines: the line that it starts in. */
      readonly firstLine?: number | undefined;
      /** Each line of `text` already starts with its number. */
      readonly numbered?: boolean | undefined;
    };

/** Text from an agent or a user only ever appears in `code` spans and `pre` blocks. */
export type Span =
  | { readonly kind: "text" | "strong" | "code"; readonly text: string }
  | { readonly kind: "link"; readonly text: string; readonly url: string }
  | { readonly kind: "mention"; readonly text: string; readonly userId: string };

export type Attachment =
  | { readonly kind: "file"; readonly name: string; readonly text: string }
  | {
      readonly kind: "image";
      readonly name: string;
      readonly png: Uint8Array;
      readonly alt: string;
    };

export const strong = (text: string): Span => ({ kind: "strong", text });
export const code = (text: string): Span => ({ kind: "code", text });

/** A string stands for our own words. Anyone else's go in `code`. */
export function line(...parts: readonly (Span | string)[]): Block {
  return {
    kind: "line",
    spans: parts.map((part) => (typeof part === "string" ? { kind: "text", text: part } : part)),
  };
}

export function quietMessage(blocks: readonly Block[]): Message {
  return { blocks, buttons: [], reactions: [], alerts: false };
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

function write(blocks: readonly Block[], escapeMentions: (text: string) => string): string {
  const quoted = (text: string): string => escapeMentions(text).replaceAll("\n", `\n${GUTTER}`);

  function writeSpan(span: Span): string {
    if (span.kind === "link")
      return span.text === span.url ? span.url : `${span.text}: ${span.url}`;
    // People copy their own id from a reply into the config.
    return span.kind === "code" && !WHOLE_MATRIX_ID.test(span.text) ? quoted(span.text) : span.text;
  }

  function writeBlock(block: Block): string {
    if (block.kind === "line") return block.spans.map(writeSpan).join("");
    return block.numbered ? escapeMentions(block.text) : GUTTER + quoted(block.text);
  }

  return blocks.map(writeBlock).join("\n");
}
