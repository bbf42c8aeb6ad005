import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { NODE_COMPILE_CACHE } from "./test/support/programs.ts";
import { longestFirst } from "./test/support/sequencer.ts";

export default defineConfig({
  test: {
    include: ["{packages,adapters,hosts}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/slow/**", "**/*.slow.test.ts"],
    isolate: false,
    globalSetup: "test/support/programs.ts",
    setupFiles: "test/support/setup.ts",
    env: { NODE_COMPILE_CACHE },
    // Node loads these itself, once for each worker, so they stay optimised from file to file.
    server: { deps: { external: [/\/(packages|adapters)\/[^/]+\/src\//] } },
    sequence: {
      sequencer: longestFirst(/\/(simulation|contract|formats|first-minute|main-job)\.test/),
    },
    // More than the cores, because many tests wait on a timer or on another process.
    maxWorkers: availableParallelism() + 2,
    // Generous on purpose: no test measures speed, so a busy machine must not fail one.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
  },
});
