// Which form of the command line the tests start. This file is also Vitest's global set-up.
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import type { TestProject } from "vitest/node";
import manifest from "../../package.json" with { type: "json" };

const ROOT = join(import.meta.dirname, "../..");
/** As deep as `packages/cli/src`, so that the program finds the manual. */
const BUILT = join(ROOT, "node_modules/.cache/cli");
/** The built program starts in half the time, which repays its build only over many files. */
const MANY_FILES = 20;

/** Keeps each process from stripping the same types, and compiling the same code, again. */
export const NODE_COMPILE_CACHE = join(ROOT, "node_modules/.cache/node");
/** What `npm start` runs. */
export const SOURCE_MAIN = join(ROOT, "packages/cli/src/main.ts");
export const MAIN = process.env["TEST_BUILT"]
  ? join(BUILT, basename(manifest.bin.countersign))
  : SOURCE_MAIN;

/** Builds the program as it ships, for a run of many files or one with `TEST_BUILT=1`. */
export async function setup({ vitest }: TestProject): Promise<void> {
  if (vitest.state.getPaths().length >= MANY_FILES) process.env["TEST_BUILT"] = "1";
  if (!process.env["TEST_BUILT"]) return;
  await build(BUILT, "--no-dts");
  await writeFile(join(BUILT, "package.json"), '{ "type": "module" }');
}

export async function build(folder: string, ...flags: string[]): Promise<void> {
  const tsdown = join(ROOT, "node_modules/.bin/tsdown");
  await promisify(execFile)(process.execPath, [tsdown, "--out-dir", folder, ...flags], {
    cwd: ROOT,
  });
}
