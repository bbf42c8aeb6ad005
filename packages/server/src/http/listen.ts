import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { CountersignError, messageOf } from "@countersign/call";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { localUrl } from "../address.ts";
import type { Config } from "../config/schema.ts";
import type { Env } from "./context.ts";

/** For receiving a request. The answer to an ask takes as long as the person does. */
const UPLOAD_LIMIT_MS = 30_000;
/** Long enough for the last verdicts to leave. */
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
