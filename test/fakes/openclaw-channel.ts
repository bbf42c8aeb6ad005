import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt();

/** What a person reads, and what of it is outside code, where a chat looks for mentions. */
function read(source: string) {
  let text = "";
  let prose = "";
  for (const block of markdown.parse(source, {})) {
    for (const { type, content } of block.children ?? [block]) {
      if (type === "text") prose += ` ${content}`;
      text += type === "softbreak" || type === "paragraph_close" ? "\n" : content;
    }
  }
  return { text, pinged: prose.match(/(?<![\w/])@\w+/g) ?? [] };
}

/**
 * One chat on one of OpenClaw's channels, as the plugin's API shows it: CommonMark goes in, and a
 * failure is the platform's own text, token and all. The slow tests drive the real one.
 */
export function fakeChannel(name: string, to: string, maxLength: number) {
  const token = "7000000001:TokenOfOpenClawsOwnBot";
  const messages = new Map();
  let fault: string | undefined;
  let serial = 0;

  function draw(source: string, presentation?) {
    const shown = read(source);
    // OpenClaw would split it, and a card must be one message.
    if (shown.text.length > maxLength) throw new Error("400: Bad Request: message is too long");
    const buttons = presentation?.blocks.flatMap((block) => block.buttons) ?? [];
    return { ...shown, buttons };
  }

  async function send({ cfg, text, payload = {}, ...delivery }) {
    const failure = fault ?? (delivery.to === to ? undefined : "400: Bad Request: chat not found");
    fault = undefined;
    if (failure) throw new Error(`Call to /bot${token}/send failed! (${failure})`);
    const id = String(++serial);
    messages.set(id, {
      id,
      ...draw(text, payload.presentation),
      attachment: payload.mediaUrl && readFileSync(payload.mediaUrl),
      previewsLinks: name === "telegram" ? cfg.channels.telegram.linkPreview !== false : undefined,
    });
    return { messageId: id };
  }

  const outbound = { sendText: send, sendPayload: send };
  return {
    token,
    messages,
    failNextSend: (text: string) => void (fault = text),
    /** OpenClaw's own reply to a command. */
    reply: (text: string) => send({ cfg: { channels: { [name]: {} } }, to, text }),
    outbound,
    channels: {
      asService: (work) => work(),
      config: () => ({ channels: { [name]: {} } }),
      outbound: async () => outbound,
      async act({ action, params: { messageId, message, presentation } }) {
        if (action === "delete") return { ok: messages.delete(messageId) };
        if (!messages.has(messageId)) throw new Error("400: message to edit not found");
        Object.assign(messages.get(messageId), draw(message, presentation));
        return { ok: true };
      },
    },
  };
}
