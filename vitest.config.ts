import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,adapters,hosts}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/slow/**"],
    // Generous on purpose: no test measures speed, so a busy machine must not fail one.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 20 } },
  },
});
