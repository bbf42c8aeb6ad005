import { type AskEvent, HEARTBEAT_MS } from "@countersign/call";
import { askTooLarge } from "@countersign/gate";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { Admission } from "./admission.ts";
import { readBody } from "./body.ts";
import { type Backend, caller, type Env } from "./context.ts";

const STREAM_HEADERS = {
  "content-type": "application/x-ndjson",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

/** All that a host's token can do. */
export function hostRoutes(backend: Backend): Hono<Env> {
  const admission = new Admission();
  return new Hono<Env>()
    .post("/v1/asks", (c) => answerAsk(c, backend, admission))
    .post("/v1/runs/:id/end", async (c) => {
      const { name: host } = await caller(c, backend, "host");
      await backend.active().gate.endRun(host, c.req.param("id"));
      return c.json({ ended: true });
    })
    .post("/v1/sessions/:id/end", async (c) => {
      const { name: host } = await caller(c, backend, "host");
      const { gate } = backend.active();
      const end = (): Promise<void> => gate.endSession(host, c.req.param("id"));
      // At once, and again behind the asks that came before it.
      await Promise.all([end(), admission.enter(host, 0).then((leave) => end().finally(leave))]);
      return c.json({ ended: true });
    });
}

/** The approval lives exactly as long as this request. */
async function answerAsk(
  c: Context<Env>,
  backend: Backend,
  admission: Admission,
): Promise<Response> {
  const { incoming, outgoing } = c.env;
  const gone = new AbortController();
  const leave = (): void => gone.abort();
  outgoing.once("close", leave);

  admission.expect();
  const { name: host } = await caller(c, backend, "host");
  const { gate } = backend.active();
  let heartbeat: NodeJS.Timeout | undefined;
  let makeRoom: (() => void) | undefined;

  function line(event: AskEvent): string {
    if (!outgoing.headersSent) outgoing.writeHead(200, STREAM_HEADERS);
    return `${JSON.stringify(event)}\n`;
  }

  function beat(): void {
    outgoing.write(line({ event: "waiting" }));
    // A revoked host's card must not stay up. A failing store is the gate's to report.
    backend.access.nameOf("host", incoming.headers.authorization).then(
      (name) => name ?? leave(),
      () => {},
    );
  }

  try {
    // The body is not given a name here, so that it is not held for as long as the wait.
    const { verdict } = await readBody(incoming, gate.policy.limits.askBytes).then(async (body) => {
      if (!body) throw askTooLarge(gate.policy.limits);
      makeRoom = await admission.enter(host, body.length);
      return {
        verdict: gate.ask(host, body, {
          signal: gone.signal,
          onPending(pending) {
            makeRoom?.();
            outgoing.write(line({ event: "pending", ...pending }));
            heartbeat = setInterval(beat, HEARTBEAT_MS);
          },
        }),
      };
    });
    outgoing.end(line({ event: "verdict", ...(await verdict) }));
    return RESPONSE_ALREADY_SENT;
  } finally {
    makeRoom?.();
    clearInterval(heartbeat);
    outgoing.off("close", leave);
  }
}
