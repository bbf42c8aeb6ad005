// npm runs this for `npm pack`, for an install from a git URL, and after `npm install` in a clone.
// pnpm runs it too, after installing the workspace, which runs from source and needs no build.
import { spawnSync } from "node:child_process";

if (!process.env.npm_config_user_agent?.startsWith("pnpm/")) {
  await import("./bootstrap.js");
  // Through the shell, whose PATH now leads to the workspace's own Node.
  const { status } = spawnSync("tsdown", {
    shell: true,
    env: { ...process.env, NODE_NO_WARNINGS: "1" },
    // Standard output belongs to `npm pack --json`.
    stdio: ["ignore", process.stderr, process.stderr],
  });
  process.exitCode = status ?? 1;
}
