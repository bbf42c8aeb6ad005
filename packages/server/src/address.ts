import { isIPv6 } from "node:net";
import { isLoopback } from "@countersign/call";
import type { Config } from "./config/schema.ts";

/** How tokens and verdicts would cross a network in the clear, if they would. */
export function plainHttpRisk({ listen, public_url }: Config): string | undefined {
  const published = URL.parse(public_url ?? "");
  if (published?.protocol === "https:") return undefined;
  const risk = "where anyone on the way can read a token and forge a yes";
  if (!isLoopback(listen.host))
    return `The gate would listen on ${listen.host} with plain HTTP, ${risk}.`;
  if (published && !isLoopback(published.hostname)) return `public_url is plain HTTP, ${risk}.`;
  return undefined;
}

/** Why a real gate does not start at this address, with the fix. */
export function plainHttpRefusal(config: Config): string | undefined {
  const risk = config.allow_http ? undefined : plainHttpRisk(config);
  return (
    risk &&
    `${risk} Put an HTTPS proxy in front, and set public_url to its https:// address. ` +
      "On a network that encrypts by itself, such as a VPN, set allow_http = true."
  );
}

/** Where a program on the same machine reaches a gate that listens there. */
export function localUrl({ host, port }: Config["listen"]): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
