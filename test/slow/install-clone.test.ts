import { existsSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { commitSources, newFolder, olderNode, run, shellWith } from "./install-support.ts";

// One clone, on Node 20, taken through a newcomer's commands in order.
let clone, env;
beforeAll(async () => {
  clone = newFolder();
  await commitSources(clone);
  env = shellWith(await olderNode("20.20.2"));
});
afterAll(() => rmSync(clone, { recursive: true }));

const npm = (...args) => run("npm", args, { cwd: clone, env });
const start = () => npm("start", "--silent", "--", "--version");

test("npm start installs the workspace once, and runs from source", async () => {
  expect(await start()).toMatchObject({ stdout: `${manifest.version}\n` });
  expect(await start()).toEqual({ stdout: `${manifest.version}\n`, stderr: "" });
  expect(existsSync(join(clone, "dist"))).toBe(false);
});

test(
  "after a habitual npm install, start, test and pack all work",
  { timeout: 900_000 },
  async () => {
    await npm("install", "--loglevel=error");

    expect(await start()).toEqual({ stdout: `${manifest.version}\n`, stderr: "" });
    expect((await npm("test", "--", "packages/client/test/ask")).stdout).toMatch(/1 passed/);
    await npm("pack");
    expect(existsSync(join(clone, `${manifest.name}-${manifest.version}.tgz`))).toBe(true);
    expect((await run("git", ["status", "--porcelain"], { cwd: clone })).stdout).toBe("");
  },
);

test(
  "a global install from a git URL names the flag that npm needs, and works with it",
  { timeout: 900_000 },
  async () => {
    const prefix = join(clone, "node_modules/.prefix");
    const install = (...flags) =>
      run("npm", ["install", "--global", "--prefix", prefix, ...flags, `git+file://${clone}`], {
        cwd: tmpdir(),
        env: shellWith(),
      });
    await expect(install()).rejects.toThrow("add --install-links");
    await install("--install-links");
    const { stdout } = await run(join(prefix, "bin/countersign"), ["--version"], {
      env: shellWith(),
    });
    expect(stdout).toBe(`${manifest.version}\n`);
  },
);
