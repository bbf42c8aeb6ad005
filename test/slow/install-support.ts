import { execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  globSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { download } from "./support/download.ts";
import { copySources, plainEnv } from "./support/pack.ts";

export const run = promisify(execFile);
export const newFolder = () => realpathSync(mkdtempSync(join(tmpdir(), "countersign-install-")));

/** A person's shell, in which `node` is this one, and npm asks the registry only what it must. */
export function shellWith(node = process.execPath) {
  const env = plainEnv();
  const npm = { npm_config_prefer_offline: "true", npm_config_audit: "false" };
  return { ...env, ...npm, PATH: dirname(node) + delimiter + env.PATH };
}

export async function olderNode(version) {
  return join(await download("node", version), "bin/node");
}

/** A git repository in `folder` whose one commit is the work tree. */
export async function commitSources(folder) {
  await copySources(folder);
  const git = (...args) => run("git", args, { cwd: folder });
  await git("init", "--quiet");
  await git("add", "--all");
  const author = ["user.name=Test", "user.email=test@example.org", "commit.gpgsign=false"];
  await git(...author.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "-m", "Test");
}

/** Makes `app` a TypeScript project that depends on the package from `source`. */
export async function installInto(app, source) {
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  // With this flag, the lockfile has an address only for what came from outside the registry.
  const flags = ["--omit-lockfile-registry-resolved", "--loglevel=error"];
  const nodeTypes = `@types/node@${manifest.devDependencies["@types/node"]}`;
  await run("npm", ["install", source, nodeTypes, ...flags], { cwd: app, env: shellWith() });
}

export function expectOnlyRegistryPackages(app) {
  const { packages } = JSON.parse(readFileSync(join(app, "package-lock.json"), "utf8"));
  const where = (has) => Object.keys(packages).filter((name) => packages[name][has]);
  expect(where("resolved")).toEqual(["node_modules/countersign-gate"]);
  expect(where("hasInstallScript")).toEqual([]);
  expect(globSync("node_modules/{*,@*/*}/binding.gyp", { cwd: app })).toEqual([]);
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** OpenClaw copies the whole tree at each start and reload, and gives up on a large one. */
export function expectSmall(folder) {
  const files = filesIn(folder);
  const bytesOnDisk = files.reduce((sum, file) => sum + lstatSync(file).blocks * 512, 0);
  expect(files.length).toBeLessThanOrEqual(2000);
  expect(bytesOnDisk / 1e6).toBeLessThanOrEqual(40);
}

/** A hash of each of an installed or unpacked package's own files, by its path. */
export function contentsOf(folder) {
  const own = filesIn(folder)
    .map((file) => relative(folder, file))
    .filter((file) => !file.startsWith("node_modules/"));
  const hash = (file) =>
    createHash("sha256")
      .update(readFileSync(join(folder, file)))
      .digest("hex");
  return Object.fromEntries(own.map((file) => [file, hash(file)]));
}

/** Runs programs under a throw-away HOME inside `folder`. They end with the test. */
export function homeIn(folder, { node = process.execPath, env: more = {} } = {}) {
  const home = mkdtempSync(join(folder, "home-"));
  const cwd = join(home, "work");
  mkdirSync(cwd);
  const env = { HOME: home, PATH: shellWith(node).PATH, ...more };

  function start(program, args, input = "") {
    const child = spawn(program, args, { cwd, env });
    const running = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (running.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (running.stderr += text));
    child.stdin.on("error", () => {}).end(input);
    const done = once(child, "close").then(([status]) => ({ ...running, status }));
    onTestFinished(() => (child.kill("SIGKILL"), done.then(() => {})));
    return { running, done };
  }
  return { cwd, env, start };
}
