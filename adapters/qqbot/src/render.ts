// Translates a message into QQ's request bodies. Nothing here touches the network.
import {
  type Action,
  type Attachment,
  type Block,
  ChannelError,
  type Message,
  plainText,
  type Span,
} from "@countersign/renderer-sdk";
import type { Scene } from "./chats.ts";

/** One message as QQ takes it. With an attachment, `text` is the caption. */
type Post =
  | { readonly kind: "markdown"; readonly text: string; readonly buttons: Message["buttons"] }
  | { readonly kind: "plain"; readonly text: string; readonly attachment?: Attachment | undefined };

const MESSAGE_TYPE = { text: 0, markdown: 2, media: 7 };
const FILE_TYPE = { image: 1, file: 4 };
const BUTTON_STYLE: Record<Action["style"], number> = { primary: 1, success: 1, danger: 3 };
const CALLBACK = 1;
const EVERYONE = 2;

/**
 * The body of each request that would send these messages to a private chat, in order. A file is
 * an upload and then a message, whose `file_info` QQ's answer to the upload would supply.
 */
export function qqbotRequests(messages: readonly Message[]): unknown[] {
  return messages
    .map((message) => postFor(message, () => undefined))
    .flatMap((post) =>
      post.kind === "plain" && post.attachment
        ? [uploadBody(post.attachment), messageBody(post, "user", "FILE_INFO")]
        : [messageBody(post, "user")],
    );
}

/** Only buttons need markdown. All else goes as plain text, which QQ takes from every bot. */
export function postFor(message: Message, mentions: Mentions): Post {
  const { blocks, buttons, attachment } = message;
  if (buttons.length === 0) return { kind: "plain", text: toPlain(message, mentions), attachment };
  if (!attachment) return { kind: "markdown", text: toMarkdown(blocks, mentions), buttons };
  throw new ChannelError(
    { kind: "markup-refused" },
    "QQ takes no buttons under a picture or file.",
  );
}

export function uploadBody(attachment: Attachment): object {
  return {
    file_type: FILE_TYPE[attachment.kind],
    ...(attachment.kind === "file" && { file_name: attachment.name }),
    file_data: bytesOf(attachment).toString("base64"),
    srv_send_msg: false,
  };
}

export function messageBody(post: Post, scene: Scene, fileInfo?: string): object {
  // A guild channel takes no `msg_type`: it infers the type from the fields.
  const typed = (type: number): object => (scene === "channel" ? {} : { msg_type: type });
  if (post.kind === "markdown") {
    return {
      ...typed(MESSAGE_TYPE.markdown),
      markdown: { content: post.text },
      keyboard: keyboardOf(post.buttons),
    };
  }
  if (fileInfo === undefined) return { ...typed(MESSAGE_TYPE.text), content: post.text };
  // QQ refuses media whose caption is empty.
  return {
    ...typed(MESSAGE_TYPE.media),
    content: post.text || " ",
    media: { file_info: fileInfo },
  };
}

/** A guild channel has no uploads: a picture travels with its message, as a form. */
export function formBody(fields: object, image: Attachment): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, String(value));
  form.set("file_image", new File([bytesOf(image)], image.name, { type: "image/png" }));
  return form;
}

export function hasLink(message: Message): boolean {
  return spansOf(message).some(({ kind }) => kind === "link");
}

function spansOf({ blocks }: Message): Span[] {
  return blocks.flatMap((block) => (block.kind === "line" ? block.spans : []));
}

function toPlain(message: Message, mentions: Mentions): string {
  const ids = spansOf(message).flatMap(
    (span) => (span.kind === "mention" && mentions(span.userId)) || [],
  );
  const text = defuse(plainText(message));
  return ids.length > 0 ? `${ids.map(mentionTag).join(" ")}\n${text}` : text;
}

/** Anyone may tap, and no tap greys a button out: the gate decides whose tap counts. */
function keyboardOf(rows: Message["buttons"]): object {
  const button = ({ label, style, data, command }: Action, id: string): object => ({
    id,
    render_data: { label, visited_label: label, style: BUTTON_STYLE[style] },
    action: { type: CALLBACK, permission: { type: EVERYONE }, data, unsupport_tips: command },
  });
  return {
    content: {
      rows: rows.map((row, y) => ({
        buttons: row.map((action, x) => button(action, `${y}-${x}`)),
      })),
    },
  };
}

function bytesOf(attachment: Attachment): Buffer<ArrayBuffer> {
  return attachment.kind === "image" ? Buffer.from(attachment.png) : Buffer.from(attachment.text);
}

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
const ACTIVE_MARKUP = /<(?=[@#!/a-z])|@(?=everyone)|&(?=#?\w+;)|\](?=\()/gi;

/** Breaks up what QQ would act on, and leaves what the reader sees as it was. */
function defuse(text: string): string {
  return text.replace(ACTIVE_MARKUP, `$&${JOINER}`);
}

/** Turns each web address, and each `name.sh` that QQ takes for one, into mere text. */
export function unlink(text: string): string {
  return text.replace(/(?<=[a-z\d])\.(?=[a-z]{2}|\d+\.\d)|:(?=\/\/)/gi, `$&${JOINER}`);
}

function toMarkdown(blocks: readonly Block[], mentions: Mentions): string {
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

function mentionTag(id: string): string {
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
