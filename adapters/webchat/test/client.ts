import { createWebchat } from "../src/index.ts";

/** A web chat with two approvers, whose tokens are `ana-secret` and `ben-secret`. */
export function webchatWithTokens() {
  const tokens = new Map([
    ["Bearer ana-secret", "ana"],
    ["Bearer ben-secret", "ben"],
  ]);
  const webchat = createWebchat({
    approvers: () => ["ana", "ben"],
    authenticate: async (request) => tokens.get(request.headers.get("authorization")),
    practice: false,
  });
  const call = (path, { as = "ana", ...init } = {}) =>
    webchat.fetch(
      new Request(`http://localhost${path}`, {
        headers: { authorization: `Bearer ${as}-secret` },
        ...init,
      }),
    );
  const post = (body, as = "ana") =>
    call("/v1/chat/messages", {
      as,
      method: "POST",
      body: typeof body === "string" ? body : JSON.stringify(body),
    });

  /** Reads the event stream as any client would. */
  async function watch(as = "ana") {
    const { body } = await call("/v1/chat/events", { as });
    const events = [];
    const messages = new Map();
    const ended = (async () => {
      for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
        const event = JSON.parse(chunk.replace(/^data: /, ""));
        events.push(event);
        if (event.event === "message") messages.set(event.id, event);
        if (event.event === "remove") messages.delete(event.id);
      }
    })();
    return { events, messages, ended };
  }

  return { webchat, tokens, call, post, watch };
}
