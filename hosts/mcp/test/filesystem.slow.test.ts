import { existsSync, readFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startGate } from "../../../test/support/gate.ts";
import { connect, filesBehindProxy, proxyArgs } from "../../../test/support/mcp.ts";

let gate, cleanUp;
beforeAll(async () => {
  const config = 'trust = "tool"\n[[rules]]\ntool = "list_*"\nthen = "skip"';
  gate = await startGate({ config, onEnd: (end) => (cleanUp = end) });
});
afterAll(() => cleanUp());

const toolError = (text) => ({ isError: true, content: [{ text: expect.stringMatching(text) }] });
const outcomeOf = async (id) =>
  (await gate.get("/v1/history")).find((row) => row.id === id).outcome;

test("a file is written only after a proof, with progress meanwhile", async () => {
  const { client, path, write } = await filesBehindProxy(gate, ["--agent", "files"]);
  const progress = [];
  const result = write("hello", { onprogress: (report) => progress.push(report) });
  const [card] = await gate.pending();
  expect(card).toMatchObject({ tool: "write_file", agent: "files" });
  expect(card.args).toEqual({ path, content: "hello", cwd: gate.cwd });
  // No id: with one, an agent could draw a card of its own.
  await expect
    .poll(() => progress.slice(0, 2))
    .toMatchObject(Array(2).fill({ message: "Waiting for approval" }));
  // Progress must rise, up to the server's own first report of zero.
  expect(progress[0].progress).toBeLessThan(progress[1].progress);
  expect(progress[1].progress).toBeLessThan(0);

  // Other requests are answered while the call waits.
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("write_file");
  expect(existsSync(path)).toBe(false);
  await gate.verify(card.id);
  expect((await result).isError).toBeUndefined();
  expect(readFileSync(path, "utf8")).toBe("hello");
});

test("a denied call writes nothing, and the agent is told why", async () => {
  const { path, write } = await filesBehindProxy(gate);
  const result = write();
  await gate.deny((await gate.pending())[0].id, "wrong folder");
  expect(await result).toMatchObject(toolError(/Do not repeat.*wrong folder/));
  expect(existsSync(path)).toBe(false);
});

test("a parked yes runs nothing by itself, and then one identical repeat", async () => {
  const { path, write } = await filesBehindProxy(gate, ["--wait", "1"]);
  const parked = toolError(/Repeat the identical call/);
  expect(await write()).toMatchObject(parked);
  expect(await write()).toMatchObject(parked);
  const [{ id }] = await gate.pending(1);
  await gate.verify(id);
  await expect.poll(() => outcomeOf(id)).toBe("allow-once");

  const elsewhere = await filesBehindProxy(gate, ["--wait", "1"]);
  const sameCall = { name: "write_file", arguments: { path, content: "hello" } };
  expect(await elsewhere.client.callTool(sameCall)).toMatchObject(parked);
  expect(await write("something else")).toMatchObject(parked);
  expect(existsSync(path)).toBe(false);

  expect((await write()).isError).toBeUndefined();
  expect(readFileSync(path, "utf8")).toBe("hello");
  rmSync(path);
  expect(await write()).toMatchObject(parked);
  expect(existsSync(path)).toBe(false);
});

test("a cancelled call loses its card, and a late proof writes nothing", async () => {
  await gate.pending(0);
  const { client, path, write } = await filesBehindProxy(gate);
  const stop = new AbortController();
  const result = write("hello", { signal: stop.signal }).catch(() => "cancelled");
  const [{ id }] = await gate.pending();
  const link = await gate.challenge(id);
  stop.abort();
  await client.ping();
  await gate.pending(0);
  await gate.post("/practice/scan", { link });
  await client.ping();
  expect([await result, await outcomeOf(id)]).toEqual(["cancelled", "cancelled"]);
  expect(existsSync(path)).toBe(false);
});

test("trust covers one proxy process, and ends with it", async () => {
  const [trusted, other] = await Promise.all([filesBehindProxy(gate), filesBehindProxy(gate)]);
  const first = trusted.write();
  await gate.verify((await gate.pending())[0].id, { decision: "allow-always" });
  await first;
  await trusted.write("again");
  expect(readFileSync(trusted.path, "utf8")).toBe("again");

  const asked = other.write();
  await gate.pending(1);
  await Promise.all([trusted.client.close(), other.client.close()]);
  await expect.poll(() => gate.get("/v1/grants")).toEqual([]);
  await gate.pending(0);
  expect([await asked, existsSync(other.path)]).toMatchObject([{ isError: true }, false]);
});

test("the server's own requests reach the client, and a rule skips a call", async () => {
  const client = new Client({ name: "t", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler("roots/list", () => ({
    roots: [{ uri: pathToFileURL(gate.cwd).href }],
  }));
  await connect(gate, proxyArgs(`${gate.home}/unused`), client);
  const allowed = async () =>
    (await client.callTool({ name: "list_allowed_directories" })).content[0].text;
  await expect.poll(allowed).toContain(gate.cwd);
});

test("an expiry, and a gate that is down, write nothing", async () => {
  const brief = await startGate({ config: "timeout_seconds = 1" });
  const { path, write } = await filesBehindProxy(brief);
  expect(await write()).toMatchObject(toolError(/Expired/));
  await brief.stop();
  expect(await write()).toMatchObject(toolError(/cannot be reached.*may be repeated/));
  expect(existsSync(path)).toBe(false);
});
