import type { Block, Message, Span } from "./message.ts";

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
