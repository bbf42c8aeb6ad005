import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startGate } from "../../../test/support/gate.ts";

const CONFIG = `otherwise = "tap"
trust = "similar"
[[rules]]
tool = "slow"
then = "skip"`;
/** It answers each request after 1.5 s, and drops its work when its input ends. */
const SLOW = `readline.createInterface({ input: process.stdin })
  .on("line", (line) => setTimeout(() => {
    console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result: {} }));
  }, 1500))
  .on("close", () => process.exit())`;
/** It says who it is, and then ends for nothing but SIGKILL. */
const STUBBORN = `process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log(process.pid)`;

const call = (id, name) =>
  JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name } });
const proxy = (...server) => ["mcp", "--practice", "--", ...server];
const node = (script) => proxy(process.execPath, "-e", script);
const linesOf = (stdout) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function isRunning(pid) {
  try {
    // A container may have nobody to reap an orphan.
    return (
      process.kill(pid, 0) && !/\) Z /.test(readFileSync(join("/proc", `${pid}/stat`), "utf8"))
    );
  } catch (error) {
    return error.code === "ENOENT" && process.platform !== "linux";
  }
}

test("when input ends, what passed is answered, and what waits for a person is withdrawn", async () => {
  const gate = await startGate({ config: CONFIG });
  const input = [call(1, "risky"), call(2, "slow"), '{"jsonrpc":"2.0","id":3,"method":"ping"}'];
  const { status, stdout } = await gate.cli(node(SLOW), { input: input.join("\n") });
  expect(linesOf(stdout).toSorted((a, b) => a.id - b.id)).toEqual([
    expect.objectContaining({ id: 1, result: expect.objectContaining({ isError: true }) }),
    { jsonrpc: "2.0", id: 2, result: {} },
    { jsonrpc: "2.0", id: 3, result: {} },
  ]);
  expect(status).toBe(0);
  await gate.pending(0);
});

test("a request that the server leaves unanswered gets an error, and the proxy fails", async () => {
  const gate = await startGate({ config: CONFIG });
  const quitter = node(`process.stdin.on("data", () => process.exit(0))`);
  const { status, stdout } = await gate.cli(quitter, { input: `${call(1, "slow")}\n` });
  expect(linesOf(stdout)).toMatchObject([
    { id: 1, error: { message: expect.stringContaining("may have run") } },
  ]);
  expect(status).toBe(1);
});

test.for([
  ["its input ends", ({ stdin }) => stdin.end()],
  ["it is signalled", (child) => child.kill("SIGTERM")],
])("a server behind a launcher ends with the proxy, when %s", async ([, end]) => {
  const gate = await startGate({ config: CONFIG });
  const launcher = proxy("sh", "-c", '"$0" -e "$1"; :', process.execPath, STUBBORN);
  const running = gate.start(launcher, { input: null });
  await expect.poll(() => running.stdout).toMatch(/\n/);
  const pid = Number(running.stdout);
  expect(isRunning(pid)).toBe(true);
  end(running.child);
  await running.exited;
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test("a card says that trust covers every conversation, and comes again after a restart", async () => {
  const gate = await startGate({ config: CONFIG });
  const running = gate.start(node(SLOW), { input: null });
  running.child.stdin.write(`${call(1, "risky")}\n`);
  await gate.pending();
  await gate.stop();

  const next = await gate.serve();
  const [{ id }] = await next.pending();
  const events = (await next.request("/v1/chat/events")).body.pipeThrough(new TextDecoderStream());
  let shown = "";
  for await (const text of events) if (/Trust lasts.*\n/.test((shown += text))) break;
  expect(shown).toContain("Trust lasts 30 min in every conversation that uses this process.");
  expect(shown).toContain("Asked again, as the gate went away.");
  await next.allow(id);
  await expect.poll(() => running.stdout).toContain('"id":1,"result":{}');
});

test("a server that crashes ends the proxy and answers what waits, though its child holds the pipe", async () => {
  const gate = await startGate({ config: CONFIG });
  const crashing = proxy("sh", "-c", "sleep 600 & read line; exit 0");
  const running = gate.start(crashing, { input: null });
  running.child.stdin.write(`${call(1, "risky")}\n`);
  await gate.pending();
  running.child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  const { status, stdout } = await running.done;
  expect([status, linesOf(stdout)]).toMatchObject([1, [{ id: 1, result: { isError: true } }]]);
});
