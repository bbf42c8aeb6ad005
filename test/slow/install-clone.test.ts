import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import {
  commitSources,
  contentsOf,
  expectOnlyRegistryPackages,
  expectSmall,
  installInto,
  newFolder,
  olderNode,
  run,
  shellWith,
} from "./install-support.ts";
import { packedTarball } from "./support/pack.ts";

// Each way of getting the package must give the files that install.test.ts puts to use.
let folder, clone, tested;
beforeAll(async () => {
  folder = newFolder();
  clone = join(folder, "clone");
  await commitSources(clone);
  tested = await unpack(await packedTarball());
});
afterAll(() => rmSync(folder, { recursive: true }));

async function unpack(tarball) {
  const into = mkdtempSync(join(folder, "unpacked-"));
  await run("tar", ["-xzf", tarball, "-C", into]);
  return contentsOf(join(into, "package"));
}

// Each installs the whole workspace, and mostly waits for the registry and the disk.
describe("from a clone", { concurrent: true, timeout: 900_000 }, () => {
  test("on Node 20, npm start installs once; after a habitual npm install, start, test and pack work", async ({
    expect,
  }) => {
    const env = shellWith(await olderNode("20.20.2"));
    const npm = (...args) => run("npm", args, { cwd: clone, env });
    const start = () => npm("start", "--silent", "--", "--version");
    expect(await start()).toMatchObject({ stdout: `${manifest.version}\n` });
    expect(await start()).toEqual({ stdout: `${manifest.version}\n`, stderr: "" });
    expect(existsSync(join(clone, "dist"))).toBe(false);

    await npm("install", "--loglevel=error");
    expect(await start()).toEqual({ stdout: `${manifest.version}\n`, stderr: "" });
    expect((await npm("test", "--", "packages/client/test/ask")).stdout).toMatch(/1 passed/);
    await npm("pack");
    expect(await unpack(join(clone, `${manifest.name}-${manifest.version}.tgz`))).toEqual(tested);
    expect((await run("git", ["status", "--porcelain"], { cwd: clone })).stdout).toBe("");
  });

  test("a git URL installs the same files as the tarball, as small and with no script", async ({
    expect,
  }) => {
    const app = mkdtempSync(join(folder, "app-"));
    await installInto(app, `git+file://${clone}`);
    expect(contentsOf(join(app, "node_modules", manifest.name))).toEqual(tested);
    expectOnlyRegistryPackages(app);
    expectSmall(join(app, "node_modules"));
  });

  test("a global install from a git URL names the flag that npm needs, and works with it", async ({
    expect,
  }) => {
    const prefix = join(folder, "global");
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
    expect(contentsOf(join(prefix, "lib/node_modules", manifest.name))).toEqual(tested);
  });
});
