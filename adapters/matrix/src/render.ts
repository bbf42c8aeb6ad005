// Translates a message into the content of Matrix events. Nothing here touches the network.
import {
  type Attachment,
  type Block,
  type Message,
  plainText,
  type Span,
} from "@countersign/renderer-sdk";

/** Of an event's 65,536 bytes, what is left once it is encrypted, hashed and signed. */
const MAX_CONTENT_BYTES = 46_000;

/** Asks clients that know MSC4095 not to have the homeserver fetch our links. */
const NO_PREVIEWS = { "com.beeper.linkpreviews": [] };

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export type Content = Readonly<Record<string, unknown>>;

interface Upload {
  readonly name: string;
  readonly mimetype: string;
  readonly bytes: Buffer;
}

/** Where an upload is: a plain address, or one with the key that opens it. */
export type Media = { readonly url: string } | { readonly file: object };

/** The message that a new one follows. */
export interface ReplyTarget {
  readonly eventId: string;
  readonly thread?: string | undefined;
}

export function userLink(userId: string): string {
  return `https://matrix.to/#/${encodeURIComponent(userId)}`;
}

export function uploadOf(attachment: Attachment): Upload {
  return attachment.kind === "image"
    ? { name: attachment.name, mimetype: "image/png", bytes: Buffer.from(attachment.png) }
    : { name: attachment.name, mimetype: "text/plain", bytes: Buffer.from(attachment.text) };
}

export function messageContent(message: Message, media?: Media, replyTo?: ReplyTarget): Content {
  return withinSizeLimit((formatted) => ({
    ...textContent(message, formatted),
    ...(media && message.attachment && attachmentFields(message, message.attachment, media)),
    ...(replyTo && { "m.relates_to": relationTo(replyTo) }),
  }));
}

/** Mentions stay inside the new content, so that an edit pings nobody again. */
export function editContent(eventId: string, message: Message): Content {
  return withinSizeLimit((formatted) => ({
    msgtype: "m.notice",
    body: `* ${plainText(message).toWellFormed()}`,
    "m.mentions": {},
    ...NO_PREVIEWS,
    "m.new_content": textContent(message, formatted),
    "m.relates_to": { rel_type: "m.replace", event_id: eventId },
  }));
}

export function reactionContent(eventId: string, emoji: string): Content {
  return { "m.relates_to": { rel_type: "m.annotation", event_id: eventId, key: emoji } };
}

/** Escaping can make HTML six times as long. The plain body says all the same things. */
function withinSizeLimit(build: (formatted: boolean) => Content): Content {
  const rich = build(true);
  return Buffer.byteLength(JSON.stringify(rich)) <= MAX_CONTENT_BYTES ? rich : build(false);
}

function textContent(message: Message, formatted: boolean): Content {
  const mentioned = message.blocks
    .flatMap((block) => (block.kind === "line" ? block.spans : []))
    .flatMap((span) => (span.kind === "mention" ? [span.userId] : []));
  return {
    // A notice never notifies, even with a mention.
    msgtype: message.alerts ? "m.text" : "m.notice",
    body: plainText(message).toWellFormed(),
    ...(formatted &&
      message.blocks.length > 0 && {
        format: "org.matrix.custom.html",
        formatted_body: toHtml(message.blocks).toWellFormed(),
      }),
    // Always present: without it, a name or "@room" in the text pings.
    "m.mentions": mentioned.length > 0 ? { user_ids: [...new Set(mentioned)] } : {},
    ...NO_PREVIEWS,
  };
}

/** Beside `filename`, `body` is a caption. */
function attachmentFields(message: Message, attachment: Attachment, media: Media): Content {
  const { name, mimetype, bytes } = uploadOf(attachment);
  const image = attachment.kind === "image";
  const pixels = image &&
    bytes.length >= 24 && { w: bytes.readUInt32BE(16), h: bytes.readUInt32BE(20) };
  return {
    msgtype: image ? "m.image" : "m.file",
    ...(message.blocks.length === 0 && { body: name }),
    filename: name,
    info: { mimetype, size: bytes.length, ...pixels },
    ...media,
  };
}

function relationTo({ eventId, thread }: ReplyTarget): Content {
  return {
    ...(thread !== undefined && { rel_type: "m.thread", event_id: thread }),
    "m.in_reply_to": { event_id: eventId },
  };
}

function toHtml(blocks: readonly Block[]): string {
  return blocks
    .map((block, index) => {
      if (block.kind === "line") {
        const lineBreak = blocks[index - 1]?.kind === "line" ? "<br>" : "";
        return lineBreak + block.spans.map(spanToHtml).join("");
      }
      // Without a language, clients guess one and colour the text at random.
      const language = block.format ?? "text";
      return `<pre><code class="language-${language}">${escape(block.text)}</code></pre>`;
    })
    .join("");
}

function spanToHtml(span: Span): string {
  const text = escape(span.text);
  switch (span.kind) {
    case "text":
      return text.replaceAll("\n", "<br>");
    case "strong":
    case "code":
      return `<${span.kind}>${text}</${span.kind}>`;
    case "link":
      return `<a href="${escape(span.url)}">${text}</a>`;
    case "mention":
      return `<a href="${userLink(span.userId)}">${text}</a>`;
  }
}

function escape(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

const SEND = "/_matrix/client/v3/rooms/{roomId}/send";

/**
 * The requests that would send these messages to an unencrypted room, in order. Words in braces
 * stand for what only a homeserver can say. A file is given as text, and an image in base64.
 */
export function matrixRequests(messages: readonly Message[]): unknown[] {
  return messages.flatMap((message) => {
    const { attachment, reactions } = message;
    const upload = attachment && uploadOf(attachment);
    const encoding = attachment?.kind === "image" ? "base64" : "utf8";
    const uploading = upload && {
      method: "POST",
      path: "/_matrix/media/v3/upload",
      query: { filename: upload.name },
      contentType: upload.mimetype,
      encoding,
      body: upload.bytes.toString(encoding),
    };
    return [
      ...(uploading ? [uploading] : []),
      {
        method: "PUT",
        path: `${SEND}/m.room.message/{txnId}`,
        body: messageContent(message, upload && { url: "mxc://{serverName}/{mediaId}" }),
      },
      ...reactions.map((emoji) => ({
        method: "PUT",
        path: `${SEND}/m.reaction/{txnId}`,
        body: reactionContent("{eventId}", emoji),
      })),
    ];
  });
}
