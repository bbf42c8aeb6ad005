import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { CountersignError, type ErrorCode, isLoopback, messageOf } from "@countersign/call";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type Config, localUrl } from "../config/schema.ts";
import { Admission } from "./admission.ts";
import { approverRoutes } from "./approver.ts";
import { hostRoutes } from "./asks.ts";
import { health } from "./health.ts";
import { historyRoutes } from "./history.ts";
import { metricsRoutes } from "./metrics.ts";
import { practiceRoutes } from "./practice.ts";
import { authenticate, type Backend, type Env } from "./request.ts";

/** Any other code of ours is the request's own fault: 400. */
const STATUSES: Readonly<Partial<Record<ErrorCode, ContentfulStatusCode>>> = {
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  WRONG_ORIGIN: 403,
  NOT_FOUND: 404,
  CHALLENGE_GONE: 410,
  TOO_LARGE: 413,
  GATE_FAILED: 500,
  GATE_BUSY: 503,
  GATE_CLOSED: 503,
  LEDGER_LOST: 503,
  STANDBY: 503,
  STORE_FAILED: 503,
};

export function createApp(backend: Backend): Hono<Env> {
  const admission = new Admission();
  const app = new Hono<Env>()
    .use((c, next) => {
      assertOwnOrigin(c, backend);
      return next();
    })
    .route("/", hostRoutes(backend, admission))
    .use(async (c, next) => {
      await next();
      if (!c.res.headers.has("cache-control")) c.header("cache-control", "no-store");
      c.header("x-content-type-options", "nosniff");
    })
    .route("/", approverRoutes(backend))
    .route("/", historyRoutes(backend))
    .route("/", metricsRoutes(backend, admission))
    .get("/v1/whoami", async (c) => {
      const { role, name } = await authenticate(c, backend, "host", "approver");
      return c.json({ role, name, practice: backend.practice !== undefined });
    })
    .get("/v1/credentials", async (c) => {
      const { name } = await authenticate(c, backend, "approver");
      return c.json({ credentials: await backend.credentials(name) });
    })
    .get("/v1/keys", async (c) => {
      const { publicKeys } = await backend.notary.keys().catch(() => {
        // Anyone may ask, and the cause names a path.
        throw new CountersignError(
          "GATE_FAILED",
          "The gate cannot read its key; its log has the cause.",
        );
      });
      return c.json({ keys: publicKeys });
    })
    .get("/healthz", (c) => health(c, backend))
    .use("/v1/chat/*", async (c, next) => {
      await authenticate(c, backend, "approver");
      return next();
    });
  if (backend.practice) app.route("/", practiceRoutes(backend, backend.practice));
  return app
    .all("*", (c) => {
      const { channels, webchat } = backend.active();
      const { path, raw } = c.req;
      const [, verifier] =
        Object.entries(backend.verifiers).find(([name]) => path.startsWith(`/${name}/`)) ?? [];
      return verifier?.fetch?.(raw) ?? channels.route(path, raw) ?? webchat.fetch(raw);
    })
    .onError((error, c) => errorResponse(error, c, backend));
}

/**
 * Tokens are never cookies, so another site has none to borrow. This also keeps it from probing,
 * even under a name of its own that it has pointed at loopback.
 */
function assertOwnOrigin(c: Context<Env>, { config, practice, loopbackOnly }: Backend): void {
  const { host = "", origin } = c.env.incoming.headers;
  const published = practice ? null : URL.parse(config().public_url ?? "");
  const hostname = host.toLowerCase().replace(/:\d+$/, "");
  const knownHost = !loopbackOnly || isLoopback(hostname) || hostname === published?.hostname;
  const sameOrigin =
    origin === undefined || origin === published?.origin || URL.parse(origin)?.host === host;
  if (knownHost && sameOrigin) return;
  throw new CountersignError(
    "WRONG_ORIGIN",
    practice
      ? "A practice gate answers only on this machine, and only its own page."
      : "The gate does not answer under that name, or to that page. Behind a proxy, set public_url.",
  );
}

function errorResponse(error: unknown, c: Context<Env>, { log }: Backend): Response {
  const known = error instanceof CountersignError;
  if (!known) log.error({ cause: messageOf(error) }, "A request failed.");
  const { code, message } = known
    ? error
    : new CountersignError("GATE_FAILED", "The gate failed; its log has the cause.");
  if (code === "UNAUTHORIZED") c.header("www-authenticate", "Bearer");
  return c.json({ error: { code, message } }, STATUSES[code] ?? 400);
}

/** This limits only receiving a request. The answer to an ask takes as long as the person does. */
const UPLOAD_LIMIT_MS = 30_000;
/** Over the minute that proxies keep a connection: were we to close first, a Deny on its way would be reset. */
const IDLE_LIMIT_MS = 65_000;
/** How long a closing server waits for the last verdicts to leave. */
const LINGER_MS = 250;

/** @throws {CountersignError} CANNOT_LISTEN */
export async function listen(
  app: Hono<Env>,
  { host, port }: Config["listen"],
): Promise<{ url: string; close: () => Promise<void> }> {
  // An embedding program's `Request` and `Response` stay its own.
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer(
    {
      requestTimeout: UPLOAD_LIMIT_MS,
      keepAliveTimeout: IDLE_LIMIT_MS,
      connectionsCheckingInterval: 5000,
      keepAlive: true,
      keepAliveInitialDelay: 15_000,
    },
    (request, response) => void handle(request, response),
  );
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const why = error.code === "EADDRINUSE" ? "another program has that port" : messageOf(error);
    throw new CountersignError(
      "CANNOT_LISTEN",
      `The gate cannot listen on ${host}:${port}: ${why}. Choose another with --port, or listen in the config.`,
    );
  });
  return {
    url: localUrl({ host, port: (server.address() as AddressInfo).port }),
    async close() {
      const cutOff = setTimeout(() => server.closeAllConnections(), LINGER_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
    },
  };
}
