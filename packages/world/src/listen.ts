import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { CountersignError } from "@countersign/call";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";

export interface Listening {
  readonly origin: string;
  /** Stops taking connections, and resolves once the replies under way have been sent. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 2000;

export async function listen(app: Hono, host: string, port: number): Promise<Listening> {
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    // Each exchange is one request, and an open connection would hold up `close`.
    response.setHeader("connection", "close");
    response.setHeader("cache-control", "no-store");
    void listener(request, response);
  });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new CountersignError(
      "CANNOT_LISTEN",
      `Cannot listen on ${host}, port ${port} (${error.code}). Choose another with --host or --port.`,
    );
  });
  const urlHost = host.includes(":") ? `[${host}]` : host;
  return {
    origin: `http://${urlHost}:${(server.address() as AddressInfo).port}`,
    async close() {
      const cutOff = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
    },
  };
}
