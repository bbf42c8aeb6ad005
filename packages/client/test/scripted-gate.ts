import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { digestOf } from "@countersign/call";
import { onTestFinished } from "vitest";

export interface Exchange {
  path: string;
  token: string | undefined;
  body: any; // oxlint-disable-line typescript/no-explicit-any
  response: ServerResponse;
  line: (event: object) => void;
  /** Sends an allow for this very call, with any fields overridden. */
  verdict: (fields?: object) => void;
}

/** A gate that answers as scripted, for the faults that a real one cannot be made to commit. */
export async function scriptedGate(script: (exchange: Exchange) => void = () => {}) {
  const exchanges: Exchange[] = [];
  const server = createServer((request, response) => {
    void text(request).then((raw) => {
      const body = JSON.parse(raw);
      const line = (event: object) => void response.write(`${JSON.stringify(event)}\n`);
      const allow = { allowed: true, outcome: "allow-once", reason: "Allowed.", practice: false };
      const exchange = {
        path: request.url ?? "",
        token: request.headers.authorization?.replace("Bearer ", ""),
        body,
        response,
        line,
        verdict(fields = {}) {
          line({ event: "verdict", ...allow, digest: digestOf(body), ...fields });
          response.end();
        },
      };
      exchanges.push(exchange);
      script(exchange);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, connection: { url, token: "host-token" }, exchanges, close };
}
