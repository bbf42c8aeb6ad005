import { randomUUID } from "node:crypto";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** A host and an approver that speak plain HTTP to a practice gate, and never retry. */
export function clientOf(url: string, tokens: { host: string; approver: string }) {
  function open(method, path, token, headers = {}) {
    const outgoing = request(url + path, {
      method,
      agent: false,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    });
    const response = new Promise((resolve, reject) =>
      outgoing.on("response", resolve).on("error", reject),
    );
    return { outgoing, response };
  }

  async function call(method, path, token, body?) {
    const { outgoing, response } = open(method, path, token);
    outgoing.end(body && JSON.stringify(body));
    const incoming = await response;
    return { status: incoming.statusCode, body: JSON.parse(await text(incoming)) };
  }

  async function get(path) {
    const { status, body } = await call("GET", path, tokens.approver);
    if (status !== 200) throw new Error(`${path}: ${body.error.message}`);
    return body;
  }

  /**
   * `id` resolves with nothing where no approval opened. `verdict` resolves with the verdict, with
   * the `error` and `status` of a refused request, or with nothing where the connection broke.
   */
  function ask(fields, token = tokens.host) {
    const pending = Promise.withResolvers();
    const { outgoing, response } = open("POST", "/v1/asks", token);
    outgoing.end(JSON.stringify({ practice: true, args: {}, ...fields }));
    const verdict = response
      .then(async (incoming) => {
        for await (const line of createInterface(incoming)) {
          const event = JSON.parse(line);
          if (event.event === "pending") pending.resolve(event.id);
          else if (event.event !== "waiting") return { ...event, status: incoming.statusCode };
        }
      })
      .catch(() => undefined)
      .finally(() => pending.resolve(undefined));
    return { id: pending.promise, verdict, leave: () => outgoing.destroy() };
  }

  async function say(words) {
    const message = { id: randomUUID(), text: words };
    const { body } = await call("POST", "/v1/chat/messages", tokens.approver, message);
    return body.replies ?? [{ text: body.error.message }];
  }

  return {
    open,
    call,
    get,
    ask,
    say,
    health: async () => (await call("GET", "/healthz", "")).body.state,
    endRun: (run) => call("POST", `/v1/runs/${run}/end`, tokens.host),

    async prove(id, decision, person?) {
      const link = (await say(`/approve ${id} external ${decision}`)).find((r) => r.link)?.link;
      if (link) await call("POST", "/practice/scan", tokens.approver, { link, person });
    },

    /** Opens the web chat. The map holds each approval's card as it now stands. */
    async watchCards() {
      const cards = new Map();
      const { outgoing, response } = open("GET", "/v1/chat/events", tokens.approver);
      outgoing.end();
      createInterface(await response)
        .on("error", () => {})
        .on("line", (line) => {
          const event = line.startsWith("data: ") && JSON.parse(line.slice(6));
          if (event.card) cards.set(event.card.id, event);
        });
      return cards;
    },

    /** Oldest first. */
    async history() {
      const entries = [];
      for (let page; page?.length !== 0; entries.push(...page)) {
        page = await get(`/v1/history?limit=1000${page ? `&before=${page.at(-1).seq}` : ""}`);
      }
      return entries.reverse();
    },
  };
}
