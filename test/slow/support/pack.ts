import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import manifest from "../../../package.json" with { type: "json" };
import { build } from "../../support/programs.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const run = promisify(execFile);

/** What a clone would hold if the work tree were committed now. */
async function sourceFiles(): Promise<string[]> {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { stdout } = await run("git", list, { cwd: ROOT });
  return stdout.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
}

/** Copies the checkout's sources, without node_modules or dist, into `folder`. */
export async function copySources(folder: string): Promise<void> {
  for (const file of await sourceFiles()) cpSync(join(ROOT, file), join(folder, file));
}

/** The environment of a person's own shell: nothing that the checkout, npm or vitest added. */
export function plainEnv(): NodeJS.ProcessEnv {
  const added =
    /^(npm_(?!config_)|npm_config_(local_prefix|user_agent|loglevel)|VITEST|TEST_BUILT|NODE_(PATH|COMPILE_CACHE))/;
  const own = Object.entries(process.env).filter(([name]) => !added.test(name));
  const folders = (process.env["PATH"] ?? "").split(":");
  const PATH = folders.filter((folder) => !folder.includes("node_modules")).join(":");
  return { ...Object.fromEntries(own), PATH };
}

/**
 * The path of the package's tarball. Test files share one, for as long as no file outside a test
 * folder changes. It is built with the checkout's own tools, which saves installing them again;
 * install-clone.test.ts holds it equal to what a fresh clone makes.
 */
export async function packedTarball(): Promise<string> {
  const hash = createHash("sha256");
  for (const file of await sourceFiles()) {
    if (!/(^|\/)test\//.test(file)) hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  const folder = join(tmpdir(), "countersign-packed");
  const tarball = join(folder, `${hash.digest("hex").slice(0, 16)}.tgz`);
  if (existsSync(tarball)) return tarball;

  await mkdir(folder, { recursive: true });
  const clone = await mkdtemp(join(folder, "clone-"));
  try {
    await copySources(clone);
    await build(join(clone, "dist"));
    await writeFile(join(clone, "scripts/prepare.js"), "");
    await run("npm", ["pack", "--loglevel=error"], { cwd: clone, env: plainEnv() });
    await rename(join(clone, `${manifest.name}-${manifest.version}.tgz`), tarball);
  } finally {
    await rm(clone, { recursive: true, force: true });
  }
  return tarball;
}
