import type { Block, Span } from "@countersign/renderer-sdk";

/** Gives the id by which to mention a person in the chat being written to, if one is known. */
export type Mentions = (userId: string) => string | undefined;

/**
 * U+2060 WORD JOINER, which has no width. Cards spell out an agent's own invisible characters, so
 * one that is really sent is always ours and hides nothing.
 */
const JOINER = "\u2060";

/**
 * The first character of each thing that QQ might act on wherever it stands, since nothing says
 * that a code block protects it: a tag, known or not, a mention of everyone, an entity, a link.
 */
const LIVE = /<(?=[@#!/a-z])|@(?=everyone)|&(?=#?\w+;)|\](?=\()/gi;

/** Breaks up what QQ would act on, and leaves what the reader sees as it was. */
export function defuse(text: string): string {
  return text.replace(LIVE, `$&${JOINER}`);
}

/** Turns each web address, and each `name.sh` that QQ takes for one, into mere text. */
export function unlink(text: string): string {
  return text.replace(/(?<=[a-z\d])\.(?=[a-z]{2}|\d+\.\d)|:(?=\/\/)/gi, `$&${JOINER}`);
}

export function toMarkdown(blocks: readonly Block[], mentions: Mentions): string {
  return blocks
    .map((block, index) => {
      if (block.kind === "pre") return fenced(block.text, block.format);
      const line = block.spans.reduce((drawn, span) => join(drawn, draw(span, mentions)), "");
      // Two spaces keep the line break in a client that follows CommonMark to the letter.
      const next = blocks[index + 1];
      return line !== "" && next?.kind === "line" && next.spans.length > 0 ? `${line}  ` : line;
    })
    .join("\n");
}

export function mentionTag(id: string): string {
  return `<qqbot-at-user id="${id}" />`;
}

function draw(span: Span, mentions: Mentions): string {
  switch (span.kind) {
    case "text":
      return escape(span.text);
    case "strong":
      // Stars only close after a letter when no space follows, which is the rule in Chinese.
      return escape(span.text).replace(/[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/gu, "**$&**");
    case "code":
      return span.text.split("\n").map(inlineCode).join("  \n");
    case "link":
      return `[${escape(span.text)}](${span.url.replace(/[\\()]/g, "\\$&")})`;
    case "mention": {
      const id = mentions(span.userId);
      return id === undefined ? escape(span.text) : mentionTag(id);
    }
  }
}

/** Keeps two code spans from merging, and a span's backticks from opening a fence. */
function join(drawn: string, next: string): string {
  const clashes = next.startsWith("```") || (drawn.endsWith("`") && next.startsWith("`"));
  return drawn + (clashes ? JOINER : "") + next;
}

function escape(text: string): string {
  return defuse(text).replace(/[\\`*_~[\]<>#|$]/g, "\\$&");
}

function inlineCode(text: string): string {
  if (text === "") return "";
  const ticks = ticksAround(text, 1);
  const pad = /^[ `]|[ `]$/.test(text) && /[^ ]/.test(text) ? " " : "";
  return ticks + pad + defuse(text) + pad + ticks;
}

function fenced(text: string, language = ""): string {
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${defuse(text)}\n${fence}`;
}

/** A run of backticks that nothing in `text` can close. */
function ticksAround(text: string, atLeast: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), atLeast));
}
