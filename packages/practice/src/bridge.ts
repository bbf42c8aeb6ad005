import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { Envelope } from "./envelope.ts";
import { ExpiringMap } from "./expiring.ts";

type Exchange =
  | { readonly status: "initialized"; readonly request: Envelope }
  | { readonly status: "retrieved" }
  | { readonly status: "completed"; readonly response: Envelope };

/** World's mailbox between an app and a phone. Each envelope can be read once. */
export class Bridge {
  readonly #exchanges = new ExpiringMap<Exchange>(900_000);

  /** The real bridge has no such call. It lets the phone page show a request without using it up. */
  peekRequest(id: string): Envelope | undefined {
    const exchange = this.#exchanges.get(id);
    return exchange?.status === "initialized" ? exchange.request : undefined;
  }

  takeRequest(id: string): Envelope | undefined {
    const request = this.peekRequest(id);
    if (request) this.#exchanges.set(id, { status: "retrieved" });
    return request;
  }

  /** False when the id is unknown or already answered. */
  putResponse(id: string, response: Envelope): boolean {
    const exchange = this.#exchanges.get(id);
    if (!exchange || exchange.status === "completed") return false;
    this.#exchanges.set(id, { status: "completed", response });
    return true;
  }

  routes(): Hono {
    return (
      new Hono()
        .post("/request", async (c) => {
          const request = Envelope.safeParse(await c.req.json().catch(() => undefined)).data;
          if (!request) return c.body(null, 422);
          const id = randomUUID();
          this.#exchanges.set(id, { status: "initialized", request });
          return c.json({ request_id: id });
        })
        // Hono answers HEAD through the GET handler, which here would use the envelope up.
        .get("/request/:id", (c) => {
          const id = c.req.param("id");
          const request = c.req.method === "HEAD" ? this.peekRequest(id) : this.takeRequest(id);
          return request ? c.json(request) : c.body(null, 404);
        })
        .put("/response/:id", async (c) => {
          const response = Envelope.safeParse(await c.req.json().catch(() => undefined)).data;
          if (!response) return c.body(null, 422);
          return c.body(null, this.putResponse(c.req.param("id"), response) ? 201 : 400);
        })
        .get("/response/:id", (c) => {
          const id = c.req.param("id");
          const exchange = this.#exchanges.get(id);
          if (!exchange) return c.body(null, 404);
          const { status } = exchange;
          if (status !== "completed") return c.json({ status, response: null });
          if (c.req.method !== "HEAD") this.#exchanges.delete(id);
          return c.json({ status, response: exchange.response });
        })
    );
  }
}
