import { copyFile, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import entry from "../src/index.ts";
import { gatesEveryTool } from "../src/settings.ts";

const BLOCKED = { block: true, blockReason: expect.stringContaining("gate is not working") };
const ON = { hitl: { enabled: true, protectedTools: [" Bash ", "write"] } };

/** Registers the plugin as OpenClaw does, once for each of its copies. */
function register(pluginConfig, { plugin = entry, overrides = {} } = {}) {
  const hooks = {};
  const errors = [];
  const ignore = () => {};
  let service;
  let status;
  plugin.register({
    pluginConfig,
    logger: { debug: ignore, warn: ignore, error: (text) => errors.push(text) },
    on: (name, handler) => (hooks[name] = handler),
    registerService: (given) => (service = given),
    registerCommand: ignore,
    registerInteractiveHandler: ignore,
    registerGatewayMethod: (_, handler) =>
      (status = () =>
        new Promise((resolve) => void handler({ respond: (_ok, said) => resolve(said) }))),
    registerCli: ignore,
    ...overrides,
  });
  const call = (toolName, toolKind?, params = {}) =>
    hooks.before_tool_call({ toolName, toolKind, params }, {});
  return { service, errors, hooks, status, call };
}

afterEach(() => void vi.restoreAllMocks());

test.for([
  undefined,
  { walletAddress: "0x12" },
  { hitl: {} },
  { hitl: { enabled: false, protectedTools: ["exec"] } },
  { hitl: { enabled: false }, rules: [{ then: "deny" }] },
])("under %j the gate is off, and status says so", async (config) => {
  const { call, status } = register(config);
  expect(await call("exec")).toBeUndefined();
  expect(await status()).toEqual({ problem: expect.stringContaining("It is off") });
});

test.for([
  { url: "http://127.0.0.1:1" },
  { rules: [{ then: "deny" }] },
  { gate: { passkeys: {} } },
])("%j turns the gate on with no hitl, so a call is blocked while it is down", async (config) => {
  const { call, service } = register(config);
  const answer = await call("exec");
  await service.stop();
  expect(answer).toEqual(BLOCKED);
});

test("a list turns the gate on by itself", async () => {
  const { call } = register({ hitl: { protectedTools: ["exec"] } });
  expect([await call("exec"), await call("read")]).toEqual([BLOCKED, undefined]);
  expect(gatesEveryTool({ hitl: { protectedTools: ["exec"] } })).toBe(false);
});

test.for([
  { enabled: true },
  { mode: "tap" },
  { protectedTools: [] },
  { protectedTools: [" "] },
  { protectedTools: [" * "] },
  { protectedTools: ["exec", "*"] },
])("under hitl %j every tool is gated, and a wrapper is not gated twice", async (hitl) => {
  const { call } = register({ hitl });
  for (const tool of ["read", "exec", "github__create_issue"]) {
    expect(await call(tool)).toEqual(BLOCKED);
  }
  expect(await call("exec", "code_mode_exec")).toEqual(BLOCKED);
  for (const tool of ["tool_call", "tool_search", "tool_describe", "wait"]) {
    expect(await call(tool)).toBeUndefined();
  }
  expect(gatesEveryTool({ hitl })).toBe(true);
});

test("the agent may answer in its own chat with no gate, unless `message` is listed", async () => {
  const inChat = { channelId: "42", requester: { channel: "telegram", senderId: "42" } };
  const send = (hitl, more = {}) =>
    register({ hitl }).hooks.before_tool_call(
      { toolName: "message", params: { ...SEND, ...more } },
      inChat,
    );
  expect(await send({ enabled: true })).toEqual({ params: SEND });
  expect(await send({ enabled: true }, { target: "99" })).toEqual(BLOCKED);
  expect(await send({ protectedTools: ["message"] })).toEqual(BLOCKED);
});

test("/countersign is another name for /agentkit", () => {
  const names = [];
  register(ON, { overrides: { registerCommand: ({ name }) => names.push(name) } });
  expect(names).toEqual(["agentkit", "countersign"]);
});

test("with no gate running, the listed tools are blocked, under either name, and no other", async () => {
  const { call } = register(ON);
  expect(await call("exec")).toMatchObject({ block: true });
  expect(await call("write")).toMatchObject({ block: true });
  expect(await call("read")).toBeUndefined();
});

const SEND = { action: "send", message: "Hello" };
const EDIT = { action: "edit", channel: "telegram", target: "42", messageId: "7", message: "ls" };

test("with no gate running and `message` not listed, the agent can send but not edit", async () => {
  const { call } = register(ON);
  expect(await call("message", undefined, SEND)).toBeUndefined();
  expect(await call("message", undefined, EDIT)).toMatchObject({ block: true });
  expect(await register(undefined).call("message", undefined, EDIT)).toBeUndefined();
});

test("with `message` listed, only an edit of the agent's own message is put to the gate", async () => {
  const decide = vi.fn<(event: { params: object }) => object>(({ params }) => ({ params }));
  vi.doMock("../src/plugin.ts", () => ({ startPlugin: () => ({ decide, close() {} }) }));
  const config = { hitl: { enabled: true, protectedTools: ["message"] } };
  const { service, hooks } = register(config);
  await service.start();
  await hooks.message_sent(
    { to: "42", messageId: "8", success: true },
    { channelId: "telegram", accountId: "default" },
  );
  const { call } = register(config);
  const ofCard = await call("message", undefined, EDIT);
  const ofOwn = await call("message", undefined, { ...EDIT, messageId: "8" });
  await service.stop();
  vi.doUnmock("../src/plugin.ts");
  expect(ofCard).toMatchObject({ block: true });
  expect(ofOwn).toEqual({ params: { ...EDIT, messageId: "8", accountId: "default" } });
  expect(decide).toHaveBeenCalledOnce();
});

test.for(["exec", "code_mode_exec"])("listing %s protects Code Mode's scripts", async (name) => {
  const { call } = register({ hitl: { enabled: true, protectedTools: [name] } });
  expect(await call("exec", "code_mode_exec")).toMatchObject({ block: true });
});

test.for(["sessions_*", "group:runtime", "bundle-mcp", "exec, write"])(
  "an entry such as %j blocks every tool, and status names it",
  async (name) => {
    const { service, call, status } = register({ hitl: { enabled: true, protectedTools: [name] } });
    const named = expect.stringContaining(`"${name}", which is not one tool's name`);
    await service.start();
    const answers = [await call("exec"), await call("read"), await status()];
    await service.stop();
    const blocked = { block: true, blockReason: named };
    expect(answers).toEqual([blocked, blocked, { problem: named }]);
  },
);

test.for([
  ["new", true],
  ["reset", true],
  ["idle", true],
  ["daily", true],
  ["deleted", true],
  ["unknown", true],
  [undefined, true],
  ["compaction", false],
  ["restart", false],
  ["shutdown", false],
])("session_end for the reason %s ends trust: %s", async ([reason, ends]) => {
  const sessionEnded = vi.fn<(key: string) => Promise<void>>();
  vi.doMock("../src/plugin.ts", () => ({ startPlugin: () => ({ sessionEnded, close() {} }) }));
  const { service, hooks } = register(ON);
  await service.start();
  await hooks.session_end({ sessionKey: "s", reason });
  await service.stop();
  vi.doUnmock("../src/plugin.ts");
  expect(sessionEnded.mock.calls).toEqual(ends ? [["s"]] : []);
});

test("the plugin hears that the gateway drains, long before its service is stopped", async () => {
  const drain = vi.fn<() => Promise<void>>();
  vi.doMock("../src/plugin.ts", () => ({ startPlugin: () => ({ drain, close() {} }) }));
  const { service, hooks } = register(ON);
  const gateway = new AbortController();
  await service.start();
  hooks.gateway_start({}, { abortSignal: gateway.signal });
  gateway.abort();
  await service.stop();
  vi.doUnmock("../src/plugin.ts");
  await expect.poll(() => drain.mock.calls).toHaveLength(1);
});

test("a registration that OpenClaw refuses does not take the hook with it", async () => {
  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  const overrides = { registerCommand: undefined };
  expect(await register(ON, { overrides }).call("exec")).toMatchObject({ block: true });
  // Once for each of the command's names.
  expect(said).toHaveBeenCalledTimes(2);
});

test("with every other file gone, the copy that runs the hooks blocks, and says why", async () => {
  await using folder = await mkdtempDisposable(join(tmpdir(), "countersign-"));
  const alone = join(folder.path, "index.ts");
  await copyFile(new URL("../src/index.ts", import.meta.url), alone);
  const { service, errors, call } = register(ON, { plugin: (await import(alone)).default });
  await service.start();

  const blocked = await register(ON).call("exec");
  await service.stop();
  expect(blocked).toEqual({
    block: true,
    blockReason: expect.stringContaining("Install it again"),
  });
  expect(await call("message", undefined, EDIT)).toMatchObject({ block: true });
  expect(errors).toEqual([expect.stringContaining("Protected tools are blocked")]);
});
