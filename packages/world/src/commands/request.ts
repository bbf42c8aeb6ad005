import { CountersignError, isJsonObject } from "@countersign/call";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { get, requestWithWallet } from "../agentkit/request.ts";
import type { Report } from "./host.ts";
import { readUrl, readWallet, type KeyOptions } from "./input.ts";

export async function request(options: KeyOptions & { resource: string }): Promise<Report> {
  const resource = readUrl("--resource", options.resource);
  const given = await readWallet(options);
  const wallet = given ?? privateKeyToAccount(generatePrivateKey());
  const exchange = await requestWithWallet(resource, wallet);
  const { signerAddress, finalStatus, responseBody } = exchange;
  return {
    ok: finalStatus >= 200 && finalStatus < 300,
    json: { ...exchange, generatedPrivateKey: !given },
    lines: [
      `Signed as ${signerAddress}${given ? "" : " (a throw-away key, since none was given)"}.`,
      `The resource answered HTTP ${finalStatus}:`,
      ...(typeof responseBody === "string"
        ? responseBody.split(/\r?\n/)
        : JSON.stringify(responseBody, undefined, 2).split("\n")),
    ],
  };
}

export async function verifierRequest(options: KeyOptions & { server: string }): Promise<Report> {
  const server = new URL("/", readUrl("--server", options.server));
  const { body } = await get(server);
  const named = isJsonObject(body) ? body.protectedResourceUrl : undefined;
  const resource = typeof named === "string" ? URL.parse(named) : null;
  if (resource?.origin !== server.origin) {
    throw new CountersignError(
      "NOT_A_VERIFIER_SERVER",
      `${server.origin} names no protected resource of its own. Give the address that verifier-server printed.`,
    );
  }
  return request({ ...options, resource: resource.href });
}
