import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import {
  ask,
  defaultStateDir,
  endRun,
  findConnection,
  guard,
  saveConnection,
} from "../src/index.ts";
import { scriptedGate } from "./scripted-gate.ts";

const saved = { url: "https://gate.example/base", token: "saved" };
let state: string;

beforeEach(() => {
  state = mkdtempSync(join(tmpdir(), "connection-"));
  for (const name of ["URL", "TOKEN", "STATE", "ALLOW_HTTP"]) vi.stubEnv(`COUNTERSIGN_${name}`, "");
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(state, { recursive: true });
});

test("options come before the environment, which comes before the saved connection", () => {
  expect(findConnection({ state })).toEqual({ url: "http://127.0.0.1:7433", token: undefined });
  saveConnection(state, saved);
  expect(findConnection({ state })).toEqual(saved);
  vi.stubEnv("COUNTERSIGN_URL", " https://env.example/ ");
  vi.stubEnv("COUNTERSIGN_TOKEN", "env\r\n");
  expect(findConnection({ state })).toEqual({ url: "https://env.example", token: "env" });
  const options = { url: "https://option.example", token: "option" };
  expect(findConnection({ state, ...options })).toEqual(options);
});

test("the quotes that an env file leaves are no part of a value", () => {
  vi.stubEnv("COUNTERSIGN_URL", '"https://env.example"');
  vi.stubEnv("COUNTERSIGN_TOKEN", "'env'\r");
  vi.stubEnv("COUNTERSIGN_STATE", '"/chosen"');
  expect(findConnection()).toEqual({ url: "https://env.example", token: "env" });
  expect(defaultStateDir()).toBe("/chosen");
});

test("a saved token serves its own address however that is spelled", () => {
  saveConnection(state, saved);
  expect(findConnection({ state, url: "HTTPS://Gate.example:443/base/" })).toEqual(saved);
});

test("a saved token never goes to another address", async () => {
  const gate = await scriptedGate(({ verdict }) => verdict());
  saveConnection(state, saved);
  const verdict = await ask({ tool: "a", args: {} }, { state, url: gate.url });
  expect(verdict).toMatchObject({ allowed: false, reason: expect.stringMatching(/no usable/) });
  expect(gate.exchanges).toEqual([]);
});

test("saving replaces a file that others could read with one that they cannot", () => {
  const file = join(state, "connection.json");
  writeFileSync(file, "{}", { mode: 0o644 });
  saveConnection(state, saved);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(state)).toEqual(["connection.json"]);
});

test("a damaged file is named, and never quoted", () => {
  writeFileSync(join(state, "connection.json"), '{"token": secret}');
  expect(() => findConnection({ state })).toThrow(/^(?!.*secret).*connection\.json.*connect URL/);
});

test.for(["localhost:7433", "ftp://gate", "http://me:secret@gate", "gate"])(
  "%s is not an address",
  (url) => expect(() => findConnection({ url, token: "t" })).toThrow(/^(?!.*secret).*must look/),
);

test("the state folder follows COUNTERSIGN_STATE, then XDG_STATE_HOME, then the home", () => {
  vi.stubEnv("HOME", "/home/ada");
  vi.stubEnv("XDG_STATE_HOME", "");
  expect(defaultStateDir()).toBe("/home/ada/.local/state/countersign");
  vi.stubEnv("XDG_STATE_HOME", "/xdg");
  expect(defaultStateDir()).toBe("/xdg/countersign");
  vi.stubEnv("COUNTERSIGN_STATE", "/chosen");
  expect(defaultStateDir()).toBe("/chosen");
});

/** Our own gate, under a spelling that does not count as loopback. */
async function gateOffLoopback() {
  const gate = await scriptedGate(({ verdict }) => verdict());
  return { exchanges: gate.exchanges, url: gate.url.replace("127.0.0.1", "[::ffff:7f00:1]") };
}
const call = { tool: "a", args: {} };

test("no token travels over plain HTTP off loopback", async () => {
  const { url, exchanges } = await gateOffLoopback();
  const fix = "COUNTERSIGN_ALLOW_HTTP=1";
  const refusal = { allowed: false, outcome: "refused", reason: expect.stringContaining(fix) };
  const options = { state, url, token: "t" };
  expect(await ask(call, options)).toMatchObject(refusal);
  await expect(guard("a", () => {}, options)()).rejects.toThrow(fix);
  await expect(endRun("r", options)).rejects.toMatchObject({ code: "PLAIN_HTTP" });
  vi.stubEnv("COUNTERSIGN_URL", url);
  vi.stubEnv("COUNTERSIGN_TOKEN", "t");
  expect(await ask(call, { state })).toMatchObject(refusal);
  expect(exchanges).toEqual([]);
});

test("allowHttp accepts plain HTTP, and wins over the variable either way", async () => {
  const options = { state, url: (await gateOffLoopback()).url, token: "t" };
  expect(await guard("a", () => "ran", { ...options, allowHttp: true })()).toBe("ran");
  vi.stubEnv("COUNTERSIGN_ALLOW_HTTP", "1");
  expect(await ask(call, options)).toMatchObject({ allowed: true });
  expect(await ask(call, { ...options, allowHttp: false })).toMatchObject({ allowed: false });
});

test("COUNTERSIGN_ALLOW_HTTP counts only where it says yes", () => {
  const find = (value) => () => {
    vi.stubEnv("COUNTERSIGN_ALLOW_HTTP", value);
    return findConnection({ state, url: "http://gate.example" }).url;
  };
  for (const yes of ["1", "true", "TRUE", " Yes\r\n", '"1"'])
    expect(find(yes)()).toBe("http://gate.example");
  for (const no of ["", "0", "false", "no", "10"]) expect(find(no)).toThrow("plain HTTP");
});

test("a plain HTTP connection that was saved stays good, for that address alone", () => {
  const plain = { url: "http://gate.example:7433", token: "saved" };
  writeFileSync(join(state, "connection.json"), JSON.stringify(plain));
  expect(findConnection({ state })).toEqual(plain);
  expect(findConnection({ state, url: `${plain.url}/`, token: "t" })).toEqual({
    ...plain,
    token: "t",
  });
  expect(() => findConnection({ state, url: "http://gate.example:80" })).toThrow("plain HTTP");
});
