import type { Message } from "@countersign/renderer-sdk";
import { messageContent, reactionContent, uploadOf } from "./content.ts";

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
