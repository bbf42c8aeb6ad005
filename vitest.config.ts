import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,adapters,hosts}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/slow/**", "**/*.slow.test.ts"],
    isolate: false,
    setupFiles: "test/support/setup.ts",
    // More than the cores, because many tests wait on a timer or on another process.
    maxWorkers: availableParallelism() + 2,
    // Generous on purpose: no test measures speed, so a busy machine must not fail one.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
  },
});
