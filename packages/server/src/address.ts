import { isIPv6 } from "node:net";
import type { Config } from "./config/schema.ts";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);
}

/** Where a program on the same machine reaches a gate that listens there. */
export function localUrl({ host, port }: Config["listen"]): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
