import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { download } from "./support/download.ts";
import { copySources, plainEnv } from "./support/pack.ts";

export const run = promisify(execFile);
export const newFolder = () => realpathSync(mkdtempSync(join(tmpdir(), "countersign-install-")));

/** A person's shell, in which `node` is this one. */
export function shellWith(node = process.execPath) {
  const env = plainEnv();
  return { ...env, PATH: dirname(node) + delimiter + env.PATH };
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

/** Runs programs under a throw-away HOME inside `folder`. They end with the test. */
export function homeIn(folder, node = process.execPath) {
  const home = mkdtempSync(join(folder, "home-"));
  const cwd = join(home, "work");
  mkdirSync(cwd);

  function start(program, args, input = "") {
    const child = spawn(program, args, { cwd, env: { HOME: home, PATH: shellWith(node).PATH } });
    const running = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (running.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (running.stderr += text));
    child.stdin.on("error", () => {}).end(input);
    const done = once(child, "close").then(([status]) => ({ ...running, status }));
    onTestFinished(() => (child.kill("SIGKILL"), done.then(() => {})));
    return { running, done };
  }
  return { cwd, start };
}
