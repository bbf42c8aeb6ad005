import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { readConnection } from "@countersign/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MAIN, sandbox, startGate } from "../../../test/support/gate.ts";
import { KEYS, openTerminal } from "../../../test/support/terminal.ts";

let gate, token, end;
beforeAll(async () => {
  const onEnd = (cleanUp) => (end = cleanUp);
  gate = await startGate({ config: 'otherwise = "skip"', practice: false, onEnd });
  token = await gate.token("host", "laptop");
});
afterAll(() => end());

test.for(["a pipe", "the environment"])("a token from %s is saved, and then works", async (way) => {
  const laptop = sandbox();
  const how =
    way === "a pipe" ? { input: `\uFEFF${token}\r\n` } : { env: { COUNTERSIGN_TOKEN: token } };
  const { stdout } = await laptop.cli(["connect", `${gate.url.replace("http://", "")}/`], how);
  expect(stdout).toContain(`Connected to ${gate.url} as the host laptop.`);
  expect(stdout).not.toContain(token);
  expect(statSync(join(laptop.state, "connection.json")).mode & 0o777).toBe(0o600);
  expect(await laptop.cli(["run", "--", "echo", "hello"])).toMatchObject({ stdout: "hello\n" });
});

test("at a terminal the token is asked for, and never shown", async () => {
  const { env, cwd, state } = sandbox();
  const terminal = openTerminal([MAIN, "connect", gate.url], { env, cwd });
  await terminal.shows("The host token");
  terminal.press(token, KEYS.enter);
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).not.toContain(token.slice(-8));
  expect(readConnection(state)).toEqual({ url: gate.url, token });
});

test("a token that could not ask is refused, and the earlier connection stays", async () => {
  const laptop = sandbox();
  await laptop.cli(["connect", gate.url], { input: token });
  for (const [input, fix] of [
    ["cs_host_mistyped", "does not know that token"],
    [gate.approverToken, "an approver's token"],
    [`${token}\n${token}`, "a single word"],
    ["", "No token was given"],
  ]) {
    const { status, stderr } = await laptop.cli(["connect", gate.url], { input });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(fix) });
    expect(stderr).not.toMatch(/[0-9a-f]{48}/);
  }
  expect(readConnection(laptop.state).token).toBe(token);
});

test("plain HTTP to an address that is not loopback takes --allow-http", async () => {
  const open = await startGate({
    config: 'otherwise = "tap"\nallow_http = true\npublic_url = "http://[::ffff:7f00:1]"',
    practice: false,
  });
  // Our own gate, under a spelling that does not count as loopback.
  const url = open.url.replace("127.0.0.1", "[::ffff:7f00:1]");
  const laptop = sandbox({ env: { COUNTERSIGN_TOKEN: open.hostToken } });
  expect(await laptop.cli(["connect", url])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--allow-http"),
  });
  expect(readConnection(laptop.state)).toBeUndefined();
  expect(await laptop.cli(["connect", url, "--allow-http"])).toMatchObject({ status: 0 });
  expect((await laptop.cli(["status"])).stdout).toMatch(/warning +Gate: The address is plain HTTP/);
});

test("every command refuses a COUNTERSIGN_URL that is plain HTTP off loopback", async () => {
  const requests = [];
  await using site = createServer((request, response) => {
    requests.push(request.url);
    response.destroy();
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  const laptop = sandbox({
    env: {
      COUNTERSIGN_URL: `http://[::ffff:7f00:1]:${site.address().port}`,
      COUNTERSIGN_TOKEN: token,
      COUNTERSIGN_APPROVER_TOKEN: gate.approverToken,
    },
  });
  const event = { hook_event_name: "PreToolUse", session_id: "s", cwd: "/", tool_name: "Bash" };
  const input = JSON.stringify({ ...event, tool_input: { command: "true" }, tool_use_id: "t" });
  for (const [line, status] of [
    ["run true", 77],
    ["hook codex", 2],
    ["approvals", 1],
    ["tui", 1],
    ["doctor", 1],
    ["agentkit approvals", 1],
  ]) {
    const result = await laptop.cli(line.split(" "), { input });
    expect([line, result.status, result.stdout + result.stderr]).toEqual([
      line,
      status,
      expect.stringContaining("COUNTERSIGN_ALLOW_HTTP=1"),
    ]);
  }
  expect(requests).toEqual([]);
});

test.for([
  ["a web page", (response) => response.end("<h1>Hello</h1>"), "does not answer as a gate does"],
  [
    "a redirect",
    (response) => response.writeHead(308, { location: "/new" }).end(),
    "redirects to /new",
  ],
  ["a dead server", (response) => response.destroy(), "Nothing answers"],
])("%s is named as such, and gets no token", async ([, respond, fix]) => {
  const tokens = [];
  await using site = createServer((request, response) => {
    tokens.push(request.headers.authorization);
    respond(response);
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  const url = `http://127.0.0.1:${site.address().port}`;
  expect(await sandbox().cli(["connect", url], { input: token })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(fix),
  });
  expect(tokens).toEqual([undefined]);
});
