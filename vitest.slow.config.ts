import { defineConfig } from "vitest/config";
import { claudeSandbox } from "./test/slow/claude-sandbox.ts";
import { longestFirst } from "./test/support/sequencer.ts";
import quick from "./vitest.config.ts";

const CLAUDE_CODE = "test/slow/claude*.test.ts";
const slow = {
  ...quick.test,
  exclude: ["**/node_modules/**"],
  maxWorkers: 4,
  sequence: {
    sequencer: longestFirst(
      /\/openclaw(-operator)?\.test/,
      /\/(install-clone|openclaw-\w+|codex|(memory|inbox|screens|secrets|delivery)\.slow)\.test/,
    ),
  },
  testTimeout: 180_000,
  // The first run downloads each host.
  hookTimeout: 900_000,
};

// The heavy cases, and the real agent hosts, which are too large for the workspace's install.
export default defineConfig({
  test: {
    maxWorkers: slow.maxWorkers,
    sequence: slow.sequence,
    projects: [
      {
        test: {
          ...slow,
          name: "slow",
          include: ["test/slow/**/*.test.ts", "**/*.slow.test.ts"],
          exclude: [...slow.exclude, CLAUDE_CODE],
          globalSetup: ["test/support/programs.ts", "test/slow/support/global-setup.ts"],
        },
      },
      {
        test: {
          ...slow,
          name: "sandboxed",
          include: [CLAUDE_CODE],
          globalSetup: "test/slow/claude-sandbox.ts",
          pool: claudeSandbox,
          isolate: true,
        },
      },
    ],
  },
});
