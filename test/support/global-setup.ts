import { join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");
/** Keeps each process that a test starts from stripping and compiling the same files again. */
export const NODE_COMPILE_CACHE = join(ROOT, "node_modules/.cache/node");

export async function setup() {
  // Gates run inside the tests' processes, and must not find your own database or bot there.
  for (const name of Object.keys(process.env)) {
    if (/^(COUNTERSIGN|TELEGRAM|MATRIX|QQBOT|WORLD)_/.test(name)) delete process.env[name];
  }
}
