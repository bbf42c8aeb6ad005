// npm runs this for `npm pack`, for an install from a git URL, and after `npm install` in a clone.
// pnpm runs it too, after installing the workspace, which runs from source and needs no build.
import { spawnSync } from "node:child_process";

const { env } = process;

// Without the flag, npm links its temporary clone into place, deletes it, and reports success.
const fromGitUrl = env._PACOTE_NO_PREPARE_ !== undefined;
if (fromGitUrl && env.npm_config_global === "true" && env.npm_config_install_links !== "true") {
  console.error("countersign: to install globally from a git URL, add --install-links.");
  process.exit(1);
}

if (!env.npm_config_user_agent?.startsWith("pnpm/")) {
  await import("./bootstrap.js");
  // Through the shell, whose PATH now leads to the workspace's own Node.
  const { status } = spawnSync("tsdown", {
    shell: true,
    env: { ...env, NODE_NO_WARNINGS: "1" },
    // Standard output belongs to `npm pack --json`.
    stdio: ["ignore", process.stderr, process.stderr],
  });
  process.exitCode = status ?? 1;
}
