import {
  type Action,
  type Attachment,
  ChannelError,
  type Message,
  plainText,
  type Span,
} from "@countersign/renderer-sdk";
import { defuse, type Mentions, mentionTag, toMarkdown } from "./markdown.ts";
import type { Scene } from "./place.ts";

/** One message as QQ takes it. With an attachment, `text` is the caption. */
export type Post =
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
  // A guild channel goes by the fields that are present.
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
