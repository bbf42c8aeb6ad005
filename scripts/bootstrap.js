// Makes a fresh clone runnable from Node 20 with no pnpm: installs the workspace, which brings its
// own Node 24. Plain JavaScript, because it runs before that Node exists.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const stampFile = "node_modules/.bootstrapped";
const stamp = createHash("sha256").update(readFileSync("pnpm-lock.yaml")).digest("hex");

// `npm install` leaves this file, in a tree that ignores our lockfile and links no workspace folder.
if (existsSync("node_modules/.package-lock.json")) rmSync("node_modules", { recursive: true });

if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
  console.error("Installing dependencies…");
  const { status } = spawnSync(
    "npx --yes pnpm@12.30.1 install --frozen-lockfile --loglevel=error",
    {
      shell: true,
      // Standard input and output belong to the command that follows.
      stdio: ["ignore", process.stderr, process.stderr],
    },
  );
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stampFile, stamp);
}
