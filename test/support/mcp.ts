import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { MAIN } from "./gate.ts";

const FILESYSTEM = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/server-filesystem/dist/index.js",
);

/** The words after `node` that put the official filesystem server, for `folder`, behind the proxy. */
export function proxyArgs(folder, flags = []) {
  mkdirSync(folder, { recursive: true });
  return [MAIN, "mcp", "--practice", ...flags, "--", process.execPath, FILESYSTEM, folder];
}

/** The official client, connected to a Node process in the sandbox. */
export async function connect(
  { cwd, env },
  args,
  client = new Client({ name: "t", version: "1" }),
) {
  onTestFinished(() => client.close());
  const command = process.execPath;
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));
  return client;
}

export async function filesBehindProxy(box, flags) {
  const folder = join(box.cwd, `files-${crypto.randomUUID()}`);
  const args = proxyArgs(folder, flags);
  const client = await connect(box, args);
  const path = join(folder, "note.txt");
  const write = (content = "hello", options = {}) =>
    client.callTool({ name: "write_file", arguments: { path, content } }, options);
  return { client, folder, path, write };
}
