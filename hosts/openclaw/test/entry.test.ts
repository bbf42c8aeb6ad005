import { copyFile, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import entry from "../src/index.ts";

const ON = { hitl: { enabled: true, protectedTools: [" Bash ", "write"] } };

/** Registers the plugin as OpenClaw does, once for each of its copies. */
function register(pluginConfig, { plugin = entry, overrides = {} } = {}) {
  const hooks = {};
  const errors = [];
  const ignore = () => {};
  let service;
  plugin.register({
    pluginConfig,
    logger: { debug: ignore, warn: ignore, error: (text) => errors.push(text) },
    on: (name, handler) => (hooks[name] = handler),
    registerService: (given) => (service = given),
    registerCommand: ignore,
    registerInteractiveHandler: ignore,
    registerGatewayMethod: ignore,
    registerCli: ignore,
    ...overrides,
  });
  const call = (toolName) => hooks.before_tool_call({ toolName, params: {} }, {});
  return { service, errors, call };
}

afterEach(() => void vi.restoreAllMocks());

test("the plugin protects nothing until it is enabled", async () => {
  expect(await register(undefined).call("exec")).toBeUndefined();
  expect(await register({ hitl: { protectedTools: ["exec"] } }).call("exec")).toBeUndefined();
});

test("with no gate running, the listed tools are blocked, under either name, and no other", async () => {
  const { call } = register(ON);
  expect(await call("exec")).toMatchObject({ block: true });
  expect(await call("write")).toMatchObject({ block: true });
  expect(await call("read")).toBeUndefined();
});

test("a registration that OpenClaw refuses does not take the hook with it", async () => {
  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  const overrides = { registerCommand: undefined };
  expect(await register(ON, { overrides }).call("exec")).toMatchObject({ block: true });
  expect(said).toHaveBeenCalledOnce();
});

test("with every other file gone, the copy that runs the hooks blocks, and says why", async () => {
  await using folder = await mkdtempDisposable(join(tmpdir(), "countersign-"));
  const alone = join(folder.path, "index.ts");
  await copyFile(new URL("../src/index.ts", import.meta.url), alone);
  const { service, errors } = register(ON, { plugin: (await import(alone)).default });
  await service.start();

  const blocked = await register(ON).call("exec");
  await service.stop();
  expect(blocked).toEqual({
    block: true,
    blockReason: expect.stringContaining("Install it again"),
  });
  expect(errors).toEqual([expect.stringContaining("Protected tools are blocked")]);
});
