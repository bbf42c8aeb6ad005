import { type AskEvent, CountersignError, HEARTBEAT_MS } from "@countersign/call";
import { askTooLarge } from "@countersign/gate";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import type { Admission } from "./admission.ts";
import { type Backend, authenticate, type Env, readBody } from "./request.ts";
import { Uploads } from "./uploads.ts";

const STREAM_HEADERS = {
  "content-type": "application/x-ndjson",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

/** All that a host's token can do. */
export function hostRoutes(backend: Backend, admission: Admission): Hono<Env> {
  const uploads = new Uploads();
  return new Hono<Env>()
    .post("/v1/asks", (c) => answerAsk(c, backend, admission, uploads))
    .post("/v1/runs/:id/end", async (c) => {
      const { name: host } = await authenticate(c, backend, "host");
      await backend.active().gate.endRun(host, c.req.param("id"));
      return c.json({ ended: true });
    })
    .post("/v1/sessions/:id/prompts/:digest/end", async (c) => {
      const { name: host } = await authenticate(c, backend, "host");
      const { id, digest } = c.req.param();
      const leave = await admission.enter(host);
      try {
        await backend.active().gate.endPrompt(host, id, digest, c.req.query("requester"));
      } finally {
        leave();
      }
      return c.json({ ended: true });
    })
    .post("/v1/sessions/:id/end", async (c) => {
      const { name: host } = await authenticate(c, backend, "host");
      const { gate } = backend.active();
      const end = (): Promise<void> => gate.endSession(host, c.req.param("id"));
      // End it now, and again after the asks that are queued ahead of this request.
      await Promise.all([end(), admission.enter(host).then((leave) => end().finally(leave))]);
      return c.json({ ended: true });
    });
}

/** The approval lives exactly as long as this request. */
async function answerAsk(
  c: Context<Env>,
  backend: Backend,
  admission: Admission,
  uploads: Uploads,
): Promise<Response> {
  const { incoming, outgoing } = c.env;
  const disconnected = new AbortController();
  const cancel = (): void => disconnected.abort();
  outgoing.once("close", cancel);

  admission.noteArrival();
  const { name: host } = await authenticate(c, backend, "host");
  const { gate } = backend.active();
  let heartbeat: NodeJS.Timeout | undefined;
  const { limits } = gate.policy;
  // From then on the ask counts as pending, or has had its verdict.
  using untilTaken = new DisposableStack();
  const upload = untilTaken.use(uploads.begin(host, limits.uploadBytes));

  function line(event: AskEvent): string {
    if (!outgoing.headersSent) outgoing.writeHead(200, STREAM_HEADERS);
    return `${JSON.stringify(event)}\n`;
  }

  function sendHeartbeat(): void {
    outgoing.write(line({ event: "waiting" }));
    cancelIfRevoked();
  }

  /** A revoked host's card must not stay up. The gate itself reports a failing store. */
  function cancelIfRevoked(): void {
    authenticate(c, backend, "host").catch((error: CountersignError) => {
      if (error.code === "UNAUTHORIZED") cancel();
    });
  }

  try {
    // The body is not given a name here, so that it is not held for as long as the wait.
    const { verdict } = await readBody(incoming, limits.askBytes, upload).then(async (body) => {
      if (!body) throw askTooLarge(limits);
      untilTaken.defer(await admission.enter(host));
      // A host can draw out its upload until after its token is revoked.
      await authenticate(c, backend, "host");
      // Reading a line of asks that nobody awaits would make the host's next ones time out too.
      if (disconnected.signal.aborted) throw new CountersignError("BAD_REQUEST", "The host left.");
      return {
        verdict: gate.ask(host, body, {
          signal: disconnected.signal,
          onPending(pending) {
            untilTaken.dispose();
            outgoing.write(line({ event: "pending", ...pending }));
            heartbeat = setInterval(sendHeartbeat, HEARTBEAT_MS);
            cancelIfRevoked();
          },
          onHeld: () => outgoing.write(line({ event: "waiting", held: true })),
        }),
      };
    });
    outgoing.end(line({ event: "verdict", ...(await verdict) }));
    return RESPONSE_ALREADY_SENT;
  } finally {
    clearInterval(heartbeat);
    outgoing.off("close", cancel);
  }
}
