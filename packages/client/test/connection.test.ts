import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ask, defaultStateDir, findConnection, saveConnection } from "../src/index.ts";
import { scriptedGate } from "./scripted-gate.ts";

const saved = { url: "https://gate.example/base", token: "saved" };
let state: string;

beforeEach(() => {
  state = mkdtempSync(join(tmpdir(), "connection-"));
  for (const name of ["URL", "TOKEN", "STATE"]) vi.stubEnv(`COUNTERSIGN_${name}`, "");
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(state, { recursive: true });
});

test("options come before the environment, which comes before the saved connection", () => {
  expect(findConnection({ state })).toEqual({ url: "http://127.0.0.1:7433", token: undefined });
  saveConnection(state, saved);
  expect(findConnection({ state })).toEqual(saved);
  vi.stubEnv("COUNTERSIGN_URL", " http://env.example/ ");
  vi.stubEnv("COUNTERSIGN_TOKEN", "env\r\n");
  expect(findConnection({ state })).toEqual({ url: "http://env.example", token: "env" });
  const options = { url: "http://option.example", token: "option" };
  expect(findConnection({ state, ...options })).toEqual(options);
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
